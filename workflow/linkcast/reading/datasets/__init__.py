"""The built-in data sets, and how to download them."""
