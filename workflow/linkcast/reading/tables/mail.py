"""Logs of mail, in which a cell may hold several recipients, each with a name and an address."""

from dataclasses import replace

from linkcast.reading.tables.columns import folded
from linkcast.reading.tables.table import Table

ADDRESS = r"[\w.+%-][\w.+%'-]*@[\w-]+(?:\.[\w-]+)+"


def one_row_a_recipient(table: Table) -> Table:
    """In a list or beside a name, a person goes by the address. A cell with one id stays as is."""
    if not folded(table.titles["target"]).startswith(("to", "recipient", "receiver")):
        return table
    source, target = (table.cells[end].astype("str") for end in ("source", "target"))
    has_addresses = target.str.contains("@", regex=False).any()
    is_list = target.str.contains(r"@.*[\s,;>]|[\s<].*@" if has_addresses else ";")
    is_named = source.str.contains(r"<.*@.*>")
    # One such row among a few is more likely a slip than a mail with only copies.
    is_blind = target.isna() & source.notna() & (target.count() >= 20 or has_addresses)
    if not (is_list | is_named | is_blind).any():
        return table

    lists = target[is_list].str.findall(ADDRESS if has_addresses else r"[^;\s][^;]*")
    cells = table.cells.assign(
        source=source.mask(is_named, source.str.extract(f"<({ADDRESS})>")[0].fillna(source)),
        target=target.astype(object).mask(is_list, lists[lists.map(len) > 0]).fillna(target),
    )[~is_blind].explode("target")
    cells["target"] = cells["target"].astype("str").str.strip()
    if has_addresses:
        for end in ("source", "target"):
            cells[end] = cells[end].mask(cells[end].str.contains("@"), cells[end].str.lower())
    original = cells.index
    return replace(
        table,
        cells=cells.reset_index(drop=True),
        others=table.others.loc[original].reset_index(drop=True),
        place=lambda row: table.place(original[row]),
        notes=table.notes | {"Rows without a recipient, dropped": int(is_blind.sum())},
    )
