"""The lists of a whole run, on the paths that only large graphs take."""

import pandas as pd
import pytest

import linkcast
from linkcast.pipeline import run_dag
from runs import run


@pytest.mark.usefixtures("few_candidates")
def test_lists_in_shards_equal_those_of_the_python_interface(papers_file, tmp_path, monkeypatch):
    monkeypatch.setattr(run_dag, "LISTS_A_SHARD", 40)
    run(papers=papers_file, methods="text_similarity", out=tmp_path)
    expected = linkcast.method("text_similarity").fit(linkcast.read_papers(papers_file)).recommend()
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "predictions.parquet")[expected.columns], expected
    )
    assert "retrieval kept" in (tmp_path / "report.html").read_text()
