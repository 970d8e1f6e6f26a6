"""The file formats of exports, each read into a table with a row for each record."""
