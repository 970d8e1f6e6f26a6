"""Texts as counts of words."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from linkcast.progress import progress
from linkcast.threads import thread_pool

BATCH_BYTES = 1 << 24
MAX_WORD_LENGTH = 40
MORE_STOP_WORDS = (
    "computer did didn does doesn doing don just kg km make quite really regarding say unless "
    "used using various"
)
UNSPACED_SCRIPT = re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+)")
ENTITY = re.compile(r"& ?(?:amp;)*(#?\w+;)")
# Indexes and exponents belong to their word. Without quoted attributes, "a<b and c>d" is no tag.
MARKUP = re.compile(
    r"</?(?:(su[bp]|inf)|[A-Za-z][\w:]*(?:\s+[\w:-]+=(?:\"[^\"<]*\"|'[^'<]*'))*\s*/?)>"
)
ADDRESS = re.compile(r"(?:https?://|ftp://|www\.)[!#-;=?-~]+")
# Lowers ASCII letters and blanks ASCII punctuation; the bytes of other characters pass.
ASCII_FOLDING = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ")
    for byte in range(256)
)


@dataclass(frozen=True)
class WordCounts:
    """How often each document has each word."""

    counts: sparse.csr_array  # documents by words
    words: np.ndarray  # in sorted order


def count_words(texts: pd.Series) -> WordCounts:
    """Count runs of letters and digits, case-folded, without numbers and English stop words.

    HTML's tags and entities, and web addresses, make no words.

    Arrow splits the texts roughly; the exact Unicode rules then see each distinct piece once.
    """
    batches = list(_batches(texts))
    with thread_pool() as pool:
        counted = list(progress(pool.map(_count_pieces, batches), "tokenizing", len(batches)))
    pieces = pa.concat_arrays([batch_pieces for _, batch_pieces in counted]).dictionary_encode()
    words_of_piece, words = _words_of(pieces.dictionary)
    ends = np.cumsum([len(batch_pieces) for _, batch_pieces in counted])
    piece_ids = np.split(pieces.indices.to_numpy(), ends[:-1])
    counts = sparse.vstack(
        [part @ words_of_piece[ids] for (part, _), ids in zip(counted, piece_ids, strict=True)],
        format="csr",
    )
    counts.sort_indices()
    return WordCounts(counts, words)


def stop_words() -> frozenset[str]:
    """scikit-learn's English list, and the further words that gensim's has."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS.union(MORE_STOP_WORDS.split())


def _batches(texts: pd.Series) -> Iterator[pd.Series]:
    batch = texts.str.len().cumsum().to_numpy() // BATCH_BYTES
    for rows in np.split(np.arange(len(texts)), np.flatnonzero(np.diff(batch)) + 1):
        yield texts.iloc[rows[0] : rows[-1] + 1] if len(rows) else texts


def _count_pieces(texts: pd.Series) -> tuple[sparse.csr_array, pa.Array]:
    folded = [_prose(t).encode(errors="replace").translate(ASCII_FOLDING) for t in texts.tolist()]
    return _tally(pc.ascii_split_whitespace(pa.array(folded, pa.large_string())))


def _prose(text: str) -> str:
    if "&" in text:
        text = ENTITY.sub(_character, text)
    if "<" in text:
        text = MARKUP.sub(lambda tag: "" if tag[1] else " ", text)
    return ADDRESS.sub(" ", text) if "://" in text or "www." in text else text


def _character(entity: re.Match[str]) -> str:
    """Whole names only: `html.unescape` would find &eth in "law & ethics;"."""
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])


def _tally(lists: pa.Array) -> tuple[sparse.csr_array, pa.Array]:
    """How often each list holds each distinct item."""
    items = lists.flatten().dictionary_encode()
    counts = sparse.csr_array(
        (
            np.ones(len(items), np.int32),
            items.indices.to_numpy().copy(),
            lists.offsets.to_numpy().astype(np.int32),
        ),
        shape=(len(lists), len(items.dictionary)),
    )
    # A product with the identity adds up repeats without the sort that sum_duplicates needs.
    return counts @ sparse.eye_array(
        counts.shape[1], dtype=np.int32, format="csr"
    ), items.dictionary


def _words_of(pieces: pa.Array) -> tuple[sparse.csr_array, np.ndarray]:
    folded = [piece if piece.isascii() else _fold(piece) for piece in pieces.to_pylist()]
    split = pc.split_pattern_regex(pa.array(folded, pa.large_string()), r"[^\p{L}\p{M}\p{N}]+")
    counts, candidates = _tally(split)
    words = candidates.to_pandas()
    kept = words[
        words.str.len().between(2, MAX_WORD_LENGTH)
        & ~words.str.isnumeric()
        & ~words.isin(stop_words())
    ].sort_values()
    return counts[:, kept.index], kept.to_numpy(dtype=object)


def _fold(piece: str) -> str:
    """Scripts that put no space between words are cut into overlapping pairs of characters."""
    return UNSPACED_SCRIPT.sub(
        lambda run: " " + " ".join(run[0][i : i + 2] for i in range(len(run[0]) - 1)) + " ",
        unicodedata.normalize("NFKC", piece).casefold(),
    )
