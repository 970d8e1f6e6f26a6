"""The published experiments, each with its protocol, its claims and its part of the page."""
