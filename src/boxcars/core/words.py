"""Numbers and chances as a reader wants them: short, of any size, and never misleading."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

Real = int | Fraction | float

_LONG = 10**15
"""From here on, a number is written with an exponent."""

_READABLE_TOTAL = 10**9
_MOST_PLACES = 6
_BILLION, _TINY = 10**9, "under 1 in a billion"


def number(value: Real, places: int = 2) -> str:
    """A number for a sentence. Zeros are dropped from its end only if it is exact without them.

    >>> [number(x) for x in (35000, Fraction(7, 2), Fraction(2999, 1000), 0.001234, 6**10000)]
    ['35,000', '3.5', '3.00', '0.0012', '3.25e7781']
    """
    top, bottom = value.as_integer_ratio()
    if top and abs(top) * 10 < bottom:
        return _small(top, bottom)
    return _trimmed(top, bottom, places)


def decimal(value: Real, places: int = 2) -> str:
    """A number for a column, where all have the same places unless that would show 0.

    >>> decimal(Fraction(139, 10)), decimal(Fraction(-1, 8)), decimal(Fraction(1, 3000))
    ('13.90', '-0.13', '0.00033')
    """
    top, bottom = value.as_integer_ratio()
    if top and 2 * abs(top) * 10**places < bottom:
        return _small(top, bottom)
    return _rounded(top, bottom, places)


def percent(weight: Real, total: int = 1) -> str:
    """A chance for a sentence. Only the impossible is 0%, and only the certain 100%.

    >>> percent(20, 216), percent(Fraction(21, 25)), percent(1, 6**6), percent(1, 10**5000)
    ('9.26%', '84%', '0.0021%', '1e-4998%')
    >>> percent(6**6 - 1, 6**6), percent(10**20 - 1, 10**20)
    ('99.998%', '>99.999999%')
    """
    top, bottom = weight.as_integer_ratio()
    bottom *= total
    if top > 0 and top * 1000 < bottom:
        return _small(100 * top, bottom) + "%"
    for places in range(2, _MOST_PLACES + 1):
        if not _rounds_to_certain(top, bottom, places):
            return _trimmed(100 * top, bottom, places) + "%"
    return column_percent(top, bottom, _MOST_PLACES)


def column_percent(weight: Real, total: int = 1, places: int = 2) -> str:
    """A chance for a column, where all have the same places.

    >>> [column_percent(n, 10**6) for n in (0, 1, 160_000, 999_999, 10**6)]
    ['0.00%', '<0.01%', '16.00%', '>99.99%', '100.00%']
    """
    top, bottom = weight.as_integer_ratio()
    bottom *= total
    unit = 10**places
    if top > 0 and 200 * top * unit < bottom:
        return f"<{_rounded(1, unit, places)}%"
    if _rounds_to_certain(top, bottom, places):
        return f">{_rounded(100 * unit - 1, unit, places)}%"
    return _rounded(100 * top, bottom, places) + "%"


def ratio(weight: int, total: int) -> str | None:
    """The counts as they are, not reduced, or None if they are too long to be of use.

    >>> ratio(20, 216), ratio(1, 6**100)
    ('20/216', None)
    """
    return f"{weight}/{total}" if total <= _READABLE_TOTAL else None


def one_in(weight: Real, total: int = 1) -> str | None:
    """How often something happens, or None where that is no clearer than a percentage.

    >>> one_in(20, 216), one_in(1, 20), one_in(3, 10), one_in(3, 4)
    ('about 1 in 11', '1 in 20', 'about 1 in 3.3', None)
    """
    top, bottom = weight.as_integer_ratio()
    bottom *= total
    if top <= 0 or 2 * top > bottom:
        return None
    if bottom >= top * _LONG:
        return f"about 1 in {scientific(bottom, top)}"
    if bottom % top == 0:
        return f"1 in {bottom // top:,}"
    return "about 1 in " + _rounded(bottom, top, 1 if bottom < 10 * top else 0).removesuffix(".0")


def chance(weight: int, total: int, *, exact: bool = True) -> tuple[str, str]:
    """A chance, and the other forms of it that help. Counts are given only if they are `exact`.

    >>> chance(20, 216), chance(336, 400), chance(6, 6)
    (('9.26%', '20/216, about 1 in 11'), ('84%', '336/400'), ('100%', ''))
    """
    if not weight:
        return "0%", "never"
    if weight * _BILLION < total:
        return _TINY, percent(weight, total)
    counts = ratio(weight, total) if exact and 0 < weight < total else None
    often = None if counts and weight == 1 else one_in(weight, total)
    return percent(weight, total), ", ".join(filter(None, (counts, often)))


def spoken_chance(value: Real) -> str:
    """A chance as a player would say it.

    >>> [spoken_chance(x) for x in (0, Fraction(1, 4), Fraction(1, 6**6), 1e-16)]
    ['0% (never)', '25%', '1 in 46,656', 'under 1 in a billion']
    """
    top, bottom = value.as_integer_ratio()
    if not top or top * _BILLION < bottom:
        return _TINY if top else "0% (never)"
    return (one_in(top, bottom) if top * 10_000 < bottom else None) or percent(value)


def scientific(top: int, bottom: int = 1, figures: int = 3) -> str:
    """A ratio, not 0, with an exponent. It is good for 8 figures however long the integers are.

    >>> scientific(-12345), scientific(1, 3 * 10**5000, figures=2)
    ('-1.23e4', '3.3e-5001')
    """
    exponent, rest = divmod(math.log10(abs(top)) - math.log10(bottom), 1)
    mantissa = round(10**rest, figures - 1)
    if mantissa >= 10:
        mantissa, exponent = 1, exponent + 1
    return f"{'-' if top < 0 else ''}{mantissa:.{figures}g}e{exponent:.0f}"


def plural(count: Real, noun: str, nouns: str | None = None) -> str:
    """A count and its noun.

    >>> plural(1, "way"), plural(1200, "die", "dice")
    ('1 way', '1,200 dice')
    """
    return f"{number(count)} {noun if count == 1 else nouns or noun + 's'}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """Items in a sentence.

    >>> listed([8, 9, 10], "or")
    '8, 9 or 10'
    """
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def _rounds_to_certain(top: int, bottom: int, places: int) -> bool:
    return top < bottom and 200 * (bottom - top) * 10**places <= bottom


def _rounded(top: int, bottom: int, places: int) -> str:
    """Halves go away from zero, as they are taught at school."""
    if abs(top) >= bottom * _LONG:
        return scientific(top, bottom)
    unit = 10**places
    whole, part = divmod((2 * abs(top) * unit + bottom) // (2 * bottom), unit)
    sign = "-" if top < 0 else ""
    return f"{sign}{whole:,}.{part:0{places}}" if places else f"{sign}{whole:,}"


def _trimmed(top: int, bottom: int, places: int) -> str:
    text = _rounded(top, bottom, places)
    if "e" in text or "." not in text or top * 10**places % bottom:
        return text
    return text.rstrip("0").rstrip(".")


def _small(top: int, bottom: int) -> str:
    """Two significant figures of a number below a tenth."""
    places = 1 - math.floor(math.log10(abs(top)) - math.log10(bottom) + 1e-9)
    return _trimmed(top, bottom, places) if places <= _MOST_PLACES else scientific(top, bottom, 2)
