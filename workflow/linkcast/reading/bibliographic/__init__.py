"""Records of papers, their authors and their references."""
