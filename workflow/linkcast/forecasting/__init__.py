"""The steps of a run. `linkcast.forecast` calls them in turn, and each rule of the workflow one."""
