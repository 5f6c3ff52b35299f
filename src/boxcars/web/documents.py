"""Fixed JSON that the page reads, by its path. The server serves it, and the site holds it."""

from collections.abc import Callable

from boxcars.games import catalogue
from boxcars.questions.cookbook import recipes
from boxcars.web.vocabulary import vocabulary


def _calculators() -> object:
    return {"games": [catalogue.calculator(name).describe() for name in catalogue.NAMES]}


def _shelves() -> object:
    """The cookbook, in the shape of `static/examples.json`."""
    found: dict[str, list[object]] = {}
    for each in recipes().values():
        # The editor wraps long lines by itself, and would wrap wrapped ones badly.
        question = {"program": f"# {each.title}. {each.about}\n{each.program.rstrip()}"}
        example = {"title": each.title, "about": each.about, "question": question}
        found.setdefault(each.shelf, []).append(example)
    return [{"title": title, "examples": examples} for title, examples in found.items()]


DOCUMENTS: dict[str, Callable[[], object]] = {
    "api/games": _calculators,
    "internal/recipes.json": _shelves,
    "internal/vocabulary.json": vocabulary,
}
