# All cores of this machine. `linkcast run` uses this profile unless it is given another.
cores: all
max-jobs-per-timespan: 1000/0s # no limit, whose timer would delay the end of a run by a second
