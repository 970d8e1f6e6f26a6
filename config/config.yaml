# The defaults of `linkcast run` and of plain `snakemake`. null means: follow the data.
# Written by docs/generate.py.

# Input: one of dataset, links and papers; with none, the demo
dataset: null # demo, aan, vis, hep-th, cora, grassland or terrorist
links: null # A table of source, target, time?, weight?; or a graph file
documents: null # With links: a table of node, text, time?; or a folder
directed: null # With links. By default as the file says, or else not
bipartite: null # With links: whether the two ends are two kinds of node
papers: [] # Exports, or tables of id, year, authors, title, abstract?, references?
network: null # Of papers: citation or coauthor
min_papers: null # Of papers: leave out authors with fewer
columns: null # Their roles, as "source,target,-,time" or {source: Who, target: Whom}
aliases: null # A table of alias and name
encoding: null # Of the text files, such as cp1250. By default it is detected
static_text: false # Take undated texts to be older than every link, and train and test on them

# Test: bounds are inclusive, and lists of them go in step
train_from: null # Earlier links are not trained on in the test
train_until: null # The cut-off. By default about 15% of the links come later
test_until: null # The end of the test window

# Methods
methods: null # Names, or module:Class for your own. By default all that suit the data
parameters: {} # By method, as {topical_kernel: {hops: 2, nu: [0.1, 0.5]}}
topics: null # How many LDA topics, or a list. By default from the amount of text
plug_ins: null # The folder of your own methods. By default the working folder
scores: [] # Tables of source, target and score, to evaluate beside the methods
export_split: false # Write the test's training links and candidates, for such scores

# Lists
top: 10 # The length of each node's list, and the k of the metrics
active_since: null # Leave out the nodes with no link or document since then
keep_idle: false # Keep the nodes that have long been idle, which are left out
exclude: null # Leave out the node or the pair on each line of this file
max_exposure: null # The most lists that one node is in

# Published experiments
reproduce: [] # Those to run instead, of tgk, hrg, srw and latent
draws: 30 # Their repetitions

# How to run
seed: 0 # Or a list
out: null # By default results/NAME, after the data
cores: null # By default all. Plain snakemake takes its own option instead
profile: null # local, slurm, or a Snakemake profile. Likewise
