"""From a table without roles to links. Files, frames and graphs' attributes all pass here."""

from dataclasses import replace

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading import records
from linkcast.reading.records import Links
from linkcast.reading.tables import mail, not_links, numbers
from linkcast.reading.tables.columns import NAMES, OF_NODES, Chosen, Columns, folded
from linkcast.reading.tables.direction import stated, with_direction
from linkcast.reading.tables.link_columns import ENDS, with_link_roles
from linkcast.reading.tables.node_kinds import with_kinds
from linkcast.reading.tables.table import Table, without_roles

OF_DOCUMENTS = ("node", "text", "label", "document_time", "document_sheet")
OF_GRAPH_FILES = NAMES | {"weight": f"{NAMES['weight']} value"}


def chosen_columns(chosen: Chosen, *, has_documents: bool, has_nodes: bool = False) -> Columns:
    """The user's word on the columns, all of which must be about a table that there is."""
    columns = records.LINKS.choose(chosen)
    known = (*columns.roles, "sheet", *(OF_DOCUMENTS if has_documents else ()))
    known += OF_NODES if has_nodes else ()
    for role, place in columns.chosen.items():
        if role not in known and place != "":
            owner = (
                "documents" if role in OF_DOCUMENTS else "nodes" if role in OF_NODES else "papers"
            )
            raise InputError(f"columns names {role}, a column of {owner}, but none are given")
    return columns


def share_out(columns: Columns, links: Table, documents: Table | None) -> tuple[Columns, Columns]:
    """The choices for the links, and for the documents. `time=NAME` is for each that has it."""
    name = columns.chosen.get("time")
    of_links = dict(columns.chosen)
    of_documents = {role: columns.chosen[role] for role in OF_DOCUMENTS if role in columns.chosen}
    if "document_time" in of_documents:
        of_documents["time"] = of_documents.pop("document_time")
    elif documents and isinstance(name, str) and name:
        in_links, in_documents = (
            folded(name) in map(folded, table.others) for table in (links, documents)
        )
        if in_documents:
            of_documents["time"] = name
        if in_documents and not in_links:
            del of_links["time"]
    named = {role: place for role, place in of_documents.items() if isinstance(place, str)}
    return replace(columns, chosen=of_links), Columns((), chosen=named)


def table_links(
    table: Table, columns: Columns, bipartite: bool | None, *, as_text: bool
) -> tuple[Links, list[str]]:
    """The links with their direction and kinds, and their ends' headers. Ids may go `as_text`."""
    table = with_link_roles(table, columns)
    if table.form.startswith("KONECT") and table.has("time"):  # however small they are
        seconds = numbers.decimals(table, "time")
        table.reject("time", seconds.abs() > 1e11, "is not Unix time in seconds, as KONECT's is")
        table = replace(table, cells=table.cells.assign(time=pd.to_datetime(seconds, unit="s")))
    rows = len(table.cells)
    if rows:
        table = mail.one_row_a_recipient(table)
    not_links.check_no_lists(table)
    not_links.check_not_nodes(table, columns)
    if as_text:
        table = records.with_string_ids(table, *ENDS)
    links, table = with_direction(with_kinds(records.links(table), table, bipartite), table)
    ends = [table.titles[end] for end in ENDS]
    others = [title for title in (*table.titles.values(), *table.others) if title not in ends]
    links = replace(
        links,
        headers=(*ends, *map(str, others)) if table.has_header else (),
        notes=links.notes | {"Rows of links": rows},
        facts=links.facts | {"Links read as": table.describe()},
    )
    return links, ends


def of_graph(links: pd.DataFrame, name: str, form: str) -> Table:
    """A graph's links, which have no lines to be named by."""
    return without_roles(
        links,
        name,
        lambda row: f"link {links.at[row, 'source']} to {links.at[row, 'target']}",
        form,
    )


def graph_links(table: Table, columns: Columns, directed: bool, *, as_text: bool) -> Links:
    """The links of a graph, whose ends and direction are beyond doubt."""
    table = with_link_roles(table, columns, ends_are_known=True)
    if "weight" in table.cells:  # as networkx and Gephi assume
        table = replace(table, cells=table.cells.fillna({"weight": 1}))
    if as_text:
        table = records.with_string_ids(table, *ENDS)
    return stated(records.links(table), directed, "as the graph says")
