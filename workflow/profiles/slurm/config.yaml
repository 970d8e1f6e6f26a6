# One Slurm job for each rule's job. docs/cluster.md says how to set the account and the partition.
executor: slurm
jobs: 100
retries: 2 # each with twice the memory and time
latency-wait: 60
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
# These two are short, and share a job.
groups:
  walks: kernel
  gram: kernel
