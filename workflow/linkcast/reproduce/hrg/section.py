"""The hierarchical random graph's part of the reproduction page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import Markup

from linkcast.evaluation.estimate import Estimate
from linkcast.report import plots
from linkcast.report.descriptions import SUMMARIES, describe
from linkcast.report.page import render
from linkcast.reproduce.claims import Claim, all_above_zero, verdict
from linkcast.reproduce.hrg.protocol import METHODS, example_likelihoods
from linkcast.reproduce.page import Section


@dataclass(frozen=True)
class Network:
    """The results on one of the paper's networks."""

    name: str
    title: str
    credit: str
    nodes: pd.Index
    draws: pd.DataFrame
    described: Mapping[str, Any]

    @property
    def auc(self) -> pd.DataFrame:
        return self.draws.pivot(index=["share", "draw"], columns="method", values="auc")

    @property
    def table(self) -> dict[float, dict[str, Estimate]]:
        return {
            share: {name: Estimate.of(rows[name]) for name in METHODS}
            for share, rows in self.auc.groupby("share")
        }

    @property
    def description(self) -> Markup:
        return describe(self.described, self.nodes, f"{self.name}.nwk")


def hrg_section(networks: Sequence[Network], published: Mapping[str, Any]) -> Section:
    """Clauset, Moore and Newman's claims, judged on the worked example and on the `networks`."""
    found = example_likelihoods()
    claims = [
        Claim(
            "The two example trees have likelihoods {} and {}.".format(*published["likelihoods"]),
            "{:.5f} and {:.5f}.".format(*found),
            verdict(
                *(round(x, 4) == y for x, y in zip(found, published["likelihoods"], strict=True))
            ),
        )
    ]
    for network in networks:
        claims += [_resembles(network), _predicts(network)]
    draws = pd.concat(network.draws.assign(network=network.name) for network in networks)
    with plots.drawing(len(networks), 3.8, sharey=True) as plot:
        for axes, network in zip(plot.axes, networks, strict=True):
            table = network.table
            for name in METHODS:
                plots.band(axes, list(table), [row[name] for row in table.values()], name)
            axes.set(title=network.title, xlabel="share of links observed")
        plot.axes[0].set(ylabel="AUC")
        plot.axes[0].legend(loc="upper left", fontsize=9)
    agreed = draws.loc[draws["method"] == "hrg", "agreed"]
    html = render(
        "hrg.html", networks=networks, figure=plot.svg, draws=draws["draw"].nunique(),
        agreed=agreed.sum(), fits=len(agreed),
    )  # fmt: skip
    files = {
        f"{network.name}.nwk": network.described["consensus.nwk"].decode() for network in networks
    }
    return Section(
        "Hierarchical random graphs",
        published["source"],
        pd.DataFrame(claims),
        html,
        {"hrg_draws": draws},
        files,
    )


def _resembles(network: Network) -> Claim:
    rows = network.described["statistics"].set_index("statistic").loc[list(SUMMARIES)]
    measured = (
        f"{row.Index} {row.original:.2f} against {Estimate(row.mean, row.low, row.high):.2f}"
        for row in rows.itertuples()
    )
    return Claim(
        f"Graphs resampled from the dendrograms resemble the original ({network.name}).",
        f"The original against 95% of them: {'; '.join(measured)}.",
        verdict(*rows["original"].between(rows["low"], rows["high"])),
    )


def _predicts(network: Network) -> Claim:
    """The claim that the hierarchy beats the heuristic which is best at each share."""
    leads = {}
    for share, rows in network.auc.groupby("share"):
        rival = rows.drop(columns="hrg").mean().idxmax()
        leads[share] = rival, Estimate.of(rows["hrg"] - rows[rival])
    ahead = [share for share, (_, lead) in leads.items() if lead.low > 0]
    behind = [share for share, (_, lead) in leads.items() if lead.high < 0]
    rival, lead = leads[0.5]
    return Claim(
        f"The hierarchy finds missing links better than the simple rules ({network.name}).",
        f"Ahead of the best rule at {len(ahead)} of {len(leads)} shares, and behind at "
        f"{len(behind)}. With half the links, its AUC less {rival}'s is {lead:+.3f}.",
        all_above_zero(lead for _, lead in leads.values()),
    )
