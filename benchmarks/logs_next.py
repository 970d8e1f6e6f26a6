"""The published protocols for the next link: TGB's and DyGLib's."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import linkcast

BATCH = 200
HELD_OUT_NODES = 0.1
NEGATIVES = ("random", "historical", "inductive")
MEMORIES = {
    "wikipedia": ("unlimited", "frequent", "frequent"),
    "uci": ("unlimited", "latest share", "mean interval"),
    "enron": ("latest share", "mean interval", "frequent"),
}


def periods(links, role):
    """Which links are for training, and which are scored. The split is 70/15/15 by time."""
    first, second = np.quantile(links["time"], [0.7, 0.85])
    time = links["time"].to_numpy()
    return time <= first, (time > second) if role == "test" else (time > first) & (time <= second)


def scorer(model, training, links):
    """Trained on `training`, and then told of the other links. A score reads the earlier ones."""
    model.fit(linkcast.from_pandas(training, directed=True)).update(links.drop(training.index))
    return lambda pairs, times: model.score(pairs, at=times)


def by_batch(score):
    """With a history that is brought up to date only at the start of each batch."""
    return lambda pairs, times: score(pairs, times.min())


def edgebank_of_dyglib(links, memory):
    """DyGLib's figures for EdgeBank take one of four memories, by data set and kind of negative."""
    key = pd.MultiIndex.from_frame(links[["source", "target"]])

    def score(pairs, times):
        past = links["time"][: links["time"].searchsorted(times.min())]
        seen = past.groupby(key[: len(past)].codes[0].astype(int) << 32 | key[: len(past)].codes[1])
        first, last, count = seen.min(), seen.max(), seen.size()
        is_kept = {
            "unlimited": count > 0,
            "frequent": count >= count.mean(),
            "latest share": last >= past.quantile(0.85),
            "mean interval": last >= past.max() - ((last - first) / (count - 1).clip(1)).mean(),
        }[memory]
        ends = [level.get_indexer(pairs[level.name]) for level in key.levels]
        return np.isin(ends[0] << 32 | ends[1], count.index[is_kept]).astype(float)

    return score


def tgb_mrr(score, links, is_scored):
    """Each link's target among all targets but the source's other true ones of that moment."""
    targets = np.unique(links["target"])
    true_at = links.groupby(["source", "time"])["target"].agg(list).to_dict()
    scored, reciprocal_ranks = links[is_scored], []
    for start in range(0, len(scored), BATCH):
        batch = scored[start : start + BATCH]
        pairs = pd.DataFrame(
            {
                "source": batch["source"].to_numpy().repeat(len(targets)),
                "target": np.tile(targets, len(batch)),
            }
        )
        rows = score(pairs, batch["time"].to_numpy().repeat(len(targets)))
        for row, link in zip(rows.reshape(len(batch), -1), batch.itertuples(), strict=True):
            own = row[np.searchsorted(targets, link.target)]
            others = np.delete(row, np.searchsorted(targets, true_at[link.source, link.time]))
            reciprocal_ranks.append(1 / (1 + (others > own).sum() + (others == own).sum() / 2))
    return np.mean(reciprocal_ranks)


def dyglib_training(links, is_training, seed):
    """Without the links of a tenth of the nodes, drawn among those that have a later link."""
    ends = links[["source", "target"]]
    count = int(HELD_OUT_NODES * len(np.unique(ends)))
    held_out = np.random.default_rng(seed).choice(np.unique(ends[~is_training]), count, False)
    return links[is_training & ~ends.isin(held_out).any(axis=1)]


def dyglib_ap(score, links, is_scored, kind, seed):
    """The mean over batches of the average precision, with one negative for each link."""
    rng, scored = np.random.default_rng(seed), links[is_scored]
    sources, targets = np.unique(links["source"]), np.unique(links["target"])
    pair, distinct = pd.MultiIndex.from_frame(links[["source", "target"]]).factorize()
    distinct, time = distinct.to_frame(False, ["source", "target"]), links["time"].to_numpy()
    first_seen = links.groupby(pair)["time"].min().to_numpy()
    observed_until = time[time < scored["time"].min()].max()
    precisions = []
    for start in range(0, len(scored), BATCH):
        batch = scored[start : start + BATCH]
        true, times = batch[["source", "target"]], batch["time"].to_numpy()
        if kind == "random":
            false = true.assign(target=rng.choice(targets, len(batch)))
        else:
            is_open = first_seen <= times[0]
            is_open &= first_seen > observed_until if kind == "inductive" else True
            is_open[pair[(times[0] <= time) & (time <= times[-1])]] = False
            earlier = distinct.iloc[rng.permutation(np.flatnonzero(is_open))[: len(batch)]]
            count = len(batch) - len(earlier)  # are filled with random pairs
            some = pd.DataFrame({"source": rng.choice(sources, 4 * count)})
            some = some.assign(target=rng.choice(targets, len(some)))
            some = some[~pd.MultiIndex.from_frame(some).isin(pd.MultiIndex.from_frame(true))]
            false = pd.concat([some[:count], earlier])
        scores = score(pd.concat([true, false]), np.tile(times, 2))
        precisions.append(average_precision_score(np.repeat([1, 0], len(batch)), scores))
    return 100 * np.mean(precisions)
