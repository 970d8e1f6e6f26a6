"""Names as someone types them, found among the authors."""

from collections import defaultdict

import numpy as np
import pandas as pd

from linkcast.reading.bibliographic.names import compatible, parse, spelling


def find_authors(names: pd.Series, authors: pd.Index) -> np.ndarray:
    """For each name, the position of its author, or -1 unless each fits only the other."""
    namesakes = defaultdict(list)
    for position, author in enumerate(authors if len(names) else ()):
        namesakes[parse(author).surname].append((position, author))
    found, claims = {}, defaultdict(set)
    for name in names.unique():
        fitting = [
            (position, author)
            for position, author in namesakes[parse(name).surname]
            if compatible(parse(name), parse(author))
        ]
        fitting = [each for each in fitting if spelling(each[1]) == spelling(name)] or fitting
        found[name] = fitting[0][0] if len(fitting) == 1 else -1
        claims[found[name]].add(spelling(name))
    return np.array([found[name] if len(claims[found[name]]) == 1 else -1 for name in names], int)
