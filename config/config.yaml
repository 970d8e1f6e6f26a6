# The defaults of `linkcast run` and of plain `snakemake`. null leaves it to linkcast.
# Written by docs/generate.py.

# Input: one of dataset, links and papers; with none, the demo
dataset: null # A built-in data set: demo, aan, vis, hep-th, cora, grassland or terrorist.
links: null # A table with a row for each link, or a graph file.
documents: null # The texts of the links' nodes, as a table or a folder.
nodes: null # A table with the columns node, label and time, and one for each attribute.
attributes: null # The attributes that methods may learn from, or none. By default the dated ones.
directed: null # Whether links point from source to target. By default the file decides.
bipartite: null # Whether the two ends are two kinds of node. By default the file decides.
papers: [] # Exports or tables of papers, or folders or zip archives of them.
network: null # Which network to make of papers: coauthor, citation, keyword, institution, country or paper.
min_papers: null # Leave out the nodes that have fewer papers than this.
columns: null # The roles of the columns, as "source,target,-,time" or {source: Who, target: Whom}.
aliases: null # A table of spellings to merge, with the columns alias and name.
encoding: null # The encoding of the text files, such as cp1250. By default it is detected.
static_text: false # Take undated texts to be older than every link, and train and test on them.

# Question
predict: "new" # new: pairs that link for the first time. all: repeats too. next: each node's next link.
horizon: null # How far ahead, as 7d, 6mo, 2y or a number. By default, as long as 15% of the links.

# Test: bounds are inclusive, and lists of them go in step
train_from: null # In the test, do not train on links from before this time.
train_until: null # The cut-off of the test. By default about 15% of the links come later.
test_until: null # The end of the test window. By default it is the latest link.
cutoffs: null # How many consecutive windows to test on. A horizon, all and next have up to five.

# Methods
methods: null # Names of methods, or module:Class for your own. By default all that suit the data.
parameters: {} # Each method's parameters, as in {topical_kernel: {hops: 2, nu: [0.1, 0.5]}}.
topics: null # The number of LDA topics, or a list. By default the amount of text decides.
encoder: null # A sentence encoder's name or folder. Its similarity is added to that of the words.
plug_ins: null # The folder of your own methods. By default it is the working folder.
scores: [] # Tables of source, target and score from other tools, to test beside the methods.
export_split: false # Write the test's training links and candidates, for other tools to score.

# Lists
top: 10 # The length of each node's list, and the k of the metrics.
active_since: null # Leave out the nodes that have had no link or document since this time.
keep_idle: false # Keep the nodes that have long been idle. By default they are left out.
exclude: null # A file with a node or a pair on each line, which is left out of the lists.
different: [] # Suggest only pairs that differ in these attributes.
same: [] # Suggest only pairs that share a value of each of these attributes.
max_exposure: null # The most lists that one node may be in.
terms: {} # Your words for the nodes and links, as "protein" or "reader,book,verb=borrow".
since: null # An earlier run's folder, to see what has come true since; true for the folder out.

# Published experiments
reproduce: [] # The experiments to run in place of a forecast: tgk, hrg, srw or latent.
draws: 30 # How often an experiment is repeated.

# How to run
seed: 0 # The seed of all random choices, or a list of seeds.
out: null # The results folder. By default it is results/NAME, named after the data.
cores: null # How many cores to use; by default all. Plain snakemake takes its own --cores.
profile: null # local, slurm, or a Snakemake profile. Plain snakemake takes its own --profile.
