"""The questions that linkcast answers. Each owns its splits, candidates and training labels."""
