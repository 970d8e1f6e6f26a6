"""Supervised random walks on synthetic and co-author networks."""
