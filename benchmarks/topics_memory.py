"""Peak memory of one process that reads AAN, counts its words and fits 500 topics."""

import resource

import linkcast
from linkcast.text.topics import topics_of

topics = topics_of(linkcast.load_dataset("aan").word_counts, 500, seed=0)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
print(f"\n{(topics.shares > 0.05 / 500).sum()} of 500 topics in use, {peak:.2f} GB at the peak")
