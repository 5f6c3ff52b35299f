"""The longer workings: short steps, with the user's numbers, that end on the answer."""
