"""Figures, as SVG to put inside a page."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import networkx as nx
import pandas as pd
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator, NullLocator
from scipy import special

ACCENT, MUTED, SECOND = "#0b62a4", "#7a8591", "#d55e00"
STYLE: Any = {
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "linkcast",
    "text.parse_math": False,
    "font.size": 10,
    "legend.fontsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 11,
    "axes.prop_cycle": cycler(
        color=[ACCENT, SECOND, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", MUTED]
    ),
    "legend.frameon": False,
}


class Drawing:
    axes: list[Axes]
    svg: Markup


@contextmanager
def drawing(
    panels: int, height: float, sharey: bool = False, width: float = 10
) -> Iterator[Drawing]:
    """Draw on `axes` inside the block; `svg` is there after it.

    Each panel is a picture of its own, so that a phone can show one below the other.
    """
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|.*does not support .* natively")
        figures = [Figure((width / panels, height), layout="constrained") for _ in range(panels)]
        result = Drawing()
        result.axes = [figure.add_subplot() for figure in figures]
        for axes in result.axes[1:] if sharey else ():
            axes.sharey(result.axes[0])
        yield result
        pictures = "".join(map(_svg, figures))
        result.svg = Markup(
            f'<div class="panels" style="max-width: {6.6 * width:.0f}rem">{pictures}</div>'
        )


def _svg(figure: Figure) -> str:
    text, metadata = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    title = escape(figure.axes[0].get_title() or "Chart")
    return f'<svg role="img" aria-label="{title}"{text.getvalue().partition("<svg")[2]}'


def label(node: object) -> str:
    name = "".join(character if character.isprintable() else " " for character in str(node))
    return name if len(name) <= 30 else f"{name[:29]}…"


def band(
    axes: Axes,
    x: Sequence[float],
    means: Sequence[Any],
    label: str,
    colour: str | None = None,
    marker: str = "o",
) -> None:
    """A line through the means' `value`, shaded from their `low` to their `high`."""
    (line,) = axes.plot(
        x, [mean.value for mean in means], marker=marker, ms=3, label=label, color=colour
    )
    low, high = [mean.low for mean in means], [mean.high for mean in means]
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.15, linewidth=0)


def intervals(
    metrics: pd.DataFrame, order: Sequence[str], titles: Mapping[str, str], best: str
) -> Markup:
    colours = [ACCENT if name == best else MUTED for name in order]
    with drawing(len(titles), 0.9 + 0.26 * len(order), sharey=True) as plot:
        for axes, (metric, title) in zip(plot.axes, titles.items(), strict=True):
            rows = metrics[metrics["metric"] == metric].set_index("method").loc[list(order)]
            axes.hlines(order, rows["low"], rows["high"], colours)
            axes.scatter(rows["value"], order, 22, colours)
            axes.set(title=title, ylim=(len(order) - 0.5, -0.5))
            axes.locator_params(axis="x", nbins=4)  # small figures have long labels
            axes.grid(axis="y", color="#eef0f2")
            axes.set_axisbelow(True)
    return plot.svg


def curves(by_method: Mapping[str, pd.DataFrame]) -> Markup:
    with drawing(2, 3.8) as plot:
        precision, roc = plot.axes
        for name, curve in by_method.items():
            # The first few places of a list are all noise.
            settled = curve[curve["recall"] >= 0.005]
            precision.plot(settled["recall"], settled["precision"])
            roc.plot(curve["false_positive_rate"], curve["recall"], label=name)
        precision.set(
            title="Precision and recall", xlabel="recall", ylabel="precision", xlim=(0, 1)
        )
        precision.set_ylim(bottom=0)
        roc.set(
            title="ROC", xlabel="false positive rate", ylabel="recall", xlim=(0, 1), ylim=(0, 1.01)
        )
        roc.legend(loc="lower right")
    return plot.svg


