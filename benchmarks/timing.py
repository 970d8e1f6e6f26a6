"""Timing, and tables in Markdown."""

import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil


def timed(work, repeats=1, clock=time.perf_counter):
    """The result of `work()`, and the least seconds that it took."""
    seconds = []
    for _ in range(repeats):
        started = clock()
        result = work()
        seconds.append(clock() - started)
    return result, min(seconds)


def peak_memory(arguments):
    """Runs linkcast, and returns the most GB that all its processes held at one time."""
    command, peak = [sys.executable, "-m", "linkcast", *map(str, arguments)], 0
    with TemporaryFile() as errors:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(map(_memory, [process, *process.children(recursive=True)])))
            time.sleep(0.1)
        errors.seek(0)
        assert process.returncode == 0, errors.read().decode()[-2000:]
    return peak / 1e9


def _memory(process):
    """Linux's proportional set size. Forked jobs share pages, which RSS would count in each."""
    try:
        return process.memory_full_info().pss
    except psutil.NoSuchProcess:
        return 0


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
