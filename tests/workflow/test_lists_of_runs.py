"""The lists of a whole run, on the paths that only large graphs take."""

import pandas as pd
import pytest

import linkcast
from linkcast.pipeline import layout
from runs import results, run


@pytest.mark.slow
def test_shards_and_a_job_for_each_role_change_nothing(papers_file, tmp_path, monkeypatch):
    config = {"papers": papers_file, "methods": "text_similarity,walk_kernel"}
    linkcast.forecast(**config, out=tmp_path / "python")
    monkeypatch.setattr(layout, "LISTS_A_SHARD", 40)
    monkeypatch.setattr(layout, "LARGE_NODES", 40)
    run(**config, out=tmp_path / "jobs")
    assert len([*tmp_path.glob("jobs/cache/**/predictions.parquet")]) == 3
    assert len([*tmp_path.glob("jobs/cache/**/trials.parquet")]) == 4
    assert results(tmp_path / "jobs") == results(tmp_path / "python")


@pytest.mark.usefixtures("few_candidates")
@pytest.mark.parametrize("name", ["text_similarity", "recent_activity"])
def test_retrieved_lists_equal_the_models_and_say_what_was_missed(name, papers_file):
    graph = linkcast.read_papers(papers_file)
    result, expected = linkcast.forecast(graph, name), linkcast.method(name).fit(graph).recommend()
    pd.testing.assert_frame_equal(result.predictions[expected.columns], expected)
    assert "retrieval kept" in result.trust
