"""The blend's building blocks against slow, obvious twins."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, special
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

import linkcast
from linkcast.graph.ages import rank_age
from linkcast.graph.cutoffs import TimeCut
from linkcast.linalg.top_k import top_product
from linkcast.methods.blend import diffusion, optimiser, perceptron
from linkcast.methods.blend.cosines import ProfileCosines
from linkcast.methods.negative_sampling import draw_examples
from linkcast.tasks.holdout import Fold
from linkcast.tasks.new import NewLinks

seeds = st.integers(0, 1000)


def counts(rng, *shape):
    """Small whole numbers, so that products are exact and have ties."""
    return rng.integers(4, size=shape) * (rng.random(shape) < 0.4) * 1.0


@given(seeds, st.integers(1, 14), st.booleans())
def test_top_product_keeps_each_rows_largest(seed, count, diagonal):
    rng = np.random.default_rng(seed)
    left, right = counts(rng, 12, 7), counts(rng, 7, 12)
    whole = left @ right * (1 - np.eye(12) * (not diagonal))
    kept = top_product(sparse.csr_array(left), sparse.csr_array(right), count, diagonal)
    assert kept.data.all()
    kept = kept.toarray()
    assert ((kept == whole) | (kept == 0)).all()
    assert (np.count_nonzero(kept, axis=1) <= count).all()
    np.testing.assert_array_equal(np.sort(kept)[:, -count:], np.sort(whole)[:, -count:])


@given(seeds, st.integers(1, 16))
def test_cosines_of_every_profile_with_every_other(seed, number):
    rng = np.random.default_rng(seed)
    profiles = counts(rng, number, 6, 9)
    space = ProfileCosines({str(i): sparse.csr_array(each) for i, each in enumerate(profiles)})
    sources, targets = rng.integers(6, size=(2, 15))
    expected = [
        cosine_similarity(profiles[:, y], profiles[:, x])
        for x, y in zip(sources, targets, strict=True)
    ]
    np.testing.assert_allclose(space.cosines(sources, targets), expected, atol=1e-6)


def test_smoothing_with_all_dimensions_keeps_the_cosines_of_the_centred_texts():
    rng = np.random.default_rng(0)
    text, ring = rng.random((20, 5)), np.roll(np.eye(20), 1, axis=1)
    walk = sparse.csr_array(ring)
    words = diffusion.text_embedding(sparse.csr_array(text), walk + walk.T, 5)
    views = {"own words": words, "later": diffusion.diffused(words, walk)[2]}
    own = normalize(text - text.mean(axis=0))
    later = normalize(np.linalg.matrix_power(0.2 * np.eye(20) + 0.8 * ring, 2) @ own)
    later -= later.mean(axis=0)
    for name, expected in (("own words", own), ("later", later)):
        found = views[name] @ views[name].T
        np.testing.assert_allclose(found, cosine_similarity(expected), atol=1e-3)


def test_age_is_the_share_that_came_later():
    assert rank_age(np.array([1990, 2020, 2020, 2005])).tolist() == [0.75, 0, 0, 0.5]


def test_windows_step_back_by_shares_of_the_links():
    chain = pd.DataFrame({"source": range(100), "target": range(2, 102), "time": range(1, 101)})
    known = linkcast.from_pandas(
        chain.assign(source=chain["source"] % 17, target=chain["target"] % 19 + 20)
    )
    cuts = NewLinks().training_cuts(known)
    assert cuts[0] == TimeCut(85, 100)
    assert cuts[2] == TimeCut(69, 81)  # 85 * 0.9^2, and that over 0.85
    only_newcomers = linkcast.from_pandas(chain)
    assert NewLinks().training_cuts(only_newcomers) == [*map(Fold, range(10))]


def test_drawn_examples_stand_for_all_candidates(graph):
    labels, rng = NewLinks().training_labels(graph, 0), np.random.default_rng(0)
    sources = np.arange(len(labels.train.nodes))
    near = top_product(labels.train.adjacency, labels.train.adjacency, 20)
    is_candidate, is_link = labels.is_candidate(sources), labels.future.toarray() > 0
    totals = []
    for _ in range(30):
        drawn = draw_examples(labels, sources, near, 900, rng)
        assert is_candidate[drawn.sources, drawn.targets].all()
        assert (is_link[drawn.sources, drawn.targets] == drawn.is_link).all()
        assert drawn.is_link.sum() == is_link.sum()
        totals.append(np.exp(drawn.offset[~drawn.is_link]).sum())
    assert np.mean(totals) == pytest.approx((is_candidate & ~is_link).sum(), rel=0.03)


@pytest.mark.slow
def test_the_perceptron_recovers_known_probabilities_from_a_biased_sample():
    rng = np.random.default_rng(0)
    features = rng.exponential(size=(400_000, 3)).astype(np.float32)
    window = rng.integers(2, size=len(features))
    logs = np.log1p(features)
    truth = -7 + 2 * logs[:, 0] + 3 * np.abs(logs[:, 1] - logs[:, 2])  # which no linear model fits
    is_link = rng.random(len(truth)) < special.expit(truth + window)
    chance = np.where(features[:, 0] > 1, 0.3, 0.05)
    kept = is_link | (rng.random(len(truth)) < chance)
    examples = optimiser.TrainingSet(
        features[kept], is_link[kept], -np.log(chance[kept]), window[kept],
        np.arange(kept.sum()) % optimiser.MEMBERS, repeats=1,
    )  # fmt: skip
    found = perceptron.train(
        examples, np.zeros(3), optimiser.Hyperparameters(16, 600, 0.04), rng
    ).log_odds(features)
    assert np.abs(found - truth).mean() < 0.15
    assert roc_auc_score(is_link, found) > roc_auc_score(is_link, truth) - 0.005


def test_probabilities_keep_the_order_of_extreme_log_odds():
    probabilities = perceptron.probability(np.linspace(-200, 200, 4001))
    assert (np.diff(probabilities) > 0).all()
    assert 0 < probabilities[0] < probabilities[-1] < 1
    assert perceptron.probability(np.log([1 / 3, 3])) == pytest.approx([0.25, 0.75], abs=1e-3)
