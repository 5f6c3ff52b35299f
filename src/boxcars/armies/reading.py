"""From the text of a roster to an `Army`."""

from __future__ import annotations

import re
from typing import Literal

from boxcars import limits
from boxcars.armies import roster, units
from boxcars.armies.army import Army
from boxcars.armies.characteristics import tidy
from boxcars.errors import DiceError

_EDITIONS = {
    "28ec-711c-d87f-3aeb": 9,
    "sys-352e-adc2-7639-d6a9": 10,
    "sys-352e-adc2-7639-d610": 11,
}


def army(text: str) -> Army:
    """The list in this XML or JSON. A refusal's message is about "it", the file."""
    tree = roster.parse(text)
    edition = _edition(tree)
    selections = [each for force in tree.walk() for each in force.selections]
    chosen = [each for each in selections if each.type in ("unit", "model")]
    if not chosen:
        raise DiceError("value", "it has no units", "add some to the list, and export it again")
    limits.check(len(chosen), limits.ARMY_UNITS, "it has more than {} units", roster.AMPLE)
    counts = (x.number for each in chosen for x in each.walk() if x.type == "model")
    models = sum(count for count in counts if 0 < count <= limits.UNIT_MODELS)
    limits.check(models, limits.ARMY_MODELS, "it has more than {} models", roster.AMPLE)
    armoury = units.armoury(chosen)
    found = tuple(units.unit(each, armoury) for each in chosen)

    settings = [x for each in selections if each.type == "upgrade" for x in each.walk()]
    rules = [x for force in tree.walk() for x in force.rules]
    rules += [x for each in settings for x in (*each.rules, *each.profiles)]
    return Army(
        tidy(tree.name) or "Unnamed army",
        edition,
        units.points(tree.costs) or sum(each.points for each in found),
        found,
        tuple(dict.fromkeys(tidy(rule.name) for rule in rules)),
    )


def _edition(tree: roster.Roster) -> Literal[10, 11]:
    """By the game system's id or, in a copy of the data files with another id, by its name."""
    system = tidy(tree.game_system_name)
    named = re.search(r"40[,. ]?(?:000|k)\D*(\d\d?)th", system, re.IGNORECASE)
    edition = _EDITIONS.get(tree.game_system_id) or (named and int(named[1]))
    if edition == 10:
        return 10
    if edition == 11:
        return 11
    game = f"{edition}th edition" if edition else f"'{system}'" if system else "an unnamed game"
    message = f"it is a list for {game}, not Warhammer 40,000 in its 10th or 11th edition"
    raise DiceError("value", message, "type its profiles into the Warhammer calculator")
