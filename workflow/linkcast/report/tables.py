"""Result tables, as Parquet with the exact values and as CSV that is safe in a spreadsheet."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from linkcast import FORMAT

ROW_GROUP = 50_000  # so that one node's list is read without the others
FORMULA = r"^([\pZ\pC]*[=+\-@]|[\t\r])"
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
    text.write(f"{','.join(frame.columns)}\n".encode())
    for start in range(0, len(frame), ROW_GROUP):
        cells = [_cells(column) for _, column in frame[start : start + ROW_GROUP].items()]
        lines = pc.binary_join_element_wise(*cells, pa.scalar(",", pa.large_string()))
        text.write("\n".join([*lines.to_pylist(), ""]).encode())
    return {f"{name}.csv": text.getvalue(), f"{name}.parquet": parquet(frame)}


def _cells(column: pd.Series) -> pa.Array:
    """pandas' writer takes ten times as long, and Arrow's own would put all text in quotes."""
    if column.dtype.kind in "if":
        digits = pa.array(column).cast(pa.large_string()).fill_null("")
        is_whole = column.dtype.kind == "i"
        return digits if is_whole else pc.replace_substring_regex(digits, r"^-?\d+$", r"\0.0")
    cells = column.astype("str").fillna("")
    # A leading apostrophe keeps a spreadsheet from running a cell as a formula.
    if (is_formula := np.array(pc.match_substring_regex(pa.array(cells), FORMULA))).any():
        cells = cells.mask(is_formula & ~cells.str.fullmatch(NEGATIVE_NUMBER), "'" + cells)
    if (is_quoted := cells.str.contains('[",\r\n]')).any():
        cells = cells.mask(is_quoted, '"' + cells.str.replace('"', '""', regex=False) + '"')
    return pa.array(cells)
