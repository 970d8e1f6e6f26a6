"""The tables of docs/accuracy-on-logs.md.

    python benchmarks/logs.py [PART[:DATA]...] [--seeds N] [--role validation] [--released PYTHON]

$LINKCAST_BENCHMARKS names the folder of the data. Each part appends its figures to the results
file, and the tables show the mean over the seeds, with its standard deviation.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import linkcast
import logs_next as events
import logs_shops as shops
import logs_windows as windows
from logs_data import beauty_attributes, log, movielens_titles
from timing import header, row

COLUMNS = ["part", "data", "method", "figure", "seed", "value"]


def tgb(name, options):
    links = log(name)
    is_training, is_scored = events.periods(links, options.role)

    def mrr(method, wrapped=lambda score: score, **parameters):
        model = linkcast.method(method, predict="next", **parameters)
        score = events.scorer(model, links[is_training], links)
        return events.tgb_mrr(wrapped(score), links, is_scored)

    yield "edgebank", "MRR", 0, mrr("edgebank", events.by_batch)
    yield "recency", "MRR", 0, mrr("recency")
    for seed in options.seeds:
        yield "blend", "MRR", seed, mrr("blend", seed=seed)


def dyglib(name, options):
    links = log(name)
    is_training, is_scored = events.periods(links, options.role)
    for seed in options.seeds:
        training = events.dyglib_training(links, is_training, seed)
        blend = events.scorer(linkcast.method("blend", predict="next", seed=seed), training, links)
        remembered = pd.concat([training, links[~is_training]])
        for kind, memory in zip(events.NEGATIVES, events.MEMORIES[name], strict=True):
            yield "blend", kind, seed, events.dyglib_ap(blend, links, is_scored, kind, seed)
            if not seed:
                edgebank = events.edgebank_of_dyglib(remembered, memory)
                yield "edgebank", kind, 0, events.dyglib_ap(edgebank, links, is_scored, kind, 0)


def repeats(name, options):
    tests = windows.windows(name, "all", windows.CUT_OFFS[options.role])
    yield "decayed_count", "AP", 0, np.mean([windows.best_decayed_count(name, w) for w in tests])
    for seed in options.seeds:
        model = linkcast.method("blend", predict="all", horizon=windows.HORIZONS[name], seed=seed)
        yield from _of_cut_offs(model, tests)


def _of_cut_offs(model, tests):
    precisions, sums = zip(*(windows.precision_and_sum(model, each) for each in tests), strict=True)
    yield "blend", "AP", model.seed, np.mean(precisions)
    yield "blend", "median sum", model.seed, np.median(sums)
    for number, own in enumerate(sums, 1):
        yield "blend", f"sum at cut-off {number}", model.seed, own


def new(name, options):
    window = windows.latest_window(name)
    for seed in options.seeds:
        yield (
            "blend",
            "AP",
            seed,
            windows.average_precision(linkcast.method("blend", seed=seed), window),
        )
        if options.released:
            other = windows.OtherBlend(options.released, window.sources, seed)
            yield "released blend", "AP", seed, windows.average_precision(other, window)


def calibration(name, options):
    """Of `new` with a horizon. The sums hardly depend on the seed, so there is one."""
    model = linkcast.method("blend", horizon=windows.HORIZONS[name])
    tests = windows.windows(name, "new", windows.CUT_OFFS[options.role])
    yield from _of_cut_offs(model, tests)


def counts(name, options):
    for predict in ("all", "new"):
        ratios = list(windows.expected_over_true(name, predict, options.role))
        yield predict, f"median of {len(ratios)} cut-offs", 0, np.median(ratios)


def movielens(name, options):
    split = shops.one_cut if name.startswith("one-cut") else shops.each_users_last_fifth
    links = log("movielens")
    training, test = split(links if options.role == "test" else split(links)[0])
    training = shops.in_each_users_order(training) if name == "last-fifth-in-order" else training
    texts = movielens_titles() if name == "one-cut-with-text" else None
    for label, own in {"ease": {}, "plain ease": {"half_life": None, "penalty": 300}}.items():
        yield label, "NDCG", 0, shops.ndcg(linkcast.method("ease", **own), training, test)
    for seed in options.seeds:
        model = linkcast.method("blend", seed=seed)
        yield "blend", "NDCG", seed, shops.ndcg(model, training, test, texts)


def beauty(name, options):
    links, texts = log("beauty"), beauty_attributes()
    links = links if options.role == "test" else shops.each_users_last(links)[0]
    for seed in options.seeds:
        model = linkcast.method("blend", predict="next", seed=seed)
        if name == "published":
            found = shops.ndcg_without_validation_links(model, links, texts)
        else:
            found = shops.ndcg(model, *shops.each_users_last(links), texts)
        yield "blend", "NDCG", seed, found


PARTS = {
    tgb: ["wikipedia"],
    dyglib: ["wikipedia", "uci", "enron"],
    repeats: ["enron", "uci", "tags-math", "mathoverflow"],
    new: ["uci", "bitcoin", "mathoverflow"],
    calibration: ["enron", "uci", "bitcoin", "tags-math", "mathoverflow"],
    counts: ["enron", "uci", "bitcoin", "tags-math", "mathoverflow"],
    movielens: ["one-cut", "one-cut-with-text", "last-fifth-in-order", "last-fifth"],
    beauty: ["published", "refitted"],
}


def show(results):
    results = results.drop_duplicates(COLUMNS[:-1], keep="last")
    for part, rows in results.groupby("part", sort=False):
        header(part, "Method", "Figure", "Seeds", "Mean", "SD")
        for keys, values in rows.groupby(COLUMNS[1:4], sort=False)["value"]:
            row(*keys, len(values), f"{values.mean():.4g}", f"{values.std():.2g}")


def main():
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--seeds", type=lambda count: range(int(count)), default=range(5))
    parser.add_argument("--role", choices=["test", "validation"], default="test")
    parser.add_argument("--released", help="the Python of an install of the last release")
    parser.add_argument("--results", type=Path, default=Path("results/logs.csv"))
    options = parser.parse_args()
    for name, _, only in (given.partition(":") for given in options.parts):
        for data in [only] if only else PARTS[parts[name]]:
            for figures in parts[name](data, options):
                line = pd.DataFrame([(name, data, *figures)])
                line.to_csv(options.results, mode="a", header=False, index=False)
    show(pd.read_csv(options.results, names=COLUMNS))


if __name__ == "__main__":
    main()
