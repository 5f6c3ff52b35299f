"""Benchmark workloads: a program for boxcars, and the same distribution in Icepool.

The programs are model-written, in the plain style a user would type. Each Icepool function is the
fastest way found to ask Icepool 2.1.3 the same question.

Closed workloads must match Icepool exactly. Open-ended ones are cut short on both sides, in
different places, so their chances are compared within `tolerance`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeAlias

import icepool
from icepool import d

Die: TypeAlias = "icepool.Die[Any]"
Language: TypeAlias = Literal["notation", "troll", "anydice"]

CUTOFF = Fraction(1, 10**12)
"""boxcars stops an open-ended roll when less than this mass remains."""


@dataclass(frozen=True)
class Workload:
    """One question, as program text and as Icepool code."""

    name: str
    language: Language
    program: str
    build_icepool: Callable[[], Die]
    open_ended: bool = False

    @property
    def tolerance(self) -> Fraction:
        """Largest allowed difference between the two answers, per outcome."""
        return 2 * CUTOFF if self.open_ended else Fraction(0)


def explosion_depth(dice: int, sides: int) -> int:
    """Fewest extra rolls per die that leave less than CUTOFF for the whole pool."""
    depth = 0
    while Fraction(dice, sides ** (depth + 1)) >= CUTOFF:
        depth += 1
    return depth


def _exploding(dice: int, sides: int) -> Die:
    return d(sides).explode(depth=explosion_depth(dice, sides))


def _sum_of(dice: int, die: Die) -> Die:
    """`dice @ die` by doubling; plain `1000 @ d(6)` raises RecursionError."""
    if dice == 1:
        return die
    half = _sum_of(dice // 2, die)
    return half + half + die if dice % 2 else half + half


def _cancel() -> Die:
    return _sum_of(600, icepool.Die({-1: 1, 0: 6, 1: 3}))


def _mixed_sum() -> Die:
    total: Die = 60 @ d(20)
    for sides in (12, 10, 8, 6, 4):
        for _ in range(60):
            total = total + d(sides)
    return total


def _mixed_keep() -> Die:
    pool = icepool.Pool({d(sides): 20 for sides in (4, 6, 8, 10, 12, 20)})
    return pool.highest(20).sum()


def _product() -> Die:
    total: Die = d(20)
    for _ in range(7):
        total = total * d(20)
    return total


def _opposed() -> Die:
    return d(6).pool(20).sort_pair(">", d(6).pool(20)).size()


def _risk_battle() -> Die:
    @cache
    def kills(attackers: int, defenders: int) -> Die:
        # Trim both pools: Icepool 2.1.3 pairs 1 die against 2 wrongly.
        pairs = min(attackers, defenders)
        attack = d(6).pool(attackers).highest(pairs)
        return attack.sort_pair(">", d(6).pool(defenders).highest(pairs)).size()

    def fight(a: int, b: int) -> Any:
        if a == 0 or b == 0:
            return a, b
        pairs = min(a, b, 2)
        return kills(min(a, 3), min(b, 2)).map(lambda k: (a - pairs + k, b - k))

    end = icepool.Die([(100, 100)]).map(fight, star=True, repeat=200)
    return end.map(lambda a, b: a - b, star=True)


def _rounds_to_kill() -> Die:
    """Written as a loop, which is many times faster than `time_to_sum`."""
    hit_points = 400
    damage = (d(20) >= 9).if_else(2 @ d(6) + 3, 1).simplify()
    dealt: Die = icepool.Die([0])
    weights = {}
    for turn in range(1, hit_points + 1):
        dealt = dealt + damage
        scale = damage.denominator() ** (hit_points - turn)
        weights[turn] = dealt.quantity(">=", hit_points) * scale
        dealt = dealt.truncate(max_outcome=hit_points - 1)
    return icepool.Die(weights)


def _volley() -> Die:
    def wound(total: int, damage: int) -> int:
        return total + min(damage, 4 - total % 4)

    shot = ((d(6) >= 3) & (d(6) >= 4) & (d(6) < 5)).if_else(d(6), 0)
    return icepool.Die([0]).map(wound, shot, repeat=200) // 4


_CANCEL_ANYDICE = """\
function: net S:s { result: (S >= 8) - (S = 1) }
output [net 600d10]
"""

_TOP_TWO = """\
function: top S:s { result: 1@S + 2@S }
output [top 100d100]
"""

_STRAIGHT = """\
function: straight S:s {
  BEST: 0
  RUN: 0
  loop X over {1..20} {
    if (S = X) > 0 { RUN: RUN + 1 } else { RUN: 0 }
    if RUN > BEST { BEST: RUN }
  }
  result: BEST
}
output [straight 40d20]
"""

_OPPOSED = """\
a := 20d6;
b := 20d6;
count (foreach i in 1..20 do (min (largest i b)) < (min (largest i a)))
"""

_RISK_BATTLE = """\
set "maximum function depth" to 500
function: kills A:s versus B:s {
  K: 1@A > 1@B
  if (#A > 1) & (#B > 1) { K: K + (2@A > 2@B) }
  result: K
}
function: after K:n of A:n versus B:n {
  PAIRS: [lowest of 2 and [lowest of A and B]]
  result: [battle A - PAIRS + K versus B - K]
}
function: battle A:n versus B:n {
  if (A = 0) | (B = 0) { result: A - B }
  K: [kills [lowest of A and 3]d6 versus [lowest of B and 2]d6]
  result: [after K of A versus B]
}
output [battle 100 versus 100]
"""

_ROUNDS_TO_KILL = """\
set "maximum function depth" to 500
function: attack ROLL:n {
  if ROLL >= 9 { result: 2d6 + 3 }
  result: 1
}
DAMAGE: [attack d20]
function: rounds HP:n {
  if HP <= 0 { result: 0 }
  result: 1 + [rounds HP - DAMAGE]
}
output [rounds 400]
"""

_VOLLEY = """\
function: wound TOTAL:n by DAMAGE:n {
  LEFT: 4 - (TOTAL - TOTAL / 4 * 4)
  result: TOTAL + [lowest of DAMAGE and LEFT]
}
SHOT: (d6 >= 3) * (d6 >= 4) * (d6 < 5) * d6
TOTAL: 0
loop I over {1..200} { TOTAL: [wound TOTAL by SHOT] }
output TOTAL / 4
"""


WORKLOADS: list[Workload] = [
    Workload("sum-many", "notation", "1000d6", lambda: _sum_of(1000, d(6))),
    Workload("sum-wide", "notation", "100d100", lambda: _sum_of(100, d(100))),
    Workload("sum-mixed", "notation", "60d4+60d6+60d8+60d10+60d12+60d20", _mixed_sum),
    Workload("keep-high", "notation", "200d20kh20", lambda: d(20).highest(200, 20)),
    Workload("keep-low", "notation", "60d20kl30", lambda: d(20).lowest(60, 30)),
    Workload("keep-most", "notation", "100d6kh95", lambda: d(6).highest(100, 95)),
    Workload(
        "keep-middle",
        "anydice",
        "output {26..35}@60d20",
        lambda: d(20).pool(60)[25:35].sum(),
    ),
    Workload(
        "keep-mixed",
        "troll",
        "sum (largest 20 {20d4, 20d6, 20d8, 20d10, 20d12, 20d20})",
        _mixed_keep,
    ),
    Workload(
        "keep-group",
        "notation",
        "{60d6,50d8,40d10}kh2",
        lambda: icepool.highest(60 @ d(6), 50 @ d(8), 40 @ d(10), keep=2),
    ),
    Workload(
        "explode-sum",
        "notation",
        "40d6!",
        lambda: 40 @ _exploding(40, 6),
        open_ended=True,
    ),
    Workload(
        "roll-and-keep",
        "notation",
        "10d10!!kh5",
        lambda: _exploding(10, 10).highest(10, 5),
        open_ended=True,
    ),
    Workload(
        "successes",
        "notation",
        "1000d10cs>=8",
        lambda: icepool.Die({0: 7, 1: 3}).pool(1000).sum(),
    ),
    Workload("cancel-troll", "troll", "x := 600d10; (count 7<x) - (count 1=x)", _cancel),
    Workload("cancel-anydice", "anydice", _CANCEL_ANYDICE, _cancel),
    Workload("top-two", "anydice", _TOP_TWO, lambda: d(100).highest(100, 2)),
    Workload("random-count", "notation", "(20d20)d6", lambda: (20 @ d(20)) @ d(6)),
    Workload("product-chain", "notation", "*".join(["d20"] * 8), _product),
    Workload(
        "product-sums",
        "notation",
        "40d20*40d20",
        lambda: (40 @ d(20)) * (40 @ d(20)),
    ),
    Workload(
        "largest-set",
        "troll",
        "x := 100d10; max (foreach i in 1..10 do count i=x)",
        lambda: d(10).pool(100).largest_count(),
    ),
    Workload("straight", "anydice", _STRAIGHT, lambda: d(20).pool(40).largest_straight()),
    Workload("opposed", "troll", _OPPOSED, _opposed),
    Workload("risk-battle", "anydice", _RISK_BATTLE, _risk_battle),
    Workload("rounds-to-kill", "anydice", _ROUNDS_TO_KILL, _rounds_to_kill),
    Workload("volley", "anydice", _VOLLEY, _volley),
]

TEN_TIMES: dict[str, dict[str, str]] = {
    "sum-many": {"1000": "10000"},
    "sum-wide": {"100d": "1000d"},
    "sum-mixed": {"60": "600"},
    "keep-high": {"200d20kh20": "2000d20kh200"},
    "keep-low": {"60d20kl30": "600d20kl300"},
    "keep-most": {"100d6kh95": "1000d6kh950"},
    "keep-middle": {"{26..35}@60": "{251..350}@600"},
    "keep-mixed": {"20d": "200d"},
    "keep-group": {"0d": "00d"},
    "explode-sum": {"40": "400"},
    "roll-and-keep": {"10d10!!kh5": "100d10!!kh50"},
    "successes": {"1000": "10000"},
    "cancel-troll": {"600": "6000"},
    "cancel-anydice": {"600": "6000"},
    "top-two": {"100d": "1000d"},
    "random-count": {"20d20": "200d20"},
    "product-chain": {"d20": "d200"},
    "product-sums": {"40d": "400d"},
    "largest-set": {"100d": "1000d"},
    "straight": {"40d": "400d"},
    "opposed": {"20": "200"},
    "risk-battle": {"100": "1000", "500": "5000"},
    "rounds-to-kill": {"400": "4000", "500": "5000"},
    "volley": {"200": "2000"},
}
"""What to replace in each program for ten times the dice, sides, troops or hit points."""
