"""Every method's name and class. A new method is one file and one line here."""

import re

METHODS = {
    "common_neighbors": "neighbors:CommonNeighbors",
    "jaccard": "neighbors:Jaccard",
    "degree_product": "baselines:DegreeProduct",
    "shortest_path": "shortest_path:ShortestPath",
    "adamic_adar": "neighbors:AdamicAdar",
    "resource_allocation": "neighbors:ResourceAllocation",
    "katz": "paths:Katz",
    "simrank": "simrank:SimRank",
    "random_walk": "paths:RandomWalk",
    "latent_neighbors": "neighbors:LatentNeighbors",
    "text_similarity": "text_similarity:TextSimilarity",
    "recent_activity": "baselines:RecentActivity",
    "random": "baselines:Random",
    "walk_kernel": "one_class:WalkKernel",
    "topical_kernel": "one_class:TopicalKernel",
    "supervised_kernel": "supervised_kernel:SupervisedKernel",
    "hrg": "hrg:HierarchicalRandomGraph",
    "supervised_walk": "supervised_walk:SupervisedWalk",
    "logistic_regression": "classifiers:LogisticRegression",
    "decision_tree": "classifiers:DecisionTree",
    "blend": "blend:Blend",
}


def is_plug_in(name: str) -> bool:
    """Someone's own method goes by its import path, as in my_package.module:MyMethod."""
    return re.fullmatch(r"\w+(\.\w+)*:\w+", name) is not None


def module_of(name: str) -> str:
    if is_plug_in(name):
        return name.partition(":")[0]
    return f"linkcast.methods.{METHODS[name].partition(':')[0]}"
