"""Read each kind of parameter from what a user gave, and write it back for the answer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from msgspec import Struct

from boxcars import limits
from boxcars.advice import Name, part_of, suggestion
from boxcars.dice import Die
from boxcars.dice.rollable import output_of
from boxcars.errors import DiceError
from boxcars.games.odds_cache import OddsCache
from boxcars.games.parameters import Kind, Parameter
from boxcars.games.wording import exactly, rate
from boxcars.languages.numbers import plain_signs, read_number
from boxcars.report.odds import Odds

_SWITCH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "0"], False
)
_PLAIN_DICE = r"[1-9]?[dD][2-9]([-+][0-9])?"
_TERM = r"([-+])(?:([0-9]*)d([0-9]+)|([0-9]+))(?: ?\[( ?[^\W\d][\w ]{0,30})\])?"


class Dice(Struct, frozen=True, eq=False):
    """A roll that the user wrote, with the least and most that it gives (None: no end)."""

    text: str
    die: Die
    least: int
    most: int | None


class Term(Struct, frozen=True):
    count: int
    """A negative count is subtracted."""
    sides: int
    """With 0, the count is a flat number."""
    type: str | None


class Sum(Struct, frozen=True):
    """Dice and flat numbers, kept apart because a critical hit doubles only the dice."""

    text: str
    terms: tuple[Term, ...]
    """Each has the damage type of its own tag, or else of the next one."""

    @property
    def has_dice(self) -> bool:
        return any(term.sides and term.count > 0 for term in self.terms)


def read(parameter: Parameter, given: object, cache: OddsCache) -> Any:
    """The value of a parameter, or a refusal that names it."""
    try:
        if parameter.spellings and (
            isinstance(given, str) or (type(given) is int and 0 < given < 99)
        ):
            given = parameter.spellings.get(plain_signs(str(given)).lower(), given)
        if given is None:
            return None
        if parameter.kind == "dice":
            return _dice(parameter, given, cache)
        return _READERS[parameter.kind](parameter, given)
    except DiceError as error:
        raise part_of(Name(parameter.name), error, parameter.name) from None


def written(parameter: Parameter, value: Any) -> Any:
    """A value as JSON, in a form that `read` takes back."""
    if isinstance(value, Dice | Sum):
        return int(value.text) if re.fullmatch(r"-?\d{1,15}", value.text) else value.text
    if parameter.kind == "chance":
        return rate(value)
    if parameter.kind in ("int", "number"):
        return int(value) if value.denominator == 1 and abs(value) < 2**53 else exactly(value)
    return value


def _quoted(given: object) -> str:
    return repr(given[:40]) if isinstance(given, str) else f"this {type(given).__name__}"


def _short(number: int | Fraction) -> Fraction:
    if max(abs(number.numerator), number.denominator) >= 10**limits.PARAMETER_DIGITS:
        message = f"this number is longer than the limit of {limits.PARAMETER_DIGITS} digits"
        raise DiceError("limit", message, "this limit is fixed")
    return Fraction(number)


def _number(parameter: Parameter, given: object) -> Fraction:
    number = _short(read_number(given))
    low, high = parameter.minimum, parameter.maximum
    if (low is not None and number < low) or (high is not None and number > high):
        wanted = f"{low} or more" if high is None else f"from {low} to {high}"
        raise DiceError("value", f"expected {wanted}, but got {exactly(number)}", parameter.help)
    return number


def _int(parameter: Parameter, given: object) -> int:
    if isinstance(given, str) and parameter.maximum is not None:
        given = _without_pluses(plain_signs(given), parameter.suffix)
    number = _number(parameter, given)
    if number.denominator != 1:
        raise DiceError("value", f"expected a whole number, but got {exactly(number)}")
    return number.numerator


def _without_pluses(text: str, suffix: str) -> str:
    bare = text.rstrip("+")
    if text[len(bare) :] not in ("", "+", suffix):
        hint = "4++ is an invulnerable save, and 5+++ a Feel No Pain"
        raise DiceError("value", f"expected a roll like 3+, but got {_quoted(text)}", hint)
    return bare or text


def _chance(parameter: Parameter, given: object) -> Fraction:
    product = Fraction(1)
    for factor in plain_signs(given).split("*") if isinstance(given, str) else [given]:
        product = _short(product * _short(read_number(factor)))
    if not 0 <= product <= 1:
        is_bare = 1 < product <= 100 and "%" not in str(given)
        hint = f"did you mean {exactly(product)}%?" if is_bare else "write it like 0.29 or 29%"
        raise DiceError("value", f"expected a chance from 0 to 1, but got {exactly(product)}", hint)
    if parameter.positive and product == 0:
        raise DiceError("value", "expected a chance above 0", parameter.help)
    return product


def switch(given: object) -> bool:
    word = str(given).strip().lower() if isinstance(given, str) or given in (0, 1) else ""
    if word not in _SWITCH:
        raise DiceError("value", f"expected true or false, but got {_quoted(given)}")
    return _SWITCH[word]


def _choice(parameter: Parameter, given: object) -> str:
    word = plain_signs(given).lower().replace("_", "-") if isinstance(given, str) else ""
    if word not in parameter.choices:
        hint = suggestion(word, parameter.choices)
        raise DiceError("value", f"{_quoted(given)} is not one of its choices", hint)
    return word


def _text(parameter: Parameter, given: object) -> str:
    """Free text, or words with commas between them."""
    parts = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(x, str) or (type(x) is int and abs(x) < 10**15) for x in parts):
        raise DiceError("value", f"expected text, but got {_quoted(given)}")
    text = " ".join(", ".join(map(str, parts)).split())
    limits.check(len(text), limits.PARAMETER_TEXT, "this is longer than {} characters")
    if parameter.choices:
        chosen = {_choice(parameter, word) for word in words_in(text)}
        return ",".join(word for word in parameter.choices if word in chosen)
    return text


def words_in(text: str | None) -> list[str]:
    """
    >>> words_in("Fire,  cold, and acid "), words_in("[Heavy] [Blast]"), words_in("-")
    (['Fire', 'cold', 'acid'], ['[Heavy]', '[Blast]'], [])
    """
    words = map(plain_signs, re.split(r"[,;](?: and )?|(?<=\]) ?(?=\[)", text or ""))
    return [word for word in words if word.lower() not in ("", "-", "none")]


def _as_text(given: object) -> str:
    text = plain_signs(given) if isinstance(given, str) else exactly(_short(read_number(given)))
    limits.check(len(text), limits.PROGRAM_BYTES, "this is longer than {} bytes")
    return text


def _dice(parameter: Parameter, given: object, cache: OddsCache) -> Dice:
    text = output_of(given).label if isinstance(given, Die) else _as_text(given)
    if re.fullmatch(r"[-+]?[0-9]+", text):
        number = int(_number(parameter, text))
        return _fixed(text, number)
    if not isinstance(given, Die) and re.fullmatch(_PLAIN_DICE, text):
        die, odds = _plain(text)
    else:
        die = given if isinstance(given, Die) else cache.parse(text)
        odds = cache.odds(die)
    if not all(type(outcome) is int for outcome in odds.weights):
        hint = "write it like 3 or D6+1, or round it with floor(...)"
        raise DiceError("value", f"{_quoted(text)} does not always give one whole number", hint)
    least, most = (int(_short(end(odds.weights))) for end in (min, max))
    if parameter.minimum is not None and least < parameter.minimum:
        message = f"expected {parameter.minimum} or more, but {_quoted(text)} can give {least}"
        raise DiceError("value", message, f"write max({text[:40]}, {parameter.minimum})")
    return Dice(text, die, least, None if odds.left_out else most)


@lru_cache(maxsize=256)
def _fixed(text: str, number: int) -> Dice:
    return Dice(text, Die([number]), number, number)


@lru_cache(maxsize=256)
def _plain(text: str) -> tuple[Die, Odds]:
    """An army list has the same few rolls hundreds of times."""
    cache = OddsCache()
    die = cache.parse(text)
    return die, cache.odds(die)


def _sum(parameter: Parameter, given: object) -> Sum:
    if isinstance(given, Die):
        hint = "write it like '2d6+4', since a critical hit doubles only the dice"
        raise DiceError("value", "expected a sum as text, but got a Die", hint)
    text = _as_text(given)
    signed = re.sub(r" ?([-+]) ?", r"\1", text if text.startswith(("+", "-")) else f"+{text}")
    if re.sub(_TERM, "", signed.lower()):
        hint = "only NdS terms and whole numbers fit here, since a critical hit doubles the dice"
        raise DiceError("value", f"expected a sum like 2d6+4, but got {_quoted(text)}", hint)
    written = re.findall(_TERM, signed.lower())
    tags = [""]
    for *_, tag in reversed(written):
        tags.append(tag.strip() or tags[-1])
    counts: Counter[tuple[bool, int, str | None]] = Counter()
    for (mark, count, sides, flat, _), tag in zip(written, reversed(tags[1:]), strict=True):
        if sides and _int(parameter, sides) == 0:
            raise DiceError("value", "a die needs at least one side")
        key = mark == "-", _int(parameter, sides or 0), tag or None
        counts[key] += _int(parameter, flat or count or 1)
    terms = (Term(-n if minus else n, sides, tag) for (minus, sides, tag), n in counts.items())
    return Sum(text, tuple(term for term in terms if term.count or term.type))


_READERS: dict[Kind, Callable[[Parameter, object], object]] = {
    "int": _int,
    "flag": lambda _, given: switch(given),
    "number": _number,
    "chance": _chance,
    "sum": _sum,
    "choice": _choice,
    "text": _text,
}
