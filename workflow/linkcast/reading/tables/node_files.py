"""What is known of the nodes: a table of documents, a folder of texts, or a table of nodes."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.locations import visible_files
from linkcast.reading.endings import ending
from linkcast.reading.files import read_text
from linkcast.reading.records import DOCUMENTS
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.node_tables import NODES
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.table_files import read_table

TEXT_ENDINGS = (".txt", ".md", ".text")
DATED = r"(1[89]|20)\d\d(-(0[1-9]|1[0-2])(-\d\d)?)?(?!\d)"


def read_nodes(path: Path, chosen: Columns, encoding: str | None) -> Table:
    """A file's table, as yet without roles, or a folder's, which has them."""
    named = {
        r: c for r in ("node", "text", "label", "document_time") if (c := chosen.chosen.get(r))
    }
    if path.is_dir():
        if named:
            raise InputError(
                f"{path}: is a folder, so it has no column {', '.join(map(str, named.values()))}"
            )
        return _folder(path, encoding)
    named["document_sheet"] = chosen.chosen.get("document_sheet", "")
    return read_table(path, replace(NODES, chosen=named), _parse, encoding, with_roles=False)


def _parse(text: str, columns: Columns, name: str) -> Table:
    return delimited.parse_without_roles(text, delimited.find_header(text, columns), name)


def _folder(folder: Path, encoding: str | None) -> Table:
    """NODE.txt, or any number of NODE/NAME.txt, where a NAME that starts with a date is dated."""
    files = [path.relative_to(folder) for path in visible_files(folder)]
    texts = [path for path in files if ending(path) in TEXT_ENDINGS]
    if not texts:
        raise InputError(f"{folder}: holds no file that ends in {', '.join(TEXT_ENDINGS)}")
    rows = []
    for path in texts:
        stem = Path(path.name.removesuffix(".gz")).stem
        date = re.match(DATED, stem) if path.parent.name else None
        node = path.parts[0] if path.parent.name else stem
        # A text dated by its year alone is known only at that year's end.
        last_day = date and (date[0] if date[2] else f"{date[0]}-12-31")
        rows.append((node, read_text(folder / path, encoding), last_day))
    frame = pd.DataFrame(rows, columns=["node", "text", "time"], dtype="str")
    table = from_frame(
        frame, DOCUMENTS, str(folder), lambda row: str(texts[row]), "folder of texts"
    )
    return replace(
        table, titles={}, notes={"Files that are not text, skipped": len(files) - len(texts)}
    )
