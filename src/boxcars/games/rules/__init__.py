"""A file for each calculator: its parameters, then its rules, written with the public dice."""
