"""The tuned values behind the features of `blend`.

They are the same for every network. They were chosen on windows before the test windows of the
benchmarks, and on other random splits where there are no times; see docs/accuracy.md.
"""

# Half-lives are shares of all links, or of all documents; see `linkcast.graph.ages.rank_age`.
DOCUMENT_HALF_LIFE = 0.17
LINK_HALF_LIFE = DOCUMENT_HALF_LIFE / 2  # a profile holds the root of a link's weight
ACTIVITY_HALF_LIFE = 0.12  # the one that stands for a node's activity
LINK_COUNT_HALF_LIVES = (0.005, 0.03, ACTIVITY_HALF_LIFE, 0.4)
DOCUMENT_COUNT_HALF_LIVES = LINK_COUNT_HALF_LIVES[1:]

# Sparse rows keep only their largest entries. The base length follows from a budget for all nodes.
ENTRY_BUDGET, BASE_LENGTH_RANGE = 4_000_000, (8, 64)
# The other lengths are multiples of it.
PROFILE_LENGTH = 2
LINKS_LENGTH = 4
DOCUMENT_LENGTH, TEXT_LENGTH = 3, 5  # the words of one document, and of all that a node wrote
NEAREST_LENGTH = 0.75  # the nodes that are most like a node
SEARCH_LENGTH = 16  # the rows that a product meets in each column

# The walk follows several kinds of tie. Recent links have the weight 1.
ANY_LINK_WEIGHT = 0.3  # of links whatever their age
SIMILAR_TEXT_WEIGHT = 0.5
COAUTHOR_WEIGHT = 1  # in a network of citations
CITATION_WEIGHT = 0.5  # in a network of co-authors
WALK_STEPS = 3
FURTHER_STEP_WEIGHT = 1.5  # of the walks that are one step longer

PSEUDO_MEMBERS = 2  # added to those of each value, so that one link makes no density
PEERS = 0.25  # near nodes that share an attribute, for each that the walk finds
NEW_PAPER_CITATIONS = 2  # credited to a paper too new to be cited, in units of the mean

# Diffusion averages dense vectors over ever wider surroundings.
MIN_DIMENSIONS = 16
DIFFUSION_STEPS = (2, 6, 16)  # after which the vectors are compared
STAYING, MOVING = 0.2, 0.8  # the shares of a vector that stay and move at each step
SELF_LOOP_WEIGHT = 0.5  # against one link
DIFFUSION_TEXT_WEIGHT = 1.5  # of all ties to nodes with similar text, against one link
DENSITY_SHARPNESS = 5  # the kernel of the density estimate is exp(sharpness * cosine)
COSINE_POLE = 1.02  # a cosine c enters the model as 1 / (pole - c)

# The log-odds for one standard deviation of a feature, before any link is seen.
SIMILARITY_PRIOR = 0.2  # of the cosine of the two ends' links, walks or texts
PROXIMITY_PRIOR = 0.1  # of one end's share in the other's walk
ACTIVITY_PRIOR = 0.1
ATTRIBUTE_PRIORS = {"institution": 0.2, "country": 0.1}  # of their cosines; any other has none

# A log's features in calendar time have half-lives from the first to the second, in horizons.
CALENDAR_HALF_LIVES = (0.01, 2)
# In a log, a negative is drawn in proportion to each end's (activity + floor * the mean)^power.
IMPORTANCE_FLOOR, IMPORTANCE_POWER = 0.2, 0.75

# With two kinds of node. The half-life and the number of next items are in a source's own links.
ITEM_HALF_LIFE, NEXT_ITEMS = 6, 12
CONTINUATION_SHARE = 1 / 8  # of a log's new links, which are taken to follow from a source's latest
EASE_PENALTY, NEXT_ITEM_PENALTY = 500, 2000
