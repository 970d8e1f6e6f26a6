"""The parameter `features` of some methods, which shares its name with `Method.features`."""

from typing import Any

import pandas as pd

from linkcast.graph.pairs import Pairs
from linkcast.methods.base import Method


class _ChosenGroups(tuple[str, ...]):
    method: Method

    def __call__(self, pairs: Pairs) -> pd.DataFrame:
        return Method.features(self.method, pairs)


class FeatureGroups:
    """A dataclass field that reads as the chosen groups, and describes pairs when it is called."""

    def __init__(self, default: tuple[str, ...]) -> None:
        self.default = default

    def __get__(self, method: Method | None, kind: type) -> Any:
        if method is None:
            return self.default
        groups = _ChosenGroups(vars(method)["features"])
        groups.method = method
        return groups

    def __set__(self, method: Method, groups: Any) -> None:
        vars(method)["features"] = groups


def feature_groups(*default: str) -> Any:
    """The default of a method's field `features`."""
    return FeatureGroups(default)
