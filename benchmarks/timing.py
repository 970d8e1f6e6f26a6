"""Timing, and tables in Markdown."""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil


def timed(work, repeats=1):
    """The result of `work()`, and the least seconds that it took."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return result, min(seconds)


def peak_memory(arguments):
    """Runs linkcast. In GB: the peak of each rule's jobs, and of the `whole` at any one time."""
    command = [sys.executable, "-m", "linkcast", *map(str, arguments)]
    process, peaks = (
        psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE),
        Counter(),
    )
    os.set_blocking(process.stderr.fileno(), False)
    said = b""
    while process.poll() is None:
        said += process.stderr.read() or b""
        with suppress(psutil.Error, IndexError):
            jobs = [
                (job.cmdline()[-1], job.memory_info().rss / 1e9) for job in process.children(True)
            ]
            peaks |= Counter(whole=process.memory_info().rss / 1e9 + sum(size for _, size in jobs))
            for mark, size in jobs:
                if mark.endswith("stage.json") and " " not in mark:  # and not its shell
                    peaks |= Counter({Path(mark).parent.parent.name: size})
        time.sleep(0.1)
    assert process.returncode == 0, (said + (process.stderr.read() or b"")).decode()[-2000:]
    return peaks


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
