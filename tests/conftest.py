import gc
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import linkcast
from linkcast.reading.datasets.demo import generate
from linkcast.recommend import retrieval

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

gc.set_threshold(100_000)  # as in a job: pandas makes many small objects, and few cycles

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def papers():
    return generate(seed=1, authors=120)


@pytest.fixture(scope="session")
def papers_file(papers, tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "papers.csv"
    papers.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session", params=["citation", "coauthor"])
def graph(request, papers_file):
    return linkcast.read_papers(papers_file, network=request.param, min_papers=2)


@pytest.fixture(scope="session")
def collaborations(papers):
    """Dense enough that many authors close triangles."""
    rng = np.random.default_rng(0)
    ends = rng.integers(80, size=(2, 900))
    links = pd.DataFrame({"source": ends[0], "target": ends[1], "time": rng.integers(20, size=900)})
    documents = pd.DataFrame({"node": range(80), "text": papers["title"][:80]})
    return linkcast.from_pandas(links, documents, static_text=True)


@pytest.fixture(scope="session")
def quick():
    """`linkcast.method`, with chains that stop long before they agree."""
    return lambda name: linkcast.method(name, **{"budget": 50_000} if name == "hrg" else {})


@pytest.fixture
def few_candidates(monkeypatch):
    """Small graphs then take the path of large ones, which retrieves each source's candidates."""
    sizes = {
        "ALL_PAIRS_NODES": 20,
        "BY_STRUCTURE": 8,
        "BY_TEXT": 4,
        "BY_ATTRIBUTES": 2,
        "BY_ACTIVITY": 2,
    }
    for name, value in sizes.items():
        monkeypatch.setattr(retrieval, name, value)


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="input.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture(scope="session")
def command(tmp_path_factory):
    """Runs `linkcast`, and by default expects it to succeed."""

    def run(*arguments, succeeds=True, cwd=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "linkcast", *map(str, arguments)],
            cwd=cwd or tmp_path_factory.mktemp("cwd"),
            env=os.environ | {name: str(value) for name, value in environment.items()},
            capture_output=True,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stderr
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def real_data(tmp_path_factory):
    if not (SHARED / "data" / "unpack").exists():
        pytest.skip("needs the real data sets in ../shared")
    folder = tmp_path_factory.mktemp("data")
    subprocess.run(["bash", SHARED / "data" / "unpack", folder], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINKCAST_DATA", str(folder))
        yield folder


@pytest.fixture(params=["file", "frame"])
def read(request, write):
    """Reads CSV as a file, or as the frame that pandas makes of it."""

    def read(links, documents=None, **options):
        if request.param == "file":
            documents = documents and write(documents, "documents.csv")
            return linkcast.read_links(write(links), documents, **options)
        documents = documents and pd.read_csv(io.StringIO(documents))
        return linkcast.from_pandas(pd.read_csv(io.StringIO(links)), documents, **options)

    return read
