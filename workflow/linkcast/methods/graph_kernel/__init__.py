"""Kernels between links, and the methods that are trained on them."""
