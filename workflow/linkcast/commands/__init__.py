"""The commands that need no Snakemake. Each takes its options and returns what to print."""
