"""All that the report of a run shows, and its summary for the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from linkcast.evaluation.events import as_at_the_cutoff
from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.metrics import APART, KINDS_OF_LINK
from linkcast.evaluation.protocol import too_few
from linkcast.graph.graph import Graph
from linkcast.graph.terms import Terms
from linkcast.plurals import capitalized, counted
from linkcast.recommend.facts.texts import Interests
from linkcast.recommend.filters import Filters
from linkcast.report import data_summary, trust
from linkcast.report.groupings import Grouping, groupings
from linkcast.report.headline import Headline, headline, in_terms, with_conditions
from linkcast.report.page import figure
from linkcast.report.since import Basis, Since
from linkcast.tasks.question import Question


@dataclass(frozen=True)
class Run:
    source: Mapping[str, Any]  # a data set's registry entry, or just a title
    choices: Mapping[str, Any]  # the user's, where the data would otherwise decide
    graph: Graph
    terms: Terms
    evaluation: Evaluation
    top: int
    best: str
    why_best: str
    is_probability: bool  # whether its scores are
    validation: Mapping[str, float]  # each method's main metric there
    parameters: Mapping[str, Mapping[str, Any]]
    left_out: Mapping[str, str]
    notices: Sequence[str]  # on settings that are unused, and methods that do not suit the data
    filters: Sequence[str]
    applied_filters: Filters
    sweep: pd.DataFrame | None  # the metrics for each of several cut-offs or seeds
    topics: Any  # of the first test window, or None
    interests: Interests | None
    predictions: pd.DataFrame  # with the nodes by position
    quiet: pd.DataFrame | None  # the ties that may go quiet, in the same way
    since: Since | None = None  # the comparison with an earlier run, if one was asked for

    @property
    def question(self) -> Question:
        return in_terms(self.evaluation.protocol.question, self.terms)

    @cached_property
    def headline(self) -> Headline:
        own = headline(
            self.evaluation, self.best, self.graph, self.terms, self.top, self.is_probability
        )
        return with_conditions(own, self.applied_filters.conditions)

    @cached_property
    def labels(self) -> pd.Index:
        """With its id after a label that two nodes have. With two kinds, 7 becomes User 7."""
        labels = self.graph.labels
        if self.graph.bipartite:
            nouns = pd.Index([capitalized(f"{self.terms.of_kind(kind)} ") for kind in range(3)])
            labels = labels.where(~labels.str.isdecimal(), nouns[self.graph.kinds] + labels)
        return labels.where(~labels.duplicated(keep=False), labels + " (" + self.graph.nodes + ")")

    @cached_property
    def groupings(self) -> list[Grouping]:
        filtered = [each.attribute for each in self.applied_filters.conditions]
        return groupings(self.graph, self.labels, self.interests, filtered)

    @property
    def basis(self) -> Basis:
        return Basis.of(self.graph, self.question, self.headline.odds)

    @property
    def for_the_manifest(self) -> dict[str, Any]:
        parts = {"question": self.question, "basis": self.basis}
        parts |= {"since": self.since.basis} if self.since else {}
        return {key: vars(part).copy() for key, part in parts.items()}

    @property
    def main_metric(self) -> str:
        return self.evaluation.protocol.task.main_metric

    @property
    def no_test(self) -> str | None:
        """Why there are no metrics."""
        reason = too_few(self.evaluation.protocol.test)
        return reason and self.terms.reworded(reason)

    @property
    def ranking(self) -> list[str]:
        rows = self.evaluation.metrics[self.evaluation.metrics["metric"] == self.main_metric]
        return rows.sort_values("value", ascending=False, kind="stable")["method"].tolist()

    @property
    def titles(self) -> dict[str, str]:
        return {
            "ap": "Average precision",
            "auc": "AUC",
            "precision_at_k": f"Precision at {self.top}",
            "recall_at_k": f"Recall at {self.top}",
            "hit_rate_at_k": f"Hit rate at {self.top}",
            "mrr": "MRR",
            "ndcg_at_k": f"NDCG at {self.top}",
        }

    @property
    def shown_titles(self) -> dict[str, str]:
        """An event has one true target, so its other metrics would repeat these."""
        keys = APART if self.evaluation.protocol.is_by_event else self.titles
        return {key: self.titles[key] for key in keys}

    @property
    def titles_apart(self) -> dict[str, str]:
        """Of the metrics of new and of repeated links, as far as the test has them."""
        measured = set(self.evaluation.metrics["metric"])
        return {
            f"{key}_{kind}": f"{self.titles[key]}, {kind}"
            for kind in KINDS_OF_LINK
            for key in APART
            if f"{key}_{kind}" in measured
        }

    @property
    def main_titles(self) -> dict[str, str]:
        return dict(list(self.shown_titles.items())[:3])

    @property
    def described(self) -> dict[str, Mapping[str, Any]]:
        """By method. Of one with several settings, the first."""
        found: dict[str, Mapping[str, Any]] = {}
        for label, description in self.evaluation.descriptions.items():
            found.setdefault(label.partition("[")[0], description)
        return found

    @cached_property
    def trust(self) -> list[str]:
        return trust.statement(
            self.headline, self.evaluation, self.best, self.graph, self.terms, self.top,
            self.choices["methods"],
        )  # fmt: skip

    @property
    def about_the_test(self) -> list[str]:
        labels = self.evaluation.as_at_the_cutoff
        return [as_at_the_cutoff(labels)] if labels else []

    @property
    def statement(self) -> str:
        return " ".join(self.trust)

    @property
    def about_the_data(self) -> list[str]:
        """What the user may want to act on."""
        said = trust.unused_text(self.graph)
        if pairs := len(self.graph.lookalikes):
            one, two = (
                ("keyword", "keywords") if self.graph.network == "keyword" else ("person", "people")
            )
            said.append(
                f"{counted(pairs, 'pair')} of names may be one {one}. Such pairs are not "
                "suggested. To merge them, copy aliases-draft.csv, delete the lines that are two "
                f"{two}, and pass the copy as --aliases."
            )
        return said


def summary(run: Run) -> str:
    """For the terminal. The trust statement is its last paragraph."""
    headline, reworded = run.headline, run.terms.reworded
    lines = ["", f"{run.source['title']}: {headline.data}"]
    lines += [*_reading(run), *run.about_the_data, ""]
    lines.append(f"Question: {run.question.text}")
    if not run.no_test:
        titles = run.main_titles | {
            key: title for key, title in run.titles_apart.items() if key.startswith("mrr")
        }
        lines.append(f"Protocol: {reworded(str(run.evaluation.protocol))}.")
        value = run.evaluation.metrics.set_index(["method", "metric"])["value"]
        cell = 19 if len(titles) <= 3 else max(map(len, titles.values())) + 1
        width = max(map(len, run.ranking), default=0) + 1
        lines.append(" " * width + "".join(f"{title:>{cell}}" for title in titles.values()))
        for name in run.ranking:
            cells = (f"{figure(value[name, metric]):>{cell}}" for metric in titles)
            lines.append(f"{name:<{width}}" + "".join(cells))
        if "precision_at_k" in titles:
            whose = run.terms.source.many
            lines.append(f"{titles['precision_at_k']} counts only the {whose} that gained a link.")
        lines += filter(None, [headline.verdict])
    by_reason: dict[str, list[str]] = {}
    for name, reason in run.left_out.items():
        by_reason.setdefault(reason, []).append(name)
    lines += [f"Not run: {', '.join(names)}, because {why}." for why, names in by_reason.items()]
    lines += [*run.about_the_test, *run.notices]
    if run.sweep is not None:
        lines.append(
            "This is the first test of the sweep; sweep.csv has each that had enough links."
        )
    lines.append(f"{counted(len(run.predictions), 'prediction')} from {run.best}, {run.why_best}.")
    if len(run.predictions):
        lines.append(headline.score)
    else:
        barred = "not" if run.evaluation.protocol.task.repeats else "neither linked nor"
        lines.append(f"{run.best} has no evidence for any pair that is {barred} left out.")
    if run.quiet is not None:
        ties = counted(len(run.quiet), "established tie")
        lines.append(f"quiet.csv has {ties}, the likeliest to go quiet first.")
    since = ["", *run.since.sentences] if run.since else []
    return "\n".join([*lines, *run.filters, *since, "", *run.trust])


def _reading(run: Run) -> list[str]:
    """How each column was used, and what became of each row. Columns keep their roles' names."""
    reworded = run.terms.reworded
    facts = data_summary.in_terms(run.graph.facts, run.terms)
    lines = [f"{title}: {fact}" for title, fact in facts.items()]
    counts = data_summary.counts(run.graph)
    return lines + [f"{count:>12,}  {reworded(note)}" for note, count in counts.items()]
