"""A `Question` in, an `Answer` out. Nothing here knows of a screen."""
