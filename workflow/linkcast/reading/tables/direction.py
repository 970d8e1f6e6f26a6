"""Whether a table's links have a direction, and why."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.reading.records import Links
from linkcast.reading.tables.columns import folded, words
from linkcast.reading.tables.contents import Column, free_columns
from linkcast.reading.tables.link_columns import ENDS, is_arrow
from linkcast.reading.tables.mail import RECIPIENT_TITLE
from linkcast.reading.tables.table import Table

# Gephi writes a link's type in the language of its menus.
DIRECTED = (
    "(?:directed|orient[eé]e?|orientat[oa]?|orientovan.|gerichtet|gericht|dirigid[ao]|"
    "direcionad[ao]|skierowan.|ориентированн..|направленн..|有向|방향)"
)
UNDIRECTED = f"(?:un|on|non|nicht|no|n[aã]o|nie|ne|не){DIRECTED}|mutual|[无無]向|무방향"
ONE_WAY = "sender|caller|citing|follower|origin"
SYMMETRIC = "source|src|ego|head|.* (?:co.*|friend|partner|neighbou?r|peer|contact)"
MAIL_HEADERS = ("subject", "cc", "bcc", "body", "messageid", "sent")
MIN_STEM = 3  # letters that words such as payer and payee share
FACT = "Direction in the data"


def with_direction(links: Links, table: Table) -> tuple[Links, Table]:
    """The links with their direction, and the table with the column that states it, if one does."""
    for column in free_columns(table):
        if not table.has_header and is_arrow(column):
            links = stated(links, True, "as the arrows say")
            return links, table.using({"direction": column.position})
        if (is_arc := _arcs(column)) is not None:
            two_way = links.rows[~is_arc[links.rows.index]]
            back = two_way.rename(columns=dict(zip(ENDS, ENDS[::-1], strict=True)))
            if is_arc.any() and len(back):
                links = replace(
                    links,
                    rows=pd.concat([links.rows, back], ignore_index=True),
                    notes=links.notes | {"Undirected links, read as one each way": len(back)},
                )
            links = stated(links, bool(is_arc.any()), f"as the column {column.title} says")
            return links, table.using({"direction": column.position})
    return stated(links, *_direction(links.rows, table)), table


def stated(links: Links, directed: bool, reason: str) -> Links:
    fact = f"{'directed' if directed else 'undirected'}, {reason}"
    return replace(links, directed=directed, facts=links.facts | {FACT: fact})


def has_two_roles(table: Table) -> bool:
    """Whether the ends' headers are two words, as node1 and node2, or u and v, are not."""
    one, other = (stem(table.titles[end]) for end in ENDS)
    return table.has_header and one != other


def stem(title: str) -> str:
    """A header without numbers, single letters and "id"."""
    return re.sub("id$", "", "".join(word for word in words(title) if len(word) > 1))


def _arcs(column: Column) -> pd.Series | None:
    """Which rows are directed, if this column says so."""
    is_flag = column.name in ("directed", "isdirected")
    arc, edge = ("true|1|yes", "false|0|no") if is_flag else (DIRECTED, UNDIRECTED)
    is_type = re.compile(f"{arc}|{edge}").fullmatch
    if column.sample.empty or not all(is_type(folded(cell)) for cell in column.sample.unique()):
        return None
    arcs = [cell for cell in column.distinct if re.fullmatch(arc, folded(cell))]
    return column.cells.astype("str").isin(arcs)


def _direction(rows: pd.DataFrame, table: Table) -> tuple[bool, str]:
    if table.form.startswith("KONECT"):
        return "(asym)" in table.form, "as the first line says"
    if table.form == "SNAP (directed)":  # as SNAP also calls those that list each link both ways
        if _share_returned(rows) == 1:
            return False, "as every link is listed both ways"
        return True, "as the first line says"
    source, target = (stem(table.titles[end]) for end in ENDS)
    headers = f"{table.titles['source']} and {table.titles['target']}"
    if (
        has_two_roles(table)
        and not re.match(SYMMETRIC, f"{source} {target}")
        and table.form != "SNAP"
    ):
        shared = re.sub(r"^(.*).* \1.*", r"\1", f"{source} {target}")  # how both start
        is_inflected = len(shared) >= max(MIN_STEM, len(source) / 2, len(target) / 2)
        endings = {source.removeprefix(shared), target.removeprefix(shared)}
        is_received = RECIPIENT_TITLE.match(target) and not source.startswith("from")
        if re.search(ONE_WAY, source) or is_received or (is_inflected and endings != {"a", "b"}):
            return True, f"as the headers {headers} say"
        if _is_mail(rows, table):
            return True, "as it is a log of mail"
        if source.startswith("from") and "time" in rows:
            return True, f"as the headers {headers} say"
        if 0 < _share_returned(rows) < 1:
            return True, f"as {headers} are two roles, and only some links are returned"
    return False, "as nothing gives a direction; --directed does"


def _is_mail(rows: pd.DataFrame, table: Table) -> bool:
    has_addresses = all(rows[end][:100].astype("str").str.contains(".@.").any() for end in ENDS)
    return has_addresses or any(folded(title) in MAIL_HEADERS for title in table.others)


def _share_returned(rows: pd.DataFrame) -> float:
    codes, ids = pd.concat([rows[end] for end in ENDS]).factorize()
    source, target = codes.reshape(2, -1)
    pairs = pd.unique((source * len(ids) + target)[source != target])
    turned = pairs % len(ids) * len(ids) + pairs // len(ids)
    return float(np.isin(turned, pairs).mean()) if len(pairs) else 0.0
