"""Reviewers for a table of manuscripts, printed and saved beside a run's results."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from linkcast.errors import require_file
from linkcast.forecasting.folders import POOL
from linkcast.forecasting.reviewing import find_reviewers
from linkcast.terminal import printable

FOLDER = "reviewers"


def reviewers_for(
    manuscripts: str, run: Path, files: Collection[str], top: int, options: Mapping[str, Any]
) -> str:
    """`files` are those that the run wrote."""
    stored = None
    if POOL in files:
        require_file(run / POOL)
        stored = (run / POOL).read_bytes()
    found = find_reviewers(stored, str(run), manuscripts, top, **options)
    found.save(out := run / FOLDER)
    saved = f"Saved in {out}: reviewers.html, reviewers.csv, conflicts.csv and notes.csv"
    return "\n".join(map(printable, [*found.summary.split("\n"), "", saved]))
