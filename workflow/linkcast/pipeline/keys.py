"""Digests of what results depend on: the data's content, the code and the libraries."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from linkcast.disk import UNSEALED, is_intact, sealed, write_atomically
from linkcast.errors import InputError
from linkcast.locations import PACKAGE, PROJECT, library_versions, visible_files
from linkcast.reading.datasets.registry import dataset

SETTLED_SECONDS = 2  # a file that changed since then may change again within its clock's tick
DIGESTS = ".digests.json"
SOURCE = (".py", ".html", ".css", ".js", ".yaml")
PACKED = (".gz", ".tgz", ".zip", ".parquet", ".xlsx")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def write_json(path: Path, value: object) -> None:
    content = json.dumps({"value": value, "checksum": UNSEALED}, indent=1)
    write_atomically(path, sealed(bytearray(content.encode())))


def read_json(path: Path) -> dict | None:
    """None if the file is missing or damaged."""
    with suppress(OSError):
        if is_intact(content := path.read_bytes()):
            return json.loads(content)["value"]
    return None


def remembered_digests(cache: Path) -> dict[str, str]:
    """By the state of their files, so that a file is read for its digest only once."""
    return read_json(cache / DIGESTS) or {}


def remember_digests(cache: Path, digests: dict[str, str]) -> None:
    if digests != remembered_digests(cache):
        write_json(cache / DIGESTS, digests)


class Input:
    """A file or folder of the user's, by its absolute path, or a data set, by its name."""

    def __init__(self, name: str) -> None:
        path = Path(name)
        if not path.is_absolute():
            self.root, self.files = dataset(name).folder, sorted(dataset(name).files())
        elif path.is_dir():
            self.root, self.files = path, [*map(str, visible_files(path))]
        else:
            self.root, self.files = path, [name]
        stats = [*map(os.stat, self.files)]
        # Unlike the time of modification, the time of last change cannot be set back.
        self.state = digest([self.files, [(s.st_ino, s.st_size, s.st_ctime_ns) for s in stats]])
        self.is_settled = all(s.st_ctime < time.time() - SETTLED_SECONDS for s in stats)
        unpacked = (4 if file.endswith(PACKED) else 1 for file in self.files)
        self.bytes = sum(s.st_size * times for s, times in zip(stats, unpacked, strict=True))

    def content(self, known: dict[str, str]) -> str:
        """`known` has digests by the state of their files, and gains this one."""
        if self.state in known:
            return known[self.state]
        is_one = self.files == [str(self.root)]
        content = _file_digest(self.root) if is_one else _tree_digest(self.files, self.root)
        if self.is_settled:
            known[self.state] = content
        return content


@cache
def code_digest() -> str:
    """Of the package's source and the libraries' versions. Any edit makes everything anew."""
    own = [path for path in PACKAGE.rglob("*") if path.suffix in SOURCE]
    return digest([_tree_digest(own, PACKAGE), _resources_digest(), library_versions()])


@cache
def plug_in_digest(name: str, folder: Path | None) -> str:
    """Of its package or, if it lies in the folder of plug-ins, of all the modules there."""
    library = name.partition(":")[0].partition(".")[0]
    spec = PathFinder.find_spec(library, [str(folder)])
    if folder and spec:
        return _tree_digest(_modules(folder), folder)
    if not (spec := find_spec(library)):
        raise InputError(f"methods: no module {library!r} is installed or in {folder}")
    root = Path(next(iter(spec.submodule_search_locations or ()), str(spec.origin)))
    return _tree_digest(_modules(root), root) if root.is_dir() else _file_digest(root)


def _modules(folder: Path) -> list[Path]:
    """All that can be imported from there."""
    found = []
    for parent, folders, names in folder.walk():
        is_environment = parent != folder and ("pyvenv.cfg" in names or "conda-meta" in folders)
        folders[:] = [name for name in folders if name.isidentifier() and not is_environment]
        found += [parent / name for name in names if name.endswith(".py") and not is_environment]
    return [path for path in found if path.is_file()]


def _resources_digest() -> str:
    return _tree_digest([*(PROJECT / "resources").glob("*.yaml")], PROJECT)


def _tree_digest(files: Sequence[str | Path], root: Path) -> str:
    return digest(sorted((str(file).removeprefix(str(root)), _file_digest(file)) for file in files))


def _file_digest(path: str | Path) -> str:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
