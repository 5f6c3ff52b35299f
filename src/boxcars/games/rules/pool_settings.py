"""A pool's parameters, and the games that give it defaults."""

from __future__ import annotations

from typing import Any

from boxcars.advice import phrase
from boxcars.games.parameters import parameter
from boxcars.games.settings import Idle, Settings
from boxcars.games.spelling import misfit, refusal

_PRESETS: dict[str, dict[str, object]] = {
    "shadowrun": {"sides": 6, "target": 5},
    "shadowrun4": {"sides": 6, "target": 5},
    "owod": {"sides": 10, "target": 6, "ones_cancel": True},
    "nwod": {"sides": 10, "target": 8, "again": 10},
    "exalted": {"sides": 10, "target": 7, "double": 10},
    "blades": {},
    "year-zero": {},
}
_COUNTING = ("", "shadowrun", "shadowrun4", "owod", "nwod", "exalted")
_YEAR_ZERO = ("year-zero",)


def _count(label: str, meaning: str, presets: tuple[str, ...] = _COUNTING, **details: Any) -> Any:
    return parameter("int", label, meaning, presets=presets, **{"minimum": 0, **details})


_TITLES = {
    "shadowrun": "Shadowrun 5",
    "shadowrun4": "Shadowrun 4",
    "owod": "World of Darkness (20th)",
    "nwod": "World of Darkness (2004)",
    "exalted": "Exalted",
    "blades": "Blades in the Dark",
    "year-zero": "Year Zero",
}


class PoolSettings(Settings):
    PRESETS = _PRESETS

    preset: str | None = parameter(
        "choice", "Game", "a known game's defaults and outputs", names=_TITLES, common=True
    )
    size: int = parameter(
        "int", "Dice", "the dice in the pool; negative only in nwod", required=True, usual=(0, 20)
    )
    sides: int = _count("Sides", "the sides of each die", minimum=2, required=True, usual=(2, 20))
    target: int = _count(
        "Target", "the lowest face that is a success", minimum=2, required=True, usual=(2, 10)
    )
    need: int = _count(
        "Needed",
        "the successes needed",
        (*_COUNTING, *_YEAR_ZERO),
        default=1,
        usual=(0, 10),
        common=True,
    )
    again: int = _count("Again on", "the lowest face that adds a die; 0 is off", default=0)
    double: int = _count("Double on", "the lowest face that counts twice; 0 is off", default=0)
    rote: bool = parameter("flag", "Rote", "roll each failure again, once", presets=_COUNTING)
    ones_cancel: bool = parameter(
        "flag", "Ones cancel", "each 1 removes a success", presets=_COUNTING
    )
    ignore_ones: int = _count("Ones ignored", "the 1s that are forgiven", default=0, usual=(0, 5))
    limit: int | None = _count("Limit", "the most successes that count", usual=(1, 12))
    edge: int = _count(
        "Edge", "dice added by Push the Limit", ("shadowrun", "shadowrun4"), default=0, usual=(0, 7)
    )
    skill_dice: int = _count(
        "Skill dice", "the skill dice", _YEAR_ZERO, default=0, usual=(0, 5), common=True
    )
    gear_dice: int = _count(
        "Gear dice", "the gear dice", _YEAR_ZERO, default=0, usual=(0, 5), common=True
    )
    push: str = parameter(
        "choice",
        "Push",
        "when to push the roll",
        default="never",
        choices=("never", "failed", "always"),
        presets=_YEAR_ZERO,
        common=True,
    )

    @property
    def is_chance_die(self) -> bool:
        return self.preset == "nwod" and self.size <= 0

    @property
    def sixes_explode(self) -> bool:
        """Edge does that, except in a 4th edition Long Shot."""
        return self.edge > 0 and (self.preset == "shadowrun" or self.size > 0)

    def check(self) -> None:
        if self.size < 0 and self.preset != "nwod":
            problem = f"expected 0 or more, but got {self.size}"
            raise misfit("size", problem, "only the preset nwod takes a negative size")
        if self.edge and self.rote:
            says = "cannot be given together with edge: a test allows one use of Edge"
            raise refusal("rote", says, "leave one out", "value")
        if (self.preset or "") in _COUNTING:
            self._check_faces()

    def _check_faces(self) -> None:
        if self.target > self.sides:
            problem = f"a die with {self.sides} sides cannot show {self.target}"
            raise misfit("target", problem, f"make it {self.sides} or less")
        for name, face in ("again", self.again), ("double", self.double):
            if face and not self.target <= face <= self.sides:
                problem = f"expected a face from {self.target} to {self.sides}, not {face}"
                raise misfit(name, problem, "0 turns it off")
        if self.sixes_explode and not self.target <= 6 <= self.sides:
            raise misfit("edge", "it needs a 6 to be a success", "check sides and target")
        if self.is_chance_die and self.sides < 10:
            raise misfit("sides", "a chance die needs a 10", "make it 10")

    def idle(self) -> Idle:
        if self.edge:
            yield "limit", "edge lifts it"
        if self.sixes_explode and self.again != 6:
            yield "again", "edge sets it to 6"
        if self.is_chance_die:
            yield "target double", "a chance die scores one success, on a 10"
        if self.is_chance_die and self.again:
            yield "again", "a chance die rolls again only on a 10"
        if not self.ones_cancel and self.preset not in ("owod", "exalted"):
            yield "ignore_ones", phrase("{ones_cancel} is off")
        most = self.size * (2 if self.double else 1)
        if self.limit is not None and not self.again and self.limit >= max(most, 1):
            yield "limit", "the pool cannot pass it"
        if self.push == "failed" and self.need == 0:
            yield "push", "no roll fails when none are needed"
