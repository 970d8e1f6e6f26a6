"""How `blend` predicts the next link, from all that has happened up to its moment."""
