"""Published experiments, each under its own protocol."""
