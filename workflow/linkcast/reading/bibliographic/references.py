"""Which of the papers a reference names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from linkcast.reading.bibliographic.databases import OPENALEX, SCOPUS, WEB_OF_SCIENCE
from linkcast.reading.bibliographic.people import letters, name_parts

DOI_PREFIX = r"^(?:https?://(?:dx\.)?doi\.org/|doi:? *)+"
DOI = re.compile(r"10\.\d+/[^\s,\]]+")
SEPARATORS = {WEB_OF_SCIENCE: "; ", SCOPUS: "; ", OPENALEX: "|"}  # a DOI may contain ";"
TELLING_TITLE = 25  # letters; a shorter title, such as "Introduction", needs its author too


def paper_ids(ids: pd.Series) -> pd.Series:
    """DOIs ignore case and may be written as addresses. Other ids are compared as they are."""
    ids = ids.str.strip().str.removeprefix("https://openalex.org/")
    doi = ids.str.lower().str.replace(DOI_PREFIX, "", regex=True)
    return doi.where(doi.str.match(r"10\.\d+/"), ids)


def match(records: pd.DataFrame) -> pd.DataFrame:
    """`citing` and `cited` documents, for each distinct reference; -1 where it names none."""
    found = []
    by_id = _unique(records.melt("document", ["id", "doi"]).set_index("value")["document"])
    for source, own in records.groupby("source"):
        lists = own.set_index("document")["references"].str.split(
            SEPARATORS.get(source, ";"), regex=False
        )
        written = paper_ids(lists.explode().astype("str")).rename("text").rename_axis("citing")
        references = written[written != ""].reset_index().drop_duplicates()
        if source in (WEB_OF_SCIENCE, SCOPUS):
            finder = Finder(records, by_id)
            cited = references["text"].map(
                {text: finder.find(text) for text in set(references["text"])}
            )
        else:
            cited = references["text"].map(by_id).fillna(-1)
        found.append(pd.DataFrame({"citing": references["citing"], "cited": cited.astype(int)}))
    references = pd.concat(found, ignore_index=True)
    return references[(references["cited"] < 0) | ~references.duplicated()]


class Finder:
    """Looks a written reference up by DOI; by author, year, volume and page; by title and year."""

    def __init__(self, records: pd.DataFrame, by_id: pd.Series) -> None:
        self.by_id = by_id.to_dict()
        places, self.by_opening = {}, defaultdict(list)
        for paper in records.itertuples():
            surname = name_parts(paper.authors[0][0])[0] if paper.authors else ""
            year = f"{paper.time:.0f}"
            if paper.volume and paper.page:
                place = surname, year, letters(paper.volume), letters(paper.page)
                places[place, paper.document] = paper.document
            if phrases := _phrases(paper.title):
                self.by_opening[phrases[0], year].append((phrases, surname, paper.document))
        self.by_place: dict[tuple[str, ...], int] = {}
        for (place, _), document in places.items():
            self.by_place[place] = -1 if place in self.by_place else document

    def find(self, text: str) -> int:
        return next((document for document in self._lookups(text) if document >= 0), -1)

    def _lookups(self, text: str) -> Iterator[Any]:
        for doi in DOI.findall(text.lower()):
            yield self.by_id.get(doi, self.by_id.get(doi.removesuffix(";epub").rstrip("."), -1))
        year = re.search(r"\((\d{4})\)|^[^,]*, (\d{4}),", text)
        if not year:
            return
        surname = name_parts(text.partition(",")[0])[0]
        if place := re.search(
            r", (?:V(\w+)|(\d+)(?: \([^)]*\)|, [\d-]+)?), (?:P|pp?\. )(\w+)", text
        ):
            volume, page = letters(place[1] or place[2]), letters(place[3])
            yield self.by_place.get((surname, year[1] or year[2], volume, page), -1)
        phrases = _phrases(text) if year[1] else []  # Web of Science gives no titles
        for start, phrase in enumerate(phrases):
            for title, author, document in self.by_opening.get((phrase, year[1]), ()):
                is_telling = sum(map(len, title)) >= TELLING_TITLE or author == surname
                if is_telling and phrases[start : start + len(title)] == title:
                    yield document


def _phrases(text: str) -> list[str]:
    return list(filter(None, map(letters, re.split("[,()]", re.sub(r"</?\w+>", "", text)))))


def _unique(documents: pd.Series) -> pd.Series:
    """Those of the keys that name one document."""
    pairs = documents.rename_axis("key").reset_index().drop_duplicates().query("key != ''")
    return pairs.drop_duplicates("key", keep=False).set_index("key")["document"]
