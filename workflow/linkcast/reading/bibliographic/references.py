"""Which of the papers a reference names."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcast.reading.bibliographic.databases import (
    BIBTEX,
    CROSSREF,
    DIMENSIONS,
    PUBMED,
    RIS,
    SCOPUS,
    WEB_OF_SCIENCE,
)
from linkcast.reading.bibliographic.names import are_initials, letters, parse

DOI_PREFIX = r"^(?:https?://(?:dx\.)?doi\.org/|doi:? *)+"
DOI = re.compile(r"10\.\d+/[^\s,\]]+")
FIRST_AUTHOR = re.compile(r"[^,;]*(?:, [^\W\d_a-z][^,;\da-z]{0,8}(?=[,;]))?")
YEAR = re.compile(r"\((\d{4})\)|^[^,]*(?:, [^,\d]+)?, (\d{4}),")
PLACE = re.compile(r", (?:V(\w+)|(\d+)(?: \([^)]*\)|, [\d-]+)?), (?:P|pp?\. )(\w+)")
TAG = re.compile(r"</?\w+>")
IN_WORDS = (WEB_OF_SCIENCE, SCOPUS, PUBMED, CROSSREF, RIS, BIBTEX)  # the others cite by id
TELLING_TITLE = 25  # letters; a shorter title, such as "Introduction", needs its author too


def paper_ids(ids: pd.Series) -> pd.Series:
    """DOIs ignore case and may be written as addresses. Other ids are compared as they are."""
    ids = ids.str.strip().str.removeprefix("https://openalex.org/")
    ids = ids.str.replace(r"^(\d+)\.0$", r"\1", regex=True)  # as pandas writes 7 beside a gap
    doi = ids.str.lower().str.replace(DOI_PREFIX, "", regex=True)
    return doi.where(doi.str.match(r"10\.\d+/"), ids)


def without_markup(titles: pd.Series) -> pd.Series:
    return titles.str.replace(f"{TAG.pattern}|&amp;", "", regex=True)


def match(records: pd.DataFrame) -> pd.DataFrame:
    """`citing` and `cited` documents, for each distinct reference; -1 where it names none."""
    ids = records[["document", "id", "doi", "pmid"]].melt("document")
    by_id = _unique(ids.set_index("value")["document"])
    finder, found = None, [pd.DataFrame({"citing": [], "cited": []}, dtype=int)]
    citing = records.loc[records["references"] != "", ["document", "source", "references"]]
    for source, own in citing.drop_duplicates().groupby("source"):
        lists = _lists(own["references"], source)
        number, texts = pd.Series(lists.flatten(), dtype="str").factorize()
        same, texts = paper_ids(pd.Series(texts)).factorize()
        cited = texts.map(by_id).fillna(-1).to_numpy(int, copy=True)
        if source in IN_WORDS:
            finder = finder or Finder(records, by_id)
            cited[cited < 0] = list(map(finder.find, texts[cited < 0].tolist()))
        documents = own["document"].to_numpy()[pc.list_parent_indices(lists)]
        pairs = pd.DataFrame({"citing": documents, "text": same[number]}).drop_duplicates()
        pairs = pairs[(texts != "")[pairs["text"]]]
        found.append(pd.DataFrame({"citing": pairs["citing"], "cited": cited[pairs["text"]]}))
    references = pd.concat(found, ignore_index=True)
    return references[(references["cited"] < 0) | ~references.duplicated()]


def _lists(cells: pd.Series, source: str) -> pa.Array:
    separator = "\n" if source in IN_WORDS else "|"
    cells = _written_lists(cells, source) if source in IN_WORDS else _id_lists(cells, source)
    return pc.split_pattern(pa.chunked_array(cells.astype("str")).combine_chunks(), separator)


def _written_lists(cells: pd.Series, source: str) -> pd.Series:
    """A reference to a line. An old DOI may contain a semicolon, as in 10.1/x.CO;2-K."""
    cells = cells.str.replace("\xa0", " ")
    if source in (PUBMED, CROSSREF):
        return cells
    if source in (RIS, BIBTEX):
        is_scopus = ~cells.str.contains("\n", regex=False)
    else:  # bibliometrix has Web of Science's tags for the records of any database
        cells = cells.str.replace("\n", " ")
        is_scopus = ~cells.str.contains(r", \d{4}, ") & cells.str.contains(r"\(\d{4}\)")
        is_scopus |= source == SCOPUS
    scopus = cells[is_scopus].map(lambda cell: "\n".join(_scopus_references(cell)))
    if source == WEB_OF_SCIENCE:  # and it leaves out the space
        cells = cells.str.replace(r";([^\d\s;][^;,]*,|\d{4},|W\d|http)", r"; \1", regex=True)
        cells = cells.str.replace("; ", "\n")
    return cells.mask(is_scopus, scopus) if len(scopus) else cells


def _id_lists(cells: pd.Series, source: str) -> pd.Series:
    """With bars between the ids."""
    if source == DIMENSIONS:
        return cells.str.findall(r"pub\.\d+").str.join("|")
    if cells.str.contains(";", regex=False).any():
        cells = cells.str.replace(r"(?i)(\.CO);(2)", "\\1\0\\2", regex=True)
        cells = cells.str.replace(";", "|", regex=False).str.replace("\0", ";", regex=False)
    elif cells.str.fullmatch(r"([^\s,]+(, ?[^\s,]+)*,?)?").all():  # ids, perhaps as Python's list
        cells = cells.str.replace(r"^\[|\]$|['\"]", "", regex=True).str.replace(",", "|")
    return cells


def _scopus_references(cell: str) -> list[str]:
    """Semicolons part the references, and may also part their authors and stand in their titles."""
    references: list[str] = []
    lacks_title = lacks_year = False
    for piece in cell.split("; "):
        words = piece.partition(",")[0].removesuffix(" Jr.").split()
        begins_with_author = len(words) > 1 and are_initials(words[-1])
        if lacks_title or (
            lacks_year and not begins_with_author and re.search(r", \(\d{4}\)$", piece)
        ):
            references[-1] += f"; {piece}"
        else:
            references.append(piece)
        lacks_title = "," not in piece and (begins_with_author or (lacks_title and len(words) < 4))
        lacks_year = not piece.endswith(")")
    return references


class Finder:
    """Looks a written reference up by id; by author, year, volume and page; by title and year."""

    def __init__(self, records: pd.DataFrame, by_id: pd.Series) -> None:
        self.by_id = dict(zip(by_id.index.tolist(), by_id.tolist(), strict=True))
        self.by_place: dict[tuple[str, ...], set[tuple[str, int]]] = defaultdict(set)
        self.by_opening = defaultdict(list)
        columns = ("document", "authors", "time", "volume", "page", "title")
        for document, authors, time, volume, page, title in zip(
            *(records[column].tolist() for column in columns), strict=True
        ):
            surname, year = parse(authors[0].name).surname if authors else "", f"{time:.0f}"
            if volume and page:
                self.by_place[year, letters(volume), letters(page)].add((surname, document))
            if phrases := _phrases(title):
                self.by_opening[phrases[0], year].append((phrases, surname, document))

    def find(self, text: str) -> int:
        return next(self._lookups(text), -1)

    def _lookups(self, text: str) -> Iterator[int]:
        ids = [text.partition(" ")[0]] if text.startswith("pmid:") else []
        for doi in DOI.findall(text):
            ids += [doi.lower(), doi.lower().removesuffix(";epub").rstrip(".")]
        yield from (self.by_id[each] for each in ids if each in self.by_id)
        if not (year := YEAR.search(text)):
            return
        if place := PLACE.search(text):
            key = year[1] or year[2], letters(place[1] or place[2]), letters(place[3])
            found = [own for first, own in self.by_place.get(key, ()) if first == _surname(text)]
            yield from found if len(found) == 1 else ()
        phrases = _phrases(text) if year[1] else []  # Web of Science gives no titles
        for start, phrase in enumerate(phrases):
            for title, first, document in self.by_opening.get((phrase, year[1]), ()):
                is_telling = sum(map(len, title)) >= TELLING_TITLE or first == _surname(text)
                if is_telling and phrases[start : start + len(title)] == title:
                    yield document


def _surname(reference: str) -> str:
    return parse(author[0] if (author := FIRST_AUTHOR.match(reference)) else "").surname


def _phrases(text: str) -> list[str]:
    text = TAG.sub("", text) if "<" in text else text
    parts = text.replace(";", ",").replace("(", ",").replace(")", ",").split(",")
    return list(filter(None, map(letters, parts)))


def _unique(documents: pd.Series) -> pd.Series:
    """Those of the keys that name one document."""
    pairs = documents.rename_axis("key").reset_index().drop_duplicates().query("key != ''")
    return pairs.drop_duplicates("key", keep=False).set_index("key")["document"]
