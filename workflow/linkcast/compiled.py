"""The settings of every loop that numba compiles."""

from numba import njit

compiled = njit(cache=True, nogil=True, error_model="numpy")
# Lets sums be reordered into vector instructions; infinities and NaN keep their meaning.
vectorised = njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
)
# For small helpers of hot loops: a real call would count references to its arrays.
inlined = njit(inline="always", error_model="numpy")
