"""Texts as the vectors of a pretrained sentence encoder."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError
from linkcast.linalg.matrices import unit_vectors
from linkcast.progress import progress
from linkcast.text.encoder_files import resolved, revision

MAY_HAVE_READ = (
    "The encoder {} may have been trained on texts from the tested period, "
    "which would make this figure too high."
)
BATCH = 512  # texts between two steps of the progress bar
MAX_CHARACTERS = 20_000  # beyond what an encoder reads, and slow to tokenize
PROBE = "A sentence whose vector shows whether the model is still the same."
PROBE_TOLERANCE = 1e-3  # for the rounding of another machine


@dataclass(frozen=True)
class Encoder:
    """The model that made some vectors. Only the same one can add to them."""

    name: str
    revision: str | None
    probe: np.ndarray

    def vectors(self, texts: pd.Series) -> np.ndarray:
        revision(self.name)  # which says so if the model or the library is gone
        model = _model(self.name, self.revision)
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

    def centred(self, vectors: np.ndarray | None = None) -> np.ndarray:
        """These vectors, or its own, less the documents' mean and again of unit length.

        All the texts of one field have a high cosine. Centred, two unrelated ones have about 0.
        """
        vectors = self.vectors if vectors is None else vectors
        mean = self.vectors.sum(axis=0) / (len(self.vectors) + 1)
        return unit_vectors(vectors - mean) * vectors.any(axis=1, keepdims=True)

    def of_nodes(self, authorship: sparse.csr_array) -> np.ndarray:
        """The sum of each node's centred vectors, brought to unit length."""
        return unit_vectors(authorship.astype(np.float32) @ self.centred())


def encode(texts: pd.Series | None, encoder: str) -> Embeddings:
    """Encode each text by itself, so that no vector tells of another document."""
    if texts is None or texts.empty:
        raise InputError("an encoder needs texts, and the data has none")
    name = resolved(encoder)
    commit = revision(name)
    model = _model(name, commit)
    probe = _encoded(model, pd.Series([PROBE]))[0]
    return Embeddings(Encoder(name, commit, probe), _encoded(model, texts))


def _model(name: str, commit: str | None) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        return SentenceTransformer(name, revision=commit, trust_remote_code=False)
    except Exception as error:  # a model's files can be wrong in many ways
        cause = str(error).strip().partition("\n")[0]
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
