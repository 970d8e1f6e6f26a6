import gzip
import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import networkx as nx
import pytest

import linkcast
from linkcast.pipeline.publish import closing_words
from linkcast.reading.datasets.download import fetch
from linkcast.reading.datasets.registry import Dataset, registry
from runs import run

CONTENT = b"the real thing"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder that a loopback server offers as the mirror."""
    folder = tmp_path / "served"
    (folder / "toy").mkdir(parents=True)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv("LINKCAST_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("LINKCAST_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("linkcast.reading.datasets.download.PAUSE_SECONDS", (0, 0))
    yield folder
    server.shutdown()
    server.server_close()


def toy(name, **download):
    downloads = [{"url": f"https://example.org/{name}", **download}]
    return Dataset("toy", "Toy", "", needs=["a.txt"], downloads=downloads)


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as members:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            members.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def visible(dataset):
    return [path.name for path in dataset.folder.iterdir() if path.name != ".lock"]


def test_a_verified_file_is_downloaded_once(served):
    dataset = toy("a.txt", sha256=hashlib.sha256(CONTENT).hexdigest())
    (served / "toy" / "a.txt").write_bytes(CONTENT)
    fetch(dataset)
    (served / "toy" / "a.txt").unlink()
    fetch(dataset)
    assert (dataset.folder / "a.txt").read_bytes() == CONTENT


@pytest.mark.parametrize("content", [None, b"<html>Sign in</html>"])
def test_a_failure_says_where_to_get_the_file_and_leaves_nothing(served, content):
    dataset = toy("a.txt", sha256=hashlib.sha256(CONTENT).hexdigest())
    if content:
        (served / "toy" / "a.txt").write_bytes(content)
    with pytest.raises(linkcast.InputError) as error:
        fetch(dataset)
    assert "https://example.org/a.txt" in str(error.value)
    assert str(dataset.folder) in str(error.value)
    assert visible(dataset) == []


@pytest.mark.parametrize(
    "content",
    [
        archive({"top/a.txt": CONTENT})[:-6],
        archive({"top/other.txt": CONTENT}),
        archive({"top/a.txt": CONTENT, "../escaped": CONTENT}),
        b"<html>Sign in</html>",
    ],
    ids=["cut short", "wrong content", "outside its folder", "error page"],
)
def test_a_bad_archive_leaves_nothing(served, content):
    dataset = toy("a.tar.gz", unpack="top")
    (served / "toy" / "a.tar.gz").write_bytes(content)
    with pytest.raises(linkcast.InputError, match="could not get"):
        fetch(dataset)
    assert visible(dataset) == []


@pytest.mark.slow
def test_the_pipeline_downloads_a_release_and_reproduces_the_paper(
    served, papers, command, tmp_path
):
    """On generated papers in AAN's format, moved to its years."""
    records, citations, files = "", "", {}
    for paper in papers.itertuples():
        records += f"id = {{{paper.id}}}\nauthor = {{{paper.authors}}}\n"
        records += f"title = {{{paper.title}}}\nyear = {{{min(paper.year - 10, 2011)}}}\n\n"
        citations += "".join(f"{paper.id} ==> {to}\n" for to in paper.references.split(";") if to)
        files[f"aan/papers_text/{paper.id}.txt"] = paper.abstract.encode()
    files["aan/release/2014/acl-metadata.txt"] = records.encode()
    files["aan/release/2014/acl.txt"] = citations.encode()

    failed = command("reproduce", "tgk", "--out", tmp_path / "out", succeeds=False)
    assert "aanrelease2014.tar.gz" in failed.stderr

    (served / "aan").mkdir()
    (served / "aan" / "aanrelease2014.tar.gz").write_bytes(archive(files))
    command("run", "--dataset", "aan", "--methods", "jaccard", "--out", tmp_path / "lists")
    run(reproduce=["tgk"], draws=2, out=tmp_path / "out")
    said = closing_words(tmp_path / "out")
    assert "does not hold  The citations of 2011 make about 26,000 links" in said
    table = (tmp_path / "out" / "tgk_table.csv").read_text()
    assert "always,3:1,f,0.857142" in table
    assert "always,1:1,auc,0.5," in table
    assert "What the paper leaves open" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.slow
