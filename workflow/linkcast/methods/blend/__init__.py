"""The method that learns from a network's own past."""
