"""Messages as the page words them: a parameter is called what its form calls it."""

from boxcars.games import catalogue


def in_labels(game: str | None, text: str, field: str | None = None) -> str:
    if game is None or game not in catalogue.NAMES:
        return text
    return catalogue.calculator(game).in_labels(text, field)
