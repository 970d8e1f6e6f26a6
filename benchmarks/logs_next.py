"""The published protocols for the next link: TGB's and DyGLib's."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import linkcast

BATCH = 200
HELD_OUT_NODES = 0.1
NEGATIVES = ("random", "historical", "inductive")


def periods(links, role):
    """Which links are for training, and which are scored. The split is 70/15/15 by time."""
    first, second = np.quantile(links["time"], [0.7, 0.85])
    time = links["time"].to_numpy()
    return time <= first, (time > second) if role == "test" else (time > first) & (time <= second)


def with_history(model, training, links):
    """Trained on `training`, and then told of all the links, of which a score reads the earlier."""
    model.fit(linkcast.from_pandas(training, directed=True))
    return model.restore(linkcast.from_pandas(links, directed=True), model.state_)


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
        rows = score(pairs, batch["time"].to_numpy().repeat(len(targets)), batch)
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
        scores = score(pd.concat([true, false]), np.tile(times, 2), batch)
        precisions.append(average_precision_score(np.repeat([1, 0], len(batch)), scores))
    return 100 * np.mean(precisions)
