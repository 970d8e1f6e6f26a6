"""Networks in which nothing can be foreseen, as each reader gets them.

Each function takes a random generator and a folder for its files, and returns a graph.
"""

from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

import linkcast

NODES, LINKS = 200, 2400
YEARS = np.arange(2000, 2005)
WORDS = np.array([f"word{number}" for number in range(60)])


def texts(rng, count):
    return [" ".join(words) for words in rng.choice(WORDS, (count, 6))]


def random_links(rng, dated=True, count=LINKS):
    links = pd.DataFrame(rng.integers(NODES, size=(count, 2)), columns=["source", "target"])
    return links.assign(time=rng.choice(YEARS, count)) if dated else links


def through_files(folder, links, documents=None, **options):
    links.to_csv(folder / "links.csv", index=False)
    if documents is not None:
        documents.to_csv(folder / "documents.csv", index=False)
        options["documents"] = folder / "documents.csv"
    return linkcast.read_links(folder / "links.csv", **options)


def plain_links(rng, folder, dated, directed=False):
    return through_files(folder, random_links(rng, dated), directed=directed)


def mutual_links(rng, folder):
    """Each direction of a link gives the other away, unless they are held out together."""
    links = random_links(rng, dated=False)
    both = pd.concat([links, links.set_axis(["target", "source"], axis=1)])
    return through_files(folder, both, directed=True)


def two_kinds(rng, folder, dated):
    links = random_links(rng, dated, 2 * LINKS)
    return through_files(folder, links.rename(columns={"source": "user_id", "target": "item_id"}))


