"""A job's threads, memory and time, estimated generously from the size of the data."""

from math import ceil

from linkcast.pipeline.layout import Folder

IMPORTS_MB, LEAST_MINUTES = 800, 10
LONGEST = ("blend", "hrg", "supervised_walk")
THREADS, THREADED = 4, ("encoder", "topics", "lda", "choice", "lists")
# For each kind of folder, per MB of input files, per thousand nodes and per million links:
MEGABYTES = {
    "data": (25, 0, 0),
    "encoder": (15, 0, 0),
    "network": (25, 0, 0),
    "topics": (15, 0, 0),
    "lda": (15, 0, 0),
    "experiment": (16, 0, 0),
    "report": (6, 10, 300),
}
OTHER_MEGABYTES = (6, 4, 500)
ENCODER_MB = 4000  # for torch and a model of BERT's size
BLOCKS_MB = 2200  # that the scores of a window take, from about 2,000 nodes up
MINUTES = {
    "encoder": (2, 0, 0),
    "topics": (0.4, 0, 0),
    "lda": (0.2, 0, 0),
    "experiment": (0.1, 0, 0),
}
OTHER_MINUTES = (0.05, 0.2, 5)


def priority(folder: Folder) -> int:
    """The longest jobs start first, so that none is left to run alone at the end."""
    return 2 if folder.label.startswith(LONGEST) else 1


def threads(folder: Folder) -> int:
    """A large graph's jobs take several cores, so that fewer of them hold it in memory at once."""
    is_large = folder.size["links"] > 2e6 or (folder.kind == "data" and folder.size["bytes"] > 1e8)
    has_chains = folder.kind == "method" and folder.label.startswith("hrg")
    return THREADS if is_large or has_chains or folder.kind in THREADED else 1


def megabytes(folder: Folder, attempt: int) -> int:
    """Each retry gets twice as much."""
    blocks = BLOCKS_MB * min(folder.size["nodes"] / 2000, 1) ** 2
    blocks = ENCODER_MB if folder.kind == "encoder" else blocks
    first = IMPORTS_MB + blocks + _scaled(folder, MEGABYTES.get(folder.kind, OTHER_MEGABYTES))
    return ceil(first / 100) * 100 * 2 ** (attempt - 1)


def minutes(folder: Folder, attempt: int) -> int:
    first = LEAST_MINUTES + _scaled(folder, MINUTES.get(folder.kind, OTHER_MINUTES))
    return ceil(first) * 2 ** (attempt - 1)


def _scaled(folder: Folder, rates: tuple[float, float, float]) -> float:
    units = (folder.size["bytes"] / 1e6, folder.size["nodes"] / 1e3, folder.size["links"] / 1e6)
    return sum(rate * unit for rate, unit in zip(rates, units, strict=True))
