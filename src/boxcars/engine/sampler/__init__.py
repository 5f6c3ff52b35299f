"""Many rolls of a tree at once, on NumPy arrays. `chunks` plans the work; `tally` does it."""
