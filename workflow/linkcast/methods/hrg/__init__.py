"""Hierarchical random graphs."""
