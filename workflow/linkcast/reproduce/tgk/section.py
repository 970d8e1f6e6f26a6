"""The topical graph kernel's part of the reproduction page."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd
from markupsafe import Markup

from linkcast.report import plots
from linkcast.report.page import render
from linkcast.reproduce.page import Section
from linkcast.reproduce.tgk.claims import TESTS, Results, claims
from linkcast.reproduce.tgk.settings import (
    BY_LINKS,
    BY_TOPICS,
    CHOICES,
    KERNELS,
    LINKS,
    TABLE,
    TOPICS,
)

TITLES = {
    "baseline": "Baseline",
    "tgk": "TGK",
    "always": "Always “link”",
    "shuffled": "TGK, shuffled topics",
    "identical": "TGK, identical topics",
    "degree_product": "Degree product",
    "adamic_adar": "Adamic/Adar",
}
METRICS = {"f": "F-measure", "auc": "AUC"}


def tgk_section(
    results: Results, counts: Mapping[str, int], published: Mapping[str, Any], credit: str
) -> Section:
    """The claims with their verdicts, and the paper's table and figure beside ours."""
    table = pd.DataFrame(
        {
            "method": name,
            "test": test,
            "metric": metric,
            **asdict(results.mean(setting, test, metric)),
            "published": published["table"].get(name, {}).get(test) if metric == "f" else None,
        }
        for name, setting in TABLE.items()
        for test in TESTS
        for metric in METRICS
    )
    draws = pd.concat(rows.assign(**asdict(setting)) for setting, rows in results.draws.items())
    html = render(
        "tgk.html",
        results=results, counts=counts, published=published, credit=credit, tests=TESTS,
        table=TABLE, titles=TITLES, choices=CHOICES, draws=draws["draw"].nunique(),
        figures=[_figure(results, published, metric) for metric in METRICS],
    )  # fmt: skip
    judged = pd.DataFrame(claims(results, counts, published))
    tables = {"tgk_table": table, "tgk_draws": draws.infer_objects()}
    return Section("The topical graph kernel", published["source"], judged, html, tables)


def _figure(results: Results, published: Mapping[str, Any], metric: str) -> Markup:
    with plots.drawing(2, 3.3, sharey=True) as plot:
        by_links, by_topics = plot.axes
        for name, colour in zip(KERNELS, (plots.SECOND, plots.ACCENT), strict=True):
            means = [results.mean(BY_LINKS[name, links], metric=metric) for links in LINKS]
            plots.band(by_links, LINKS, means, TITLES[name], colour)
            if metric == "f":
                figures = published["fewest_links"][name], published["table"][name]["1:1"]
                by_links.plot(
                    [LINKS[0], LINKS[-1]],
                    figures,
                    "x",
                    color=colour,
                    label=f"{TITLES[name]}, published",
                )
        means = [results.mean(BY_TOPICS[topics], metric=metric) for topics in TOPICS]
        plots.band(by_topics, TOPICS, means, "TGK", plots.ACCENT)
        if metric == "f":
            by_topics.plot(TOPICS[-1], published["table"]["tgk"]["1:1"], "x", color=plots.ACCENT)
        for name, style in (
            ("identical", ":"),
            ("always" if metric == "f" else "adamic_adar", "--"),
        ):
            level = results.mean(TABLE[name], metric=metric).value
            by_topics.axhline(level, color=plots.MUTED, linestyle=style, label=TITLES[name])
        by_links.set(xlabel="training links, L (K = 500)", ylabel=METRICS[metric], xticks=LINKS)
        by_topics.set(xlabel="topics, K (L = 500)")
        by_links.legend(ncols=2)
        by_topics.legend()
    return plot.svg
