"""Results that were stored with a release stay readable."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from linkcast import FORMAT
from linkcast.cli import main
from runs import results, run

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(params=sorted(path.name for path in STORED.glob("format_*")))
def out(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / "out")


def test_there_is_a_fixture_of_the_current_format():
    assert (STORED / f"format_{FORMAT}").is_dir()


def test_a_stored_run_answers(out, capsys, write):
    link = pd.read_csv(out / "predictions.csv").iloc[0]
    assert main(["recommend", link["source"], "--out", str(out)]) == 0
    assert f"1. {link['target']} (score {link['score']:.3g}) {link['reason']}" in " ".join(
        capsys.readouterr().out.split()
    )
    if (out / "model").exists():
        assert main(["recommend", "--text", str(write("glacier")), "--out", str(out)]) == 0
        assert "1. ice" in capsys.readouterr().out


def test_a_stored_run_can_be_cleaned_and_run_again(out):
    before = results(out)
    assert main(["clean", "--out", str(out)]) == 0
    assert results(out) == before
    assert "report" in run(links=STORED / "links.csv", methods="katz", out=out)


def test_a_newer_format_is_refused(out, capsys):
    manifest = json.loads((out / "manifest.json").read_text())
    (out / "manifest.json").write_text(json.dumps(manifest | {"format": FORMAT + 1}))
    for command in (["recommend", "x"], ["clean"], ["run"]):
        assert main([*command, "--out", str(out)]) == 1
        assert "Upgrade linkcast" in capsys.readouterr().err
    assert not (out / "cache").exists()
