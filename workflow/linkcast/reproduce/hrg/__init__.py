"""Hierarchical random graphs on small networks."""
