import random

import pytest

import linkcast
from linkcast.reading.files import read_text

NAMES = {
    "cp1250": ("Łukasz Michał Paweł Małgorzata Józef Bożena Stanisław", "Wiśniak Dąbek Wójt Zając Król Woźny Błach"),
    "cp1251": ("Иван Анна Сергей Ольга Дмитрий Мария Павел", "Лесник Мороз Коваль Белых Черных Сокол Береза"),
    "cp1252": ("José Jürgen François Søren María Björn Inês", "Peña Müller Lefèvre Ibáñez Schäfer Gonçalves Åberg"),
    "gbk": ("王 李 张 刘 陈 杨 黄", "建国 秀英 志强 小明 丽华 文军 海燕"),
    "shift_jis": ("佐藤 鈴木 高橋 田中 渡辺 山本 中村", "太郎 花子 さくら 健一 美咲 ひろし 直樹"),
}  # fmt: skip
NAMES |= dict.fromkeys(("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"), NAMES["cp1250"])
PLAIN = "".join(f"ana{number},bo\n" for number in range(40_000))


def links(encoding, rows=200):
    choice = random.Random(0).choice
    first, last = map(str.split, NAMES[encoding])
    names = [f"{choice(first)} {choice(last)}" for _ in range(2 * rows)]
    return "".join(f"{names.pop()},{names.pop()}\n" for _ in range(rows))


@pytest.mark.parametrize("above", ["", PLAIN], ids=["at once", "deep in the file"])
@pytest.mark.parametrize("encoding", NAMES)
def test_names_are_read_right(encoding, above, write):
    text = f"source,target\n{above}{links(encoding)}"
    assert read_text(write(text, encoding=encoding)) == text


@pytest.mark.parametrize("encoding", NAMES)
@pytest.mark.parametrize("rows", [3, 5, 10, 20])
def test_a_short_file_is_read_right_or_asked_about(encoding, rows, write):
    path = write(links(encoding, rows), encoding=encoding)
    assert read_text(path, encoding) == links(encoding, rows)
    try:
        assert read_text(path) == links(encoding, rows)
    except linkcast.InputError as error:
        assert "--encoding" in str(error)


def test_a_doubt_shows_both_readings(write):
    with pytest.raises(linkcast.InputError, match=r"unclear.*mon' in .*mon' in .*--encoding"):
        read_text(write("Šimon,Žofie", encoding="cp1250"))


@pytest.mark.parametrize("text", ["Peña,b", "Ana\xa0Voss,b", "Pat O’Neil,b"])
def test_a_short_western_file_is_read(text, write):
    assert read_text(write(text, encoding="cp1252")) == text


@pytest.mark.parametrize("above", ["", PLAIN], ids=["at once", "deep in the file"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_stray_byte_in_utf8_is_named_by_line(above, end, write):
    before = f"Peña,bo\n{above}".replace("\n", end).encode()
    line = 2 + above.count("\n")
    with pytest.raises(linkcast.InputError, match=f"line {line}: the byte 0xE9 after 'Jos'"):
        read_text(write(before + b"Jos\xe9,bo"))


def test_a_named_encoding_leaves_unicode_files_alone(write):
    for encoding in ("utf-8", "utf-16", "cp1250"):
        assert read_text(write("Peńa,bo", encoding=encoding), "windows-1250") == "Peńa,bo"


@pytest.mark.parametrize("name", ["klingon", "base64", "utf\0"])
def test_an_unknown_encoding(name, write):
    with pytest.raises(linkcast.InputError, match="unknown encoding"):
        read_text(write("a,b"), name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gml", 'graph [ node [ id 1 label "Peńa" ] node [ id 2 label "b" ] edge [ source 1 target 2 ] ]'),
        ("a.net", '*Vertices 2\n1 "Peńa"\n2 "b"\n*Edges\n1 2\n'),
        ("a.graphml", '<?xml version="1.0" encoding="UTF-8"?><graphml><graph><edge source="Peńa" target="b"/></graph></graphml>'),
    ],
)  # fmt: skip
def test_graph_files_take_an_encoding(name, content, write):
    graph = linkcast.read_links(write(content, name, "cp1250"), encoding="cp1250")
    assert list(graph.nodes) == ["Peńa", "b"]


def test_xml_is_read_in_the_encoding_that_it_declares(write):
    content = '<?xml version="1.0" encoding="GBK"?><gexf><graph><edge source="王" target="b"/></graph></gexf>'
    assert list(linkcast.read_links(write(content, "a.gexf", "gbk")).nodes) == ["b", "王"]
