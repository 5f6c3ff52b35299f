"""Running a body once for all rolls, with terms of a graph in place of what it reads from them."""
