# One Slurm job for each rule's job. docs/cluster.md says how to set the account and the partition.
executor: slurm
jobs: 100
scheduler: greedy
retries: 2 # each with twice the memory and time
latency-wait: 60
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
# Short stages have no job of their own, and these two short rules share one.
groups:
  neighbourhoods: kernel
  gram: kernel
