"""What attacks and saving throws share in D&D 5th edition."""

from __future__ import annotations

from msgspec import Struct

from boxcars.dice import Die, d, rule
from boxcars.games.settings import Idle

MISS, HIT, CRITICAL = range(3)


class D20(Struct, frozen=True):
    """How the natural roll is made."""

    advantage: bool
    disadvantage: bool
    halfling_luck: bool
    elven_accuracy: bool = False

    @property
    def keeps_lowest(self) -> bool:
        return self.disadvantage and not self.advantage

    @property
    def dice(self) -> int:
        if self.advantage == self.disadvantage:
            return 1
        return 3 if self.advantage and self.elven_accuracy else 2

    def natural(self) -> Die:
        rolled = d(20).pool(self.dice)
        if not self.halfling_luck:
            return (rolled.lowest() if self.keeps_lowest else rolled.highest()).sum()
        keep = min if self.keeps_lowest else max

        def lucky(faces: tuple[int, ...]) -> Die | int:
            least, *others = faces
            return d(20).map(lambda again: keep([again, *others])) if least == 1 else keep(faces)

        return rule(lucky)(rolled)

    def idle(self) -> Idle:
        if self.advantage and self.disadvantage:
            yield "advantage disadvantage", "advantage and disadvantage cancel"
        if self.dice < 3:
            yield "elven_accuracy", "it needs advantage"


def taken(damage: Die, resistance: bool, vulnerability: bool) -> Die:
    """Damage, not below 0, as the target feels it."""
    halved = damage // 2 if resistance else damage
    return halved * 2 if vulnerability else halved
