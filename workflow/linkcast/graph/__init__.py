"""The network, its snapshots in time, and the ways to get one."""
