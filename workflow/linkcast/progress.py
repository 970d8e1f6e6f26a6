"""Progress of long loops, on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """A bar once the loop has lasted two seconds; in a log file, a line every five."""
    if sys.stderr.isatty():
        return tqdm(items, label, total, delay=2, leave=False)
    line = "  {desc}: {percentage:.0f}%, {remaining} left\n"
    return tqdm(items, label, total, delay=5, mininterval=5, leave=False, bar_format=line)
