"""From texts to word counts, TF-IDF vectors and topics."""
