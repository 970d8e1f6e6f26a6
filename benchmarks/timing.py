"""Timing, and tables in Markdown."""

import time


def timed(work, repeats=1):
    """The result of `work()`, and the least seconds that it took."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return result, min(seconds)


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    shown = (
        f"{cell:,.0f}"
        if isinstance(cell, float) and cell >= 100
        else f"{cell:.3g}"
        if isinstance(cell, float)
        else cell
        for cell in cells
    )
    print("|", " | ".join(map(str, shown)), "|", flush=True)
