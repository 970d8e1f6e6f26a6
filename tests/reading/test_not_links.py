"""Files that lie beside a list of links, and are easily given in its place."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from compression import zstd

import numpy as np
import pytest

import linkcast
from tables import table

NAMES = [a + b for a in ("reef", "dune", "fern", "moss") for b in "abcdefghijklmnopqrstuvwxyz"]
NAMED = list(enumerate(NAMES, 1))
LINKS = b"source,target\nana,bo\nbo,cy\n"


@pytest.mark.parametrize(
    "rows",
    [
        NAMED,
        NAMED[:5],
        [(name, number) for number, name in NAMED],
        [*NAMED, (200, "reefa"), (201, "7")],  # a namesake, and a name that is also an id
        [(number, name[:4]) for number, name in NAMED],
        [(name, name) for name in NAMES],
    ],
)
def test_a_list_of_nodes_is_asked_about(rows, read):
    with pytest.raises(linkcast.InputError, match=r"list of nodes.*'source=Stück,target=Titel'"):
        read(table("Stück,Titel", ends=rows))


def test_a_list_of_nodes_without_a_header_is_asked_about(write):
    path = write("".join(f"{number} {name}\n" for number, name in NAMED))
    with pytest.raises(linkcast.InputError, match=r"list of nodes.*--columns source,target$"):
        linkcast.read_links(path)
    assert len(linkcast.read_links(path, columns="source,target").links()) == len(NAMED)


def test_that_question_comes_before_faults_in_the_values(write):
    years = ["unknown", *(1900 + number for number, _ in NAMED[1:])]
    with pytest.raises(linkcast.InputError, match="list of nodes"):
        linkcast.read_links(write(table("item_id,title,release_year", years, ends=NAMED)))


def test_a_wide_table_of_nodes_is_pointed_to_documents(read):
    text = table("id,age,job", NAMES, ends=[(number, number % 50) for number, _ in NAMED])
    with pytest.raises(linkcast.InputError, match=r"--documents"):
        read(text)


@pytest.mark.parametrize(
    ("header", "rows", "columns"),
    [
        ("source,target", NAMED, None),
        ("Stück,Titel", NAMED, "source=Stück,target=Titel"),
        ("Kind,Mutter", [(f"n{n}", f"n{n // 3}") for n in range(1, 100)], None),
    ],
)
def test_named_ends_and_trees_are_links(header, rows, columns, read):
    assert len(read(table(header, ends=rows), columns=columns).links()) == len(rows)


@pytest.mark.parametrize("columns", [None, "source=Werk,target=Zitate"])
def test_a_list_in_a_cell_is_not_one_node(columns, read):
    rows = [(f"p{n}", "; ".join(f"p{n + k}" for k in range(1, 3 + n % 3))) for n in range(30)]
    with pytest.raises(linkcast.InputError, match="Zitate holds a list of nodes"):
        read(table("Werk,Zitate", ends=rows), columns=columns)


def test_ids_may_all_hold_a_semicolon(read):
    rows = [(f"site{n % 7}", f"Bacteria;genus{n % 5}") for n in range(30)]
    assert len(read(table("source,target", ends=rows)).nodes) == 12


def test_a_list_of_neighbours_is_named(write):
    text = "".join(" ".join(map(str, range(n, n + 2 + n % 5))) + "\n" for n in range(30))
    with pytest.raises(linkcast.InputError, match=r"24 rows are longer.*each node's neighbours"):
        linkcast.read_links(write(text))


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value", [{"1": [2, 3], "2": [3]}, [{"source": "a", "target": "b"}], [[1, 2], [2, 3]]]
)
def test_json_is_named(value, indent, write):
    with pytest.raises(linkcast.InputError, match="is JSON"):
        linkcast.read_links(write(json.dumps(value, indent=indent)))


def test_ids_in_brackets_are_no_json(write):
    graph = linkcast.read_links(write("[[1984]],[[Dune]]\n[[Dune]],[[2001]]\n[[2001]],[[1984]]\n"))
    assert len(graph.nodes) == 3


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("links.csv", content)
    return file.getvalue()


@pytest.mark.parametrize("reader", [linkcast.read_links, linkcast.read_papers])
@pytest.mark.parametrize(
    ("pack", "name"),
    [
        (lzma.compress, "xz"),
        (bz2.compress, "bzip2"),
        (zstd.compress, "Zstandard"),
        (gzip.compress, "gzip"),
        (zipped, "zip archive"),
    ],
)
def test_a_packed_file_is_named(pack, name, reader, write):
    with pytest.raises(linkcast.InputError, match=rf" {name}\. Unpack it first"):
        reader(write(pack(LINKS)))


@pytest.mark.parametrize("save", [np.save, np.savez, np.savez_compressed])
def test_numpys_files_are_named(save, write):
    save(file := io.BytesIO(), np.eye(3))
    with pytest.raises(linkcast.InputError, match="NumPy's arrays"):
        linkcast.read_links(write(file.getvalue()))
