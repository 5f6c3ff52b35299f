"""One turn of attacks in D&D 5th edition, by the 2014 rules unless marked.

`attack` is one roll and its damage, `turn` is what each attack leaves for the next, and `outputs`
is what the calculator gives.
"""

from boxcars.games.calculator import Calculator
from boxcars.games.rules.dnd5e.outputs import Attacking
from boxcars.games.rules.dnd5e.settings import Target

CALCULATOR = Calculator(
    "dnd5e", Target, Attacking, {"ac": 16, "bonus": 7, "attacks": 2, "damage": "2d6+4", "hp": 30}
)
