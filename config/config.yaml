# The defaults of `linkcast run` and of plain `snakemake`. Each key with an option of the same name
# is overridden by it. null means: follow the data, or the data set's entry in resources/.

# The input is one of dataset, links and papers; with none, it is the demo.
dataset: null # demo, aan, vis, hep-th, cora, grassland or terrorist
links: null # a table of source, target, and optionally time and weight; or a graph file
documents: null # with links: a table of node, text, and optionally time; or a folder of texts
directed: null # with links; by default as the file says, or else not
bipartite: null # with links: whether sources and targets are two kinds of node
papers: [] # tables of id, year, authors, title, abstract?, references?; or exports
network: null # of papers: citation or coauthor
min_papers: null # of papers: leave out authors with fewer
columns: null # their roles, as "source,target,-,time" or {source: Who, target: Whom}
aliases: null # a table of alias and name

# Inclusive bounds. A year or a month covers all its dates.
train_from: null
train_until: null # by default, about 15% of the links come after it
test_until: null

methods: null # a list, in which your own is module:Class; by default all that suit the data
parameters: {} # by method, such as {topical_kernel: {hops: 2, nu: 0.5}}
topics: null # how many LDA topics
top: 10 # the length of each node's list, and the k of the metrics
plug_ins: null # the folder of your own methods' modules; by default the working folder
scores: [] # tables of source, target and score, to evaluate beside the methods
export_split: false # write the test's training links and candidates, for such scores

# Filters on the lists. The back-test does not use them.
active_since: null # leave out the nodes with no link or document since then
exclude: null # a file with a node or a pair on each line
max_exposure: null # the most lists that one node is in

reproduce: [] # published experiments to run instead, of tgk, hrg, srw and latent
draws: 30 # their repetitions

seed: 0
out: null # results/<name of the data>
cores: null # all; plain snakemake takes this and the next from its own options
profile: null # a Snakemake profile's name or folder
