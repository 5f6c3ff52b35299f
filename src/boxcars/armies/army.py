"""An army list as read: only what the dice need. It travels as JSON, in a question."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from boxcars import limits

Phase = Literal["shooting", "melee"]
PHASES: tuple[Phase, ...] = ("shooting", "melee")

_Count = Annotated[int, Meta(ge=1, le=limits.UNIT_MODELS)]
_Points = Annotated[int, Meta(ge=-(10**9), le=10**9)] | Annotated[float, Meta(ge=-1e9, le=1e9)]


class _Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Profile(_Record, frozen=True):
    """One line of a datasheet's weapons. Its fields are parameters of the calculator."""

    name: str
    attacks: int | str
    strength: int | str
    ap: int
    damage: int | str
    skill: int | None = None
    keywords: str = ""


class Weapon(_Record, frozen=True):
    phase: Phase
    modes: Annotated[tuple[Profile, ...], Meta(min_length=1, max_length=limits.PROFILES)]


class Carried(_Record, frozen=True):
    weapon: Annotated[int, Meta(ge=0)]
    """Its place in the unit's weapons."""
    each: _Count


class Loadout(_Record, frozen=True):
    """Models that carry the same weapons."""

    models: _Count
    carries: tuple[Carried, ...]


class Defence(_Record, frozen=True):
    """Models that take damage in the same way. Its fields are parameters of the calculator."""

    models: _Count
    wounds: int
    save: int
    invulnerable: int | None = None
    feel_no_pain: int | None = None


class Unit(_Record, frozen=True):
    name: str
    points: _Points
    models: int
    keywords: tuple[str, ...] = ()
    toughness: int | None = None
    defences: tuple[Defence, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    """In file order, which is the order in which they fire."""
    loadouts: tuple[Loadout, ...] = ()
    guesses: tuple[str, ...] = ()
    not_applied: tuple[str, ...] = ()
    problem: str | None = None
    """Why it cannot be read."""

    def __post_init__(self) -> None:
        carried = (each.weapon for loadout in self.loadouts for each in loadout.carries)
        if max(carried, default=-1) >= len(self.weapons):
            raise ValueError("a loadout names a weapon that the unit does not have")
        if not (self.problem or (self.toughness and self.defences)):
            raise ValueError("a unit needs `toughness` and `defences`")

    def can_attack(self, phase: Phase) -> bool:
        carried = (self.weapons[x.weapon] for loadout in self.loadouts for x in loadout.carries)
        return not self.problem and any(weapon.phase == phase for weapon in carried)


class Army(_Record, frozen=True):
    name: str
    edition: Literal[10, 11]
    points: _Points
    units: Annotated[tuple[Unit, ...], Meta(min_length=1, max_length=limits.ARMY_UNITS)]
    not_applied: tuple[str, ...] = ()
    """The rules of its faction and detachment."""
