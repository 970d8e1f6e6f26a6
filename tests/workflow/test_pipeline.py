import re
import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import linkcast
from linkcast.methods.names import METHODS
from linkcast.pipeline.publish import closing_words
from runs import results, run

TABLES = ("metrics.csv", "predictions.csv", "predictions.parquet")


def contents(out, names=TABLES):
    return [(out / name).read_bytes() for name in names]


@pytest.fixture(scope="module")
def finished(command, papers_file, tmp_path_factory):
    cwd = tmp_path_factory.mktemp("a folder {with} spaces")
    done = command("run", "--papers", papers_file, "--cores", 2, cwd=cwd)
    out = cwd / "results" / "papers"
    assert str(out / "report.html") in done.stdout
    assert [path.name for path in cwd.iterdir()] == ["results"]
    return out


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


@pytest.mark.slow
def test_results_equal_those_of_the_python_interface(finished, papers_file):
    graph = linkcast.read_papers(papers_file)
    metrics = pd.read_parquet(finished / "metrics.parquet")
    for_logs_and_shops = {"edgebank", "recency", "decayed_count", "ease"}
    names = [name for name in METHODS if name not in for_logs_and_shops]
    pd.testing.assert_frame_equal(metrics, linkcast.evaluate(graph, names))
    pd.testing.assert_frame_equal(metrics, pd.read_csv(finished / "metrics.csv"))
    predictions = pd.read_parquet(finished / "predictions.parquet")
    expected = linkcast.method(predictions.at[0, "method"]).fit(graph).recommend()
    pd.testing.assert_frame_equal(predictions.drop(columns=["method", "reason"]), expected)


@pytest.mark.slow
def test_a_forecast_in_python_writes_the_same_files(finished, papers_file, tmp_path):
    result = linkcast.forecast(papers=papers_file, out=tmp_path)
    assert results(tmp_path) == results(finished)
    loaded = linkcast.load(finished)
    for name in ("predictions", "metrics", "differences"):
        pd.testing.assert_frame_equal(getattr(result, name), getattr(loaded, name))
    assert result.trust == loaded.trust
    pd.testing.assert_frame_equal(loaded.model.recommend(), result.model.recommend())


@pytest.mark.slow
def test_report_is_one_page_with_every_part(finished):
    page = BeautifulSoup((finished / "report.html").read_text(), "html.parser")
    sections = "predictions lists map topics served methods data split"
    assert [h["id"] for h in page("h2")] == sections.split()
    assert {"hrg", "supervised_walk"} <= {h.get("id") for h in page("h3")}
    assert len(page.select(".panels")) == 6
    assert "4 chains" in page.text
    assert (finished / "consensus.nwk").read_text().endswith(";\n")
    assert not page.select("link, img, [src]")


@pytest.mark.slow
def test_the_cache_holds_only_parquet_json_logs_and_the_page(finished):
    stored = [*finished.glob("cache/code-*/**/*.*")]
    assert {path.suffix for path in stored} == {".parquet", ".json", ".log", ".html"}
    assert all(pd.read_parquet(path).shape[1] for path in stored if path.suffix == ".parquet")


@pytest.mark.slow
def test_bad_input_harms_no_earlier_result(command, out, write):
    everything = (*TABLES, "report.html", "manifest.json")
    before = contents(out, everything)
    done = command("run", "--links", write("source,target\na,b\nc\n"), "--out", out, succeeds=False)
    assert re.fullmatch(r"linkcast: .*input\.csv, line 3: target is empty\n", done.stderr)
    assert contents(out, everything) == before


@pytest.mark.slow
def test_hostile_names_stay_text_and_collapsed_topics_stop_nothing_else(command, tmp_path):
    names = {0: "=1+1", 33: "<script>alert(1)</script>", 32: "$x^$ & <b>"}
    network = nx.relabel_nodes(nx.karate_club_graph(), lambda n: names.get(n, f"@<i>{n}"))
    nx.to_pandas_edgelist(network).to_csv(tmp_path / "links.csv", index=False)
    pd.DataFrame({"node": list(network), "text": "the same words"}).to_csv(tmp_path / "d.csv")
    done = command("run", "--links", "links.csv", "--documents", "d.csv", cwd=tmp_path)
    assert "Not run: topical_kernel" in done.stdout

    out = tmp_path / "results" / "links"
    metrics = pd.read_csv(out / "metrics.csv")
    assert {"walk_kernel", "katz"} <= set(metrics["method"])
    assert np.isfinite(metrics[["value", "low", "high"]]).all(axis=None)
    assert set(pd.read_parquet(out / "predictions.parquet")["source"]) == set(network)
    assert {"'=1+1", "'@<i>1"} <= set(pd.read_csv(out / "predictions.csv")["source"])
    page = BeautifulSoup((out / "report.html").read_text(), "html.parser")
    assert (len(page("script", type=False)), page("i")) == (1, [])
    assert "@<i>" in page.text


@pytest.mark.slow
def test_a_method_that_does_not_fit_says_so_first_and_the_others_stand(command, tmp_path):
    nx.to_pandas_edgelist(nx.path_graph(10_001)).to_csv(tmp_path / "long.csv", index=False)
    done = command(
        "run", "--links", "long.csv", "--methods", "simrank", cwd=tmp_path, succeeds=False
    )
    assert "it handles up to 10,000 nodes" in done.stderr

    nx.to_pandas_edgelist(nx.karate_club_graph()).to_csv(tmp_path / "club.csv", index=False)
    (tmp_path / "my.yaml").write_text("methods: [katz, jaccard]\nparameters: {katz: {beta: 0.5}}")
    done = command("run", "--links", "club.csv", "--config", "my.yaml", cwd=tmp_path)
    assert "Not run: katz, because" in done.stdout
    assert set(pd.read_csv(tmp_path / "results/club/predictions.csv")["method"]) == {"jaccard"}


@pytest.mark.slow
def test_texts_that_all_come_late_and_unused_settings_are_named(collaborations, tmp_path, capsys):
    links, texts, out = (tmp_path / name for name in ("links.csv", "texts.csv", "out"))
    collaborations.links().to_csv(links, index=False)
    words = [f"word{node % 9} word{node % 4}" for node in range(80)]
    pd.DataFrame({"node": range(80), "text": words, "time": 19}).to_csv(texts, index=False)
    run(
        links=links, documents=texts, out=out, methods="supervised_kernel,text_similarity",
        topics=[4, 6], parameters={"katz": {"beta": 0.01}},
    )  # fmt: skip
    assert set(pd.read_csv(out / "predictions.csv")["method"]) == {"text_similarity"}
    said = capsys.readouterr().out + closing_words(out)
    for part in (
        "the members have none (in the test's training data)",
        "supervised_kernel cannot be fitted on all the data: all the texts came after",
        "The parameters of katz are not used",
        "topics is not swept",
    ):
        assert part in said


@pytest.mark.slow
def test_too_little_data_says_so_and_still_predicts(command, write, tmp_path):
    links = write("source,target,time\na,b,1\nb,c,1\nd,e,1\nd,e,2\n")
    done = command("run", "--links", links, "--out", tmp_path / "out")
    assert "too few test links" in done.stdout
    assert "too few test links" in (tmp_path / "out" / "report.html").read_text()
    assert pd.read_csv(tmp_path / "out" / "metrics.csv").empty
    first = pd.read_csv(tmp_path / "out" / "predictions.csv").iloc[0]
    assert first.tolist() == [
        "a",
        "c",
        1,
        pytest.approx(1.442695),
        "adamic_adar",
        "They have 1 connection in common: b.",
    ]
