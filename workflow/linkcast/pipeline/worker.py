"""The process from which jobs are forked. It imports the libraries once, which takes a second."""

import gc
import os
from importlib import import_module

# More threads would change a matrix product's last digits. The steps' own pools use them all.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
gc.disable()  # or a fifth of the imports' time goes to looking for cycles

from linkcast.methods.names import METHODS, module_of  # noqa: E402

for module in (
    *("linkcast.forecasting.run", "linkcast.pipeline.job", "linkcast.pipeline.publish"),
    *map(module_of, METHODS),
    *(f"sklearn.{part}" for part in ("feature_extraction.text", "linear_model", "svm", "tree")),
):
    import_module(module)
import_module("numba.core.registry").cpu_target.target_context.refresh()  # as each first call does

gc.freeze()
gc.set_threshold(100_000)
gc.enable()
