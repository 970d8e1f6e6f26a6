"""python benchmarks/run.py [NAME...]: each benchmark, with both sides on one thread."""

import os
import subprocess
import sys
from pathlib import Path

AGAINST_PEERS = (
    *("lists", "heuristics", "similarity", "reading", "papers", "metrics", "gram", "topics"),
    *("topics_gibbs", "topics_memory", "exports", "hrg", "supervised_walk"),
)
WHOLE_COMMANDS = (
    "start_up",
    "interfaces",
    "pipeline",
    "scale",
    "exports_scale",
    "report",
    "reviewers",
)
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

for name in sys.argv[1:] or (*AGAINST_PEERS, *WHOLE_COMMANDS):
    script = Path(__file__).with_name(f"{name}.py")
    subprocess.run(
        [sys.executable, script],
        env=os.environ | (ONE_THREAD if name in AGAINST_PEERS else {}),
        check=True,
    )
