"""The supervised random walks' part of the reproduction page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from linkcast.evaluation.estimate import Estimate
from linkcast.report import plots
from linkcast.report.page import render
from linkcast.reproduce.claims import Claim, all_above_zero, verdict
from linkcast.reproduce.page import Section
from linkcast.reproduce.srw import synthetic as srw_synthetic

SRW, LR = "SRW: multiple edge types", "LR: All features"
MEASURES = {"auc": "AUC", "hits": "Prec@20"}
RIVALS = {
    "the plain walk with restart": "Random Walk with Restart",
    "logistic regression": LR,
    "the decision tree": "DT: All features",
    "itself with one edge type": "SRW: one edge type",
}
WEIGHTS = {
    "learned": "learned weights",
    "true": "true weights on the noisy features",
    "none": "no weights",
}
RECOVERED = 0.05  # the largest error of a weight that counts as recovered


@dataclass(frozen=True)
class Network:
    """The results on one network of co-authors."""

    name: str
    credit: str
    size: Mapping[str, float]
    sources: pd.DataFrame
    curve: pd.DataFrame

    def values(self, method: str, measure: str = "auc") -> np.ndarray:
        return self.sources.loc[self.sources["method"] == method, measure].to_numpy()


def srw_section(
    synthetic: pd.DataFrame,
    noiseless: pd.DataFrame,
    networks: Sequence[Network],
    published: Mapping[str, Any],
) -> Section:
    """`synthetic` has a row for each kind of destination, variance, set of weights and graph."""
    learned = (
        synthetic.groupby(["variance", "kind"])[["w1", "w2"]]
        .first()
        .unstack()
        .sort_index(axis=1, level=1)
    )
    claims = [*_synthetic_claims(synthetic, noiseless), *_coauthor_claims(networks, published)]
    tables = {"srw_synthetic": synthetic, "srw_noiseless_weights": noiseless}
    if networks:
        tables["srw_sources"] = pd.concat(
            each.sources.assign(network=each.name) for each in networks
        )
    sizes = {
        "hep-th, published": published["hep-th"]["size"],
        **{each.name: each.size for each in networks},
    }
    html = render(
        "srw.html",
        protocol=srw_synthetic,
        noise_figure=_noise_figure(synthetic),
        weights=learned.set_axis([f"{w}, {kind}" for w, kind in learned], axis=1).to_dict("index"),
        sizes={name: _size_row(size) for name, size in sizes.items()},
        table=_table(networks, published), curve_figure=networks and _curve_figure(networks),
        credits=[each.credit for each in networks],
    )  # fmt: skip
    return Section(
        "Supervised random walks", published["source"], pd.DataFrame(claims), html, tables
    )


def _synthetic_claims(synthetic: pd.DataFrame, noiseless: pd.DataFrame) -> Iterator[Claim]:
    for kind, rows in noiseless.groupby("kind"):
        w1, w2 = Estimate.of(rows["w1"]), Estimate.of(rows["w2"])
        yield Claim(
            f"Without noise, training recovers w = [1, −1] from {kind} destinations.",
            f"{w1:.3f} and {w2:.3f}, over {len(rows)} training sets. "
            f"A mean within {RECOVERED} counts as recovered.",
            verdict(max(abs(w1.value - 1), abs(w2.value + 1)) < RECOVERED),
        )
    auc = synthetic.pivot(index=["kind", "variance", "graph"], columns="weights", values="auc")
    gains = (auc["learned"] - auc["none"]).groupby(["kind", "variance"]).apply(Estimate.of)
    least = min(gains, key=lambda gain: gain.value)
    yield Claim(
        "At every level of noise, the learned walk beats the unweighted one.",
        f"Ahead in {sum(gain.low > 0 for gain in gains)} of {len(gains)} settings. "
        f"The least gain in AUC is {least:+.3f}.",
        all_above_zero(gains),
    )


def _coauthor_claims(networks: Sequence[Network], published: Mapping[str, Any]) -> Iterator[Claim]:
    for network in networks:
        for method in (SRW, LR) if network.name in published else ():
            figures = published[network.name][method]
            found = {measure: Estimate.of(network.values(method, measure)) for measure in MEASURES}
            yield Claim(
                f"On {network.name}, “{method}” has AUC {figures['auc']:.3f} "
                f"and Prec@20 {figures['hits']}.",
                f"{found['auc']:.3f} and {found['hits']:.2f}.",
                verdict(*(found[m].low <= figures[m] <= found[m].high for m in MEASURES)),
            )
    for title, rival in RIVALS.items() if networks else ():
        gains = {each.name: Estimate.of(each.values(SRW) - each.values(rival)) for each in networks}
        listed = "; ".join(f"{name} {gain:+.3f}" for name, gain in gains.items())
        yield Claim(
            f"SRW beats {title}.",
            f"The difference in AUC: {listed}.",
            all_above_zero(gains.values()),
        )
    for name, (walk, regression) in published["unavailable"].items():
        yield Claim(
            f"On {name}, SRW has AUC {walk:.3f} and logistic regression {regression:.3f}.",
            "The network is not available with dates and texts.",
            "not reproduced",
        )


def _size_row(size: Mapping[str, float]) -> dict[str, str]:
    return {name.capitalize(): f"{round(count, 1):,}" for name, count in size.items()}


def _table(networks: Sequence[Network], published: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    table: dict[str, dict[str, Any]] = {}
    for network in networks:
        for method in network.sources["method"].unique():
            row = table.setdefault(method, {})
            if network.name in published:
                figures = published[network.name].get(method)
                row[f"{network.name} published"] = figures and "{auc:.3f}; {hits}".format(**figures)
            for measure, title in MEASURES.items():
                row[f"{network.name} {title}"] = Estimate.of(network.values(method, measure))
    return table


def _noise_figure(synthetic: pd.DataFrame) -> Markup:
    with plots.drawing(2, 3.2) as plot:
        for axes, (kind, rows) in zip(plot.axes, synthetic.groupby("kind"), strict=True):
            for weights, title in WEIGHTS.items():
                means = (
                    rows[rows["weights"] == weights].groupby("variance")["auc"].apply(Estimate.of)
                )
                plots.band(axes, means.index, means.tolist(), title)
            axes.set(
                title=f"{kind.capitalize()} destinations", xlabel="noise variance", ylabel="AUC"
            )
        plot.axes[0].legend(loc="lower left")
    return plot.svg


def _curve_figure(networks: Sequence[Network]) -> Markup:
    with plots.drawing(len(networks), 2.8) as plot:
        for axes, network in zip(plot.axes, networks, strict=True):
            for role, rows in network.curve.groupby("sources"):
                axes.plot(rows["step"], rows["auc"], label=f"{role} sources")
            axes.set(title=network.name, xlabel="step of training", ylabel="AUC")
        plot.axes[0].legend(loc="lower right")
    return plot.svg
