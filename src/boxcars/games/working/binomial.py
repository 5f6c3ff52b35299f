"""The binomial formula, a row for each number of successes."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import comb

from boxcars.core.words import column_percent, number, percent, plural
from boxcars.games.wording import figure, raised

Noun = tuple[str, str]
"""Its singular and its plural."""

_MOST_ROWS = 8


def at_least(
    need: int, tries: int, chance: Fraction, answer: Fraction, *, of: Noun, by: Noun, result: str
) -> Iterator[str]:
    """The steps to `need` or more successes. `result` is a clause such as "you succeed"."""
    goal = f"You need {plural(need, *of)} from {plural(tries, *by)}."
    if not 0 < need <= tries or chance in (0, 1):
        yield f"{goal} Luck cannot change that, so {result} {percent(answer)} of the time."
    elif need <= tries - need + 1:
        table, short = _table(range(need), tries, chance, of, 1 - answer)
        yield f"{goal} It is quicker to add up the ways to fall short:\n{table}"
        yield f"{_comes_to(short, need)}, so {result} {percent(1 - short)} of the time."
    else:
        table, enough = _table(range(need, tries + 1), tries, chance, of, answer)
        yield f"{goal} Add up the ways to get there:\n{table}"
        yield f"So {result} {percent(enough)} of the time."


def _comes_to(total: Fraction, rows: int) -> str:
    if rows == 1:
        return f"That is {percent(total)}"
    return f"These come to {percent(total)} before rounding"


def _table(
    counts: range, tries: int, chance: Fraction, noun: Noun, total: Fraction
) -> tuple[str, Fraction]:
    """The rows and their sum. If there are too many to show, the sum is the `total` given."""
    hit, miss = chance.numerator, chance.denominator - chance.numerator
    rolls = chance.denominator**tries
    is_whole = len(counts) <= _MOST_ROWS
    shown = counts if is_whole else [*counts[:3], counts[-1]]
    weights = {n: comb(tries, n) * hit**n * miss ** (tries - n) for n in shown}
    lines = _aligned(
        [_row(n, tries, chance, noun, column_percent(weights[n], rolls)) for n in shown]
    )
    if is_whole:
        return "\n".join(lines), Fraction(sum(weights.values()), rolls)
    return "\n".join([*lines[:-1], "  ...", lines[-1]]), total


def _row(count: int, tries: int, chance: Fraction, noun: Noun, share: str) -> tuple[str, ...]:
    ways = comb(tries, count)
    powers = ((chance, count), (1 - chance, tries - count))
    product = " x ".join(raised(figure(base), times) for base, times in powers if times)
    return f"{plural(count, *noun)}:", number(ways), "way" if ways == 1 else "ways", product, share


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    wide = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        f"  {label:<{wide[0]}} {ways:>{wide[1]}} {unit:<{wide[2]}}"
        f" x {product:<{wide[3]}} = {share:>{wide[4]}}"
        for label, ways, unit, product, share in rows
    ]
