"""Each reader of exports, from a file to a table of records, against its usual Python tool."""

import gzip
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import bibtexparser
import nbib
import pandas as pd
import pubmed_parser
import rispy
import wosfile
from Bio import Medline

import exports_data as data
from linkcast.reading.bibliographic.formats.recognition import parse
from linkcast.reading.bibliographic.papers import PAPERS
from linkcast.reading.tables.table_files import read_table
from timing import header, row, timed

RECORDS = 5000


def by_json(path):
    return [json.loads(line) for line in path.open()]


PEERS = {
    "Web of Science, plain text": (
        data.web_of_science_text,
        "wosfile",
        lambda path: list(wosfile.read(str(path))),
    ),
    "Web of Science, tabs": (
        data.web_of_science_tabs,
        "pandas",
        lambda path: pd.read_csv(path, sep="\t", quoting=3),
    ),
    "Scopus' CSV": (data.scopus, "pandas", pd.read_csv),
    "PubMed's text": (data.pubmed_text, "Biopython", lambda path: list(Medline.parse(path.open()))),
    "PubMed's text, with each author's addresses": (data.pubmed_text, "nbib", nbib.read_file),
    "PubMed's XML": (
        data.pubmed_xml,
        "pubmed_parser",
        lambda path: list(
            pubmed_parser.parse_medline_xml(str(path), reference_list=True, author_list=True)
        ),
    ),
    "RIS": (data.ris, "rispy, which it uses", rispy.load),
    "BibTeX": (
        data.bibtex,
        "bibtexparser, which it uses",
        lambda path: bibtexparser.parse_file(path).entries,
    ),
    "Crossref": (data.crossref, "json, which it uses", by_json),
    "OpenAlex": (data.openalex, "json, which it uses", by_json),
}

if __name__ == "__main__":
    papers = list(data.papers(RECORDS))
    header("Format", "MB", "Usual tool", "Its CPU s", "linkcast, CPU s", "Ratio")
    with TemporaryDirectory() as folder:
        for title, (form, peer, read) in PEERS.items():
            path = data.write(Path(folder, "export"), form, papers)
            if form is data.pubmed_xml:  # pubmed_parser takes nothing but gzip
                packed = gzip.compress(path.read_bytes(), 0)
                (path := path.with_suffix(".gz")).write_bytes(packed)
            (theirs, their_seconds), (table, seconds) = (
                timed(work, 3, time.process_time)
                for work in (lambda: read(path), lambda: read_table(path, PAPERS, parse))  # noqa: B023
            )
            assert len(theirs) == len(table.cells) == RECORDS, title
            row(
                title,
                path.stat().st_size / 1e6,
                peer,
                their_seconds,
                seconds,
                their_seconds / seconds,
            )
