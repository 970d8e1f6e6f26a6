"""Pairs of authors who may be one person, though the evidence is too weak to merge them."""

from itertools import product

import pandas as pd

from linkcast.plurals import counted
from linkcast.reading.bibliographic.bylines import OWN_ID
from linkcast.reading.bibliographic.evidence import Likeness, Match
from linkcast.reading.bibliographic.names import fullness
from linkcast.reading.bibliographic.persons import Person

# The points that make a pair doubtful. A common surname takes one more.
POINTS = {Likeness.COMPATIBLE: 0, Likeness.SIMILAR: 1, Likeness.SURNAME: 3}
WORDING = {
    Likeness.COMPATIBLE: "compatible names",
    Likeness.SIMILAR: "similar names",
    Likeness.SURNAME: "the same surname",
}


def lookalikes(matches: list[Match], names: dict[Person, str]) -> pd.DataFrame:
    """The likeliest first. The alias is the shorter name, so that the pairs make no circle."""
    rows = []
    for match in matches:
        conflicts = match.one.conflicting_ids(match.other)
        needed = POINTS[match.likeness] + match.is_common
        is_same = any(
            mine[:2] == theirs[:2] or (mine.words == theirs.words and len(mine.words) > 2)
            for mine, theirs in product(match.one.names, match.other.names)
        )
        if not match.one.ids_allow(match.other):  # databases do give one person two profiles
            is_doubtful = OWN_ID not in conflicts and match.coauthors > needed and needed < 2
        else:
            is_doubtful = match.points >= needed or (is_same and not conflicts)
        if is_doubtful:
            reasons = [
                "the same name" if is_same else WORDING[match.likeness],
                counted(match.coauthors, "shared co-author") * bool(match.coauthors),
                "the same institution" * match.institution,
                "but different ids" * bool(conflicts),
            ]
            pair = sorted((names[match.one], names[match.other]), key=lambda n: (fullness(n), n))
            margin = match.points - needed - bool(conflicts)
            rows.append((-margin, needed, *pair, ", ".join(filter(None, reasons))))
    columns = ["alias", "name", "evidence"]
    return pd.DataFrame([row[2:] for row in sorted(rows)], columns=columns, dtype="str")
