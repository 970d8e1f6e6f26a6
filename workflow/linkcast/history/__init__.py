"""What was known of a node or a pair at any moment, from the links before that moment alone."""
