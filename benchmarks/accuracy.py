"""The tables of docs/accuracy.md.

    python benchmarks/accuracy.py [PART[:TASK]...] [--results FILE]

Each part appends its figures to the results file, and the tables show the latest of each figure.
With no part, it prints the tables of what the file holds. SNAP's CollegeMsg.txt is read from
the path in $COLLEGEMSG, and is skipped if it is missing.
"""

import argparse
import os
import resource
import sys
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import accuracy_cora
import accuracy_triangles
import linkcast
from linkcast.evaluation.comparison import metrics_table
from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.protocol import back_test_windows
from linkcast.evaluation.trials import trials
from linkcast.methods.names import METHODS
from linkcast.tasks.bounds import Bounds
from timing import header, row, timed

COLUMNS = ["part", "task", "method", "metric", "value", "low", "high"]
DEFAULT = [Bounds()]
VIS = [Bounds(None, year, year + 2) for year in (2017, 2019, 2021)]
TASKS = {  # the data set, its network, and the bounds of each test window
    "aan": ("aan", "citation", [Bounds(2006, 2010, 2011)]),
    "vis-citations": ("vis", "citation", VIS),
    "vis-coauthors": ("vis", "coauthor", VIS),
    "hep-th": ("hep-th", "coauthor", DEFAULT),
    "collegemsg": ("collegemsg", "undirected", DEFAULT),
    "collegemsg-directed": ("collegemsg", "directed", DEFAULT),
    **{name: (name, None, DEFAULT) for name in ("cora", "grassland", "terrorist")},
}
ABLATIONS = {
    "without structure": {"features": "time,text,kernel,attributes"},
    "without time": {"features": "structure,text,kernel,attributes"},
    "without text and kernel": {"features": "structure,time,attributes"},
    "without kernel": {"features": "structure,time,text,attributes"},
    "without attributes": {"features": "structure,time,text,kernel"},
    "structure alone": {"features": "structure"},
}
KERNELS = {
    "shuffled vectors": {"shuffle": True},
    "one class": {"classes": 1},
    "500 links": {"links": 500},
    "cosine normalisation": {"normalisation": "cosine"},
    "without the ends' cosines": {"ends": False},
    "topic vectors": {"vectors": "topics"},
    "without direction": {"direction": False},
    "without age": {"half_life": None},
}
HEADLINE = ["blend", "supervised_kernel", "adamic_adar"]


def headline(task):
    return _measured(task, {name: linkcast.method(name) for name in HEADLINE})


def methods(task):
    names = [name for name in METHODS if name not in HEADLINE]
    return _measured(task, {name: linkcast.method(name) for name in names})


def ablation(task):
    return _measured(task, {name: linkcast.method("blend", **p) for name, p in ABLATIONS.items()})


def kernel(task):
    models = {name: linkcast.method("supervised_kernel", **p) for name, p in KERNELS.items()}
    return _measured(task, models)


def cora(protocol):
    graph, hits, seconds = linkcast.load_dataset("cora"), [], []
    for seed in range(10):
        train, *pairs = accuracy_cora.task(graph, accuracy_cora.PROTOCOLS[protocol], seed)
        model = linkcast.method("blend", seed=seed)
        found, took = timed(lambda: accuracy_cora.hits_at_100(model.fit(train), *pairs))  # noqa: B023
        hits.append(found)
        seconds.append(took)
    return [("blend", "hits_at_100", *_mean(hits)), ("blend", "seconds", *_mean(seconds))]


def triangles(task):
    table = accuracy_triangles.by_source()
    for metric in ("auc", "hits"):
        by_method = table.pivot(index="source", columns="method", values=metric)
        for name, values in by_method.items():
            if name.startswith(("blend", "SRW", "LR: All")):
                yield name, metric, *_mean(values)
            if name.startswith("blend"):
                gain = values - by_method["SRW: multiple edge types"]
                yield name, f"{metric} over SRW", *_mean(gain)


