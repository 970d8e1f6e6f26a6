"""All that `blend` knows of each node, from the groups of features that are switched on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

import numpy as np
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.graph.ages import rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import discount_hubs
from linkcast.methods.base import State
from linkcast.methods.blend import tuning
from linkcast.methods.blend.attribute_features import attribute_features
from linkcast.methods.blend.career_features import career_features
from linkcast.methods.blend.diffusion import kernel_features
from linkcast.methods.blend.encoder_features import encoder_features
from linkcast.methods.blend.link_features import activity_name, structure_features, time_features
from linkcast.methods.blend.profiles import NodeFeatures, Truncation
from linkcast.methods.blend.text_features import text_features

Group = Literal["structure", "time", "text", "kernel", "attributes"]
GROUPS = get_args(Group)
WALK = "walk"  # what a feature needs if it follows the ties of all groups at once


@dataclass(frozen=True)
class Recipe:
    """Which features describe a graph. It is the same at every cut-off."""

    groups: tuple[Group, ...]
    papers: bool  # whether who wrote and cited which paper may be used
    half_lives: np.ndarray | None = None  # in ticks, if there are features in calendar time
    attributes: Sequence[str] = ()
    careers: bool = False  # whether the nodes are the authors of dated papers

    @classmethod
    def of(cls, state: State) -> Self:
        named = tuple(state.get("attributes", ()))
        careers = state.get("careers", False)
        return cls(tuple(state["groups"]), state["papers"], state.get("half_lives"), named, careers)

    def state(self) -> State:
        return vars(self) | {"groups": list(self.groups), "attributes": list(self.attributes)}


def usable_groups(features: Sequence[str], has: Mapping[str, bool]) -> tuple[Group, ...]:
    """Those of the chosen `features` that the data `has` something for."""
    if not (groups := tuple(group for group in GROUPS if group in features and has[group])):
        raise NotApplicable(f"the data has nothing for the features {', '.join(features)}")
    return groups


def node_features(graph: Graph, recipe: Recipe) -> tuple[list[NodeFeatures], sparse.csr_array]:
    """The features, and the transition probabilities of a walk over the ties of all the groups."""
    size, groups = len(graph.nodes), recipe.groups
    short, itself = Truncation(size), sparse.eye_array(size, format="csr")
    parts = [NodeFeatures(set(), over_nodes={"itself": itself})]
    age = activity = None
    if "time" in groups:
        age = rank_age(graph.edges["time"].to_numpy())
        parts.append(time_features(graph, age))
        activity = parts[-1].counts[activity_name(graph)]
    if "structure" in groups:
        parts += structure_features(graph, short, age, activity)
    if "text" in groups:
        parts += text_features(graph, short, "time" in groups, recipe.papers)
        parts += encoder_features(graph, "time" in groups)
    if "attributes" in groups:
        active = graph.degree if activity is None else activity
        parts += attribute_features(graph, recipe.attributes, short, active)
    if recipe.careers and "time" in groups:
        parts.append(career_features(graph))

    ties = [part.ties for part in parts if part.ties is not None]
    if "structure" not in groups:  # there may be no ties at all
        ties.insert(0, sparse.csr_array((size, size)))
    walk = step = short.transitions(sum(ties))
    for _ in range(tuning.WALK_STEPS - 1):
        walk = short.product(itself + tuning.FURTHER_STEP_WEIGHT * walk, step)
    parts.append(NodeFeatures({WALK}, over_nodes={"walk": discount_hubs(walk)}))

    if "kernel" in groups:
        text = next((part for part in parts if part.over_words), None)
        kernel = kernel_features(graph.adjacency, step, text, short.length)
        # The densities around an item's text are all but its name, which a model learns by heart.
        parts.append(replace(kernel, counts={}) if text and graph.bipartite else kernel)
    return parts, step
