"""Result tables, as Parquet with the exact values and as CSV that is safe in a spreadsheet."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from linkcast import FORMAT

FORMULA = r"\s*[=+\-@]|[\t\r]"
NEGATIVE_NUMBER = r"-\d+(\.\d+)?"


def table_files(name: str, frame: pd.DataFrame) -> dict[str, bytes]:
    parquet = io.BytesIO()
    table = pa.Table.from_pandas(frame, preserve_index=False)
    pq.write_table(table.replace_schema_metadata({"linkcast_format": str(FORMAT)}), parquet)
    safe = frame.assign(
        **{column: _as_text(frame[column]) for column in frame.select_dtypes("str")}
    )
    return {
        f"{name}.csv": safe.to_csv(index=False, lineterminator="\n").encode(),
        f"{name}.parquet": parquet.getvalue(),
    }


def _as_text(cells: pd.Series) -> pd.Series:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    is_formula = cells.str.match(FORMULA) & ~cells.str.fullmatch(NEGATIVE_NUMBER)
    return cells.mask(is_formula, "'" + cells)
