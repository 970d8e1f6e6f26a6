"""How often two people are merged, and one is split, on exports whose author ids are hidden.

    python benchmarks/people.py FOLDER

FOLDER holds exports of Web of Science or Scopus. Files whose names differ only in a last number,
as in reef-1.txt and reef-2.txt, are one export. ORCIDs and Scopus' author ids are the truth.
"""

import re
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from linkcast.errors import InputError
from linkcast.reading.bibliographic import databases, duplicates
from linkcast.reading.bibliographic.bylines import ORCID
from linkcast.reading.bibliographic.formats.recognition import parse
from linkcast.reading.bibliographic.names import spelling
from linkcast.reading.bibliographic.papers import PAPERS, read_records
from linkcast.reading.bibliographic.people import identify
from linkcast.reading.tables.table_files import read_table
from timing import header, row


def pairs_within(keys, values):
    """The pairs of different values that have a key in common."""
    groups = defaultdict(set)
    for key, value in zip(keys, values, strict=True):
        if key is not None and value is not None:
            groups[key].add(value)
    return {frozenset(pair) for group in groups.values() for pair in combinations(group, 2)}


def true_id(mention):
    ids = [value for scheme, value in mention.ids if scheme in (ORCID, databases.SCOPUS)]
    return ids[0] if len(ids) == 1 else None


def measure(paths):
    tables = [read_table(path, PAPERS, parse) for path in paths]
    documents, mentions = duplicates.mentions(read_records(tables))
    truth = list(map(true_id, mentions))
    people = identify(documents, [mention._replace(ids=()) for mention in mentions])
    spellings = [spelling(mention.name) for mention in mentions]
    listed = set(map(frozenset, people.lookalikes[["alias", "name"]].to_numpy()))
    missed = pairs_within(truth, people.nodes)
    known = {node for node, own in zip(people.nodes, truth, strict=True) if own}
    return (
        len(set(people.nodes)),
        len(set(truth) - {None}),
        len(pairs_within(spellings, truth)),
        len(pairs_within(people.nodes, truth)),
        len(pairs_within(truth, spellings)),
        len(missed),
        len(missed & listed),
        len(listed),
        sum(pair <= known for pair in listed - missed),
    )


if __name__ == "__main__":
    exports = defaultdict(list)
    for file in sorted(Path(sys.argv[1]).iterdir()):
        exports[re.sub(r"[-_ ]\(?\d{1,2}\)?$", "", file.stem) + file.suffix].append(file)
    header(
        "Export", "Nodes", "People with an id", "Wrong merges, by spelling", "Wrong merges",
        "Missed merges, by spelling", "Missed merges", "Of those, in the draft",
        "Pairs in the draft", "Of those, two people by their ids",
    )  # fmt: skip
    for name, files in exports.items():
        try:
            counts = measure(files)
        except InputError as error:
            print(f"Skipped: {error}", file=sys.stderr)
            continue
        if counts[1]:  # without ids, there is no truth to measure against
            row(name, *(f"{count:,}" for count in counts))
