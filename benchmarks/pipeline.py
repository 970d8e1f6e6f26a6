"""Whole commands on two cores, from an empty cache and then again."""

import sys
from functools import partial
from tempfile import TemporaryDirectory

from timing import header, peak_memory, row, timed

COMMANDS = ("run", "run --dataset vis", "run --dataset aan", "reproduce")


header("Command", "Wall time, s", "Peak memory, GB", "Again, s")
for command in sys.argv[1:] or COMMANDS:
    with TemporaryDirectory() as out:
        run = partial(peak_memory, [*command.split(), "--cores", 2, "--out", out])
        peak, seconds = timed(run)
        row(f"`linkcast {command}`", seconds, peak, timed(run)[1])
