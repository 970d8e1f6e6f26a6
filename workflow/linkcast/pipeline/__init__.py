"""What the Snakefile needs: the cache's layout, the jobs' entry point, and the launcher."""
