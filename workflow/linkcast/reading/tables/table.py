"""A user's table, with its columns found by name and its faults reported by line."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables.columns import Columns


@dataclass(frozen=True)
class Table:
    name: str
    cells: pd.DataFrame  # a column for each role
    others: pd.DataFrame  # the columns without one
    titles: dict[str, str]  # what the file calls each role
    place: Callable[[int], str]  # from a label of `cells` to "line 7"
    form: str = "table"
    notes: dict[str, int] = field(default_factory=dict)
    has_header: bool = True

    def reject(self, column: str, faulty: pd.Series, cause: str) -> None:
        """Stop at the first faulty row, if there is one."""
        if not faulty.any():
            return
        row = faulty.idxmax()
        value = self.cells.at[row, column]
        shown = "" if pd.isna(value) else f" {str(value)[:60]!r}"
        others = f" ({faulty.sum():,} rows are like this)" if faulty.sum() > 1 else ""
        raise InputError(f"{self.name}, {self.place(row)}: {column}{shown} {cause}{others}")

    def require(self, column: str) -> pd.Series:
        self.reject(column, self.cells[column].isna(), "is empty")
        return self.cells[column]

    def has(self, column: str) -> bool:
        return column in self.cells and bool(self.cells[column].notna().any())

    def text(self, column: str) -> pd.Series:
        """A column as strings, in which an empty or absent cell is the empty string."""
        if column not in self.cells:
            return pd.Series("", self.cells.index, "str", column)
        return self.cells[column].astype("str").fillna("")

    def describe(self) -> str:
        """The format, and how each column was used."""
        roles = ", ".join(
            role if title == role else f"{role} = {title}" for role, title in self.titles.items()
        )
        unused = ", ".join(
            str(title) or "one without a name"
            for title, cells in self.others.items()
            if title != "" or cells.notna().any()
        )
        return "; ".join(filter(None, [self.form, roles, unused and f"not used: {unused}"]))

    def using(self, positions: Mapping[str, int]) -> Table:
        """With roles given to some of the other columns, less the rows in which all are empty."""
        if not positions:
            return self
        used = self.others.iloc[:, list(positions.values())]
        cells = pd.concat([self.cells, used.set_axis(list(positions), axis=1)], axis=1)
        others = self.others.iloc[:, ~np.isin(range(self.others.shape[1]), [*positions.values()])]
        titles = self.titles | dict(zip(positions, map(str, used.columns), strict=True))
        table = replace(self, cells=cells, others=others, titles=titles)
        if not cells.iloc[:, 0].hasnans:
            return table
        return table.without(cells.isna().all(axis=1), "Rows whose used cells are empty, skipped")

    def without(self, rows: pd.Series, note: str) -> Table:
        """Less these rows, which are counted."""
        if not rows.any():
            return self
        notes = self.notes | {note: self.notes.get(note, 0) + int(rows.sum())}
        return replace(self, cells=self.cells[~rows], others=self.others[~rows], notes=notes)


def locate_roles(header: list[Any], columns: Columns, name: str) -> dict[str, int]:
    if missing := columns.missing(header):
        wanted = " or ".join(
            place if isinstance(place := columns.chosen.get(role), str) and place else role
            for role in missing
        )
        needs = f"needs {', '.join(columns.required)}, and " if columns.required else ""
        advice = f". Name them with --columns {missing[0]}=NAME" * columns.has_option
        raise InputError(
            f"{name}: no column named {wanted}. It {needs}has "
            f"{', '.join(map(str, header))[:200]}{advice}"
        )
    found = columns.find(header)
    for role, positions in found.items():
        if len(positions) > 1:
            listed = ", ".join(str(header[position]) for position in positions)
            raise InputError(
                f"{name}: {len(positions)} columns are named {role} ({listed}). "
                f"Name one with --columns {role}=NAME, or give all the columns' roles in order"
            )
    return {role: positions[0] for role, positions in found.items()}


def from_frame(
    frame: pd.DataFrame,
    columns: Columns,
    name: str,
    place: Callable[[int], str] | None = None,
    form: str = "table",
) -> Table:
    """The table with the roles that its headers, or the user, name."""
    found = locate_roles(list(frame.columns), columns, name)
    return without_roles(frame, name, place, form).using(found)


def without_roles(
    frame: pd.DataFrame, name: str, place: Callable[[int], str] | None = None, form: str = "table"
) -> Table:
    frame = frame.reset_index(drop=True)
    return Table(name, frame.iloc[:, :0], frame, {}, place or (lambda row: f"row {row + 1}"), form)