def cost(task):
    """Run this part alone: the peak memory is the whole process's, reading included."""
    graph = _windows(task)[0].train
    _, seconds = timed(lambda: linkcast.method("blend").fit(graph).recommend())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    return [("blend", "seconds", seconds, None, None), ("blend", "GB", gigabytes, None, None)]


PARTS = {
    headline: list(TASKS),
    methods: list(TASKS),
    ablation: ["aan", "vis-citations", "vis-coauthors", "hep-th", "collegemsg", "cora"],
    kernel: ["aan", "vis-citations", "vis-coauthors"],
    cora: list(accuracy_cora.PROTOCOLS),
    triangles: ["hep-th"],
    cost: ["aan"],
}


@cache
def _windows(task):
    name, network, bounds = TASKS[task]
    if name == "collegemsg":
        path = os.environ.get("COLLEGEMSG", "CollegeMsg.txt")
        links = pd.read_csv(path, sep=" ", names=["source", "target", "time"])
        graph = linkcast.from_pandas(links, directed=network == "directed")
    else:
        graph = linkcast.load_dataset(name, network)
    graph = graph.with_counted_words()
    tests = [back_test_windows(graph, each, 0, validate=False)[1]["test"] for each in bounds]
    return [window for windows in tests for window in windows]


def _measured(task, models):
    """Unweighted means over the task's windows, by the steps of `linkcast.evaluate`."""
    for name, model in models.items():
        try:
            done, _ = trials(model, _windows(task), 0)
        except linkcast.NotApplicable:
            continue
        draws = pd.concat(each.measurement.replicates(10) for each in done)
        yield from metrics_table({name: draws.groupby(level=0).mean()}).itertuples(index=False)


def _mean(values):
    """With its 95% interval."""
    return astuple(Estimate.of(values))


def show(results):
    results = results.drop_duplicates(COLUMNS[:4], keep="last")
    results = results.assign(cell=[_cell(*figures) for figures in results[COLUMNS[4:]].to_numpy()])

    def table(title, figures, columns):
        if len(figures):
            cells = figures.pivot(index="method", columns=columns, values="cell")
            cells = cells.loc[figures["method"].unique(), figures[columns].unique()]
            header(title, *cells.columns)
            for name, line in cells.fillna("").iterrows():
                row(name, *line)

    is_headline = results["part"] == "headline"
    for metric in ("ap", "auc"):
        for part, reference in (
            ("methods", HEADLINE), ("ablation", ["blend"]), ("kernel", ["supervised_kernel"])
        ):  # fmt: skip
            is_reference = is_headline & results["method"].isin(reference)
            is_shown = (is_reference | (results["part"] == part)) & (results["metric"] == metric)
            is_shown &= results["task"].isin(PARTS[globals()[part]])
            table(f"{part}, {metric}", results[is_shown], "task")
    table("cora", results[results["part"] == "cora"].assign(method=lambda r: r["task"]), "metric")
    for part in ("triangles", "cost"):
        table(part, results[results["part"] == part], "metric")


def _cell(value, low, high):
    digits = 1 if value >= 2 else 3 if value >= 0.02 else 4
    interval = "" if np.isnan(low) else f" ({low:.{digits}f}–{high:.{digits}f})"
    return f"{value:.{digits}f}{interval}"


def main():
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--results", type=Path, default=Path("results/accuracy.csv"))
    arguments = parser.parse_args()
    for name, _, only in (given.partition(":") for given in arguments.parts):
        for task in [only] if only else PARTS[parts[name]]:
            try:
                for figures in parts[name](task):
                    line = pd.DataFrame([(name, task, *figures)])
                    line.to_csv(arguments.results, mode="a", header=False, index=False)
            except FileNotFoundError as missing:
                print(f"{task} is skipped: {missing}", file=sys.stderr)
    show(pd.read_csv(arguments.results, names=COLUMNS))


if __name__ == "__main__":
    main()
