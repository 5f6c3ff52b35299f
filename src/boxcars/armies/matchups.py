"""A unit's attack on a target, as an ordinary question for the Warhammer calculator."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from boxcars.armies import weapons
from boxcars.armies.army import Loadout, Phase, Profile, Unit
from boxcars.core.budget import Budget
from boxcars.games.catalogue import calculator
from boxcars.games.game import FullGame

Params = dict[str, Any]

_Volley = Sequence[tuple[int, int]]
"""Places in the unit's weapons, each with how many fire."""

_FIRE_EVERYTHING = {"monster", "vehicle"}
_ONLY_WHEN_SHOOTING = ("cover", "unseen")
_OF_EACH_WEAPON = ("half_range",)


class Result(NamedTuple):
    damage: Fraction
    wiped: Fraction
    params: Params


class Matchup:
    """`situation` holds the parameters that every cell shares, such as `edition` and `cover`."""

    def __init__(
        self, unit: Unit, target: Unit, phase: Phase, situation: Mapping[str, Any], budget: Budget
    ) -> None:
        self._unit, self._target, self._phase, self._budget = unit, target, phase, budget
        idle = _ONLY_WHEN_SHOOTING if phase == "melee" else ()
        self._situation = {name: x for name, x in situation.items() if name not in idle}
        self._means: dict[object, Fraction] = {}

    def result(self) -> Result:
        params = self._best_attack()
        game = self._game(params)
        damage, wiped = (game.distribution(x).listed_mean() for x in ("damage", "wiped"))
        return Result(damage, wiped, params)

    def _best_attack(self) -> Params:
        """With each model's best choice of weapons and modes."""
        counts: Counter[int] = Counter()
        for loadout in self._unit.loadouts:
            counts.update(dict(self._best(self._choices(loadout))))
        attack = self._params(self._in_best_modes(sorted(counts.items())))
        points = self._unit.points
        return attack | ({"points": points} if points > 0 and points % 1 == 0 else {})

    def _game(self, params: Params) -> FullGame:
        return calculator("warhammer").build(params, self._budget)

    def _choices(self, loadout: Loadout) -> list[_Volley]:
        """What these models may attack with: one of these."""
        armoury, models = self._unit.weapons, loadout.models
        held = [(x.weapon, x.each * models) for x in loadout.carries]
        held = [x for x in held if armoury[x[0]].phase == self._phase]
        if self._phase == "melee":
            extras = [x for x in held if weapons.is_extra(armoury[x[0]])]
            return [sorted([(x[0], models), *extras]) for x in held if x not in extras] or [extras]
        if _FIRE_EVERYTHING & {keyword.lower() for keyword in self._unit.keywords}:
            return [held]
        pistols = [x for x in held if weapons.is_pistol(armoury[x[0]])]
        guns = [x for x in held if x not in pistols]
        return [guns, pistols] if guns and pistols else [held]

    def _best(self, choices: list[_Volley]) -> _Volley:
        if len(choices) == 1:
            return choices[0]
        return max(choices, key=lambda volley: self._mean(self._in_best_modes(volley)))

    def _in_best_modes(self, volley: _Volley) -> list[tuple[Profile, int]]:
        return [(self._best_mode(place, count), count) for place, count in volley]

    def _best_mode(self, place: int, count: int) -> Profile:
        modes = self._unit.weapons[place].modes
        return max(modes, key=lambda mode: self._mean([(mode, count)])) if modes[1:] else modes[0]

    def _mean(self, firing: list[tuple[Profile, int]]) -> Fraction:
        if (known := tuple(firing)) not in self._means:
            self._means[known] = (
                self._game(self._params(firing)).distribution("damage").listed_mean()
            )
        return self._means[known]

    def _params(self, firing: Iterable[tuple[Profile, int]]) -> Params:
        situation = dict(self._situation)
        own = {name: situation.pop(name) for name in _OF_EACH_WEAPON if name in situation}
        first, *then = profiles = [
            {"attackers": sum(count for _, count in run), **msgspec.to_builtins(profile), **own}
            for profile, run in groupby(firing, key=lambda each: each[0])
        ]
        attack = first | ({"then": then} if then else {})
        may_have_anti = "anti" in f"{[x.get('keywords') for x in profiles]}{situation}".lower()
        return attack | _defence(self._target, may_have_anti) | situation


def _defence(target: Unit, with_keywords: bool) -> Params:
    first, *others = target.defences
    params: Params = {"toughness": target.toughness, **msgspec.to_builtins(first)}
    if others:
        # A group inherits the unit's Feel No Pain, unless it says that it has none.
        none = {"feel_no_pain": "-"} if first.feel_no_pain else {}
        params["groups"] = [none | msgspec.to_builtins(each) for each in others]
    if with_keywords and target.keywords:
        params["target_keywords"] = ", ".join(each.replace(",", "") for each in target.keywords)
    return params
