"""Users' files as bytes and as text, within the limits of size."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from linkcast.errors import InputError, require_file
from linkcast.reading.decoding import decoded

MAX_BYTES = 4 << 30
# Real tables shrink 3 to 30 times. Small ones may shrink more, and do no harm.
MAX_RATIO, HARMLESS_BYTES = 200, 64 << 20
# By their first bytes. A .npz is a zip archive too, so it comes before those.
NOT_TEXT = {
    rb"\x93NUMPY|PK\x03\x04.{26}[ -~]+\.npy": (
        "NumPy's arrays. Save the links as CSV, or in Python, load them and call "
        "linkcast.from_edge_index or linkcast.from_scipy"
    ),
    rb"PK\x03\x04": "a zip archive. Unpack it first or, if it is a workbook, end its name in .xlsx",
    rb"\x1f\x8b\x08": "packed with gzip. Unpack it first, or end its name in .gz",
    rb"\xfd7zXZ\x00": "packed with xz. Unpack it first",
    rb"BZh\d1AY&SY": "packed with bzip2. Unpack it first",
    rb"\x28\xb5\x2f\xfd": "packed with Zstandard. Unpack it first",
}


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its name ends in .gz."""
    require_file(path)
    try:
        _check_size(path.stat().st_size, path)
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with path.open("rb") as packed, gzip.open(packed) as stream:
            return b"".join(unpacked(stream, packed.tell, path))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None


def first_bytes(path: Path) -> bytes:
    """Enough to tell a format by. A file that cannot be read is left for its reader to report."""
    require_file(path)
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            return stream.read(100)
    except OSError, EOFError, zlib.error:
        return b""


def unpacked(
    stream: IO[bytes] | gzip.GzipFile, packed_size: Callable[[], int], path: Path
) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(1 << 22):
        size += len(chunk)
        _check_size(size, path)
        if size > max(HARMLESS_BYTES, MAX_RATIO * packed_size()):
            raise InputError(
                f"{path}: unpacks to more than the limit of {MAX_RATIO} times its size. "
                "If you trust it, unpack it first"
            )
        yield chunk


def read_text(path: Path, encoding: str | None = None) -> str:
    content = read_bytes(path)
    for mark, what in NOT_TEXT.items():
        if re.match(mark, content, re.DOTALL):
            raise InputError(f"{path}: this is not a text table, but {what}")
    text = decoded(content, path, encoding)
    return text.replace("\ufeff", "")  # joined files have marks inside


def _check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path}: holds more than the limit of {MAX_BYTES >> 30} GiB")
