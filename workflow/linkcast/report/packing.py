"""Arrays and JSON as text that a page can hold. page/src/report.ts unpacks them."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

LEVEL = 5  # of gzip; higher levels take twice the time for a few percent


def packed(value: Any) -> str:
    """An array as 32-bit numbers, and anything else as JSON.

    The numbers' first bytes come together, then their second ones, and so on. That packs better,
    and unpacks several times as fast.
    """
    if isinstance(value, np.ndarray):
        numbers = value.astype("<f4" if value.dtype.kind == "f" else "<i4")
        content = numbers.view(np.uint8).reshape(-1, 4).T.tobytes()
    else:
        content = json.dumps(value, separators=(",", ":")).encode()
    return base64.b64encode(gzip.compress(content, LEVEL, mtime=0)).decode()


def packed_rows(name: str, row: np.ndarray, items: np.ndarray, size: int) -> dict[str, str]:
    """The `items` of `size` rows, in the layout of a CSR matrix. `row` must be sorted."""
    starts = np.searchsorted(row, np.arange(size + 1))
    return {f"{name}-starts": packed(starts), name: packed(items)}


def packed_batches(texts: Sequence[str], size: int) -> str:
    """A line for each batch, which can be unpacked without the others."""
    return "\n".join(packed(texts[start : start + size]) for start in range(0, len(texts), size))
