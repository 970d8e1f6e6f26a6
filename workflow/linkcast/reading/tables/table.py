"""A user's table, with its columns found by name and its faults reported by line."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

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
        return self.cells.reindex(columns=[column])[column].astype("str").fillna("")

    def describe(self) -> str:
        roles = ", ".join(
            role if title == role else f"{role} = {title}" for role, title in self.titles.items()
        )
        unused = [str(title) for title in self.others if title]
        listed = ", ".join(unused) if len(unused) <= 8 else f"{len(unused)} other columns"
        return "; ".join(filter(None, [self.form, roles, listed and f"not used: {listed}"]))


def locate_roles(header: list[Any], columns: Columns, name: str) -> dict[str, int]:
    if missing := columns.missing(header):
        wanted = " or ".join(str(columns.chosen.get(role) or role) for role in missing)
        raise InputError(
            f"{name}: no column named {wanted}. It needs {', '.join(columns.required)}, and has "
            f"{', '.join(map(str, header))[:200]}. Name them with --columns {missing[0]}=NAME"
        )
    found = columns.find(header)
    for role, positions in found.items():
        if len(positions) > 1:
            listed = ", ".join(str(header[position]) for position in positions)
            raise InputError(
                f"{name}: {len(positions)} columns are named {role} ({listed}). "
                "Name the roles with --columns"
            )
    return {role: positions[0] for role, positions in found.items()}


def from_frame(
    frame: pd.DataFrame,
    columns: Columns,
    name: str,
    place: Callable[[int], str] | None = None,
    form: str = "table",
) -> Table:
    header = list(frame.columns)
    found = locate_roles(header, columns, name)
    used = list(found.values())
    frame = frame.reset_index(drop=True)
    cells = frame.iloc[:, used].set_axis(list(found), axis=1)
    cells = cells.dropna(how="all") if cells.iloc[:, 0].hasnans else cells
    others = frame.iloc[:, [each for each in range(len(header)) if each not in used]]
    titles = {role: str(header[position]) for role, position in zip(found, used, strict=True)}
    return Table(name, cells, others, titles, place or (lambda row: f"row {row + 1}"), form)
