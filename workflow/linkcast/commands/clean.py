"""Drops the cached stages that the last finished run did not use."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from linkcast.pipeline.cache import MARK, Cache, read_json
from linkcast.pipeline.results import claim, latest_run, manifest


def clean(options: dict[str, Any]) -> str:
    out = latest_run(options.get("out"))
    used = {f"{stage['name']}/{stage['key']}" for stage in manifest(out)["stages"]}
    cache, lock = Cache(out / "cache"), claim(out)
    stages = freed = 0
    try:
        for description in sorted(cache.folder.glob("*/*.json")):
            stage_id = f"{description.parent.name}/{description.stem}"
            if stage_id not in used and _is_ours(description):
                stages += cache.mark(stage_id).exists()
                freed += _remove(cache, stage_id)
    finally:
        lock.release()
    return f"{out}: removed {stages:,} stages, {freed / 1e6:,.1f} MB; kept the last run's"


def _is_ours(description: Path) -> bool:
    if re.fullmatch("[0-9a-f]{16}", description.stem) and not description.parent.is_symlink():
        with suppress(ValueError, KeyError, TypeError, OSError):
            return read_json(description)["key"] == description.stem
    return False


def _remove(cache: Cache, stage_id: str) -> int:
    """File by file, so that whatever someone else put there stays. The mark goes first."""
    folder = cache.folder / stage_id
    inside = [] if folder.is_symlink() else sorted(folder.rglob("*"), reverse=True)
    try:
        values = read_json(cache.mark(stage_id))["values"]
        names = {
            name if entry["kind"] == "file" else f"{name}.parquet" for name, entry in values.items()
        }
        written = [
            folder / MARK,
            *(path for path in inside if path.relative_to(folder).as_posix() in names),
        ]
    except OSError, ValueError:  # an interrupted stage
        written = [path for path in inside if path.suffix == ".parquet" or MARK in path.name]
    beside = [cache.log(stage_id), cache.folder / f"{stage_id}.lock", cache.description(stage_id)]
    freed = 0
    for path in (*written * bool(inside), *beside):
        with suppress(FileNotFoundError):
            freed += path.lstat().st_size
            path.unlink()
    for path in (*inside, folder):
        with suppress(OSError):
            path.rmdir()
    return freed
