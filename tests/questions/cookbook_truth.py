"""The headline figure of each recipe, by brute force or as published. Nothing here uses boxcars.

Each entry is the outcome whose chance is meant (None for the mean), and the right value.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb


def rolls(*sides):
    return product(*(range(1, n + 1) if isinstance(n, int) else n for n in sides))


def mean(score, *sides):
    scores = [score(*roll) for roll in rolls(*sides)]
    return Fraction(sum(scores), len(scores))


def acing(sides, enough):
    """An exploding die as equally likely totals, followed until they reach `enough`."""
    if enough <= sides:
        return list(range(1, sides + 1))
    again = [sides + x for x in acing(sides, enough - sides)]
    return [*range(1, sides)] * len(again) + again


def pathfinder(natural):
    margin = natural + 12 - 18
    degree = 3 if margin >= 10 else 2 if margin >= 0 else 1 if margin > -10 else 0
    return degree + (natural == 20) - (natural == 1) >= 3


def vampire(*dice):
    pairs = dice.count(10) // 2
    return sum(x >= 6 for x in dice) + 2 * pairs >= 3 and pairs > 0 and 10 in dice[:2]


def year_zero(*dice):
    return 1 if 6 in dice else 0 if 1 in dice else Fraction(5**4 - 4**4, 6**4)


def l5r():
    """A die that explodes totals 10 and one more die, and only reaching 20 matters."""
    chances = {x: Fraction(1, 10 if x < 10 else 100) for x in range(1, 21) if x != 10}
    return sum(
        chances[a] * chances[b] * chances[c] * chances[d]
        for a, b, c, d in product(chances, repeat=4)
        if sum(sorted((a, b, c, d))[2:]) >= 20
    )


def infinity(a, b, c, theirs):
    top, theirs = max(x if x <= 13 else 0 for x in (a, b, c)), theirs if theirs <= 11 else 0
    return (top == 13) == (theirs == 11) and (top == 13 or top == theirs)


@cache
def risk(a, b):
    if not a or not b:
        return int(not b)

    def after(*dice):
        ours, theirs = sorted(dice[: min(a, 3)])[::-1], sorted(dice[min(a, 3) :])[::-1]
        pairs = [x > y for x, y in zip(ours, theirs, strict=False)]
        return risk(a - pairs.count(False), b - sum(pairs))

    return mean(after, *[6] * (min(a, 3) + min(b, 2)))


@cache
def pig(total):
    return total if total >= 20 else sum(pig(total + x) for x in range(2, 7)) / Fraction(6)


@cache
def farkle(dice, banked):
    worth = 0
    for ones, fives in product(range(dice + 1), repeat=2):
        if 0 <= (left := dice - ones - fives) < dice:
            total = banked + 100 * ones + 50 * fives
            best = total if total >= 1000 else max(total, farkle(left or 6, total))
            worth += comb(dice, ones) * comb(dice - ones, fives) * 4**left * best
    return Fraction(worth, 6**dice)


SHOE = [*range(1, 10), *[10] * 4]


@cache
def dealer(total, mine):
    if total < 17:
        return mean(lambda card: dealer(total + card, mine), SHOE)
    return 1 if total > 21 else (mine > total) - (mine < total)


@cache
def blackjack(total):
    return -1 if total > 21 else max(dealer(7, total), mean(lambda x: blackjack(total + x), SHOE))


def swing(ac, bonus, dice, extra):
    def damage(a):
        return 2 * dice + extra if a == 20 else (a > 1 and a + bonus >= ac) * (dice + extra)

    return mean(damage, 20)


GREEN, YELLOW, PURPLE = [0] * 4 + [1] * 3 + [2], [0] * 4 + [1] * 6 + [2] * 2, [0] * 5 + [-1, -1, -2]
MODIFIED = [0, 1, *[2] * 5, *[3] * 6, *[4] * 5, 5, 6]
FATE = [-1, 0, 1]

TRUTH = {
    "pbta": lambda: ("strong hit", mean(lambda a, b: a + b + 1 >= 10, 6, 6)),
    "ironsworn": lambda: (("strong hit", 1), mean(lambda a, b, c: a + 2 > b == c, 6, 10, 10)),
    "daggerheart": lambda: ("success, hope", mean(lambda a, b: a > b and a + b >= 12, 12, 12)),
    "savage-worlds": lambda: ("raise", mean(lambda a, b: max(a, b) >= 8, 8, acing(6, 8))),
    "cthulhu": lambda: (
        "extreme",
        mean(lambda a, b, u: 1 < min((10 * t + u) or 100 for t in (a, b)) <= 12, *[range(10)] * 3),
    ),
    "pathfinder": lambda: ("critical success", mean(pathfinder, 20)),
    "dnd-attack": lambda: (None, 3 * swing(15, 5, Fraction(9, 2), 3)),
    "ability-scores": lambda: (18, 1 - mean(lambda *d: sum(d) - min(d) < 18, 6, 6, 6, 6) ** 6),
    "fate": lambda: ("with style", mean(lambda *d: sum(d) >= 3, *[FATE] * 4)),
    "gurps": lambda: (1, Fraction(160, 216)),
    "traveller": lambda: (1, mean(lambda *d: sum(d) - min(d) >= 7, 6, 6, 6)),
    "blades": lambda: ("full", mean(lambda *d: d.count(6) == 1, 6, 6)),
    "vampire": lambda: ("messy", mean(vampire, *[10] * 5)),
    "year-zero": lambda: ((1, 0), mean(year_zero, 6, 6, 6, 6)),
    "one-roll": lambda: (1, 1 - Fraction(10 * 9 * 8 * 7 * 6, 10**5)),
    "cortex": lambda: (1, mean(lambda *d: sum(sorted(x * (x > 1) for x in d)[1:]) > 11, 6, 8, 10)),
    "l5r": lambda: (1, l5r()),
    "shadowrun": lambda: (1, mean(lambda *d: d.count(1) > 3, *[6] * 6)),
    "genesys": lambda: (1, mean(lambda *d: sum(d) > 0, YELLOW, YELLOW, GREEN, PURPLE, PURPLE)),
    "x-wing": lambda: (
        None,
        mean(lambda *d: max(0, sum(x > 2 for x in d[:3]) - sum(x > 5 for x in d[3:])), *[8] * 5),
    ),
    "infinity": lambda: ((0, 0), mean(infinity, 20, 20, 20, 20)),
    "risk": lambda: (1, risk(5, 5)),
    "craps": lambda: ("win", Fraction(244, 495)),
    "catan": lambda: (0, mean(lambda a, b: a + b not in (5, 6, 9), 6, 6) ** 4),
    "opening-hand": lambda: (
        1,
        Fraction(sum(comb(24, n) * comb(36, 7 - n) for n in range(2, 6)), comb(60, 7)),
    ),
    "poker": lambda: ("pair", Fraction(1_098_240, 2_598_960)),
    "gloomhaven": lambda: (None, mean(max, list(combinations(MODIFIED, 2)))),
    "yahtzee": lambda: (1, Fraction(2_783_176, 6**10)),
    "pig": lambda: (None, pig(0)),
    "farkle": lambda: (None, farkle(6, 0)),
    "blackjack": lambda: (None, blackjack(12)),
    "power-attack": lambda: (
        None,
        mean(lambda ac: max(swing(ac, 7, 7, 4), swing(ac, 2, 7, 14)), range(11, 23)),
    ),
}
