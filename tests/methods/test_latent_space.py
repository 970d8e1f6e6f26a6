import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import linkcast
from linkcast.methods.latent_space.distances import bernstein_margin
from linkcast.methods.latent_space.geometry import (
    ball_radius,
    ball_volume,
    shared_volume,
)


def all_distances(space):
    shifts = np.abs(space.points[:, None] - space.points)[..., None] - [0, 1]
    return np.sqrt((shifts**2).min(axis=-1).sum(axis=-1))


@given(st.integers(1, 5), st.booleans(), st.integers(0, 100))
def test_deterministic_links_are_the_pairs_within_the_targets_radius(dimensions, distinct, seed):
    radius = np.random.default_rng(seed).uniform(0.05, 0.4, 40) if distinct else 0.3
    space = linkcast.latent_space(40, radius, dimensions, seed=seed)
    assert list(space.graph.nodes) == list(range(40))
    assert space.graph.directed == distinct
    expected = (all_distances(space) <= radius) & ~np.eye(40, dtype=bool)
    np.testing.assert_array_equal(space.graph.arcs.toarray(), expected)


def test_logistic_links_follow_their_probability():
    space = linkcast.latent_space(700, 0.15, steepness=20)
    distance, linked = all_distances(space), space.graph.arcs.toarray()
    for start in (0.05, 0.15, 0.3):
        chosen = (start < distance) & (distance < start + 0.05)
        chance = 1 / (1 + np.exp(20 * (distance[chosen] - 0.15)))
        assert linked[chosen].mean() == pytest.approx(chance.mean(), abs=0.015)


@pytest.mark.parametrize("dimensions", [1, 2, 3, 4])
@pytest.mark.parametrize("distance", [0, 0.03, 0.12, 0.25, 0.4])
def test_shared_volume_equals_counting_points(dimensions, distance):
    points = np.random.default_rng(0).uniform(-0.1, 0.1, (100_000, dimensions))
    in_small = np.linalg.norm(points, axis=1) <= 0.1
    in_large = np.linalg.norm(points - distance * np.eye(dimensions)[0], axis=1) <= 0.2
    found = shared_volume(0.1, 0.2, distance, dimensions) / 0.2**dimensions
    assert found == pytest.approx((in_small & in_large).mean(), abs=0.006)


def test_values_worked_out_by_hand():
    assert ball_volume(0.1, 3) == pytest.approx(4 / 3 * np.pi / 1000)
    variance = np.var([1] * 10 + [0] * 90, ddof=1)
    margin = np.sqrt(2 * variance * np.log(40) / 100) + 7 * np.log(40) / 297
    assert bernstein_margin(10, 100, 0.05) == pytest.approx(margin)
    # On a line, two balls of length 0.4 that share 0.1 are 0.3 apart.
    assert linkcast.distance_bounds(10**11, 10**12, 0.2, 1)[0] == pytest.approx(0.3, abs=1e-5)
    assert linkcast.distance_bounds(0, 100, 0.2)[1] == np.inf


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_bounds_hold_and_the_exact_ones_lie_inside_the_published(dimensions):
    radius = ball_radius(0.05, dimensions)
    space = linkcast.latent_space(3000, radius, dimensions)
    pairs = np.random.default_rng(0).choice(3000, (1500, 2), replace=False)
    common = linkcast.method("common_neighbors").fit(space.graph).score(pairs)
    low, high = linkcast.distance_bounds(common, 2998, radius, dimensions)
    inner_low, inner_high = linkcast.distance_bounds(common, 2998, radius, dimensions, exact=True)
    distance = space.distance(*pairs.T)
    assert ((inner_low <= distance) & (distance <= inner_high)).mean() > 0.9
    assert (low <= inner_low + 1e-12).all()
    assert (inner_high <= high + 1e-12).all()


def test_both_types_of_neighbour_have_their_expected_counts():
    radii = np.repeat([0.1, 0.2], 1000)
    space = linkcast.latent_space(2000, radii)
    pairs = np.column_stack([np.arange(1000), np.arange(1000, 2000)])
    distance = space.distance(*pairs.T)
    for direction, expected in {
        "in": 2000 * shared_volume(0.1, 0.2, distance, 2),
        "out": 1000 * (shared_volume(0.1, 0.1, distance, 2) + shared_volume(0.2, 0.2, distance, 2)),
    }.items():
        found = (
            linkcast.method("common_neighbors", direction=direction).fit(space.graph).score(pairs)
        )
        assert found.sum() == pytest.approx(expected.sum(), rel=0.05)
        assert np.corrcoef(found, expected)[0, 1] > 0.97


@given(st.integers(0, 20), st.integers(1, 60))
def test_likeliest_distance_maximises_the_product_of_binomials(few, many):
    radii, nodes = np.array([0.06, 0.2]), np.array([1500, 500])

    def likelihood(distance):
        chance = shared_volume(radii, radii, np.asarray(distance)[..., None], 2)
        return stats.binom.logpmf([few, many], nodes, chance).sum(axis=-1)

    best = linkcast.likeliest_distance([few, many], nodes, radii)
    assert likelihood(best) >= likelihood(np.linspace(0, 0.4, 5001)).max() - 1e-4


@pytest.mark.parametrize(
    "arguments", [(5, 100, 0.4), (5, 100, -0.1), (101, 100, 0.1), (np.nan, 100, 0.1)]
)
@pytest.mark.parametrize("estimate", [linkcast.distance_bounds, linkcast.likeliest_distance])
def test_estimates_refuse_what_the_model_does_not_cover(estimate, arguments):
    with pytest.raises(linkcast.InputError):
        estimate(*arguments)
