"""Whole commands on two cores, from an empty cache and then again."""

import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory

import psutil

from timing import header, row, timed

COMMANDS = ("run", "run --dataset vis", "run --dataset aan", "reproduce")


def peak_memory(arguments):
    """In GB, of all the command's processes together."""
    process, peak = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    assert process.returncode == 0, arguments
    return peak / 1e9


header("Command", "Wall time, s", "Peak memory, GB", "Again, s")
for command in sys.argv[1:] or COMMANDS:
    with TemporaryDirectory() as out:
        arguments = [
            sys.executable,
            "-m",
            "linkcast",
            *command.split(),
            "--cores",
            "2",
            "--out",
            out,
        ]
        memory, seconds = timed(partial(peak_memory, arguments))
        row(f"`linkcast {command}`", seconds, memory, timed(partial(peak_memory, arguments))[1])
