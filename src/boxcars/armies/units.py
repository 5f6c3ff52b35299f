"""One unit of a roster, model by model.

A roster gives totals: five models, and under them four rifles and one flamer. Rules speak of single
models, so the weapons and saves are dealt out to those, and equal models are then grouped again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, field

from boxcars import limits
from boxcars.armies import characteristics as read
from boxcars.armies import saves, weapons
from boxcars.armies.army import Carried, Defence, Loadout, Unit, Weapon
from boxcars.armies.characteristics import Unreadable, key, tidy
from boxcars.armies.roster import Cost, Profile, Selection
from boxcars.games.rules.warhammer.keywords import read_keywords

Armoury = Mapping[str, Sequence[Profile]]
"""Weapon profiles, by the key of a name that they go by."""

_MOST_POINTS = 1e6


def points(costs: Sequence[Cost]) -> int | float:
    values = (each.value for each in costs if each.name.strip().lower() in ("pts", "points"))
    total = sum(value for value in values if abs(value) <= _MOST_POINTS)
    total = min(max(total, -_MOST_POINTS), _MOST_POINTS)
    return int(total) if total == int(total) else total


def armoury(selections: Sequence[Selection]) -> Armoury:
    """What a weapon's selection can borrow if its own profile is missing. The first wins."""
    found: dict[str, Sequence[Profile]] = {}
    for each in (each for top in selections for each in top.walk()):
        if (profiles := weapons.profiles_on(each)) and each.type == "upgrade":
            found.setdefault(key(each.name), profiles)
        for profile in profiles:
            found.setdefault(key(profile.name), [profile])
    return found


def unit(selection: Selection, in_list: Armoury) -> Unit:
    """The unit, with a `problem` in place of its profiles if it cannot be read."""
    below = list(selection.walk())
    name = tidy(selection.name) or "Unnamed unit"
    cost = points([cost for each in below for cost in each.costs])
    models = sum(each.number for each in below if each.type == "model")
    try:
        return _Reader(selection, in_list).unit(name, cost, models)
    except Unreadable as why:
        return Unit(name, cost, models, problem=str(why))


class _Model(Struct, eq=False):
    selection: Selection
    carries: Counter[int] = field(default_factory=Counter)
    load: Counter[object] = field(default_factory=Counter)
    """How many weapons it has of each role."""
    saves: dict[saves.Kind, int] = field(default_factory=dict)


