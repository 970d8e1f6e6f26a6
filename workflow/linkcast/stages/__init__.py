"""One module a stage. Its `run` takes parents and parameters, and returns what to store."""
