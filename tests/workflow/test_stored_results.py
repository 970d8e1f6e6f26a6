"""Results that were stored with a release stay readable."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import linkcast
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
    assert main(["recommend", "--text", str(write("glacier")), "--out", str(out)]) == 0
    assert "1. ice" in capsys.readouterr().out


def test_a_stored_run_loads_whole_and_is_saved_again(out, tmp_path):
    result = linkcast.load(out)
    for name in ("predictions", "metrics", "differences"):
        pd.testing.assert_frame_equal(
            getattr(result, name), pd.read_parquet(out / f"{name}.parquet")
        )
    assert result.trust.startswith("There is too little data")
    assert result.trust.endswith("are untested.")
    assert result.model is None
    result.save(tmp_path / "copy")
    assert results(tmp_path / "copy") == results(out)


def test_a_stored_model_gives_the_scores_that_it_gave():
    model = linkcast.load_model(STORED / "model_1")
    stored = pd.read_csv(STORED / "model_1" / "scores.csv")
    assert model.score(stored) == pytest.approx(stored["score"], rel=1e-4)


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
