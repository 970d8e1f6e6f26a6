"""The page of `linkcast reproduce`: each experiment's claims with verdicts, then its details."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from linkcast.report.page import render
from linkcast.report.tables import table_files


@dataclass(frozen=True)
class Section:
    """One experiment's part of the page, with the tables and files behind it."""

    title: str
    source: str
    claims: pd.DataFrame  # claim, measured, verdict
    html: str
    tables: dict[str, pd.DataFrame]
    files: dict[str, str] = field(default_factory=dict)


def reproduction_files(
    sections: Mapping[str, Section], skipped: Mapping[str, str]
) -> dict[str, Any]:
    """The page, its tables and the printed summary, by file name."""
    claims = pd.concat({name: each.claims for name, each in sections.items()}, names=["experiment"])
    tables = {"claims": claims.reset_index("experiment")}
    lines = []
    for section in sections.values():
        tables |= section.tables
        lines += [
            "",
            section.title,
            *(f"  {row.verdict:<15}{row.claim}" for row in section.claims.itertuples()),
        ]
    lines += [f"\nLeft out, {name}: {reason}" for name, reason in skipped.items()]
    files: dict[str, Any] = {
        "report.html": render("reproduction.html", sections=sections, skipped=skipped).encode(),
        "summary": "\n".join(lines),
    }
    for section in sections.values():
        files |= {name: text.encode() for name, text in section.files.items()}
    for name, table in tables.items():
        files |= table_files(name, table)
    return files
