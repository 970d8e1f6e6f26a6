import re
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.preprocessing import normalize

import linkcast
from linkcast.text import lda, words
from linkcast.text.topics import TopicCollapse, node_interests, topics_of


def counted(texts):
    text = words.count_words(pd.Series(texts, dtype="str"))
    rows = text.counts.toarray()
    return [{w: n for w, n in zip(text.words, row, strict=True) if n} for row in rows]


def planted(topics, documents, length, vocabulary=1500):
    rng = np.random.default_rng(0)
    topic_word = rng.dirichlet(np.full(vocabulary, 0.02), topics)
    mixtures = rng.dirichlet(np.full(topics, 1 / topics), documents)
    return sparse.csr_array(rng.multinomial(length, mixtures @ topic_word)), topic_word


@given(st.lists(st.text("abTHE éÉж12_-—“.\n", max_size=40), min_size=1, max_size=6))
def test_word_counts_equal_a_regular_expression(texts):
    expected = [
        Counter(
            word
            for word in re.findall(r"[^\W_]{2,}", text.lower())
            if not word.isdigit() and word not in words.stop_words()
        )
        for text in texts
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(words, "BATCH_BYTES", 30)
        assert counted(texts) == expected


def test_other_scripts_and_ligatures():
    assert counted(["ﬁlter Filter", "链路预测", "हिन्दी भाषा", ""]) == [
        {"filter": 2},
        {"链路": 1, "路预": 1, "预测": 1},
        {"हिन्दी": 1, "भाषा": 1},
        {},
    ]


def test_planted_topics_are_found():
    counts, truth = planted(20, 2000, 60)
    fitted = linkcast.fit_topics(counts, 20)
    assert np.median((normalize(truth) @ normalize(fitted.topic_word).T).max(axis=1)) > 0.95
    np.testing.assert_allclose(fitted.topic_word.sum(axis=1), 1)
    np.testing.assert_allclose(fitted.document_topic.sum(axis=1), 1)


@pytest.mark.slow
def test_500_topics_stay_healthy_on_short_texts():
    counts, _ = planted(200, 5000, 8)
    fitted = linkcast.fit_topics(counts, 500)
    assert len(np.unique(fitted.document_topic.argmax(axis=1))) > 300
    assert np.median(fitted.document_topic.max(axis=1)) > 0.2


def test_a_seed_fixes_the_topics_for_any_number_of_threads(monkeypatch):
    counts, _ = planted(10, 400, 50)
    one = linkcast.fit_topics(counts, 40, seed=3)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setattr(lda, "ENTRIES_A_TASK", 300)
    again = linkcast.fit_topics(counts, 40, seed=3)
    np.testing.assert_array_equal(one.topic_word, again.topic_word)
    np.testing.assert_array_equal(one.document_topic, again.document_topic)
    assert not np.allclose(one.topic_word, linkcast.fit_topics(counts, 40, seed=4).topic_word)


def test_empty_documents_keep_their_rows():
    counts = np.array([[5, 0, 1], [0, 0, 0], [0, 7, 1]])
    mixtures = linkcast.fit_topics(sparse.csr_matrix(counts), 2).document_topic
    assert mixtures[1].tolist() == [0.5, 0.5]
    assert mixtures[0].argmax() != mixtures[2].argmax()


@pytest.mark.parametrize("counts", [np.ones((50, 20)), np.zeros((5, 3))])
def test_a_collapse_is_caught(counts):
    with pytest.raises(TopicCollapse):
        linkcast.fit_topics(counts, 10)


def test_without_gensim_its_objects_say_how_to_get_it(papers, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    fitted = topics_of(words.count_words(papers["abstract"]), 16, seed=0)
    assert len(fitted.top_words()) == 16
    for name in ("model", "dictionary"):
        with pytest.raises(ImportError, match="conda env create"):
            getattr(fitted, name)


def test_interests_are_the_mean_over_a_nodes_documents():
    mixtures = np.array([[1, 0], [0.5, 0.5], [0, 1]])
    authorship = sparse.csr_array([[1.0, 1, 0], [0, 0, 0]])
    assert node_interests(mixtures, authorship).tolist() == [[0.75, 0.25], [0.5, 0.5]]
