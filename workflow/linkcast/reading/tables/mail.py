"""Logs of mail, in which a cell may hold several recipients, each with a name and an address."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from linkcast.reading.tables.table import Table

ENDS = "source", "target"
ADDRESS = r"[\w.+%-][\w.+%'=&#-]*@[\w-]+(?:\.[\w-]+)+"
ADDRESSES = rf"{ADDRESS}(?:[,;] ?{ADDRESS})*"
# An address with the name before it, or with a remark after it.
MAILBOX = re.compile(
    rf"(?P<name>.*?)(?:[<\[(]\s*(?:mailto:|smtp:)?|mailto:|^|(?<=[\s'\"]))"
    rf"(?P<address>{ADDRESS})['\"]?\s*[>\])]?\s*(?:\([^()@]*\))?",
    re.IGNORECASE,
)
RECIPIENT_TITLE = re.compile(
    r"\W*(to([\W_]|$|addr|e?mail|name|id|user|node|list)|recip|receiv|an$|aan$|à$|empf|destin|para$|do$|till$|кому|получат|收件|宛先)",
    re.IGNORECASE,
)
NOBODY = re.compile(r"\W*undisclosed.recipients?\W*", re.IGNORECASE)
SAMPLE = 1000
LEAST_ROWS = 20  # among fewer, a row without a recipient is more likely a slip than a blind copy


class Person(NamedTuple):
    name: str
    address: str = ""


def one_row_a_recipient(table: Table) -> Table:
    """Each recipient of a cell is a link, and a person goes by their address where it is known."""
    source, target = (table.cells[end] for end in ENDS)
    if not all(pd.api.types.is_string_dtype(cells.dropna()) for cells in (source, target)):
        return table
    source, target = source.astype("str"), target.astype("str")
    is_mail = RECIPIENT_TITLE.match(table.titles["target"]) or (
        target.dropna()[:SAMPLE].str.contains(ADDRESS).mean() > 0.5
    )
    if not is_mail:
        return _with_one_spelling(table)
    from_cells, to_cells = source.drop_duplicates().dropna(), target.drop_duplicates().dropna()
    has_addresses = to_cells.str.contains("@", regex=False).any()
    has_lists = to_cells.str.contains(r"[\s,;<:]" if has_addresses else "[;,]").any()
    has_names = from_cells.str.contains(r"[\s<:].*@|@.*\s").any()
    is_blind = target.isna() & source.notna() & (target.count() >= LEAST_ROWS or has_addresses)
    if not (has_lists or has_names or is_blind.any()):
        return _with_one_spelling(table)

    senders = {cell: _person(cell) for cell in from_cells.tolist()}
    is_plain = to_cells.str.fullmatch(ADDRESSES)  # as most are, and these need no parsing
    lists = _recipients(to_cells[~is_plain].tolist(), senders)
    ids = _ids([*senders.values(), *(person for people in lists.values() for person in people)])
    sender_ids = {cell: ids[person] for cell, person in senders.items()}
    recipient_ids = {cell: list(dict.fromkeys(map(ids.get, lists[cell]))) for cell in lists}
    for cell in to_cells[is_plain].tolist():
        addresses = cell.lower().replace(",", " ").replace(";", " ").split()
        recipient_ids[cell] = list(dict.fromkeys(addresses))
    is_blind |= target.isin([cell for cell in lists if not lists[cell]])
    if not is_blind.any() and all(
        [sender_ids.get(cell, cell)] == recipient_ids.get(cell, [cell]) == [cell]
        for cell in senders | recipient_ids
    ):
        return table
    cells = table.cells.assign(source=source.map(sender_ids), target=target.map(recipient_ids))
    cells = cells[~is_blind].explode("target").astype(dict.fromkeys(ENDS, "str"))
    original = cells.index
    notes = {
        "Rows without a recipient, dropped": int(is_blind.sum()),
        "Further recipients of a row, read as links": int(original.duplicated().sum()),
    }
    return replace(
        table,
        cells=cells.reset_index(drop=True),
        others=table.others.loc[original].reset_index(drop=True),
        place=lambda row: table.place(original[row]),
        notes=table.notes | notes,
    )


def _with_one_spelling(table: Table) -> Table:
    """Ana@x.org beside ana@x.org. An address with one spelling stays, as other files may use it."""
    ends = [table.cells[end].astype("str") for end in ENDS]
    if not any(cells[:: 1 + len(cells) // SAMPLE].str.contains("@").any() for cells in ends):
        return table
    ids = pd.concat(ends).drop_duplicates()
    addresses = ids[ids.str.fullmatch(ADDRESS)]
    varied = addresses[addresses.str.lower().duplicated(keep=False)]
    if varied.empty:
        return table
    lowered = (cells.mask(cells.isin(varied), cells.str.lower()) for cells in ends)
    return replace(
        table,
        cells=table.cells.assign(**dict(zip(ENDS, lowered, strict=True))),
        notes=table.notes | {"Addresses in several cases, merged": varied.str.lower().nunique()},
    )


def _person(text: str) -> Person:
    if "@" in text and (found := MAILBOX.fullmatch(text)):
        return Person(found["name"].strip(" '\"["), found["address"].lower())
    return Person(text)


def _recipients(cells: list[str], senders: dict[str, Person]) -> dict[str, list[Person]]:
    """A comma may be part of a name, so it parts two names only if both are known by themselves."""
    lists = {
        cell: [
            person
            for part in _split(cell, ";")
            if not NOBODY.fullmatch(part)
            for person in (_beside_addresses(part) if "@" in part else [Person(part)])
        ]
        for cell in cells
    }
    sender_names = {person.name for person in senders.values()}
    known = sender_names | {person.name for people in lists.values() for person in people}

    def parted(person: Person) -> list[Person]:
        if person.address or "," not in person.name or person.name in sender_names:
            return [person]
        names = _split(person.name, ",")
        return [Person(name) for name in names] if known.issuperset(names) else [person]

    return {
        cell: [one for each in people for one in parted(each)] for cell, people in lists.items()
    }


def _beside_addresses(text: str) -> list[Person]:
    """The people between commas. In `Li, Bo <bo@x.org>`, one word is no whole name."""
    people: list[Person] = []
    for part in _split(text, ","):
        addresses = re.findall(ADDRESS, part)
        if len(set(map(str.lower, addresses))) > 1 and "<" not in part:  # separated by spaces
            people += map(_person, addresses)
            continue
        person = _person(part)
        if addresses and not person.address:
            person = Person("", addresses[-1].lower())
        last = (
            people[-1] if people and not people[-1].address and "@" not in people[-1].name else None
        )
        if (
            last
            and person.name
            and "," not in last.name
            and " " not in min(last.name, person.name, key=lambda name: name.count(" "))
        ):
            person = person._replace(name=f"{people.pop().name}, {person.name}")
        people.append(person)
    return people


def _split(text: str, separator: str) -> list[str]:
    """Outside quotes and remarks; and after an address in brackets, where a space is enough."""
    if separator not in text and ">" not in text:
        return [text.strip()] if text.strip(" '\"[]") else []
    text = re.sub(r"(@[\w.-]+>)\s+(?=[\w\"<])", rf"\1{separator}", text) if ">" in text else text
    parts = re.findall(rf'(?:"[^"]*"|\([^()@]*\)|[^{separator}])+', text)
    return [part.strip() for part in parts if part.strip(" '\"[]")]


def _ids(people: list[Person]) -> dict[Person, str]:
    """A name by itself stands for the address that it has elsewhere in the log, if it has one."""
    addresses = defaultdict(set)
    for name, address in people:
        if name and address:
            addresses[name].add(address)
    only = {name: found.pop() for name, found in addresses.items() if len(found) == 1}
    return {person: person.address or only.get(person.name, person.name) for person in people}
