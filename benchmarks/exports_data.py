"""Invented papers of any number, and the files that each database would export them as."""

import csv
import io
import json
from itertools import product
from typing import NamedTuple

import numpy as np

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
WORDS = np.array(["".join(parts) for parts in product(SYLLABLES, repeat=3)][::5], object)
COUNTRIES = {"Norway": "NO", "Germany": "DE", "Japan": "JP", "Brazil": "BR", "Kenya": "KE"}
COUNTRIES |= {"China": "CN", "India": "IN", "Canada": "CA", "Spain": "ES", "France": "FR"}
GROUP, GROUPS_PER_FIELD, GROUPS_PER_INSTITUTION = 15, 40, 6
ABSTRACT_WORDS, REFERENCES, CITED_WITHIN = 170, 30, 0.2


class Author(NamedTuple):
    number: int
    surname: str
    given: str
    department: str
    institution: str
    country: str

    @property
    def address(self):
        return f"{self.department}, {self.institution}, {self.country}"

    @property
    def name(self):
        return f"{self.surname}, {self.given}"

    @property
    def orcid(self):
        """A third of the authors have one."""
        return f"0000-0002-{self.number // 10_000:04}-{self.number % 10_000:04}" * (
            self.number % 3 == 0
        )


class Paper(NamedTuple):
    number: int
    year: int
    title: str
    venue: str
    authors: list[Author]
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    references: tuple[Paper, ...] = ()

    @property
    def doi(self):
        """A fifth of the papers have none."""
        return f"10.5555/{self.year}.{self.number}" * (self.number % 5 > 0)

    @property
    def volume(self):
        return self.year - 1970

    @property
    def page(self):
        return 1 + self.number % 9000