class _Reader:
    def __init__(self, top: Selection, in_list: Armoury) -> None:
        self._top = top
        self._in_unit, self._in_list = armoury([top]), in_list
        self._weapons: list[Weapon] = []
        self._guesses: list[str] = []
        self._not_applied: list[str] = []
        self._parents = {child: each for each in top.walk() for child in each.selections}
        self._profiles_read = 0
        _check_size(list(top.walk()))
        kinds = [each for each in top.walk() if each.type == "model" and each.number]
        self._kinds = {kind: [_Model(kind) for _ in range(kind.number)] for kind in kinds}
        if not kinds:
            self._guess("it lists no models, so it is taken as one")
            self._kinds = {top: [_Model(top)]}
        self._models = [model for models in self._kinds.values() for model in models]
        self._lines = [(x, self._holder(each)) for each in top.walk() for x in _stat_lines(each)]
        self._own_saves = {
            tidy(x.name) for x in top.profiles if key(x.name).startswith("invulnerable")
        }

    def unit(self, name: str, cost: int | float, models: int) -> Unit:
        lines = {kind: self._stat_line(kind) for kind in self._kinds}
        for kind, line in lines.items():
            self._add_printed_save(line, self._kinds[kind])
        for selection in self._top.walk():
            if selection.number:
                self._add_weapons(selection)
        self._add_abilities()
        categories = (tidy(each.name).removeprefix("Faction: ") for each in self._top.categories)
        return Unit(
            name,
            cost,
            models,
            keywords=tuple(dict.fromkeys(categories)),
            toughness=self._toughness(list(lines.values())),
            defences=tuple(self._defences(lines)),
            weapons=tuple(self._weapons),
            loadouts=tuple(self._loadouts()),
            guesses=tuple(dict.fromkeys(self._guesses)),
            not_applied=tuple(dict.fromkeys(filter(None, self._not_applied))),
        )

    def _guess(self, words: str) -> None:
        self._guesses.append(words)

    def _holder(self, selection: Selection) -> Selection | None:
        """The model that this is or belongs to, or None if it is the whole unit's."""
        while selection not in self._kinds and selection in self._parents:
            selection = self._parents[selection]
        return selection if selection in self._kinds else None

    def _bearers(self, selection: Selection) -> list[_Model]:
        holder = self._holder(selection)
        return self._kinds[holder] if holder else self._models

    # Stat lines

    def _stat_line(self, kind: Selection) -> Profile:
        """The model's own, or else the unit's, or else that of another model in it."""
        lines = self._lines
        own = [line for line, holder in lines if holder is kind]
        shared = [line for line, holder in lines if holder in (None, self._top)]
        choices = list(dict.fromkeys(own or shared or [line for line, _ in lines]))
        if not choices:
            raise Unreadable("it has no Unit profile")
        line = max(choices, key=lambda each: read.likeness(kind.name, each.name))
        is_open = len({(x["T"], x["W"], x["SV"], x["InSv"]) for x in choices}) > 1
        if key(line.name) != key(kind.name) and (is_open or not (own or shared)):
            self._guess(f"{tidy(kind.name)} takes the profile of {tidy(line.name)}")
        return line

    def _toughness(self, lines: list[Profile]) -> int:
        values = {read.whole(line, "T") for line in lines}
        if len(values) > 1:
            self._guess(f"its models differ in Toughness, so all take the highest, {max(values)}")
        return max(values)

    def _defences(self, lines: Mapping[Selection, Profile]) -> Iterator[Defence]:
        bodies = {kind: (read.whole(line, "W"), read.save(line)) for kind, line in lines.items()}
        alike = Counter(
            (*bodies[x.selection], x.saves.get("invulnerable"), x.saves.get("feel_no_pain"))
            for x in self._models
        )
        return (Defence(models, *rest) for rest, models in alike.items())

    # Weapons

    def _add_weapons(self, selection: Selection) -> None:
        profiles = self._profiles(selection)
        self._profiles_read += len(profiles)
        _check(self._profiles_read, limits.UNIT_PROFILES, "weapon profiles")
        found = list(weapons.weapons(profiles, self._guess))
        bearers = self._bearers(selection)
        for weapon in found:
            count = selection.number * self._multiple(selection, weapon, len(found) == 1)
            _check(count, limits.UNIT_MODELS, "weapons of one kind")
            if not self._holder(selection) and count != len(bearers):
                name = weapon.modes[0].name
                self._guess(f"no model is named for {name}, so the least armed carry it")
            self._deal(weapon, count, bearers)

    def _profiles(self, selection: Selection) -> Sequence[Profile]:
        if own := weapons.profiles_on(selection):
            # A model may hold a profile for which a bare selection below it gives the count.
            bare = {key(each.name) for each in selection.selections if _is_bare(each)}
            return [each for each in own if key(each.name) not in bare]
        name = key(selection.name)
        borrowed = self._in_unit.get(name) or self._in_list.get(name)
        if not (borrowed and _is_bare(selection)):
            return ()
        source = "this unit" if name in self._in_unit else "another unit"
        self._guess(f"{tidy(selection.name)} has no profile, so it takes the one in {source}")
        return borrowed

    def _multiple(self, selection: Selection, weapon: Weapon, is_alone: bool) -> int:
        """How many weapons each one of this selection is, by its name or that of its wrapper."""
        if selection.type != "upgrade":
            return 1
        named, count = selection, weapons.count_in_name(selection.name, weapon, is_alone)
        wrapper = self._parents[selection]
        is_only = sum(each.name == selection.name for each in wrapper.selections) == 1
        if (
            count == 1
            and is_only
            and (wrapper.type, wrapper.number) == ("upgrade", selection.number)
        ):
            named, count = wrapper, weapons.count_in_name(wrapper.name, weapon, False)
        if count > 1:
            self._guess(f"{tidy(named.name)} counts as {count} of {weapon.modes[0].name}")
        return count

    def _deal(self, weapon: Weapon, count: int, bearers: list[_Model]) -> None:
        """Share the weapons out evenly. Any left over go to those with fewest of their role."""
        role = weapon.phase, weapons.is_pistol(weapon), weapons.is_extra(weapon)
        each, spare = divmod(count, len(bearers))
        for place, model in enumerate(sorted(bearers, key=lambda model: model.load[role])):
            if share := each + (place < spare):
                model.carries[len(self._weapons)] = share
                model.load[role] += share
        self._weapons.append(weapon)
        for mode in weapon.modes:
            keywords = read_keywords(mode.keywords)
            self._not_applied += map(tidy, keywords.unknown)
            if "Hazardous" in keywords:
                self._not_applied.append("Hazardous")
            if "One Shot" in keywords:
                self._guess(f"{mode.name} fires its one shot")

    def _loadouts(self) -> Iterator[Loadout]:
        alike = Counter(tuple(model.carries.items()) for model in self._models if model.carries)
        for carries, models in alike.items():
            yield Loadout(models, tuple(Carried(*each) for each in carries))

    # Abilities

    def _add_printed_save(self, line: Profile, models: list[_Model]) -> None:
        if not read.is_blank(line, "InSv"):
            try:
                _give(models, "invulnerable", read.whole(line, "InSv", 2, 6))
            except Unreadable:
                self._not_applied.append(f"the invulnerable save {tidy(line['InSv'])}")

    def _add_abilities(self) -> None:
        abilities = [
            (selection, tidy(each.name), each["Description"])
            for selection in self._top.walk()
            for each in selection.profiles
            if selection.number and each.kind not in ("unit", *weapons.PHASE_OF_KIND)
        ]
        for ability in abilities:
            self._apply(*ability)
        # A rule is often there only to explain an ability, whose words then have the last say.
        explained = {(x.kind, x.roll) for _, *words in abilities for x in saves.grants(*words)}
        for selection in self._top.walk():
            if selection.type == "upgrade" and weapons.profiles_on(selection):
                continue  # its rules explain the weapon's keywords
            for rule in selection.rules if selection.number else ():
                if not any((x.kind, x.roll) in explained for x in saves.grants(rule.name)):
                    self._apply(selection, tidy(rule.name))

    def _apply(self, selection: Selection, name: str, description: str = "") -> None:
        grants = saves.grants(name, description)
        sure = [each for each in grants if not each.is_conditional]
        for each in set(sure):
            _give(self._covered(selection, name, each), each.kind, each.roll)
        if not sure:
            self._not_applied.append(name)
        elif len(sure) < len(grants) or not (
            saves.is_titled(name) or saves.says_no_more(description)
        ):
            self._not_applied.append(f"the rest of {name}")

    def _covered(self, selection: Selection, name: str, grant: saves.Grant) -> list[_Model]:
        if selection is self._top:
            return self._named_in(name) or self._models
        if grant.covers_unit:
            return self._models
        bearers = self._bearers(selection)
        if selection.type != "upgrade" or selection.number >= len(bearers):
            return bearers
        self._guess(f"the last models in line carry {name}")
        return bearers[-selection.number :]

    def _named_in(self, ability: str) -> list[_Model]:
        """The models of "Invulnerable Save: Name", if the unit has several such abilities."""
        kinds = [
            x for x in self._kinds if ability in self._own_saves and key(x.name) in key(ability)
        ]
        if kinds and len(self._own_saves) == 1:
            if len(kinds) < len(self._kinds):
                self._guess(f"{ability} is taken to cover the whole unit")
            return []
        return [model for kind in kinds for model in self._kinds[kind]]


def _check_size(below: list[Selection]) -> None:
    if not all(0 <= each.number <= limits.UNIT_MODELS for each in below):
        raise Unreadable(f"a count in it is not between 0 and {limits.UNIT_MODELS}")
    kinds = [each for each in below if each.type == "model"]
    _check(sum(each.number for each in kinds), limits.UNIT_MODELS, "models")
    _check(len(kinds), limits.UNIT_KINDS, "kinds of model")
    _check(sum(len(_stat_lines(each)) for each in below), limits.UNIT_KINDS, "stat lines")
    _check(sum(1 + len(x.profiles) + len(x.rules) for x in below), limits.UNIT_ENTRIES, "entries")


def _check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Unreadable(f"it has more than the limit of {limit:,} {things}")


def _stat_lines(selection: Selection) -> list[Profile]:
    return [each for each in selection.profiles if each.kind == "unit"]


def _is_bare(selection: Selection) -> bool:
    return selection.type == "upgrade" and not (selection.profiles or selection.selections)


def _give(models: list[_Model], kind: saves.Kind, roll: int) -> None:
    for model in models:
        model.saves[kind] = min(roll, model.saves.get(kind, roll))
