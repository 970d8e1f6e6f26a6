"""What needs gensim. `make test-conda` runs these in the environment of envs/environment.yaml."""

import subprocess
import sys
from importlib.metadata import distributions

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from gensim.parsing.preprocessing import STOPWORDS

from linkcast.text import topics, words
from linkcast.text.topics import topic_words, topics_of
from runs import results


def test_gensim_can_use_the_model(papers, tmp_path):
    fitted = topics_of(words.count_words(papers["abstract"]), 16, seed=0)
    fitted.model.save(str(tmp_path / "model"))
    model = LdaModel.load(str(tmp_path / "model"))
    np.testing.assert_allclose(model.get_topics(), fitted.topic_word, rtol=1e-6)
    bags = [fitted.dictionary.doc2bow(text.split()) for text in papers["abstract"]]
    inferred = model.inference(bags)[0].argmax(axis=1)
    assert (inferred == fitted.document_topic.argmax(axis=1)).mean() > 0.9
    assert CoherenceModel(model, corpus=bags, coherence="u_mass", topn=5).get_coherence() > -1


def test_the_words_are_those_that_gensim_would_keep(papers, monkeypatch):
    assert words.stop_words() == STOPWORDS
    text = words.count_words(papers["abstract"] + " everywhere2 once" + papers["id"].str[5:])
    bags = [np.repeat(text.words, row).tolist() for row in text.counts.toarray()]
    for most in (10_000, 50):
        monkeypatch.setattr(topics, "MAX_WORDS", most)
        theirs = Dictionary([text.words.tolist()])  # which numbers the words in sorted order
        theirs.dfs, theirs.cfs, theirs.num_docs = {}, {}, 0
        theirs.add_documents(bags)
        theirs.filter_extremes(no_below=2, no_above=0.8, keep_n=most)
        assert topic_words(text).words.tolist() == sorted(theirs.token2id)
    assert topics_of(text, 4, seed=0).dictionary.dfs == theirs.dfs


def test_a_run_gives_the_same_results_without_gensim(papers_file, command, tmp_path):
    (tmp_path / "hidden").mkdir()
    (tmp_path / "hidden" / "gensim.py").write_text("raise ModuleNotFoundError(name='gensim')")
    run = "run", "--papers", papers_file, "--methods", "topical_kernel", "--out"
    assert "from topical_kernel" in command(*run, tmp_path / "with").stdout
    command(*run, tmp_path / "without", PYTHONPATH=tmp_path / "hidden")
    assert results(tmp_path / "without") == results(tmp_path / "with")


@pytest.mark.parametrize("name", ["numpy", "scipy"])
def test_pip_has_replaced_condas_build(name):
    """If not, lower its bound in envs/environment.yaml."""
    assert {each.read_text("INSTALLER").strip() for each in distributions(name=name)} == {"pip"}


@pytest.mark.parametrize("first", ["pyarrow.parquet", "numba", "matplotlib.pyplot", "gensim"])
def test_every_library_loads_whichever_is_first(first):
    rest = "pyarrow.parquet, scipy.optimize, scipy.stats, sklearn.svm, numba, gensim, snakemake.cli"
    subprocess.run([sys.executable, "-c", f"import {first}, {rest}"], check=True)
