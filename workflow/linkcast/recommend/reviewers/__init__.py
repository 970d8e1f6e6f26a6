"""Reviewers for manuscripts: who is expert, who has a conflict, and who gets which."""
