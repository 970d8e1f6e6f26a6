"""The latent space model's part of the reproduction page."""

from collections.abc import Iterator

import pandas as pd

from linkcast.evaluation.estimate import Estimate
from linkcast.report import plots
from linkcast.report.page import render
from linkcast.reproduce.claims import Claim, all_above_zero, verdict
from linkcast.reproduce.latent import protocol as latent
from linkcast.reproduce.page import Section

COLUMNS = {
    "published_hold": "Bounds hold",
    "published_width": "Their width",
    "exact_hold": "Exact bounds hold",
    "exact_width": "Their width ",
    "d_opt": "d_OPT",
    "d_max": "d_MAX",
    "limit": "The theorem's limit",
    "theorem_holds": "Theorem holds",
}
PANELS = {
    "width of the bounds": {"published_width": "published", "exact_width": "exact"},
    "distance": {"limit": "the theorem's limit", "d_max": "d_MAX", "d_opt": "d_OPT"},
}


def latent_section(
    bounds: pd.DataFrame, weighting: pd.DataFrame, mixed: pd.DataFrame, source: str
) -> Section:
    """The theorems, judged on the tables that `bounds`, `weighting` and `mixed_radii` return."""
    means = bounds.groupby(["dimensions", "nodes"]).mean()
    hits = weighting.pivot(index=["world", "draw"], columns="rule", values="hits")
    with plots.drawing(2, 3.2) as plot:
        plane = bounds[bounds["dimensions"] == 2].groupby("nodes")
        for axes, (title, lines) in zip(plot.axes, PANELS.items(), strict=True):
            for column, label in lines.items():
                plots.band(
                    axes, list(plane.groups), [Estimate.of(x) for _, x in plane[column]], label
                )
            axes.set(xscale="log", xlabel="nodes, N", ylabel=f"{title}, in radii", ylim=(0, None))
            axes.set_xticks(list(plane.groups), map("{:,}".format, plane.groups))
            axes.legend()
    titled = means[list(COLUMNS)].rename(columns=COLUMNS)
    by_world = {
        world: {rule: Estimate.of(rows[rule]) for rule in latent.RULES}
        for world, rows in hits.groupby("world")
    }
    html = render(
        "latent.html",
        figure=plot.svg, volume=latent.VOLUME, delta=latent.DELTA, sources=latent.SOURCES,
        nodes=latent.NODES, graphs=len(bounds) // len(means), draws=weighting["draw"].nunique(),
        bounds={f"D = {d}, N = {n:,}": dict(row) for (d, n), row in titled.iterrows()},
        weighting=by_world,
    )  # fmt: skip
    claims = pd.DataFrame([*_theorems(means), *_weights(hits, mixed)])
    tables = {"latent_bounds": bounds, "latent_weighting": weighting, "latent_mixed_radii": mixed}
    return Section("The latent space model", source, claims, html, tables)


def _theorems(means: pd.DataFrame) -> Iterator[Claim]:
    promised = 1 - 2 * latent.DELTA
    plane = means.loc[2]
    first, last = plane.iloc[0], plane.iloc[-1]
    growth = f"From N = {plane.index[0]:,} to {plane.index[-1]:,} in two dimensions"
    yield Claim(
        f"The bounds on distance hold with probability 1 − 2δ = {promised:.0%} at least.",
        f"They held for {means['published_hold'].min():.2%} of the pairs, or more, at every size.",
        verdict((means["published_hold"] >= promised).all()),
    )
    yield Claim(
        "The bounds tighten as N grows.",
        f"{growth}, their width goes from {first['published_width']:.2f} to "
        f"{last['published_width']:.2f} radii; inverted exactly, to {last['exact_width']:.2f}.",
        verdict(
            *(
                rows["published_width"].is_monotonic_decreasing
                for _, rows in means.groupby("dimensions")
            )
        ),
    )
    yield Claim(
        "The node with most common neighbours is nearly the nearest: "
        "d_MAX ≤ d_OPT + 2 (ε / V(1))^(1/D).",
        f"It held for {means['theorem_holds'].min():.1%} of the sources, or more, at every size. "
        f"{growth}, d_MAX − d_OPT goes from {first['d_max'] - first['d_opt']:.3f} to "
        f"{last['d_max'] - last['d_opt']:.3f} radii, where the theorem allows "
        f"{last['limit'] - last['d_opt']:.2f}.",
        verdict((means["theorem_holds"] >= 1 - 4 * latent.DELTA).all()),
    )


def _weights(hits: pd.DataFrame, mixed: pd.DataFrame) -> Iterator[Claim]:
    def compared(claim: str, difference: pd.Series, what: str) -> Claim:
        gains = difference.groupby("world").apply(Estimate.of)
        listed = "; ".join(f"{world.lower()} {gain:+.2f}" for world, gain in gains.items())
        return Claim(
            claim,
            f"{what}, in hits out of ten: {listed}.",
            all_above_zero(gains),
        )

    yield Claim(
        "With mixed radii, the maximum-likelihood distance beats the plain count.",
        f"Its error is {Estimate.of(mixed['likelihood']):.3f} small radii, against "
        f"{Estimate.of(mixed['count']):.3f} from inverting the count.",
        all_above_zero([Estimate.of(mixed["count"] - mixed["likelihood"])]),
    )
    count = hits["common_neighbors"]
    yield compared(
        "Weighting common neighbours by degree beats the plain count.",
        hits["latent_neighbors"] - count,
        "The slides' weight less the count",
    )
    yield compared(
        "The plain count beats more complicated rules.", count - hits["katz"], "The count less Katz"
    )
