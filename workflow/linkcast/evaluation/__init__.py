"""Back-tests: windows of held-out links, and metrics with intervals."""
