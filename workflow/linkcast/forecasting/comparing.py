"""The earlier run that `since` names, set against the present one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from linkcast.errors import InputError
from linkcast.graph.pairs import ENDS
from linkcast.report.run_summary import Run
from linkcast.report.since import Basis, compared


def with_since(run: Run, since: Sequence[str], earlier: Mapping[str, Any] | None) -> Run:
    """The arguments after the first are those that `folders.earlier_run` returns."""
    if earlier is None:
        return run
    then = Basis(**earlier["basis"]) if since else None
    if then and earlier["is_replaced"] and then.has_all_of(run.basis):
        # No newer data: the earlier run is still the one that this folder's was set against.
        then, since = earlier["since"] and Basis(**earlier["since"]), since[1:]
    if not (then and since):
        return _without(run, "the results folder holds no run on earlier data")
    if not then.is_comparable_to(run.basis):
        return _without(run, "the earlier run was on another kind of network")
    lists = _lists(since[0])
    if len(lists) and not lists["source"].isin(run.graph.nodes).any():
        return _without(run, f"none of the earlier run's {run.terms.source.many} is in this data")
    return replace(run, since=compared(lists, then, run.predictions, run.graph, run.terms))


def _without(run: Run, why: str) -> Run:
    return replace(run, notices=[*run.notices, f"No earlier run is compared, as {why}."])


def _lists(path: str) -> pd.DataFrame:
    """From a run's predictions, or from its comparison with the run before it."""
    try:
        table = pd.read_parquet(pa.BufferReader(Path(path).read_bytes()))
        if "earlier_rank" in table:
            table = table.assign(rank=table["earlier_rank"], score=table["earlier_score"])
        return table[[*ENDS, "rank", "score"]].dropna(subset="rank").reset_index(drop=True)
    except (KeyError, OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: is damaged ({error}). Leave out since") from None
