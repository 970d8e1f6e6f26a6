"""The settings of every loop that numba compiles."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def _cached(**options: Any) -> Callable[[Callable], Any]:
    """With no folder of the user's to cache in, each process compiles for itself.

    A shared temporary folder will not do: the cache is a pickle, so its writer could run code here.
    """

    def decorate(function: Callable) -> Any:
        loop = njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError, AttributeError):  # the latter, under NUMBA_DISABLE_JIT
            loop.enable_caching()
        return loop

    return decorate


compiled = _cached()
# Lets sums be reordered into vector instructions; infinities and NaN keep their meaning.
vectorised = _cached(fastmath={"reassoc", "contract", "nsz"})
# For small helpers of hot loops: a real call would count references to its arrays.
inlined = njit(inline="always", error_model="numpy")
