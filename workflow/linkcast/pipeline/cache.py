"""The stage cache's layout. Under cache/<name>/, for each key:

<key>.json        what to run: frozen, so a queued job does not depend on the config
<key>.log         how it went
<key>/stage.json  the mark that the folder's files are complete, with their checksums
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MARK = "stage.json"
ERRORS = "errors.txt"
RUN = "run.json"


class Damaged(Exception):
    """A cached file is not what was written. Its stage has to run again."""

    def __init__(self, folder: Path) -> None:
        super().__init__(f"a file in {folder} is damaged")
        self.stage_id = f"{folder.parent.name}/{folder.name}"


@dataclass(frozen=True)
class Stage:
    name: str  # also that of its Snakemake rule
    key: str  # the digest of the next five
    function: str  # module:function
    parameters: dict[str, Any]
    parents: dict[str, str | list[str]]  # by argument name, as `id`s
    contents: dict[str, Any]  # digests of what it reads from outside the cache
    code: str
    paths: dict[str, str | list[str]]  # by argument name, where those contents are now
    label: str = ""
    inline: bool = False  # without a job of its own: the first job that needs it runs it
    plug_ins: str | None = None  # a folder to import the user's own methods from
    size: dict[str, int] = field(default_factory=dict)  # of the data, for a job's resources

    @property
    def id(self) -> str:
        return f"{self.name}/{self.key}"

    def parent_ids(self) -> Iterator[str]:
        for parent in self.parents.values():
            yield from [parent] if isinstance(parent, str) else parent


@dataclass(frozen=True)
class Cache:
    folder: Path

    def mark(self, stage_id: str) -> Path:
        return self.folder / stage_id / MARK

    def log(self, stage_id: str) -> Path:
        return self.folder / f"{stage_id}.log"

    def description(self, stage_id: str) -> Path:
        return self.folder / f"{stage_id}.json"

    def describe(self, stage: Stage) -> None:
        write_json(self.description(stage.id), vars(stage))

    def stage(self, stage_id: str) -> Stage:
        return Stage(**read_json(self.description(stage_id)))

    def finished(self, stage_id: str) -> dict[str, Any] | None:
        """The stage's record. A damaged one is dropped."""
        try:
            return read_mark(self.folder / stage_id)
        except Damaged:
            self.forget(stage_id)
            return None

    def forget(self, stage_id: str) -> None:
        if self.mark(stage_id).exists():
            self.mark(stage_id).unlink(missing_ok=True)

    def record_error(self, message: str) -> str:
        """For `linkcast run`, which hides Snakemake's output. Returns the line to show."""
        with suppress(OSError), (self.folder / ERRORS).open("a", encoding="utf-8") as errors:
            print(message, file=errors)
        return f"linkcast: {message}"

    def jobs_before(self, stage_id: str) -> set[str]:
        """The nearest unfinished ancestors that have jobs of their own."""
        jobs, seen, pending = set(), set(), list(self.stage(stage_id).parent_ids())
        while pending:
            parent_id = pending.pop()
            if parent_id not in seen and not self.mark(parent_id).exists():
                seen.add(parent_id)
                if (parent := self.stage(parent_id)).inline:
                    pending += parent.parent_ids()
                else:
                    jobs.add(parent_id)
        return jobs


def write_mark(folder: Path, record: dict[str, Any]) -> None:
    write_json(folder / MARK, record | {"checksum": _checksum(record)})


def read_mark(folder: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        record = read_json(folder / MARK)
        if record.pop("checksum") == _checksum(record):
            return record
    raise Damaged(folder)


def read_checked(folder: Path, name: str, record: dict[str, Any]) -> bytes:
    with suppress(FileNotFoundError):
        content = (folder / name).read_bytes()
        if zlib.crc32(content) == record["files"][name]:
            return content
    raise Damaged(folder)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    """Readers see the old file or the new one, never a part."""
    content = json.dumps(value).encode()
    with suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _checksum(record: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(record).encode())
