"""All that a run's back-test has found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from linkcast.evaluation.newcomers import NewcomerTest
from linkcast.evaluation.protocol import Protocol
from linkcast.evaluation.quiet import QuietTest


@dataclass(frozen=True)
class Evaluation:
    protocol: Protocol
    metrics: pd.DataFrame
    differences: pd.DataFrame  # of each method from the chosen one
    cutoffs: pd.DataFrame | None  # `cutoffs_table`, of a test that rolls
    curves: dict[str, pd.DataFrame]
    reliability: dict[str, pd.DataFrame]  # of the methods that give probabilities
    remarks: dict[str, list[str]]  # on each test window's training
    descriptions: dict[str, Mapping[str, Any]]  # by methods fitted on all the data
    skipped: dict[str, str]  # why a method could not run
    lists: pd.DataFrame | None  # `tested_lists` of the chosen method, if it was tested
    rival: str | None  # the best simple rule, whose hits stand beside them
    quiet: QuietTest | None  # for `all`, if there were enough ties to test
    as_at_the_cutoff: list[str]  # for `next`, the methods that cannot follow the later links
    newcomers: NewcomerTest | None
