"""Users and items: NDCG@10 of the lists that `recommend` makes, among the items not yet seen."""

import numpy as np
import pandas as pd

import linkcast

TOP = 10


def one_cut(links):
    """The training links and the test links, at 85% of the links."""
    is_early = links["time"] <= np.quantile(links["time"], 0.85)
    return links[is_early], links[~is_early]


def each_users_last_fifth(links):
    users = links.groupby("source")
    is_early = users.cumcount() < np.ceil(0.8 * users["time"].transform("size"))
    return links[is_early], links[~is_early]


def each_users_last(links):
    is_last = ~links.duplicated("source", keep="last")
    return links[~is_last], links[is_last]


def in_each_users_order(links):
    """With the number of its user's later links in the place of a link's time."""
    later = links.groupby("source")["time"].rank(method="min", ascending=False)
    return links.assign(time=-later)


def ndcg(model, training, test, documents=None, users=None):
    """The mean over the known users that have a test link. An unknown item counts as missed."""
    graph = linkcast.from_pandas(
        training, documents, directed=True, static_text=documents is not None
    )
    test = test[test["source"].isin(training["source"] if users is None else users)]
    wanted = test.groupby("source").size()
    seen = training[["source", "target"]] if model.predict != "new" else ()
    lists = model.fit(graph).recommend(TOP, nodes=wanted.index, exclude=seen, keep_idle=True)
    hits = lists.merge(test, on=["source", "target"])
    gains = pd.Series(1 / np.log2(1 + hits["rank"])).groupby(hits["source"]).sum()
    ideal = np.cumsum(1 / np.log2(2 + np.arange(TOP)))[wanted.clip(upper=TOP) - 1]
    return (gains.reindex(wanted.index, fill_value=0) / ideal).mean()
