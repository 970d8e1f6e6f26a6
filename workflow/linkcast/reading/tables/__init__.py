"""Tables of links, nodes and documents, from text files, workbooks, Parquet and frames."""
