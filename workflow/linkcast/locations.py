"""Where the workflow's own files and the downloaded data sets are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]


def visible_files(folder: Path) -> list[Path]:
    """All in a user's folder, except hidden ones and the results of runs."""
    files = []
    for parent, folders, names in os.walk(folder):
        if Path(parent) != folder and Path(parent, "cache", "run.json").exists():
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, files))


def data_folder() -> Path:
    return Path(os.environ.get("LINKCAST_DATA") or "~/.cache/linkcast").expanduser().resolve()
