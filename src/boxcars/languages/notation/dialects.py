"""The ways in which Roll20, Foundry VTT and Avrae read the same text differently."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Dialect(Struct, frozen=True):
    name: str
    signs: dict[str, str] = {}
    """Comparison signs that stand for others."""
    effects: dict[str, str] = {}
    """Modifier keys that have another effect than usual."""
    capped_keys: tuple[str, ...] = ("x", "xo")
    """Keys for which `x2=6` is Foundry's capped form, which is not supported."""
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


_ALL = (
    Dialect("default"),
    Dialect(
        "roll20",
        signs={">": ">=", "<": "<="},
        effects={"cs": "mark success", "cf": "mark failure"},
        bare_test="counts",
        one_member_group="dice, each with the rest",
        rerolls_first=True,
        refuses_idle_tests=False,
        rounds_counts=True,
        remainder_follows_dividend=True,
        allows_trailing_text=True,
    ),
    Dialect(
        "foundry",
        effects={"r": "reroll once"},
        capped_keys=("x", "xo", "r", "rr"),
        bare_test="compares",
        one_member_group="total",
        joins_rerolls=False,
        refuses_idle_tests=False,
        remainder_follows_dividend=True,
    ),
    Dialect(
        "avrae",
        effects={"k": "keep"},
        bare_test="compares",
        percentile=range(0, 100, 10),
        joins_keeps=True,
        explodes_on_unequal=False,
        refuses_idle_tests=False,
        truncates_outputs=True,
        allows_trailing_text=True,
    ),
)
DIALECTS = {dialect.name: dialect for dialect in _ALL}
