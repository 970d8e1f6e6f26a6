"""The ACL Anthology Network, of any release's year."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.progress import progress
from linkcast.reading.bibliographic.papers import PAPERS, papers
from linkcast.reading.files import read_text
from linkcast.reading.records import Documents
from linkcast.reading.tables.table import from_frame

FIELD = re.compile(r"^(\w+) ?= ?\{(.*?)\}\s*$", re.MULTILINE | re.DOTALL)
# Scanned pages space the letters out, and reflowed ones leave the heading inside a line.
REFERENCES_HEADING = re.compile(
    r"R ?(?:e ?f ?e ?r ?e ?n ?c ?e ?s?|E ?F ?E ?R ?E ?N ?C ?E ?S?|[ée´]+f[ée´]+rences)\b"
    r"|Bibliograph(?:y|ie)\b|BIBLIOGRAPH(?:Y|IE)\b"
)
YEAR = re.compile(r"\b(?:19|20)\d\d")
BROKEN_WORD = re.compile(r"-(?<=[a-z]-)\s+(?=[a-z])")


def read(folder: Path) -> Documents:
    metadata = max(folder.glob("release/*/acl-metadata.txt"))
    listing = metadata.read_bytes().decode(errors="replace")  # its titles mix encodings
    records = pd.DataFrame(
        dict(FIELD.findall(record)) for record in re.split(r"\n(?=id ?=)", listing)
    ).reindex(columns=["id", "author", "title", "year", "venue"])
    records = records.dropna(subset="id")
    if records.empty:
        raise InputError(f"{metadata}: no records of the form 'id = {{...}}'")
    citations = pd.DataFrame(
        re.findall(r"(\S+) ==> (\S+)", read_text(metadata.with_name("acl.txt"))),
        columns=["citing", "cited"],
    )
    records["references"] = records["id"].map(citations.groupby("citing")["cited"].agg(";".join))
    records["title"] = records["title"].fillna("").map(html.unescape)
    records["author"] = records["author"].fillna("").map(mend_names)
    titled = papers([from_frame(records, PAPERS, str(metadata))], verbatim=True)
    texts = pd.concat(
        [
            pd.Series([f"{paper.title}\n{_body(folder, paper.id)}" for paper in part.itertuples()])
            for _, part in progress(titled.rows.groupby(titled.rows.index // 500), "reading texts")
        ],
        ignore_index=True,
    )
    notes = {
        "References from papers outside the data, dropped": int(
            (~citations["citing"].isin(records["id"])).sum()
        ),
        "Papers with only a title": int(texts.str.endswith("\n").sum()),
    }
    return replace(
        titled, texts=texts, notes=titled.notes | notes | {"Papers without an abstract": 0}
    )


def mend_names(authors: str) -> str:
    """The release splits a name after an accent, as in 'Daum&eacute;; III, Hal'.

    A whole name has a comma, so such a split shows as a part without one.
    """
    authors = re.sub(r"(&#?\w+;);(?=[^;,]+(?:;|$))", r"\1", authors)
    return re.sub(r"((?:^|; )[^,;]*&#?\w+;);", r"\1", authors)


def _body(folder: Path, paper: str) -> str:
    path = folder / "papers_text" / f"{paper}.txt"
    text = path.read_bytes().decode(errors="replace") if path.is_file() else ""
    is_parsed_bibliography = text.lstrip().startswith("<")
    if is_parsed_bibliography:
        return ""
    return BROKEN_WORD.sub("", without_references(text)).strip()


def without_references(text: str) -> str:
    """Cut the reference list, through which citations would leak into the topics."""
    headings = list(REFERENCES_HEADING.finditer(text))
    for heading in headings:
        # The word also occurs in prose. A list is late in the paper, or is dense with years.
        years = len(YEAR.findall(text, heading.end(), heading.end() + 1000))
        is_late = heading.start() > len(text) / 2
        is_plural = heading[0].strip().lower() != "reference"
        if (is_late and years >= 3) or (
            is_plural and heading is headings[-1] and (is_late or years >= 3)
        ):
            return text[: heading.start()]
    return text
