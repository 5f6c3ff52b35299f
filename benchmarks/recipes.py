"""Cookbook recipes against Icepool, and games of choice against plain memoised solvers.

    python -m benchmarks.recipes

The rivals are model-written, as fast as we could make them. Each run has a fresh process.
"""

import gc
import multiprocessing
import sys
import time
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod
from typing import Any

import icepool
from icepool import Die, Vector

RUNS = 9


def genesys() -> Any:
    """Both nets ride in one number, which Icepool adds much faster than vectors."""

    def die(*faces: str) -> Any:
        worth = {"s": 100, "f": -100, "a": 1, "t": -1}
        return Die([sum(map(worth.__getitem__, face)) for face in faces])

    green = die("", "s", "s", "ss", "a", "a", "sa", "aa")
    yellow = die("", "s", "s", "ss", "ss", "a", "sa", "sa", "sa", "aa", "aa", "s")
    purple = die("", "f", "ff", "t", "t", "t", "tt", "ft")
    red = die("", "f", "f", "ff", "ff", "t", "t", "ft", "ft", "tt", "tt", "f")
    total = 4 @ yellow + 3 @ green + 4 @ purple + 2 @ red
    return {((x + 50) // 100, (x + 50) % 100 - 50): total.probability(x) for x in total}


def one_roll() -> Any:
    odds = icepool.d10.pool(15).largest_count_and_outcome().reroll(lambda x: x[0] < 2, depth="inf")
    return {tuple(x): odds.probability(x) for x in odds}


def vampire() -> Any:
    def result(pool: Any, hunger: Any) -> str:
        pairs = (pool[1] + hunger[1]) // 2
        if pool[0] + hunger[0] + 2 * pairs < 8:
            return "bestial" if hunger[2] else "failure"
        return "win" if not pairs else "messy" if hunger[1] else "critical"

    plain = Die([Vector((int(x >= 6), int(x == 10))) for x in range(1, 11)])
    hungry = Die([Vector((int(x >= 6), int(x == 10), int(x == 1))) for x in range(1, 11)])
    odds = icepool.map(result, 10 @ plain, 5 @ hungry, star=False)
    return {x: odds.probability(x) for x in odds}


def yahtzee() -> Fraction:
    @cache
    def throws(count: int) -> list[tuple[tuple[int, ...], Fraction]]:
        return [
            (x, Fraction(factorial(count), 6**count * prod(map(factorial, Counter(x).values()))))
            for x in combinations_with_replacement(range(1, 7), count)
        ]

    @cache
    def after_keeping(kept: tuple[int, ...], left: int) -> Fraction:
        rolls = throws(5 - len(kept))
        return sum((p * worth(tuple(sorted(kept + x)), left) for x, p in rolls), Fraction(0))

    @cache
    def worth(roll: tuple[int, ...], left: int) -> Fraction:
        if not left:
            return Fraction(roll[0] == roll[-1])
        keeps = {sum(some, ()) for some in product(*(((), (x,)) for x in roll))}
        return max(after_keeping(kept, left - 1) for kept in keeps)

    return after_keeping((), 2)


def pig() -> dict[int, Fraction]:
    @cache
    def turn(total: int) -> dict[int, Fraction]:
        held, rolled = {total: Fraction(1)}, {0: Fraction(1, 6)}
        for face in range(2, 7) if total < 100 else ():
            for points, chance in turn(total + face).items():
                rolled[points] = rolled.get(points, 0) + chance / 6
        return rolled if sum(x * chance for x, chance in rolled.items()) > total else held

    return turn(0)


RACES: dict[str, tuple[Callable[[], Any], dict[str, int], str]] = {
    "genesys": (genesys, {"Y": 4, "G": 3, "P": 4, "R": 2}, "Net symbols"),
    "one-roll": (one_roll, {"N": 15}, "Width and height"),
    "vampire": (vampire, {"N": 10, "H": 5, "difficulty": 8}, "Test"),
    "yahtzee": (yahtzee, {}, "Yahtzee"),
    "pig": (pig, {}, "Points"),
}


def theirs(name: str) -> tuple[float, Any]:
    gc.collect()  # or what the imports left may be collected on the clock
    start = time.process_time()
    found = RACES[name][0]()
    return time.process_time() - start, found


def ours(name: str) -> tuple[float, Any]:
    from boxcars import ask
    from boxcars.engine import exact
    from boxcars.questions import cookbook

    _, params, label = RACES[name]
    program = cookbook.recipe(name).program
    exact.preload()
    ask(program="best(sum(2d2), 3)")  # imports are not timed
    gc.collect()
    start = time.process_time()
    odds = ask(program=program, params=params, outputs=[label]).outputs[0].odds
    found = odds.mean() if name == "yahtzee" else list(odds.values())  # fractions, as theirs are
    return time.process_time() - start, sorted(found) if isinstance(found, list) else found


def best_of(side: Callable[[str], tuple[float, Any]], name: str) -> tuple[float, Any]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        return min((fresh.apply(side, (name,)) for _ in range(RUNS)), key=lambda run: run[0])


def main() -> None:
    print("| Recipe | Rival ms | boxcars ms | Ratio |\n|---|--:|--:|--:|")
    for name in RACES:
        (rival, expected), (own, found) = best_of(theirs, name), best_of(ours, name)
        if found != (sorted(expected.values()) if isinstance(expected, dict) else expected):
            sys.exit(f"{name}: the answers differ")
        print(f"| {name} | {rival * 1000:.1f} | {own * 1000:.1f} | {rival / own:.2f} |")


if __name__ == "__main__":
    main()
