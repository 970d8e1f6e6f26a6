"""The endings of file names that say how a file is to be read."""

from pathlib import Path

PARQUET = (".parquet", ".pq")
WORKBOOK = (".xlsx", ".xlsm", ".xls")
GRAPH = {
    **dict.fromkeys((".graphml", ".xml"), "GraphML"),
    ".gexf": "GEXF",
    ".gml": "GML",
    **dict.fromkeys((".net", ".paj", ".pajek"), "Pajek"),
    ".mtx": "Matrix Market",
}
KNOWN = (".gz", ".zip", *PARQUET, *WORKBOOK, *GRAPH)


def ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
