"""Sentences for millions of pairs, as Arrow's strings, which are joined in compiled code.

A missing text stands for a fact that does not hold, and a sentence that needs it is missing too.
"""

from collections.abc import Callable, Sequence
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcast.plurals import Noun
from linkcast.recommend.shared import NAMED

type Texts = pa.LargeStringArray
type Facts = Callable[[np.ndarray, np.ndarray], Texts]  # from sources and targets

TEXT = pa.large_string()


def texts(values: Any) -> Texts:
    array = pa.array(values, TEXT)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def chosen(options: Texts, positions: np.ndarray) -> Texts:
    """The option at each position. It is missing where that is -1."""
    return options.take(pa.array(positions.astype(np.int64), mask=positions < 0))


def where(holds: np.ndarray, said: Texts) -> Texts:
    return pc.if_else(holds, said, pa.scalar(None, TEXT))


def is_said(said: Texts) -> np.ndarray:
    return np.asarray(said.is_valid())


def worded(values: np.ndarray, in_words: Callable[[Any], str | None]) -> Texts:
    """Each distinct value is put into words once."""
    which, distinct = pd.factorize(values)
    return chosen(texts([*map(in_words, distinct.tolist())]), which)


def counts_of(numbers: np.ndarray, noun: Noun | None = None) -> Texts:
    """Missing where the number is 0."""
    in_words = noun.counted if noun else "{:,}".format
    return worded(numbers.astype(int), lambda number: in_words(number) if number else None)


def filled(form: str, **parts: Any) -> Texts:
    """`form.format` for each pair. A part is a text for each pair, or one value for all.

    >>> filled("{who} has {what}", who=texts(["Ana", None]), what=3).to_pylist()
    ['Ana has 3', None]
    """
    pieces: list[Any] = []
    for literal, name, *_ in Formatter().parse(form):
        pieces += [literal, parts[name]] if name else [literal]
    own = (p if isinstance(p, pa.Array) else pa.scalar(str(p), TEXT) for p in [*pieces, ""])
    return pc.binary_join_element_wise(*own)


def sentence(form: str, **parts: Any) -> Texts:
    """With a full stop, unless it ends in a name such as "Voss, A."."""
    said = filled(form, **parts)
    return filled("{said}{stop}", said=said, stop=_either(pc.ends_with(said, "."), "", "."))


def listed(names: Texts, positions: np.ndarray, separator: str = "; ") -> Texts:
    """Each row's names, up to its first -1."""
    first, *later = (chosen(names, column) for column in positions.T)
    return _with_optional(first, [filled("{by}{name}", by=separator, name=each) for each in later])


def among_them(counts: np.ndarray, names: Texts, positions: np.ndarray) -> Texts:
    """What follows a count: all that were counted, or some of them."""
    start = _either(counts > NAMED, ", among them ", ": ")
    return filled("{start}{names}", start=start, names=listed(names, positions))


def joined(*sentences: Texts) -> Texts:
    """Those that are there, with spaces between them."""
    nothing = pa.repeat(pa.scalar("", TEXT), len(sentences[0]))
    spaced = [filled(" {said}", said=said) for said in sentences if said.null_count < len(said)]
    whole = _with_optional(nothing, spaced)
    return where(np.asarray(pc.binary_length(whole)) > 0, pc.binary_replace_slice(whole, 0, 1, ""))


def strongest(sentences: Sequence[Texts], weights: np.ndarray, most: int | None = None) -> Texts:
    """Each pair's sentences, by falling weight. `weights` has a column for each, or one value."""
    size, are_said = len(sentences[0]), np.column_stack([*map(is_said, sentences)])
    order = np.argsort(np.where(are_said, -weights, np.inf), axis=1, kind="stable")[:, :most]
    every = pa.concat_arrays(sentences)
    return joined(*(chosen(every, column * size + np.arange(size)) for column in order.T))


def _either(holds: Any, one: str, other: str) -> Texts:
    return pc.if_else(holds, pa.scalar(one, TEXT), pa.scalar(other, TEXT))


def _with_optional(first: Texts, others: Sequence[Texts]) -> Texts:
    optional = (each.fill_null("") for each in others)
    return pc.binary_join_element_wise(first, *optional, pa.scalar("", TEXT))
