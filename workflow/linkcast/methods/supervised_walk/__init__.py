"""Supervised random walks, and the classifiers that they were compared with."""
