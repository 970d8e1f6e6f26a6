"""A folder of results: what a run may write there, and who is using it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkcast import FORMAT
from linkcast.errors import InputError
from linkcast.pipeline.cache import RUN

if TYPE_CHECKING:
    from filelock import BaseFileLock

MANIFEST = "manifest.json"
PUBLISHED = "published.json"  # in the cache: the report that the results are from, and its files
TABLES = ("metrics", "predictions", "differences", "claims")
RESULT_FILES = (
    MANIFEST,
    "report.html",
    *(f"{t}.{kind}" for t in TABLES for kind in ("csv", "parquet")),
)


def latest_run(out: str | None) -> Path:
    """The folder itself if it holds a run, or else the latest run among its folders."""
    folder = Path(out or "results").expanduser()
    manifests = [*folder.glob(MANIFEST)] or [*folder.glob(f"*/{MANIFEST}")]
    if not manifests:
        raise InputError(
            f"{folder}: holds no finished run. Start with `linkcast run`, or give --out"
        )
    return max(manifests, key=lambda path: path.stat().st_mtime_ns).parent


def manifest(out: Path) -> dict[str, Any]:
    if not (content := last_manifest(out)):
        raise InputError(f"{out / MANIFEST}: is damaged, or not linkcast's")
    return content


def last_manifest(out: Path) -> dict[str, Any]:
    """Empty if there is none to read."""
    try:
        content = json.loads((out / MANIFEST).read_bytes())
        is_newer = content["format"] > FORMAT and bool(content["versions"]["linkcast"])
    except FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError:
        return {}
    if is_newer:
        raise InputError(
            f"{out}: its results have format {content['format']}, and this linkcast reads up to "
            f"format {FORMAT}. Upgrade linkcast"
        )
    return content if {"files", "stages", "settings"} <= content.keys() else {}


def last_published(out: Path) -> dict[str, Any]:
    try:
        return json.loads((out / "cache" / PUBLISHED).read_bytes())
    except OSError, ValueError:
        return {}


def are_current(out: Path, report: str) -> bool:
    published = last_published(out)
    return published.get("report") == report and all((out / n).exists() for n in published["files"])


def own_files(out: Path) -> set[str]:
    """Those that earlier runs wrote beside the cache."""
    listed = last_manifest(out).get("files")
    names = [*last_published(out).get("files", ()), *([MANIFEST, *listed] if listed else ())]
    return {name for name in names if ".." not in name and not Path(name).is_absolute()}


def refuse_to_overwrite(out: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    own = own_files(out)
    for name in (*names, *own):
        if (path := out / name).exists() and (name not in own or any(map(path.samefile, inputs))):
            raise InputError(
                f"{path} would be overwritten. Move it, or choose another folder for out"
            )


def refuse_a_foreign_cache(cache: Path) -> None:
    """Ours holds stages, or at least says which run is about to make them."""
    with suppress(OSError):
        if not any(cache.glob("*/" + "[0-9a-f]" * 16 + ".json")) and any(cache.glob("[!.]*")):
            run = cache / RUN
            if not (run.exists() and b'"settings"' in run.read_bytes()):
                raise InputError(f"{cache}: is not linkcast's. Choose another folder for out")


def claim(out: Path) -> BaseFileLock:
    """A lock that ends with its process, however that ends. One process may take it again."""
    from filelock import FileLock, Timeout

    lock = FileLock(
        (out / "cache" / ".lock").resolve(), timeout=0, thread_local=False, is_singleton=True
    )
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another run is using {out}. Wait for it, or choose another --out"
        ) from None
    return lock
