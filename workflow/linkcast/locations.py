"""Where the workflow's own files, its libraries and the downloaded data sets are."""

import os
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
WRITTEN = ".linkcast.json"  # in a folder of results: which of its files linkcast wrote
KEY = "[0-9a-f]" * 16
# Those whose version can change a result.
LIBRARIES = (
    *("chardet", "jinja2", "matplotlib", "networkx", "numba", "numpy", "pandas", "pyarrow"),
    *("python-calamine", "scikit-learn", "scipy", "xlsxwriter"),
    *("ftfy", "pycountry", "simplemma"),
    *("bibtexparser", "pylatexenc", "rispy"),
)


@cache
def library_versions() -> dict[str, str]:
    from importlib.metadata import version

    return {name: version(name) for name in LIBRARIES}


def holds_results(folder: Path) -> bool:
    """Or those of a run that has only begun."""
    signs = (WRITTEN, f"cache/code-{KEY}", "cache/.snakemake", "cache/published.json")
    return any(any(folder.glob(sign)) for sign in signs)


def visible_files(folder: Path) -> list[Path]:
    """All in a user's folder, except hidden ones and the results of runs."""
    files = []
    for parent, folders, names in folder.walk():
        if parent != folder and (WRITTEN in names or "cache" in folders) and holds_results(parent):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [parent / name for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, files))


def data_folder() -> Path:
    return Path(os.environ.get("LINKCAST_DATA") or "~/.cache/linkcast").expanduser().resolve()
