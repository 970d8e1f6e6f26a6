"""Spellings of one keyword."""

import pandas as pd

from linkcast.reading.bibliographic.names import letters


def canonical(written: pd.Series) -> pd.Series:
    """For each, the commonest of the spellings that differ only in case and punctuation."""
    counts = written.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spellings = counts.index.to_series()
    return written.map(spellings.groupby(spellings.map(letters)).transform("first")).astype("str")
