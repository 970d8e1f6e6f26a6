"""A database's own keywords, which stand in where the authors gave none."""

import pandas as pd

from linkcast.reading.tables.table import Table

# MeSH's check tags say who was studied, and stand on most papers.
CHECK_TAGS = frozenset(
    {
        "humans",
        "animals",
        "male",
        "female",
        "pregnancy",
        "mice",
        "rats",
        "infant, newborn",
        "infant",
    }
    | {"child, preschool", "child", "adolescent", "young adult", "adult", "middle aged", "aged"}
    | {"aged, 80 and over"}
)


def subjects(table: Table) -> pd.Series:
    """MeSH headings, which indexers choose. Other index terms are a program's, and many times as
    numerous as keywords, so they count only in a file that has neither."""
    if table.has("mesh"):
        return table.text("mesh").map(_headings)
    return table.text("" if table.has("keywords") else "terms")


def _headings(cell: str) -> str:
    """
    >>> _headings("Humans; *Coral Reefs/growth; Ice/*analysis")
    'Coral Reefs;Ice'
    """
    headings = (each.partition("/")[0].strip("* ") for each in cell.split(";"))
    return ";".join(each for each in headings if each.lower() not in CHECK_TAGS)
