"""Where the workflow's own files and the downloaded data sets are."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]


def data_folder() -> Path:
    return Path(os.environ.get("LINKCAST_DATA") or "~/.cache/linkcast").expanduser().resolve()
