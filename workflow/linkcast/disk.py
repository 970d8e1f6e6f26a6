"""Files that are whole or absent, and that tell when they have been damaged since."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

SEAL, BLANK = b"linkcast-crc32:", b"0" * 8
UNSEALED = (SEAL + BLANK).decode()  # for a file's metadata, where `sealed` fills it in


def write_atomically(path: Path, content: bytes | bytearray) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def sealed(content: bytearray) -> bytearray:
    """With its own checksum in the last place where it holds `UNSEALED`."""
    place, checksum = _checksum(content)
    content[place] = checksum
    return content


def is_intact(content: bytes) -> bool:
    place, checksum = _checksum(content)
    return SEAL in content[place.start - len(SEAL) : place.start] and content[place] == checksum


def _checksum(content: bytes | bytearray) -> tuple[slice, bytes]:
    start = content.rfind(SEAL) + len(SEAL)
    end, view = start + len(BLANK), memoryview(content)
    return slice(start, end), b"%08x" % zlib.crc32(view[end:], zlib.crc32(view[:start]))
