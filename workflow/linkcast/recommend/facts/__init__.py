"""The kinds of fact that a reason is made of. Each gives a sentence, or none, for every pair."""