def papers(count, seed=0):
    """Twenty years of research groups, who mostly write within the group and within their field.

    A paper has five authors on average, an abstract of 170 words, five keywords and 30 references,
    of which a fifth are to others of the papers. Surnames and words are as skewed as real ones.
    """
    rng = np.random.default_rng(seed)
    groups = max(2, count // GROUP)
    fields = max(1, groups // GROUPS_PER_FIELD)

    def skewed(size, among):
        return (among ** rng.random(size)).astype(int) - 1

    def phrase(numbers):
        return " ".join(WORDS[numbers * 7919 % len(WORDS)])

    surnames = (60_000 * rng.random(groups * GROUP) ** 3).astype(int)
    given, authors = skewed(groups * GROUP, 3000), []
    homes = rng.integers(1 + groups // GROUPS_PER_INSTITUTION, size=groups)
    for n, group in enumerate(np.arange(groups).repeat(GROUP)):
        names = (
            phrase(np.array([k])).title() for k in (surnames[n], given[n], group, homes[group])
        )
        surname, first, subject, town = names
        country = list(COUNTRIES)[homes[group] % len(COUNTRIES)]
        surname += "ø" if surnames[n] % 20 == 0 else ""
        authors.append(
            Author(n, surname, first, f"Department of {subject}", f"{town} University", country)
        )
    elsewhere = [
        Paper(
            count + n,
            1980 + n % 40,
            phrase(own),
            f"J {WORDS[n % 900]}",
            [authors[n % len(authors)]],
        )
        for n, own in enumerate(skewed((8 * count, 6), 5000))
    ]
    by_field = [[] for _ in range(fields)]
    for number in range(count):
        group = rng.integers(groups)
        field, size = group % fields, 1 + rng.poisson(4)
        partner = rng.integers(groups // fields) * fields + field
        own = np.where(rng.random(size) < 0.75, group, partner)
        # A group's members come and go.
        members = (GROUP * number / count + rng.normal(0, 2.5, size)).astype(int) % GROUP
        topical = 2000 + 150 * field + skewed(ABSTRACT_WORDS // 3, 300)
        words = rng.permutation([*topical, *skewed(ABSTRACT_WORDS - len(topical), 20_000)])
        earlier, within = by_field[field], rng.binomial(REFERENCES, CITED_WITHIN)
        cited = [earlier[-1 - n] for n in set(skewed(within, len(earlier)))] if earlier else []
        outside = (len(elsewhere) * rng.random(REFERENCES - len(cited)) ** 2).astype(int)
        paper = Paper(
            number,
            2005 + 20 * number // count,
            phrase(words[:10]).capitalize(),
            f"Journal of {phrase(np.array([5 * field + rng.integers(8)])).title()}",
            [authors[n] for n in dict.fromkeys(own * GROUP + members)],
            f"{phrase(words).capitalize()}. © 2020 Reef Press.",
            tuple(phrase(np.array([word, word + 1])) for word in topical[:5]),
            (*cited, *(elsewhere[n] for n in outside)),
        )
        earlier.append(paper)
        yield paper


def _web_of_science(p):
    cited = [
        f"{c.authors[0].surname} {c.authors[0].given[0]}, {c.year}, {c.venue.upper()}, "
        f"V{c.volume}, P{c.page}{f', DOI {c.doi}' * bool(c.doi)}"
        for c in p.references
    ]
    places = {a.address: [b.name for b in p.authors if b.address == a.address] for a in p.authors}
    return {
        "PT": ["J"], "AU": [f"{a.surname}, {a.given[0]}" for a in p.authors],
        "AF": [a.name for a in p.authors], "TI": [p.title], "SO": [p.venue.upper()],
        "DE": ["; ".join(p.keywords)], "AB": [p.abstract],
        "C1": [f"[{'; '.join(names)}] {address}." for address, names in places.items()],
        "OI": ["; ".join(f"{a.name}/{a.orcid}" for a in p.authors if a.orcid)], "CR": cited,
        "PY": [str(p.year)], "VL": [str(p.volume)], "BP": [str(p.page)], "DI": [p.doi],
        "UT": [f"WOS:{p.number:015}"],
    }  # fmt: skip


def web_of_science_text(papers):
    yield "FN Clarivate Analytics Web of Science\nVR 1.0\n"
    for fields in map(_web_of_science, papers):
        yield from (f"{t} {'\n   '.join(lines)}\n" for t, lines in fields.items() if any(lines))
        yield "ER\n\n"
    yield "EF\n"


def web_of_science_tabs(papers):
    for number, fields in enumerate(map(_web_of_science, papers)):
        yield ("\t".join(fields) + "\n") * (number == 0)
        yield "\t".join(map("; ".join, fields.values())) + "\n"


def _scopus_references(p):
    return [
        f"{c.authors[0].surname} {c.authors[0].given[0]}., {c.title}, {c.venue}, {c.volume}, "
        f"pp. {c.page}-{c.page + 9}, ({c.year})"
        for c in p.references
    ]


def scopus(papers):
    for number, p in enumerate(papers):
        short = [f"{a.surname} {a.given[0]}." for a in p.authors]
        fields = {
            "Authors": "; ".join(short),
            "Author full names": "; ".join(f"{a.name} ({5700 + a.number})" for a in p.authors),
            "Title": p.title, "Year": p.year, "Source title": p.venue, "Volume": p.volume,
            "Page start": p.page, "DOI": p.doi,
            "Affiliations": "; ".join(dict.fromkeys(a.address for a in p.authors)),
            "Authors with affiliations": "; ".join(
                f"{name}, {a.address}" for name, a in zip(short, p.authors, strict=True)
            ),
            "Abstract": p.abstract, "Author Keywords": "; ".join(p.keywords),
            "References": "; ".join(_scopus_references(p)), "EID": f"2-s2.0-{p.number}",
        }  # fmt: skip
        text = io.StringIO()
        csv.writer(text).writerows([fields.keys()] * (number == 0) + [fields.values()])
        yield text.getvalue()


def ris(papers):
    for p in papers:
        fields = [
            ("TY", "JOUR"), *(("AU", a.name) for a in p.authors), ("TI", p.title), ("T2", p.venue),
            ("PY", p.year), ("VL", p.volume), ("SP", p.page), ("DO", p.doi), ("AB", p.abstract),
            *(("AD", each) for each in dict.fromkeys(a.address for a in p.authors)),
            *(("KW", each) for each in p.keywords),
            ("N1", "References: " + ";\n".join(_scopus_references(p))), ("DB", "Scopus"),
        ]  # fmt: skip
        yield "".join(f"{tag}  - {value}\n" for tag, value in fields if value) + "ER  - \n\n"


def bibtex(papers):
    for p in papers:
        fields = {
            "author": " and ".join(a.name for a in p.authors).replace("ø", r"{\o}"),
            "title": p.title, "journal": p.venue, "year": p.year, "volume": p.volume,
            "pages": f"{p.page}--{p.page + 9}", "doi": p.doi, "abstract": p.abstract,
            "affiliations": "; ".join(dict.fromkeys(a.address for a in p.authors)),
            "keywords": ", ".join(p.keywords),
        }  # fmt: skip
        body = ",\n".join(f"  {key} = {{{value}}}" for key, value in fields.items() if value)
        yield f"@article{{p{p.number},\n{body}\n}}\n\n"


def pubmed_text(papers):
    for p in papers:
        fields = [
            ("PMID", p.number + 1),
            ("VI", p.volume),
            ("DP", f"{p.year} Feb"),
            ("TI", p.title),
        ]
        fields += [("PG", p.page), ("LID", p.doi and f"{p.doi} [doi]")]
        fields += [("AB", "\n      ".join(p.abstract[n : n + 77] for n in range(0, 1300, 77)))]
        for a in p.authors:
            fields += [("FAU", a.name), ("AU", f"{a.surname} {a.given[0]}"), ("AD", a.address)]
            fields += [("AUID", a.orcid and f"ORCID: {a.orcid}")]
        fields += [("JT", p.venue), *(("OT", each) for each in p.keywords), ("SO", p.venue)]
        yield "".join(f"{tag:4}- {value}\n" for tag, value in fields if value) + "\n"


def pubmed_xml(papers):
    def each(tag, *texts):
        return "".join(f"<{tag}>{text}</{tag.split()[0]}>\n" for text in texts)

    def ids(p):
        doi = each('ArticleId IdType="doi"', p.doi) * bool(p.doi)
        return each("ArticleIdList", each('ArticleId IdType="pubmed"', p.number + 1) + doi)

    yield '<?xml version="1.0"?>\n<PubmedArticleSet>\n'
    for p in papers:
        authors = (
            each("LastName", a.surname) + each("ForeName", a.given)
            + each("AffiliationInfo", each("Affiliation", a.address))
            for a in p.authors
        )  # fmt: skip
        issue = each("Volume", p.volume) + each("PubDate", each("Year", p.year))
        article = each("Journal", each("JournalIssue", issue) + each("Title", p.venue))
        article += each("ArticleTitle", p.title) + each(
            "Abstract", each("AbstractText", p.abstract)
        )
        article += each("AuthorList", each("Author", *authors))
        citation = each("PMID", p.number + 1) + each("Article", article)
        citation += each("MedlineJournalInfo", each("MedlineTA", p.venue) + each("Country", "X"))
        citation += each("KeywordList", each("Keyword", *p.keywords))
        cited = each("Reference", *(each("Citation", c.title) + ids(c) for c in p.references))
        data = each("PubmedData", ids(p) + each("ReferenceList", cited))
        yield each("PubmedArticle", each("MedlineCitation", citation) + data)
    yield "</PubmedArticleSet>\n"


def crossref(papers):
    for p in papers:
        work = {
            "DOI": f"10.5555/{p.year}.{p.number}", "title": [p.title], "container-title": [p.venue],
            "issued": {"date-parts": [[p.year, 2]]}, "abstract": f"<jats:p>{p.abstract}</jats:p>",
            "author": [
                {"family": a.surname, "given": a.given, "affiliation": [{"name": a.address}]}
                for a in p.authors
            ],
            "reference": [
                {"DOI": c.doi} if c.doi else {"unstructured": c.title} for c in p.references
            ],
        }  # fmt: skip
        yield json.dumps(work) + "\n"


def openalex(papers):
    for p in papers:
        index = {}
        for place, word in enumerate(p.abstract.split()):
            index.setdefault(word, []).append(place)
        work = {
            "id": f"https://openalex.org/W{p.number}", "doi": p.doi or None, "title": p.title,
            "publication_year": p.year, "abstract_inverted_index": index,
            "primary_location": {"source": {"display_name": p.venue}},
            "keywords": [{"display_name": each} for each in p.keywords],
            "authorships": [
                {
                    "author": {"id": f"A{a.number}", "display_name": f"{a.given} {a.surname}"},
                    "institutions": [
                        {"display_name": a.institution, "country_code": COUNTRIES[a.country]}
                    ],
                }
                for a in p.authors
            ],
            "referenced_works": [f"https://openalex.org/W{c.number}" for c in p.references],
        }  # fmt: skip
        yield json.dumps(work) + "\n"


def write(path, form, papers):
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(form(papers))
    return path
