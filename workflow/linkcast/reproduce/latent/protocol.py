"""Sarkar, Chakrabarti and Moore's theorems, measured on graphs drawn from their model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.methods.heuristics import neighbors
from linkcast.methods.heuristics.paths import Katz
from linkcast.methods.heuristics.shortest_path import ShortestPath
from linkcast.methods.latent_space import distances, geometry, model
from linkcast.reproduce.measures import hits

DELTA = 0.05  # the probability that one bound may fail
VOLUME = 0.02  # of a node's ball, so also its degree as a share of the nodes
SOURCES = 200  # of each graph, whose pairs are measured
NODES, TOP = 2000, 10
MIXED_VOLUMES = np.array([0.01, 0.16])  # of the small and of the large balls
MIXED_NODES = np.array([1500, 500])  # that have each
LOG_VOLUME_SPREAD = 1.2  # the standard deviation of the log-normal volumes' logarithms
STEEPNESS = 50  # of the logistic model
PAIRS_A_NODE = 10  # that are drawn, of which the near ones have their distance estimated
GRID_POINTS = 2000  # distances at which the expected count of neighbours is inverted
RULES = {
    "common_neighbors": neighbors.CommonNeighbors(direction="out"),
    "latent_neighbors": neighbors.LatentNeighbors(direction="out"),
    "adamic_adar": neighbors.AdamicAdar(direction="out"),
    "resource_allocation": neighbors.ResourceAllocation(direction="out"),
    "katz": Katz(),
    "shortest_path": ShortestPath(),
}


def bounds(nodes: int, dimensions: int, graphs: int, seed: int) -> pd.DataFrame:
    """How often the bounds hold and how wide they are, in a row for each graph that is drawn.

    Lengths are in radii, and the pairs are those whose balls meet.
    """
    radius = float(geometry.ball_radius(VOLUME, dimensions))
    rows = []
    for rng in np.random.default_rng([seed, nodes, dimensions]).spawn(graphs):
        space = model.latent_space(nodes, radius, dimensions, seed=int(rng.integers(2**62)))
        sources = np.arange(SOURCES)
        common = neighbors.CommonNeighbors().fit(space.graph).score_rows(sources)
        distance = space.distance(sources[:, None], np.arange(nodes))
        common[sources, sources], distance[sources, sources] = -1, np.inf
        row, is_near = {}, distance < 2 * radius
        for form in ("published", "exact"):
            low, high = distances.distance_bounds(
                common[is_near], nodes - 2, radius, dimensions, DELTA, form == "exact"
            )
            row[f"{form}_hold"] = ((low <= distance[is_near]) & (distance[is_near] <= high)).mean()
            row[f"{form}_width"] = (np.minimum(high, 2 * radius) - low).mean() / radius

        nearest = distance.argmin(axis=1)
        most = (common + rng.random(common.shape)).argmax(axis=1)  # the noise only breaks ties
        margin = sum(
            distances.bernstein_margin(common[sources, other], nodes - 2, DELTA)
            for other in (nearest, most)
        )
        d_opt, d_max = distance[sources, nearest], distance[sources, most]
        limit = d_opt + 2 * geometry.ball_radius(margin, dimensions)
        lengths = {"d_opt": d_opt, "d_max": d_max, "limit": limit}
        row |= {name: values.mean() / radius for name, values in lengths.items()}
        rows.append(row | {"theorem_holds": (d_max <= limit).mean()})
    return pd.DataFrame(rows).assign(nodes=nodes, dimensions=dimensions)


def weighting(draws: int, seed: int) -> pd.DataFrame:
    """How many of a node's ten nearest unlinked nodes each rule puts in its top ten."""
    rows = []
    for draw, rng in enumerate(np.random.default_rng([seed, 1]).spawn(draws)):
        spread = np.minimum(
            rng.lognormal(np.log(MIXED_VOLUMES[0]), LOG_VOLUME_SPREAD, NODES), MIXED_VOLUMES[1]
        )
        worlds = {
            "Equal radii": (VOLUME, None),
            "Equal radii, logistic": (VOLUME, STEEPNESS),
            "Two radii": (np.repeat(MIXED_VOLUMES, MIXED_NODES), None),
            "Log-normal radii": (spread, None),
            "Log-normal radii, logistic": (spread, STEEPNESS),
        }
        for world, (volume, steepness) in worlds.items():
            space = model.latent_space(
                NODES, geometry.ball_radius(volume, 2), 2, steepness, int(rng.integers(2**62))
            )
            graph, sources = space.graph, rng.permutation(NODES)[:SOURCES]
            is_open = graph.open_pairs(sources, graph.adjacency)
            distance = np.where(is_open, space.distance(sources[:, None], np.arange(NODES)), np.inf)
            is_nearest = distance <= np.sort(distance)[:, TOP - 1, None]
            for name, rule in RULES.items():
                scores = replace(rule).fit(graph).score_rows(sources)
                found = [
                    hits(s[o], n[o], TOP)
                    for s, n, o in zip(scores, is_nearest, is_open, strict=True)
                ]
                rows.append((world, name, draw, np.mean(found)))
    return pd.DataFrame(rows, columns=["world", "rule", "draw", "hits"])


def mixed_radii(draws: int, seed: int) -> pd.DataFrame:
    """The root mean square error, in small radii, of distances from type 2 neighbours.

    Pairs are those within two small radii, where both kinds of neighbour have something to say.
    """
    radii = geometry.ball_radius(MIXED_VOLUMES, 2)
    grid = np.linspace(2 * radii.max(), 0, GRID_POINTS)
    expected = geometry.shared_volume(radii, radii, grid[:, None], 2) @ MIXED_NODES
    rows = []
    for rng in np.random.default_rng([seed, 2]).spawn(draws):
        space = model.latent_space(
            NODES, np.repeat(radii, MIXED_NODES), seed=int(rng.integers(2**62))
        )
        pairs = rng.integers(NODES, size=(2, PAIRS_A_NODE * NODES))
        pairs = pairs[:, (space.distance(*pairs) < 2 * radii[0]) & (pairs[0] != pairs[1])]
        shared = space.graph.arcs[pairs[0]] * space.graph.arcs[pairs[1]]
        common = shared @ (space.radii[:, None] == radii)
        estimates = {
            "likelihood": distances.likeliest_distance(common, MIXED_NODES, radii),
            "count": np.interp(common.sum(axis=1), expected, grid),
        }
        errors = {name: values - space.distance(*pairs) for name, values in estimates.items()}
        rows.append({name: np.sqrt(np.mean(error**2)) / radii[0] for name, error in errors.items()})
    return pd.DataFrame(rows)
