"""The stage cache's layout. Under cache/<name>/, for each key:

<key>.json        what to run: frozen, so a queued job does not depend on the config
<key>.log         how it went
<key>/stage.json  the mark that the folder's Parquet files are complete
"""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

MARK = "stage.json"
ERRORS = "errors.txt"
RUN = "run.json"
MANIFEST = "manifest.json"
# All that a run may write beside the cache.
RESULT_FILES = (
    "manifest.json",
    "report.html",
    "metrics.*",
    "predictions.*",
    "differences.*",
    "claims.*",
    "comparison.tex",
    "consensus.nwk",
    "model/*.parquet",
    "split/*",
)


@dataclass(frozen=True)
class Stage:
    name: str  # also that of its Snakemake rule
    key: str
    function: str  # module:function
    parameters: dict[str, Any]
    parents: dict[str, str | list[str]]  # by argument name, as `id`s
    label: str = ""
    inline: bool = False  # without a job of its own: the first job that needs it runs it
    # By argument name. The key has these files' content, and not where they are.
    paths: dict[str, str | list[str]] = field(default_factory=dict)
    plug_ins: str | None = None  # a folder to import the user's own methods from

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

    def describe(self, stage: Stage) -> None:
        write_json(self.folder / f"{stage.id}.json", asdict(stage))

    def stage(self, stage_id: str) -> Stage:
        return Stage(**read_json(self.folder / f"{stage_id}.json"))

    def jobs_before(self, stage_id: str) -> set[str]:
        """The nearest ancestors that have jobs of their own."""
        jobs, seen, pending = set(), set(), list(self.stage(stage_id).parent_ids())
        while pending:
            if (parent_id := pending.pop()) not in seen:
                seen.add(parent_id)
                if (parent := self.stage(parent_id)).inline:
                    pending += parent.parent_ids()
                else:
                    jobs.add(parent_id)
        return jobs


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    write_whole(path, json.dumps(value, indent=1).encode())


def write_whole(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)
