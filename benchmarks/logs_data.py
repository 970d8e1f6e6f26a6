"""The public logs and ratings, as frames. docs/accuracy-on-logs.md says where to get them."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(os.environ.get("LINKCAST_BENCHMARKS", "."))
COLUMNS = ["source", "target", "time"]
DAY = 86_400


def log(name):
    """In order of time, which is in seconds. Rows of one moment keep the file's order."""
    return READERS[name]().sort_values("time", kind="stable", ignore_index=True)


def _spaced(file):
    return pd.read_csv(FOLDER / "events" / file, sep=" ", names=COLUMNS)


def _dyglib(file):
    return pd.read_csv(FOLDER / "events" / file)[["u", "i", "ts"]].set_axis(COLUMNS, axis=1)


def _bitcoin():
    file = FOLDER / "events" / "soc-sign-bitcoinalpha.csv"
    return pd.read_csv(file, names=["source", "target", "weight", "time"])


def _tags():
    """A link between every two tags of a question."""
    sizes, tags, times = (
        pd.read_csv(FOLDER / "tags-math" / f"tags-math-sx-{part}.txt.gz", header=None)[0]
        for part in ("nverts", "simplices", "times")
    )
    members = pd.DataFrame({"question": np.repeat(sizes.index, sizes), "source": tags})
    pairs = members.merge(members.rename(columns={"source": "target"})).query("source < target")
    return pairs.assign(time=times[pairs["question"]].to_numpy() / 1000)[COLUMNS]


def _movielens():
    ratings = pd.read_csv(FOLDER / "movielens-100k" / "ml-100k.inter", sep="\t")
    links = ratings.iloc[:, [0, 1, 3]].set_axis(COLUMNS, axis=1)
    return links.assign(source="user " + links["source"].astype(str)).astype({"target": str})


def movielens_titles():
    """Each film's title and genres."""
    films = pd.read_csv(FOLDER / "movielens-100k" / "ml-100k.item", sep="\t", dtype=str).fillna("")
    node, title, _, genres = (column for _, column in films.items())
    return pd.DataFrame({"node": node, "text": title + " " + genres})


def _beauty():
    """It has no dates. A link's time is minus the number of its user's later links."""
    lines = (FOLDER / "beauty" / "Beauty.txt").read_text().splitlines()
    rows = [
        (f"user {user}", item, place - len(items) + 1)
        for user, *items in map(str.split, lines)
        for place, item in enumerate(items)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def beauty_attributes():
    """Each item's brand and categories, as a text with a word for each."""
    items = json.loads((FOLDER / "beauty" / "Beauty_item2attributes.json").read_text())
    texts = [" ".join(f"attribute{number}" for number in own) for own in items.values()]
    return pd.DataFrame({"node": list(items), "text": texts})


READERS = {
    "wikipedia": lambda: _spaced("wikipedia.txt.gz"),
    "uci": lambda: _dyglib("uci.csv.gz"),
    "enron": lambda: _dyglib("enron.csv.gz"),
    "mathoverflow": lambda: _spaced("sx-mathoverflow.txt.gz"),
    "bitcoin": _bitcoin,
    "tags-math": _tags,
    "movielens": _movielens,
    "beauty": _beauty,
}
