"""What the paper claims, judged on the draws. Differences are paired by draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linkcast.evaluation.estimate import Estimate
from linkcast.reproduce.claims import Claim, all_above_zero, verdict
from linkcast.reproduce.tgk.settings import (
    BY_LINKS,
    BY_TOPICS,
    KERNELS,
    LINKS,
    TABLE,
    TOPICS,
    Setting,
)

TESTS = {"cv": "cross-validation", "3:1": "the 3:1 set", "1:1": "the 1:1 set"}
NEAR = 0.05  # the largest difference that counts as the same: a share of a count, or F-measure


@dataclass(frozen=True)
class Results:
    """What `run_draws` returned for each setting."""

    draws: Mapping[Setting, pd.DataFrame]

    def values(self, setting: Setting, test: str = "1:1", metric: str = "f") -> np.ndarray:
        table = self.draws[setting]
        return table.loc[table["test"] == test, metric].to_numpy()

    def mean(self, setting: Setting, test: str = "1:1", metric: str = "f") -> Estimate:
        return Estimate.of(self.values(setting, test, metric))

    def gain(
        self, setting: Setting, over: Setting, test: str = "1:1", metric: str = "f"
    ) -> Estimate:
        return Estimate.of(self.values(setting, test, metric) - self.values(over, test, metric))


def claims(
    results: Results, counts: Mapping[str, int], published: Mapping[str, Any]
) -> list[Claim]:
    """Those on the data's size, on the table and on the figure, and then the controls."""
    return [
        *_sizes(counts, published),
        *_table(results, published),
        *_figure(results),
        *_controls(results),
    ]


def _sizes(counts: Mapping[str, int], published: Mapping[str, Any]) -> list[Claim]:
    def near(name: str) -> str:
        return verdict(abs(counts[name] / published[name] - 1) < NEAR)

    return [
        Claim(
            f"The citations of 2006 to 2010 make about {published['training_links']:,} links.",
            f"{counts['training_links']:,}. All years to 2010 make {counts['links_to_cutoff']:,}.",
            near("training_links"),
        ),
        Claim(
            f"The citations of 2011 make about {published['test_links']:,} links.",
            f"{counts['test_links']:,}.",
            near("test_links"),
        ),
    ]


def _table(results: Results, published: Mapping[str, Any]) -> list[Claim]:
    tgk, baseline = TABLE["tgk"], TABLE["baseline"]
    gains = {test: results.gain(tgk, baseline, test) for test in TESTS}
    shift = Estimate.of(results.values(tgk, "3:1") - results.values(tgk, "1:1"))
    found = []
    for name, title in (("baseline", "The baseline"), ("tgk", "TGK")):
        figures = published["table"][name]
        draws = {test: results.values(TABLE[name], test) for test in TESTS}
        found.append(
            Claim(
                f"{title} has F-measures of {', '.join(f'{figures[test]:.3f}' for test in TESTS)}"
                " in cross-validation, at 3:1 and at 1:1.",
                f"{', '.join(f'{each.mean():.3f}' for each in draws.values())}. Single draws ran "
                + ", ".join(f"from {each.min():.2f} to {each.max():.2f}" for each in draws.values())
                + ".",
                verdict(
                    all(draws[test].min() <= figures[test] <= draws[test].max() for test in TESTS)
                ),
            )
        )
    return [
        *found,
        Claim(
            "TGK beats the baseline in F-measure on all three tests.",
            "TGK less the baseline: "
            + "; ".join(f"{gain:+.3f} on {TESTS[test]}" for test, gain in gains.items())
            + ".",
            verdict(all(gain.low > 0 for gain in gains.values())),
        ),
        Claim(
            "TGK does about as well on both test sets.",
            f"F-measure at 3:1 less that at 1:1: {shift:+.3f}.",
            verdict(abs(shift.value) < NEAR),
        ),
    ]


def _figure(results: Results) -> list[Claim]:
    growth = [results.gain(BY_LINKS[name, LINKS[-1]], BY_LINKS[name, LINKS[0]]) for name in KERNELS]
    leads = [results.gain(BY_LINKS["tgk", links], BY_LINKS["baseline", links]) for links in LINKS]
    richer, ranking = (
        results.gain(BY_TOPICS[TOPICS[-1]], BY_TOPICS[TOPICS[0]], metric=metric)
        for metric in ("f", "auc")
    )
    return [
        Claim(
            "Both kernels gain from more training links.",
            f"F-measure from L = {LINKS[0]} to {LINKS[-1]}: "
            f"the baseline {growth[0]:+.3f}, TGK {growth[1]:+.3f}.",
            all_above_zero(growth),
        ),
        Claim(
            "TGK beats the baseline at every L.",
            f"TGK less the baseline, from L = {LINKS[0]} up: "
            f"{', '.join(f'{lead.value:+.3f}' for lead in leads)}.",
            verdict(all(lead.low > 0 for lead in leads)),
        ),
        Claim(
            "TGK's F-measure rises with the number of topics.",
            f"From K = {TOPICS[0]} to {TOPICS[-1]}: F-measure {richer:+.3f}, AUC {ranking:+.3f}.",
            all_above_zero([richer]),
        ),
    ]


def _controls(results: Results) -> list[Claim]:
    def control(claim: str, metric: str, rivals: Mapping[str, tuple[str, str]]) -> Claim:
        gains = {
            title: results.gain(TABLE["tgk"], TABLE[name], test, metric)
            for title, (name, test) in rivals.items()
        }
        measured = "; ".join(f"{title}, {gain:+.3f}" for title, gain in gains.items())
        name = "F-measure" if metric == "f" else "AUC"
        return Claim(
            f"Control: {claim}",
            f"TGK's {name} less that of {measured}.",
            all_above_zero(gains.values()),
        )

    return [
        control(
            "TGK beats always answering “link”.",
            "f",
            {"“link” at 3:1": ("always", "3:1"), "“link” at 1:1": ("always", "1:1")},
        ),
        control(
            "the topics help TGK to rank links.",
            "auc",
            {"shuffled topics": ("shuffled", "1:1"), "identical topics": ("identical", "1:1")},
        ),
        control(
            "TGK ranks links better than simple rules.",
            "auc",
            {"degree product": ("degree_product", "1:1"), "Adamic/Adar": ("adamic_adar", "1:1")},
        ),
    ]
