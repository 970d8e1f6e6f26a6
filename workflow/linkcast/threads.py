"""Thread pools for compiled loops that release the interpreter lock."""

import os
from concurrent.futures import ThreadPoolExecutor


def thread_pool() -> ThreadPoolExecutor:
    """As many threads as OMP_NUM_THREADS, which Snakemake sets for each job, or else all cores."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return ThreadPoolExecutor(max(1, int(allowed)) if allowed.isdigit() else os.cpu_count())
