"""Thread pools for compiled loops that release the interpreter lock."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


def thread_pool() -> ThreadPoolExecutor:
    """As many threads as OMP_NUM_THREADS, which Snakemake sets for each job, or else all cores."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return ThreadPoolExecutor(max(1, int(allowed)) if allowed.isdigit() else os.process_cpu_count())


@contextmanager
def like_a_job(cores: int | None) -> Iterator[None]:
    """As in the workflow: pools get so many threads and BLAS one, which fixes the last digits."""
    earlier = os.environ.get("OMP_NUM_THREADS")
    os.environ["OMP_NUM_THREADS"] = str(cores or earlier or os.process_cpu_count())
    try:
        with ThreadpoolController().limit(limits=1):
            yield
    finally:
        del os.environ["OMP_NUM_THREADS"]
        os.environ.update({"OMP_NUM_THREADS": earlier} if earlier else {})


@contextmanager
def product_pool() -> Iterator[ThreadPoolExecutor]:
    """For matrix products, whose last digits would depend on the cores if they had threads."""
    with _libraries().limit(limits=1), thread_pool() as pool:
        yield pool
