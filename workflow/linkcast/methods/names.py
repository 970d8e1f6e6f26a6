"""Every method's name and class. A new method is one file and one line here."""

import re
from collections.abc import Iterable

METHODS = {
    "common_neighbors": "heuristics.neighbors:CommonNeighbors",
    "jaccard": "heuristics.neighbors:Jaccard",
    "degree_product": "heuristics.baselines:DegreeProduct",
    "shortest_path": "heuristics.shortest_path:ShortestPath",
    "adamic_adar": "heuristics.neighbors:AdamicAdar",
    "resource_allocation": "heuristics.neighbors:ResourceAllocation",
    "katz": "heuristics.paths:Katz",
    "simrank": "heuristics.simrank:SimRank",
    "random_walk": "heuristics.paths:RandomWalk",
    "latent_neighbors": "heuristics.neighbors:LatentNeighbors",
    "text_similarity": "heuristics.text_similarity:TextSimilarity",
    "recent_activity": "heuristics.baselines:RecentActivity",
    "edgebank": "heuristics.repeats:EdgeBank",
    "recency": "heuristics.repeats:Recency",
    "decayed_count": "heuristics.repeats:DecayedCount",
    "random": "heuristics.baselines:Random",
    "walk_kernel": "graph_kernel.one_class:WalkKernel",
    "topical_kernel": "graph_kernel.one_class:TopicalKernel",
    "supervised_kernel": "graph_kernel.supervised_kernel:SupervisedKernel",
    "hrg": "hrg.model:HierarchicalRandomGraph",
    "supervised_walk": "supervised_walk.model:SupervisedWalk",
    "logistic_regression": "supervised_walk.estimators:LogisticRegression",
    "decision_tree": "supervised_walk.estimators:DecisionTree",
    "ease": "ease:Ease",
    "blend": "blend.model:Blend",
}
KERNELS = ("walk_kernel", "topical_kernel")  # whose walks and Gram matrices are cached apart
TASK_PARAMETERS = ("predict", "horizon")  # which every method takes
AFTER_THE_GRAM_MATRIX = ("nu", *TASK_PARAMETERS)  # the kernels' on which neither depends
REPEAT_BASELINES = ("edgebank", "recency", "decayed_count")


def is_plug_in(name: str) -> bool:
    """Someone's own method goes by its import path, as in my_package.module:MyMethod."""
    return re.fullmatch(r"\w+(\.\w+)*:\w+", name) is not None


def module_of(name: str) -> str:
    """The module that defines a method, which is imported only when the method is used."""
    if is_plug_in(name):
        return name.partition(":")[0]
    return f"linkcast.methods.{METHODS[name].partition(':')[0]}"


def name_of(model: object) -> str:
    """A built-in method's registered name, or else the object's `name` or that of its class."""
    kind = type(model)
    place = f"{kind.__module__.removeprefix('linkcast.methods.')}:{kind.__name__}"
    registered = [name for name in METHODS if METHODS[name] == place]
    return registered[0] if registered else str(getattr(model, "name", kind.__name__))


def with_baselines(names: Iterable[str], timed: bool, predict: str = "new") -> list[str]:
    """A figure means little without those of chance, popularity and recency beside it.

    Where links may repeat, it must also beat those that only remember a pair's own links.
    """
    repeats = [name for name in REPEAT_BASELINES if predict != "new" and name in METHODS]
    baselines = [*repeats, "degree_product", *["recent_activity"] * timed, "random"]
    return list(dict.fromkeys([*names, *baselines]))


def is_heuristic(name: str) -> bool:
    """Whether a method, or a setting of one such as `katz[beta=0.01]`, needs no training."""
    return METHODS.get(name.partition("[")[0], "").startswith("heuristics.")
