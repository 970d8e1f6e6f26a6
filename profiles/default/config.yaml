# Snakemake applies this profile by itself, whichever other one is given.
force-use-threads: true # or it would start a new Snakemake for each job
rerun-incomplete: true
rerun-triggers: mtime # the folders' names already change with the settings and the code
scheduler: greedy
