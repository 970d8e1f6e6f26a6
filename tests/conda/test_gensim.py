"""What needs gensim. `make test-conda` runs these in the environment of envs/environment.yaml."""

import subprocess
import sys

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from gensim.parsing.preprocessing import STOPWORDS

from linkcast.text import topics, words
from linkcast.text.topics import topic_words, topics_of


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


def test_a_run_never_imports_gensim(papers_file, command, tmp_path):
    (tmp_path / "gensim.py").write_text("raise SystemExit('gensim was imported')")
    options = "--papers", papers_file, "--methods", "topical_kernel"
    assert "from topical_kernel" in command("run", *options, PYTHONPATH=tmp_path).stdout


def test_scipy_loads_after_pyarrow():
    imports = "import pyarrow.parquet, scipy.optimize, scipy.stats, gensim"
    assert subprocess.run([sys.executable, "-c", imports]).returncode == 0
