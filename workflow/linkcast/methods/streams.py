"""Independent streams of random numbers from one seed, as in `default_rng([seed, stream])`."""

from enum import IntEnum


class Stream(IntEnum):
    """The values have no meaning, but another one would change the scores that a seed gives."""

    RESAMPLED_GRAPHS = 1
    LANDMARKS = 4
    PERCEPTRONS = 5
    TRAINING_EXAMPLES = 6
    NODE_VECTORS = 7
    PERMUTATIONS = 8
    RANDOM_SCORES = 0x5C07E
