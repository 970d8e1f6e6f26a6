"""A folder of results: what is in it, and how a run replaces that."""

import json
import platform
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from linkcast import FORMAT, __version__
from linkcast.disk import write_atomically
from linkcast.errors import InputError, require_file
from linkcast.locations import WRITTEN, library_versions

MANIFEST, WORKBOOK = "manifest.json", "predictions.xlsx"
SAID = ("summary", "trust", "question", "basis", "since")  # in the manifest, by the run itself
POOL, PROFILES = "model/reviewers.parquet", "model/newcomers.parquet"
TABLES = ("metrics", "predictions", "differences", "claims")
RESULT_FILES = (
    MANIFEST,
    "report.html",
    WORKBOOK,
    *(f"{table}.{kind}" for table in TABLES for kind in ("csv", "parquet")),
)


def write_results(
    out: Path, results: Mapping[str, Any], about: Mapping[str, Any], **origin: str
) -> None:
    """Replace the files of an earlier run. `about` has the manifest's settings and stages."""
    files = results["files"]
    versions = {"linkcast": __version__, "python": platform.python_version(), **library_versions()}
    texts = {key: results[key] for key in results if key != "files"}
    listed = {"format": FORMAT, "versions": versions, **about, **texts, "files": list(files)}
    contents = {**files, MANIFEST: json.dumps(listed, indent=1).encode()}
    replace_files(out, contents, **origin)


def replace_files(out: Path, contents: Mapping[str, bytes], **origin: str) -> None:
    """Write these files in place of those that linkcast wrote there before."""
    refuse_to_overwrite(out, contents)
    earlier, checksums = own_files(out), last_written(out).get("checksums", {})

    # All are written before any is replaced, so a full disk leaves the earlier results whole.
    staged = {name: out / f".new.{number}" for number, name in enumerate(contents)}
    try:
        for name, content in contents.items():
            write_atomically(staged[name], content)
            (out / name).parent.mkdir(exist_ok=True)
        if book := contents.get(WORKBOOK):
            _keep_if_edited(out / WORKBOOK, {checksums.get(WORKBOOK), zlib.crc32(book)})
        _record(out, files=sorted({*contents, *earlier}), checksums=checksums)
        for name, path in staged.items():
            path.replace(out / name)
    finally:
        for path in staged.values():
            path.unlink(missing_ok=True)
    for name in earlier - contents.keys():
        with suppress(FileNotFoundError):  # one that the user has changed is theirs
            if zlib.crc32((out / name).read_bytes()) == checksums.get(name):
                (out / name).unlink()
    checksums = {name: zlib.crc32(content) for name, content in contents.items()}
    checksums.pop(MANIFEST, None)
    _record(out, files=sorted(contents), checksums=checksums, **origin)


def unchanged_results(out: Path) -> dict[str, Any] | None:
    """Those that were last written here, unless one of their files has been changed since."""
    about, checksums = last_manifest(out), last_written(out).get("checksums", {})
    with suppress(OSError, KeyError):
        files = {name: (out / name).read_bytes() for name in about["files"]}
        if {name: zlib.crc32(content) for name, content in files.items()} == checksums:
            said = {key: about[key] for key in SAID if key in about}
            return said | {"files": files}
    return None


def latest_run(out: str | None) -> Path:
    """The folder itself if it holds a run, or else the latest run among its folders."""
    folder = Path(out or "results").expanduser()
    manifests = [*folder.glob(MANIFEST)] or [*folder.glob(f"*/{MANIFEST}")]
    if not manifests:
        raise InputError(
            f"{folder}: holds no finished run. Start with `linkcast run`, or give --out"
        )
    return max(manifests, key=lambda path: path.stat().st_mtime_ns).parent


def earlier_run(since: Path | bool | None, out: Path | None) -> dict[str, Any]:
    """For the comparison with an earlier run: its files, and what its manifest says of them.

    The results folder itself, for which `True` stands, need not hold a run yet.
    """
    if not since:
        return {"since": [], "earlier": None}
    if not (folder := out if since is True else since):
        raise InputError("since is True, which stands for the folder out, and there is none")
    is_replaced = out is not None and folder.resolve() == out.resolve()
    if not (about := last_manifest(folder)):
        if is_replaced:
            return {"since": [], "earlier": {}}
        raise InputError(f"since: {folder} holds no results of linkcast. Name a run's folder")
    if "predictions.parquet" not in about["files"]:
        raise InputError(f"since: {folder} holds a reproduction, which has no predictions")
    names = ["predictions.parquet", *["since.parquet"] * (is_replaced and "since" in about)]
    checksums = last_written(folder).get("checksums", {})
    for name in names:
        require_file(path := folder / name)
        if name in checksums and zlib.crc32(path.read_bytes()) != checksums[name]:
            raise InputError(f"since: {path} has been changed since its run. Leave out since")
    # The first release has no basis, and tells the direction only in its summary.
    basis = about.get("basis") or {
        "directed": bool(re.search(r"\d directed link", about["summary"]))
    }
    earlier = {"basis": basis, "since": about.get("since"), "is_replaced": is_replaced}
    return {"since": [str(folder / name) for name in names], "earlier": earlier}


def manifest(out: Path) -> dict[str, Any]:
    if not (content := last_manifest(out)):
        raise InputError(f"{out / MANIFEST}: is missing, damaged, or not linkcast's")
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


def last_written(out: Path) -> dict[str, Any]:
    """The `files` that linkcast wrote here, their `checksums`, and where they came from."""
    for record in (out / WRITTEN, out / "cache" / "published.json"):  # as format 1 first had it
        with suppress(OSError, ValueError):
            return json.loads(record.read_bytes())
    return {}


def own_files(out: Path) -> set[str]:
    """Those that earlier runs wrote beside the cache."""
    listed = last_manifest(out).get("files")
    names = [*last_written(out).get("files", ()), *([MANIFEST, *listed] if listed else ())]
    return {name for name in names if ".." not in name and not Path(name).is_absolute()}


def refuse_to_overwrite(out: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file, and out must be a folder")
    own = own_files(out)
    for name in (*names, *own):
        if (path := out / name).exists() and (name not in own or any(map(path.samefile, inputs))):
            raise InputError(
                f"{path} would be overwritten. Move it, or choose another folder for out"
            )


def _keep_if_edited(path: Path, checksums: set[int | None]) -> None:
    """People write their notes into a workbook."""
    if path.exists() and zlib.crc32(path.read_bytes()) not in checksums:
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        path.rename(next(name for name in names if not name.exists()))


def _record(out: Path, **written: Any) -> None:
    write_atomically(out / WRITTEN, json.dumps(written).encode())