def over_time(
    cutoffs: pd.DataFrame, names: Sequence[str], titles: Mapping[str, str], best: str
) -> Markup:
    """A panel for each metric, and in it a line for each method through the cut-offs."""
    with drawing(len(titles), 3.8) as plot:
        for axes, (metric, title) in zip(plot.axes, titles.items(), strict=True):
            for name in names:
                rows = cutoffs[(cutoffs["metric"] == metric) & (cutoffs["method"] == name)]
                if name == best:
                    band(axes, rows["cutoff"], list(rows.itertuples()), name)
                else:
                    axes.plot(rows["cutoff"], rows["value"], "o-", ms=3, lw=1, label=name)
            axes.set(title=title, xlabel="cut-off")
            axes.set_ylim(bottom=0)
            if cutoffs["cutoff"].dtype.kind == "M":
                axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))
            else:
                axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
                axes.xaxis.set_major_formatter("{x:.12g}")
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3)
    return plot.svg


def reliability(by_method: Mapping[str, pd.DataFrame]) -> Markup:
    """The scale has no 0, so a band in which nothing came true is marked at its upper bound."""
    with drawing(1, 4, width=5.5) as plot:
        axes, least = plot.axes[0], 0.01
        for name, bands in by_method.items():
            bands = bands[(bands["links"] > 0) | (bands["expected"] >= 1)]
            said, found = (bands[column] / bands["pairs"] for column in ("expected", "links"))
            # The exact 95% interval of a count.
            low, high = (
                (special.gammaincinv(bands["links"] + n, q) / bands["pairs"]).clip(upper=1)
                for n, q in ((0, 0.025), (1, 0.975))
            )
            some = found > 0
            (line,) = axes.plot(said[some], found[some], "o-", ms=4, label=name)
            axes.vlines(said[some], low[some], high[some], line.get_color(), alpha=0.4)
            if not some.all():
                axes.plot(
                    said[~some], high[~some], "v", color=line.get_color(), fillstyle="none",
                    label=f"{name}: none came true, so below this",
                )  # fmt: skip
            least = min([least, *said, *found[some]])
        axes.plot([least, 1], [least, 1], "--", color=MUTED, linewidth=1, label="exactly right")
        axes.set(xscale="log", yscale="log", ylim=(least / 3, 1.2))
        axes.set(xlabel="predicted probability", ylabel="share that came true")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_locator(NullLocator())
        axes.legend(loc="upper left")
    return plot.svg


def neighbourhood(aig: nx.Graph, labels: Mapping[str, str]) -> Markup:
    """The focal link on top, its shared neighbours below it, and each end's own to its side."""
    ends = aig.graph["focal"]
    place = {ends[0]: (-0.45, 0.0), ends[1]: (0.45, 0.0)}
    for side, x in (("source", -1.0), ("both", 0.0), ("target", 1.0)):
        members = [node for node, at in aig.nodes(data=True) if at["side"] == side and at["hops"]]
        place |= {node: (x, -1.2 - row) for row, node in enumerate(members)}
    depth = -min(y for _, y in place.values())
    with drawing(1, 1 + 0.38 * depth, width=7) as plot:
        axes = plot.axes[0]
        for u, v, focal in aig.edges(data="focal"):
            is_arm = u in ends or v in ends
            axes.plot(
                *zip(place[u], place[v], strict=True),
                color=SECOND if focal else ACCENT if is_arm else "#dde1e5",
                linestyle="--" if focal else "-",
                linewidth=2 if focal else 0.7,
                zorder=1 + is_arm,
            )
        for node, (x, y) in place.items():
            box = {
                "boxstyle": "round,pad=0.3",
                "fc": "white",
                "ec": SECOND if node in ends else MUTED,
            }
            axes.text(x, y, label(labels[node]), ha="center", va="center", bbox=box, size=9)
        axes.set(xlim=(-1.35, 1.35), ylim=(-depth - 0.5, 0.5))
        axes.axis("off")
    return plot.svg
