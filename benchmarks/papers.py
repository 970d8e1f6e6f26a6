"""Reading papers into a network of co-authors, against the same done by hand in pandas."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import linkcast
from linkcast.reading.bibliographic.names import parse
from networks import SYLLABLES, network
from timing import header, row, timed


def papers(count):
    links, documents = network(count, 2 * count)
    names = pd.Series([f"{a}{b}{c}".title() for a in SYLLABLES for b in SYLLABLES for c in "lmnrs"])
    rng, authors = np.random.default_rng(0), min(count // 2, len(names))
    team = np.array([rng.choice(authors, 3, replace=False) for _ in range(count)])
    ids = "10.1/" + documents["node"]
    cited = ("10.1/" + links["target"]).groupby(links["source"]).agg(list)
    return pd.DataFrame(
        {
            "id": ids,
            "year": documents["time"].dt.year,
            "authors": [[f"{name}, Ana" for name in own] for own in names.to_numpy()[team]],
            "title": documents["text"] + " " + documents["node"],
            "abstract": (documents["text"] + " ") * 12,
            "references": [cited.get(node, []) for node in documents["node"]],
        }
    )


def table(titles, delimiter):
    def write(frame, path):
        joined = frame.assign(**{c: frame[c].str.join("; ") for c in ("authors", "references")})
        joined.set_axis(titles, axis=1).to_csv(path, sep=delimiter, index=False)

    def read(path):
        return pd.read_csv(path, sep=delimiter)[titles[2]].str.split("; ")

    return write, read


def write_works(frame, path):
    works = [
        {
            "id": paper.id,
            "title": paper.title,
            "abstract": paper.abstract,
            "publication_year": paper.year,
            "authorships": [{"author": {"display_name": name}} for name in paper.authors],
            "referenced_works": paper.references,
        }
        for paper in frame.itertuples()
    ]
    path.write_text(json.dumps(works))


def read_works(path):
    people = pd.read_json(path)["authorships"]
    return people.map(lambda own: [each["author"]["display_name"] for each in own])


def ours(path):
    parse.cache_clear()
    return linkcast.read_papers(path, "coauthor")


def by_pandas(read, path):
    wrote = pd.DataFrame({"author": read(path).explode()}).reset_index()
    wrote["author"] = wrote["author"].factorize()[0]
    pairs = wrote.merge(wrote, on="index")[["author_x", "author_y"]]
    return len(pairs[pairs["author_x"] < pairs["author_y"]].drop_duplicates())


FORMATS = {
    "The clean table": table(["id", "year", "authors", "title", "abstract", "references"], ","),
    "Web of Science": table(["DI", "PY", "AU", "TI", "AB", "CR"], "\t"),
    "Scopus": table(["DOI", "Year", "Authors", "Title", "Abstract", "References"], ","),
    "OpenAlex": (write_works, read_works),
}
header("Format", "Papers", "pandas, s", "linkcast, s", "Ratio")
with TemporaryDirectory() as name:
    path = Path(name, "papers.txt")
    for count in (2000, 20_000):
        frame = papers(count)
        for title, (write, read) in FORMATS.items():
            write(frame, path)
            graph, seconds = timed(partial(ours, path), 2)
            links, their_seconds = timed(partial(by_pandas, read, path), 2)
            assert links == len(graph.pairs[0]), title
            row(title, f"{count:,}", their_seconds, seconds, their_seconds / seconds)
