"""A job's threads, memory and time, estimated generously from the size of the data."""

from math import ceil

from linkcast.pipeline.cache import Stage

IMPORTS_MB, LEAST_MINUTES = 800, 10
THREADS = 4
# For each rule, per MB of input files, per thousand nodes and per million links:
MEGABYTES = {
    "read": (25, 0, 0),
    "plan": (25, 0, 0),
    "tokenize": (15, 0, 0),
    "topics": (15, 0, 0),
    "experiment": (8, 0, 0),
    "report": (6, 10, 300),
}
OTHER_MEGABYTES = (6, 4, 500)
BLOCKS_MB = 2200  # that the scores of a few blocks of sources take, from about 2,000 nodes up
MINUTES = {"topics": (0.2, 0, 0), "experiment": (0.1, 0, 0)}
OTHER_MINUTES = (0.05, 0.2, 5)


def threads(stage: Stage) -> int:
    """A large graph's jobs take several cores, so that fewer of them hold it in memory at once."""
    is_small = stage.size["bytes"] < 1e6
    is_threaded = (
        stage.name == "plan" if is_small else stage.name in ("tokenize", "topics", "recommend")
    )
    return THREADS if is_threaded or stage.size.get("links", 0) > 2e6 else 1


def megabytes(stage: Stage, attempt: int) -> int:
    """Each retry gets twice as much."""
    blocks = BLOCKS_MB * min(stage.size.get("nodes", 0) / 2000, 1) ** 2
    first = IMPORTS_MB + blocks + _scaled(stage, MEGABYTES.get(stage.name, OTHER_MEGABYTES))
    return ceil(first * (2 if stage.name == "experiment" else 1) / 100) * 100 * 2 ** (attempt - 1)


def minutes(stage: Stage, attempt: int) -> int:
    first = LEAST_MINUTES + _scaled(stage, MINUTES.get(stage.name, OTHER_MINUTES))
    return ceil(first) * 2 ** (attempt - 1)


def _scaled(stage: Stage, rates: tuple[float, float, float]) -> float:
    units = {"bytes": 1e6, "nodes": 1e3, "links": 1e6}
    return sum(
        rate * stage.size.get(key, 0) / unit
        for rate, (key, unit) in zip(rates, units.items(), strict=True)
    )
