"""The readings of a tree: exact odds, one roll, a sample, and the working."""
