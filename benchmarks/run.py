"""python benchmarks/run.py [NAME...]: each benchmark, with both sides on one thread."""

import os
import subprocess
import sys
from pathlib import Path

NAMES = ("gram", "topics", "topics_memory", "heuristics", "hrg", "supervised_walk", "pipeline")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

for name in sys.argv[1:] or NAMES:
    script = Path(__file__).with_name(f"{name}.py")
    subprocess.run([sys.executable, script], env=os.environ | ONE_THREAD, check=True)
