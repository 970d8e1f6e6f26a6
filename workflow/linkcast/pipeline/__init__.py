"""Configuration, planning and the stage cache. Quick to import, as the Snakefile does."""
