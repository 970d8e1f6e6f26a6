"""Texts as the vectors of a pretrained sentence encoder."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import unit_vectors
from linkcast.progress import progress
from linkcast.text.encoder_files import first_line, resolved, revision

# The encoder's share of a text's similarity with a paper, and with all of a node's documents.
FOR_PAPERS, FOR_NODES = 0.3, 0.1  # chosen on VIS papers up to 2021
BATCH = 512  # texts between two steps of the progress bar
MAX_CHARACTERS = 20_000  # beyond what an encoder reads, and slow to tokenize
PROBE = "A sentence whose vector shows whether the model is still the same."
PROBE_TOLERANCE = 1e-3  # for the rounding of another machine


@dataclass(frozen=True)
class Encoder:
    """The model that made some vectors. Only the same one can add to them."""

    name: str
    probe: np.ndarray

    def vectors(self, texts: pd.Series) -> np.ndarray:
        model = _model(self.name)
        probe = _encoded(model, pd.Series([PROBE]))[0]
        if len(probe) != len(self.probe) or abs(probe - self.probe).max() > PROBE_TOLERANCE:
            raise InputError(f"encoder: {self.name} has changed since the run. Run linkcast again")
        return _encoded(model, texts)


@dataclass(frozen=True)
class Embeddings:
    """A vector of unit length for each document, or of zeros for one without a text."""

    encoder: Encoder
    vectors: np.ndarray

    def subset(self, kept: np.ndarray) -> Embeddings:
        return replace(self, vectors=self.vectors[kept])

    def centred(self) -> Centred:
        # As if there were one more, of zeros, so that a sole document keeps its direction.
        mean = self.vectors.sum(axis=0) / (len(self.vectors) + 1)
        return Centred(self.encoder, mean, _centred(self.vectors, mean))

    def of_nodes(self, authorship: sparse.csr_array) -> Centred:
        """The sum of each node's centred vectors, brought to unit length."""
        own = self.centred()
        return replace(own, vectors=unit_vectors(authorship.astype(np.float32) @ own.vectors))


@dataclass(frozen=True)
class Centred:
    """Vectors less the documents' mean, and again of unit length.

    All the texts of one field have a high cosine. Centred, two unrelated ones have about 0.
    """

    encoder: Encoder
    mean: np.ndarray
    vectors: np.ndarray

    def cosines(self, others: np.ndarray) -> np.ndarray:
        """A row for each of some other vectors, as the encoder gave them."""
        return _centred(others, self.mean) @ self.vectors.T

    def pair_cosines(self, others: np.ndarray, rows: np.ndarray, own: np.ndarray) -> np.ndarray:
        """`cosines(others)[rows, own]`."""
        return cosines(_centred(others, self.mean), self.vectors, rows, own)


def _centred(vectors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    return unit_vectors(vectors - mean) * vectors.any(axis=1, keepdims=True)


def caveat(embeddings: Embeddings | Centred | None) -> list[str]:
    """What a back-test says if it used an encoder."""
    if not embeddings:
        return []
    return [
        f"The encoder {Path(embeddings.encoder.name).name} may have been trained on texts of the "
        "tested period, which would make the figures too high."
    ]


def combined(words: np.ndarray, encoded: np.ndarray, share: float = FOR_NODES) -> np.ndarray:
    """One similarity, from the cosine of TF-IDF vectors and that of centred embeddings."""
    return (1 - share) * words + share * encoded


def cosines(
    left: np.ndarray, right: np.ndarray, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """The inner product of `left[source]` and `right[target]`, for each pair."""
    pairs = blocks(np.arange(len(sources)), left.shape[1])
    parts = [np.vecdot(left[sources[each]], right[targets[each]]) for each in pairs]
    return np.concatenate([np.zeros(0, left.dtype), *parts])


def encode(texts: pd.Series | None, encoder: str) -> Embeddings:
    """Encode each text by itself, so that no vector tells of another document."""
    if texts is None or texts.empty:
        raise InputError("an encoder needs texts, and the data has none")
    name = resolved(encoder)
    model = _model(name)
    probe = _encoded(model, pd.Series([PROBE]))[0]
    return Embeddings(Encoder(name, probe), _encoded(model, texts))


def _model(name: str) -> Any:
    revision(name)  # which says so if the model or the library is missing
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        return SentenceTransformer(name, trust_remote_code=False)
    except Exception as error:  # a model's files can be wrong in many ways
        cause = first_line(error)
        if "trust_remote_code" in str(error):
            cause = "it comes with code of its own, which linkcast never runs"
        raise InputError(f"encoder: {name} cannot be loaded: {cause}") from None


def _encoded(model: Any, texts: pd.Series) -> np.ndarray:
    which, distinct = texts.str.strip().str[:MAX_CHARACTERS].factorize()
    batches = [distinct[at : at + BATCH].tolist() for at in range(0, len(distinct), BATCH)]
    parts = [model.encode(each, show_progress_bar=False) for each in progress(batches, "encoding")]
    vectors = unit_vectors(np.vstack(parts).astype(np.float32))
    vectors[distinct == ""] = 0
    return vectors[which]
