"""Result tables, as Parquet with the exact values and as CSV that is safe in a spreadsheet."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from linkcast import FORMAT

ROW_GROUP = 50_000  # so that one node's list is read without the others
FORMULA = r"\s*[=+\-@]|[\t\r]"
NEGATIVE_NUMBER = r"-\d+(\.\d+)?"


def parquet(table: pd.DataFrame | pa.Table) -> bytes:
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    content = io.BytesIO()
    table = table.replace_schema_metadata({"linkcast_format": str(FORMAT)})
    pq.write_table(table, content, row_group_size=ROW_GROUP)
    return content.getvalue()


def table_files(name: str, frame: pd.DataFrame) -> dict[str, bytes]:
    text = io.BytesIO()
    for start in range(0, max(len(frame), 1), ROW_GROUP):
        rows = frame[start : start + ROW_GROUP]
        safe = rows.assign(
            **{column: _as_text(rows[column]) for column in rows.select_dtypes("str")}
        )
        safe.to_csv(text, index=False, header=not start, lineterminator="\n")
    return {f"{name}.csv": text.getvalue(), f"{name}.parquet": parquet(frame)}


def _as_text(cells: pd.Series) -> pd.Series:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    is_formula = cells.str.match(FORMULA) & ~cells.str.fullmatch(NEGATIVE_NUMBER)
    return cells.mask(is_formula, "'" + cells)
