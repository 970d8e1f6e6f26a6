"""Progress of long loops, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from operator import length_hint

from tqdm import tqdm


def progress[Item](items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """A bar once the loop has lasted two seconds; in a log file, a line every five."""
    if sys.stderr.isatty():
        return tqdm(items, label, total, delay=2, leave=False)
    return _logged(items, label, total or length_hint(items))


def _logged[Item](items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    last = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last > 5:
            print(f"  {label}: {done:,} of {total:,}", file=sys.stderr, flush=True)
            last = time.monotonic()
        yield item
