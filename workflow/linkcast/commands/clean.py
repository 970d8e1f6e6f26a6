"""Drops the cached stages that the last finished run did not use."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from linkcast.forecasting.folders import latest_run, manifest
from linkcast.locations import KEY
from linkcast.pipeline.launch import sole_use
from linkcast.pipeline.layout import OUTPUTS, RULES


def clean(options: dict[str, Any]) -> str:
    out = latest_run(options.get("out"))
    used = {stage["key"] for stage in manifest(out)["stages"]}
    stages = freed = 0
    with sole_use(out):
        for root in (path for path in out.glob(f"cache/code-{KEY}") if not path.is_symlink()):
            for folder, _, names in root.walk(top_down=False):
                kind, _, key = folder.name.partition("-")
                if kind in RULES and key not in used:
                    stages += sum(f"{rule}.log" in names for rule in RULES[kind])
                    freed += _remove(folder, [name for name in names if _is_ours(name, kind)])
    return f"{out}: removed {stages:,} stages, {freed / 1e6:,.1f} MB; kept the last run's"


def _is_ours(name: str, kind: str) -> bool:
    """An output, a log, or the hidden part of an output that a killed job left."""
    stem, _, ending = name.lstrip(".").partition(".")
    is_output = stem in OUTPUTS and ending.partition(".")[0] in ("parquet", "json", "html")
    return is_output or (stem in RULES[kind] and ending == "log")


def _remove(folder: Path, names: list[str]) -> int:
    """File by file, so that whatever someone else put there stays."""
    freed = sum((folder / name).lstat().st_size for name in names)
    for name in names:
        (folder / name).unlink()
    with suppress(OSError):
        folder.rmdir()
    return freed
