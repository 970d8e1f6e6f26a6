"""A list for a newcomer, from the profiles that a run stored."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import sparse

from linkcast import storage
from linkcast.errors import InputError
from linkcast.forecasting.folders import PROFILES, manifest
from linkcast.graph.attributes import attribute_name, listed_names
from linkcast.reading.bibliographic.attributes import INSTITUTION, KEYS
from linkcast.reading.bibliographic.institutions import places
from linkcast.reading.endings import ending
from linkcast.reading.files import read_text
from linkcast.recommend.newcomers import Weights, reasons
from linkcast.recommend.profiles import Descriptions, Profiles, ValueProfiles
from linkcast.text.query import Query
from linkcast.text.tfidf import Vocabulary


def rank_for_newcomer(
    text: str | None, attributes: Sequence[str], run: Path, top: int
) -> tuple[list[dict[str, Any]], list[str]]:
    """The list, and notes on what was not used. An attribute is given as "name=value"."""
    nodes = pd.read_parquet(run / "model" / "nodes.parquet")
    known, weights, names = _stored(run, nodes)
    query = None if text is None else _query(Path(text), known, run)
    values, notes = {}, []
    for name, given in _by_name(attributes, names).items():
        if name not in weights.attributes:
            notes.append(f"{name} is not used, as the run did not learn that it tells anything.")
        elif (vector := _vector(name, given, known.attributes[name])).nnz:
            values[name] = vector
        else:
            notes.append(f"{name} is not used, as no node has {' or '.join(given)}.")
    who, row = Descriptions(1, query, values), np.zeros(1, int)
    if not (values or known.similarity(who, row).any()):
        unshared = [f"{text}: shares no word with the nodes' texts."] * (text is not None)
        raise InputError(" ".join([*unshared, *notes]).removesuffix("."))
    scores = weights.scores(known, who, row)[0] * ~nodes["barred"].to_numpy()
    best = np.lexsort((-nodes["links"], -scores))[: min(top, np.count_nonzero(scores))]
    said = reasons(known, weights, who, np.zeros_like(best), best)
    return [
        {
            "target": nodes.at[node, "node"],
            "score": scores[node],
            "reason": f"{reason} Links: {nodes.at[node, 'links']:,}.",
        }
        for node, reason in zip(best, said, strict=True)
    ], notes


def _stored(run: Path, nodes: pd.DataFrame) -> tuple[Profiles, Weights, list[str]]:
    """With the names of all attributes. The first release stored only the words and the prior."""
    if PROFILES in manifest(run)["files"]:
        known, weights, names = storage.load(run / PROFILES)
    else:
        known, weights, names = (
            Profiles(np.array(nodes.get("prior", nodes["links"]))),
            Weights(1),
            [],
        )
    if "prior" not in nodes:
        return known, weights, names
    words = pq.read_table(run / "model" / "words.parquet")
    owners, values = (words[name].combine_chunks() for name in ("nodes", "weights"))
    by_word = sparse.csr_array(
        (values.values.to_numpy(), owners.values.to_numpy(), owners.offsets.to_numpy()),
        (len(words), len(nodes)),
    )
    vocabulary = Vocabulary(words["word"].to_numpy(), words["rarity"].to_numpy())
    return replace(known, vocabulary=vocabulary, vectors=by_word.T.tocsr()), weights, names


def _query(path: Path, known: Profiles, run: Path) -> Query:
    if not known.vocabulary:
        raise InputError(f"{run}: this run stored no texts to compare with. Run it with documents")
    text = read_text(path)
    if "\0" in text or ending(path) in (".pdf", ".doc", ".docx", ".odt", ".rtf"):
        raise InputError(
            f"{path}: is not plain text. Save it as text, or paste it into a .txt file"
        )
    return Query.of(pd.Series([text], dtype="str"), known.vocabulary, known.embeddings)


def _by_name(attributes: Sequence[str], names: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for each in attributes:
        name, _, values = each.partition("=")
        if not (listed := listed_names(values.split(";"))):
            raise InputError(f"--attribute {each} has no value. Write it as in country=Norway")
        found.setdefault(attribute_name(name, names), []).extend(listed)
    return found


def _vector(name: str, given: list[str], known: ValueProfiles) -> sparse.csr_array:
    """A category may be spelled in any of the ways that the readers take for one."""
    if known.is_number:
        values = pd.to_numeric(pd.Series(given), errors="coerce")
        if values.hasnans:
            raise InputError(f"--attribute {name}: {given[values.isna().argmax()]!r} is no number")
    else:
        key = KEYS.get(name, str.casefold)
        if name == INSTITUTION:
            given = [*given, *(place.institution for each in given for place in places(each))]
        keys = set(map(key, filter(None, given)))
        values = pd.Series([value for value in known.values if key(value) in keys], dtype="str")
    return known.vectors(pd.DataFrame({"node": 0, "value": values}), 1)
