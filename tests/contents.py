"""All that can be reached from an object, in a form that compares with `==`."""

from dataclasses import is_dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

import linkcast


def contents(value):
    """A graph's lazy parts are computed first, so that it does not matter which were used."""
    if isinstance(value, linkcast.Graph):
        for name, member in vars(linkcast.Graph).items():
            if isinstance(member, cached_property) and (value.has_text or "text" not in name):
                getattr(value, name)
    if is_dataclass(value):
        return contents(vars(value))
    if isinstance(value, dict):
        return {key: contents(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [*map(contents, value)]
    if sparse.issparse(value):
        return value.shape, dict(value.todok().items())
    if isinstance(value, pd.DataFrame):
        return contents({"index": value.index, "attrs": value.attrs, **dict(value.items())})
    if isinstance(value, pd.Series):
        return contents([value.index, value.array])
    if isinstance(value, pd.Categorical):
        return contents([value.categories, value.codes])
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return value.tolist()
    assert value is None or isinstance(value, str | int | float | linkcast.graph.clock.Clock), value
    return value
