"""A unit's attacks in Warhammer 40,000, 10th or 11th edition.

`settings` and `keywords` read a question. A `volley` is one profile's dice, `target` says which
model takes a wound, and `losses` puts the two together. `shooting` has the outputs.
"""

from boxcars.games.calculator import Calculator
from boxcars.games.rules.warhammer.settings import Unit
from boxcars.games.rules.warhammer.shooting import Shooting

_MARINES = {"attackers": 10, "attacks": 2, "skill": 3, "strength": 4, "ap": 1}
CALCULATOR = Calculator(
    "warhammer", Unit, Shooting, {**_MARINES, "toughness": 4, "save": 4, "models": 5}
)
