"""A large export of Web of Science, from its file to the lists.

python benchmarks/exports_scale.py [RECORDS]
"""

import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import exports_data as data
from timing import header, peak_memory, row

count = int(sys.argv[1]) if sys.argv[1:] else 100_000
header("Command", "Records", "MB", "CPU s", "Peak GB")
with TemporaryDirectory() as folder:
    path = data.write(Path(folder, "savedrecs.txt"), data.web_of_science_text, data.papers(count))
    run = ["run", "--methods", "blend,adamic_adar", "--cores", 1, "--out", Path(folder, "out")]
    for command in (["inspect"], run):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        peak = peak_memory([*command, "--papers", path])
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        row(command[0], f"{count:,}", path.stat().st_size / 1e6, seconds, peak)
