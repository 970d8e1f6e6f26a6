# All cores of this machine. `linkcast run` uses this profile unless it is given another.
cores: all
scheduler: greedy
rerun-incomplete: true
rerun-triggers: mtime # the folders' names already change with the settings and the code
max-jobs-per-timespan: 1000/0s # no limit, whose timer would delay the end of a run by a second
