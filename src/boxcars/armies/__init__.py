"""Warhammer 40,000 army lists: from an exported roster to questions for the calculator.

`roster` parses a file, `reading` makes an `Army` of it, and `matchups` sets a unit on a target.
"""