def items_with_texts(rng, folder, dated_texts):
    """Some items are never bought. That an item has a kind would tell that it will be."""
    users, items = rng.integers([[NODES // 2], [4 * NODES]], size=(2, 1200))
    items = [f"item {item}" for item in items]
    links = pd.DataFrame({"source": users, "target": items, "time": rng.choice(YEARS[:3], 1200)})
    documents = pd.DataFrame(
        {"node": [f"item {item}" for item in range(4 * NODES)], "text": texts(rng, 4 * NODES)}
    )
    if dated_texts:
        return through_files(folder, links, documents.assign(time=2000))
    return through_files(folder, links, documents, static_text=True)


def links_with_their_texts(rng, folder, dated_links, dated_texts, read=through_files):
    """Both ends of a link hold its text, as with mail, so the text tells of the link."""
    links = random_links(rng, dated_links)
    messages = links.assign(text=[f"{text} topic{n}" for n, text in enumerate(texts(rng, LINKS))])
    kept = ["text", "time"] if dated_texts else ["text"]
    documents = messages.melt(kept, ["source", "target"], value_name="node")[["node", *kept]]
    return read(folder, links, documents)


def with_few_texts(folder, links, documents):
    return through_files(folder, links, documents[documents.index % LINKS < 0.3 * LINKS])


def with_links_missing(folder, links, documents):
    return through_files(folder, links[: int(0.7 * LINKS)], documents)


def through_frames(folder, links, documents):
    return linkcast.from_pandas(links, documents)


def graph_file(rng, folder, dated):
    links = random_links(rng, dated).drop_duplicates(["source", "target"])
    network = nx.from_pandas_edgelist(links, edge_attr=dated or None, create_using=nx.MultiGraph)
    nx.set_node_attributes(network, dict(enumerate(texts(rng, NODES))), "text")
    nx.write_graphml(network, folder / "network.graphml", edge_id_from_attribute=None)
    return linkcast.read_links(folder / "network.graphml", static_text=True)


def papers(rng, teams, years):
    return pd.DataFrame(
        {
            "id": [f"paper{number}" for number in range(len(teams))],
            "year": years,
            "authors": ["; ".join(f"Author {author}" for author in team) for team in teams],
            "title": [f"{text} topic{n}" for n, text in enumerate(texts(rng, len(teams)))],
        }
    )


def random_teams(rng, count, size):
    return [rng.choice(NODES, size, replace=False) for _ in range(count)]


def coauthors(rng, folder, years):
    """One pair of a byline gives the others away, unless whole papers are held out."""
    teams = random_teams(rng, 800, 3)
    papers(rng, teams, rng.choice(years, len(teams))).to_csv(folder / "papers.csv", index=False)
    return linkcast.read_papers(folder / "papers.csv", "coauthor")


def coauthors_as_plain_links(rng, folder):
    """The leak that `coauthors` must not have: nothing says which links one paper made."""
    pairs = [pair for team in random_teams(rng, 800, 3) for pair in combinations(team, 2)]
    return through_files(folder, pd.DataFrame(pairs, columns=["source", "target"]))


def citations(rng, folder, years):
    """All authors write about equally much, or the prolific would truly be cited more."""
    if len(years) > 1:
        teams = np.concatenate([rng.permutation(NODES).reshape(-1, 2) for _ in 3 * [*years]])
    else:  # with equal numbers, a lack of papers would tell of those that are held out
        teams = random_teams(rng, 30 * NODES, 2)
    table = papers(rng, teams, np.repeat(years, len(teams) // len(years)))
    citing = rng.choice(np.arange(1, len(table)), 900, replace=False)
    known = np.searchsorted(table["year"], table["year"][citing], "right")
    table.loc[citing, "references"] = table["id"].to_numpy()[rng.integers(known)]
    table.to_csv(folder / "papers.csv", index=False)
    return linkcast.read_papers(folder / "papers.csv", "citation")


def keywords(rng, folder, years):
    """Each paper has an author of its own, whose name would betray which keywords it joins."""
    table = papers(rng, np.arange(800)[:, None], rng.choice(years, 800))
    table["keywords"] = [";".join(f"term {n}" for n in own) for own in random_teams(rng, 800, 3)]
    table.to_csv(folder / "papers.csv", index=False)
    return linkcast.read_papers(folder / "papers.csv", "keyword")


def references(rng, folder, years):
    """Each paper cites about six at random, of those up to its own year."""
    table = papers(rng, random_teams(rng, 2 * NODES, 2), np.repeat(years, 2 * NODES // len(years)))
    known = np.searchsorted(table["year"], table["year"], "right")
    table["references"] = [";".join(table["id"][:n][rng.random(n) < 6 / n]) for n in known]
    table.to_csv(folder / "papers.csv", index=False)
    return linkcast.read_papers(folder / "papers.csv", "paper")


# With each network, what its back-test must hold out. None stands for a split by time.
NETWORKS = {
    "dated links": (partial(plain_links, dated=True), None),
    "undated links": (partial(plain_links, dated=False), "links"),
    "dated arcs": (partial(plain_links, dated=True, directed=True), None),
    "undated mutual arcs": (mutual_links, "links"),
    "dated, two kinds": (partial(two_kinds, dated=True), None),
    "undated, two kinds": (partial(two_kinds, dated=False), "links"),
    "items with dated texts": (partial(items_with_texts, dated_texts=True), None),
    "items with static texts": (partial(items_with_texts, dated_texts=False), None),
    "dated links and texts": (
        partial(links_with_their_texts, dated_links=True, dated_texts=True),
        None,
    ),
    "dated links, undated texts": (
        partial(links_with_their_texts, dated_links=True, dated_texts=False),
        None,
    ),
    "undated links and texts": (
        partial(links_with_their_texts, dated_links=False, dated_texts=False),
        "documents",
    ),
    "undated links, few with texts": (
        partial(links_with_their_texts, dated_links=False, dated_texts=False, read=with_few_texts),
        "documents",
    ),
    "undated texts, some without links": (
        partial(
            links_with_their_texts, dated_links=False, dated_texts=False, read=with_links_missing
        ),
        "documents",
    ),
    "frames": (
        partial(links_with_their_texts, dated_links=True, dated_texts=True, read=through_frames),
        None,
    ),
    "dated graph file": (partial(graph_file, dated=True), None),
    "undated graph file": (partial(graph_file, dated=False), "links"),
    "co-authors of many years": (partial(coauthors, years=YEARS), None),
    "co-authors of one year": (partial(coauthors, years=YEARS[:1]), "papers"),
    "citations of many years": (partial(citations, years=YEARS), None),
    "citations of one year": (partial(citations, years=YEARS[:1]), "papers"),
    "keywords of many years": (partial(keywords, years=YEARS), None),
    "keywords of one year": (partial(keywords, years=YEARS[:1]), "papers"),
    "references of many years": (partial(references, years=YEARS), "references"),
    "references of one year": (partial(references, years=YEARS[:1]), "links"),
}