def test_a_data_set_that_cannot_be_had_is_named_and_the_rest_runs(served, command, tmp_path):
    (tmp_path / "data" / "terrorist").mkdir(parents=True)
    nx.write_edgelist(
        nx.ring_of_cliques(3, 5), tmp_path / "data/terrorist/terrorist.pairs", data=False
    )
    done = command("reproduce", "hrg", "tgk", "--draws", 2, "--out", tmp_path / "out")
    for text in (done.stdout, (tmp_path / "out" / "report.html").read_text()):
        assert "grass_web.pairs" in text
        assert "aanrelease2014.tar.gz" in text
        assert "simple rules (terrorist)" in text
    assert (tmp_path / "out" / "terrorist.nwk").exists()


@pytest.mark.parametrize("fault", ["stalls", "breaks off", "server error"])
def test_a_server_that_fails_midway(served, fault, monkeypatch):
    released = threading.Event()

    def answer(handler):
        handler.send_response(503 if fault == "server error" else 200)
        handler.send_header("Content-Length", len(CONTENT))
        handler.end_headers()
        handler.wfile.write(CONTENT[:4])
        released.wait(5 * (fault == "stalls"))

    dataset = toy("a.txt", sha256=hashlib.sha256(CONTENT).hexdigest())
    with monkeypatch.context() as patch:
        patch.setattr(SimpleHTTPRequestHandler, "do_GET", answer)
        patch.setattr("linkcast.reading.datasets.download.STALL_SECONDS", 0.2)
        with pytest.raises(linkcast.InputError, match="could not get"):
            fetch(dataset)
    released.set()
    assert visible(dataset) == []
    (served / "toy" / "a.txt").write_bytes(CONTENT)
    fetch(dataset)
    assert visible(dataset) == ["a.txt"]


@pytest.fixture
def replies(served, monkeypatch):
    """The statuses and bodies still to be sent. No length is given, so a cut does not show."""
    queue = []

    def answer(handler):
        status, body = queue.pop(0)
        handler.send_response(status)
        handler.end_headers()
        handler.wfile.write(body)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", answer)
    return queue


PACKED = gzip.compress(CONTENT)


@pytest.mark.parametrize("digest", [{}, {"sha256": hashlib.sha256(PACKED).hexdigest()}])
@pytest.mark.parametrize("fault", [(503, b""), (429, b""), (200, b""), (200, PACKED[:-5])])
def test_a_download_is_tried_three_times(replies, fault, digest):
    dataset = toy("a.txt", **digest)
    replies += [fault] * 5 + [(200, PACKED)]
    with pytest.raises(linkcast.InputError, match="could not get"):
        fetch(dataset)
    assert (len(replies), visible(dataset)) == (3, [])
    fetch(dataset)
    assert (dataset.folder / "a.txt").read_bytes() == PACKED


def test_a_refusal_is_not_asked_again(replies):
    replies += [(404, b""), (200, PACKED)]
    with pytest.raises(linkcast.InputError, match="404"):
        fetch(toy("a.txt"))
    assert len(replies) == 1


@pytest.mark.parametrize("is_archive", [False, True])
def test_an_empty_file_is_downloaded_again(replies, is_archive):
    dataset = toy("a.tar.gz", unpack="top") if is_archive else toy("a.txt")
    dataset.folder.mkdir(parents=True)
    for name in ("a.txt", "a.tar.gz"):
        (dataset.folder / name).touch()
    replies.append((200, archive({"top/a.txt": PACKED}) if is_archive else PACKED))
    fetch(dataset)
    assert (dataset.folder / "a.txt").read_bytes() == PACKED


def test_every_download_can_be_checked():
    downloads = [each for dataset in registry().values() for each in dataset.downloads]
    assert [each for each in downloads if "sha256" not in each and each["url"][-3:] != ".gz"] == []
