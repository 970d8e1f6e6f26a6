# The defaults of `linkcast run` and of plain `snakemake`. Each key with an option of the same name
# is overridden by it. null means: follow the data, or the data set's entry in resources/.

# The input is one of dataset, links and papers; with none, it is the demo.
dataset: null # demo, aan, vis, hep-th, cora, grassland or terrorist
links: null # a table of source, target, and optionally time and weight
documents: null # with links: a table of node, text, and optionally time
directed: false # with links
papers: [] # tables of id, year, authors, title, and optionally abstract and references
network: null # of papers: citation, if any reference matches, or coauthor
min_papers: null # of papers: leave out authors with fewer

# Inclusive bounds. A year or a month covers all its dates.
train_from: null
train_until: null # by default, about 15% of the links come after it
test_until: null

methods: null # a list; by default all that suit the data
parameters: {} # by method, such as {topical_kernel: {hops: 2, nu: 0.5}}
topics: null # how many LDA topics
top: 10 # the length of each node's list, and the k of the metrics

reproduce: [] # published experiments to run instead, of tgk, hrg, srw and latent
draws: 30 # their repetitions

seed: 0
out: null # results/<name of the data>
cores: null # all; plain snakemake takes this and the next from its own options
profile: null # a Snakemake profile's name or folder
