# All cores of this machine. `linkcast run` uses this profile unless it is given another.
cores: all
