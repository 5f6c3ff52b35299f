"""Fixed JSON that the page reads, by its path. The server serves it, and the site holds it."""

from collections.abc import Callable

from boxcars.games import catalogue
from boxcars.web.gallery import shelves
from boxcars.web.vocabulary import vocabulary


def _calculators() -> object:
    return {"games": [catalogue.calculator(name).describe() for name in catalogue.NAMES]}


DOCUMENTS: dict[str, Callable[[], object]] = {
    "api/games": _calculators,
    "internal/recipes.json": shelves,
    "internal/vocabulary.json": vocabulary,
}
