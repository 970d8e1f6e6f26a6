"""Reading each format into a graph, against the usual library for it."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import networkx as nx
import pandas as pd

import linkcast
from networks import network
from timing import header, row, timed


def by_pandas(read, path, **options):
    frame = read(path, **options)
    return len(pd.concat([frame.iloc[:, 0], frame.iloc[:, 1]]).factorize()[1])


def compare(title, path, peers, repeats):
    graph, seconds = timed(partial(linkcast.read_links, path), repeats)
    theirs = {}
    for peer, read in peers.items():
        nodes, theirs[peer] = timed(partial(read, path), repeats)
        assert nodes == len(graph.nodes), peer
    fastest = min(theirs, key=theirs.get)
    row(
        title,
        f"{graph.notes['Rows of links']:,}",
        fastest,
        theirs[fastest],
        seconds,
        theirs[fastest] / seconds,
    )


IDS = {"source": "str", "target": "str"}
as_csv = {"pandas": partial(by_pandas, pd.read_csv, dtype=IDS)}
header("Format", "Rows", "Fastest peer", "Its s", "linkcast, s", "Ratio")
with TemporaryDirectory() as name:
    folder = Path(name)
    for size in (10_000, 500_000, 5_000_000):
        links, repeats = network(size // 10, size)[0], 3 if size < 1e6 else 1
        links[["source", "target"]].to_csv(folder / "ends.csv", index=False)
        compare("CSV of two columns", folder / "ends.csv", as_csv, repeats)
        links.to_csv(folder / "dated.csv", index=False)
        compare("CSV with dates", folder / "dated.csv", as_csv, repeats)

    links = network(10_000, 100_000)[0]
    links.to_csv(folder / "a.csv.gz", index=False)
    compare("CSV, packed", folder / "a.csv.gz", as_csv, 3)
    links[["source", "target"]].to_csv(folder / "a.txt", sep=" ", index=False, header=False)
    as_list = partial(by_pandas, pd.read_csv, sep=" ", header=None, dtype="str")
    compare("Edge list", folder / "a.txt", {"pandas": as_list}, 3)
    links.to_parquet(folder / "a.parquet")
    compare("Parquet", folder / "a.parquet", {"pandas": partial(by_pandas, pd.read_parquet)}, 3)
    links.to_excel(folder / "a.xlsx", index=False)
    as_sheet = partial(by_pandas, pd.read_excel, dtype=IDS, engine="calamine")
    compare("Workbook", folder / "a.xlsx", {"pandas": as_sheet}, 1)
    for form, ending in (
        ("GraphML", "graphml"),
        ("GEXF", "gexf"),
        ("GML", "gml"),
        ("Pajek", "net"),
    ):
        path = folder / f"a.{ending}"
        getattr(nx, f"write_{form.lower()}")(nx.from_pandas_edgelist(links), path)
        peers = {"networkx": lambda path, form=form: len(getattr(nx, f"read_{form.lower()}")(path))}
        if form != "GEXF":
            peers["igraph"] = lambda path: igraph.read(path).vcount()
        compare(form, path, peers, 1)
