"""The ways in which Roll20, Foundry VTT and Avrae read the same text differently."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from boxcars.advice import Advice, Set
from boxcars.errors import Fix


class Dialect(Struct, frozen=True):
    name: str
    title: str = "notation"
    signs: dict[str, str] = {}
    """Comparison signs that stand for others."""
    effects: dict[str, str] = {}
    """Modifier keys that have another effect than usual."""
    has_caps: bool = False
    """`x2=6` explodes on 6, at most twice."""
    bare_test: Literal["by rule", "counts", "compares"] = "by rule"
    percentile: range = range(1, 101)
    one_member_group: Literal["dice", "dice, each with the rest", "total"] = "dice"
    joins_rerolls: bool = True
    """Neighbouring rerolls or explosions act as one."""
    joins_keeps: bool = False
    """Neighbouring keeps, or drops, choose from the same pool."""
    rerolls_first: bool = False
    """Rerolls come first and touch added dice too, then explosions, then the rest."""
    explodes_on_unequal: bool = True
    """`d6!=5` explodes on 5."""
    refuses_idle_tests: bool = True
    """A reroll or explosion that no face matches is an error."""
    rounds_counts: bool = False
    remainder_follows_dividend: bool = False
    truncates_outputs: bool = False
    allows_trailing_text: bool = False
    fills_in_text: bool = False
    """A value from the sheet is put in as text, before the formula is read."""
    hyphens_join_names: bool = False
    has_dice_without_sides: bool = False
    brackets_take_modifiers: bool = False


_ALL = (
    Dialect("default"),
    Dialect(
        "roll20",
        "Roll20",
        signs={">": ">=", "<": "<="},
        effects={"cs": "mark success", "cf": "mark failure"},
        bare_test="counts",
        one_member_group="dice, each with the rest",
        rerolls_first=True,
        refuses_idle_tests=False,
        rounds_counts=True,
        fills_in_text=True,
        has_dice_without_sides=True,
        remainder_follows_dividend=True,
        allows_trailing_text=True,
    ),
    Dialect(
        "foundry",
        "Foundry",
        effects={"r": "reroll once"},
        has_caps=True,
        fills_in_text=True,
        hyphens_join_names=True,
        bare_test="compares",
        one_member_group="total",
        joins_rerolls=False,
        refuses_idle_tests=False,
        remainder_follows_dividend=True,
    ),
    Dialect(
        "avrae",
        "Avrae",
        effects={"k": "keep"},
        bare_test="compares",
        percentile=range(0, 100, 10),
        joins_keeps=True,
        brackets_take_modifiers=True,
        explodes_on_unequal=False,
        refuses_idle_tests=False,
        truncates_outputs=True,
        allows_trailing_text=True,
    ),
)
DIALECTS = {dialect.name: dialect for dialect in _ALL}


def in_dialect(name: str, lead: str) -> Advice:
    """A note that offers another dialect's reading."""
    fix = Fix(f"Read it as {DIALECTS[name].title} does", {"dialect": name})
    return Advice(Set("for that, choose {}", "dialect", name), fix, lead=lead)
