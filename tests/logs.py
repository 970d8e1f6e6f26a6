"""Invented logs, in which links repeat and nodes keep arriving."""

import numpy as np
import pandas as pd


def log(rows=400, nodes=30, steps=200, seed=0, two_kinds=False):
    """`source`, `target` and a whole `time` from 100 up, in order. Later nodes have any name."""
    rng = np.random.default_rng(seed)
    present = np.linspace(nodes / 3, nodes, rows)
    source = (present * rng.random(rows) ** 2).astype(int)
    target = ((source + rng.geometric(0.35, rows) - 1) % present).astype(int)
    names = rng.permutation(nodes)
    return pd.DataFrame(
        {
            "source": [f"{'u' if two_kinds else 'n'}{name}" for name in names[source]],
            "target": [f"{'i' if two_kinds else 'n'}{name}" for name in names[target]],
            "time": 100 + np.sort(rng.integers(steps, size=rows)),
        }
    )
