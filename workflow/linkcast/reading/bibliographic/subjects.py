"""A database's own keywords, which stand in where the authors gave none."""

import re

import pandas as pd

from linkcast.reading.tables.table import Table

# The check tags of MeSH and Emtree say who was studied and how, and stand on most papers.
CHECK_TAGS = re.compile(
    r"(?:non)?humans?|animals?|(?:fe)?male|pregnancy|mice|mouse|rats?|infant(?:, newborn)?|review"
    r"|child(?:, preschool)?|adolescent|(?:young )?adult|(?:middle )?aged(?:, 80 and over)?|article"
    r"|priority journal|controlled study|(?:major )?clinical (?:study|article)|conference abstract",
    re.IGNORECASE,
)
QUALIFIER = re.compile(r" ?/ ?[*a-z].*")


def subjects(table: Table) -> pd.Series:
    """MeSH or Emtree headings. Other index terms are a program's, and many times as numerous as
    keywords, so they count only in a file that has neither."""
    if table.has("mesh"):
        return table.text("mesh").map(_headings)
    return table.text("" if table.has("keywords") else "terms")


def _headings(cell: str) -> str:
    """
    >>> _headings("Humans; *Coral Reefs/growth; Ice/*analysis")
    'Coral Reefs;Ice'
    """
    headings = (QUALIFIER.sub("", each).strip("* ") for each in cell.split(";"))
    return ";".join(each for each in headings if not CHECK_TAGS.fullmatch(each))
