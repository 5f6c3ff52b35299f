"""Messages as the page words them: parameters and outputs are called what the form calls them."""

import re

from boxcars.games import catalogue

_CODE = re.compile(r"(?<!['`\w])[a-z]+(?:_[a-z0-9]+)+\b")


def in_labels(game: str | None, text: str, field: str | None = None) -> str:
    if game is None or game not in catalogue.NAMES:
        return text
    calculator = catalogue.calculator(game)
    outputs = {name: each.caption.label for name, each in calculator.outputs.items()}
    return _CODE.sub(lambda name: outputs.get(name[0], name[0]), calculator.in_labels(text, field))
