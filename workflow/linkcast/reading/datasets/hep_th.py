"""arXiv's hep-th abstracts and citations, from the KDD Cup 2003."""

import re
import tarfile
import unicodedata
from pathlib import Path

import pandas as pd

from linkcast.reading.bibliographic.papers import PAPERS, papers
from linkcast.reading.files import read_text
from linkcast.reading.records import Documents
from linkcast.reading.tables.table import from_frame

FIELD = re.compile(r"^(Date|Title|Author)s?:(.*(?:\n[ \t].*)*)", re.MULTILINE)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


def read(folder: Path) -> Documents:
    archive = folder / "cit-HepTh-abstracts.tar.gz"
    with tarfile.open(archive) as members:
        records = pd.DataFrame(
            _record(Path(member.name).stem, file.read().decode("latin-1"))
            for member in members
            if member.name.endswith(".abs") and (file := members.extractfile(member))
        )
    cited = re.findall(r"^(\d+)\s+(\d+)", read_text(folder / "cit-HepTh.txt.gz"), re.MULTILINE)
    citations = pd.DataFrame(cited, columns=["citing", "cited"])
    citations = citations.apply(lambda ids: ids.str.zfill(7))  # the ids of 2000-2003 begin with 0
    records["references"] = records["id"].map(citations.groupby("citing")["cited"].agg(";".join))
    return papers([from_frame(records, PAPERS, str(archive))], dated=True, verbatim=True)


def _record(paper: str, content: str) -> dict[str, object]:
    _, header, *abstract = re.split(r"^\\\\\s*$", content, flags=re.MULTILINE)
    fields = {name: " ".join(value.split()) for name, value in reversed(FIELD.findall(header))}
    return {
        "id": paper,
        "year": submitted(paper, fields.get("Date", "")),
        "authors": ";".join(author_names(fields.get("Author", ""))),
        "title": fields.get("Title", ""),
        "abstract": " ".join(abstract).strip(),
    }


def submitted(paper: str, date: str) -> pd.Timestamp:
    """Mail programs wrote dates in many ways, but an id such as 9711200 gives year and month."""
    year = int(paper[:2]) + (1900 if paper[0] == "9" else 2000)
    month = pd.Period(year=year, month=int(paper[2:4]), freq="M")
    name = MONTHS[month.month - 1]
    found = re.search(rf"\b(\d\d?)[ -]+{name}|{name}\w* +(\d\d?)\b", date.lower())
    day = int(found[1] or found[2]) if found else 1
    return month.start_time.replace(day=min(max(day, 1), month.days_in_month))


def author_names(written: str) -> list[str]:
    """First initial and surname, in plain letters: the records spell one person in many ways."""
    while (shorter := re.sub(r"\([^()]*\)", ",", written)) != written:
        written = shorter
    plain = re.sub(r"\\(ss|[oOlLij]|aa|AA|ae)(?![a-zA-Z]) ?", r"\1", written.partition("(")[0])
    plain = re.sub(r"\\[cvuHkr][ {]|\\[^a-zA-Z ] ?|[{}\\\"'`^]", "", plain).replace("~", " ")
    plain = unicodedata.normalize("NFKD", plain).encode("ascii", "ignore").decode()
    names = []
    for person in re.split(r"[,;&]|\band\b", plain):
        before_digits = re.split(r"\s\d", person)[0]
        parts = re.findall(r"[A-Za-z][A-Za-z-]*", before_digits)
        parts = [part for part in parts if part.lower() not in SUFFIXES]
        if len(parts) > 1:
            names.append(f"{parts[0][0].upper()}. {parts[-1].title()}")
    return names
