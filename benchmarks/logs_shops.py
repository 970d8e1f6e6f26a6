"""Users and items: NDCG@10 of the lists that `recommend` makes, among the items not yet seen."""

from copy import copy

import numpy as np
import pandas as pd

import linkcast

TOP = 10
GROUPS = 20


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


def fitted(model, training, documents=None):
    static = documents is not None
    return model.fit(linkcast.from_pandas(training, documents, directed=True, static_text=static))


def ndcgs(model, seen, test):
    """Of each user that has both `seen` and `test` links. An unknown item counts as missed."""
    wanted = test[test["source"].isin(seen["source"])].groupby("source").size()
    closed = seen[["source", "target"]] if model.predict != "new" else ()
    lists = model.recommend(TOP, nodes=wanted.index, exclude=closed, keep_idle=True)
    hits = lists.merge(test, on=["source", "target"])
    gains = pd.Series(1 / np.log2(1 + hits["rank"])).groupby(hits["source"]).sum()
    ideal = np.cumsum(1 / np.log2(2 + np.arange(TOP)))[wanted.clip(upper=TOP) - 1]
    return gains.reindex(wanted.index, fill_value=0) / ideal


def ndcg(model, training, test, documents=None):
    return ndcgs(fitted(model, training, documents), training, test).mean()


def ndcg_without_validation_links(model, links, documents):
    """As published, a user's validation item is an input to the list, and nothing is learned of it.

    The users come in groups, so a list can draw on the validation items of its own group alone.
    """
    seen, test = each_users_last(links)
    training, validation = each_users_last(seen)
    model, found = fitted(model, training, documents), []
    for _, own in validation.groupby(np.arange(len(validation)) % GROUPS):
        found.append(ndcgs(copy(model).update(own), seen[seen["source"].isin(own["source"])], test))
    return pd.concat(found).mean()
