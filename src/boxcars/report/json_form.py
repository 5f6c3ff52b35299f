"""An answer as JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import msgspec

from boxcars.advice import BATCH, FrontEnd, worded
from boxcars.core.budget import Budget
from boxcars.core.digits import digits
from boxcars.report.answer import Answer, Check, Point, Result, Roll, Solution, Sweep
from boxcars.report.costs import charge_listing
from boxcars.report.errors import fixes_data
from boxcars.report.figures import figures
from boxcars.report.intervals import wilson
from boxcars.report.odds import Odds
from boxcars.report.outcomes import check_depth
from boxcars.report.statistics import as_float, probabilities
from boxcars.tree.values import Bag, Pair, Value

Json = dict[str, Any]

_SAFE = 2**53
"""JavaScript rounds integers beyond this."""


def encode(data: Any, *, ascii_only: bool = False) -> str:
    """JSON on one line."""
    if not ascii_only:
        try:
            text = msgspec.json.encode(data).decode()
            if text.isascii() or text.isprintable():
                return text
        except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can hold
            pass
    import json

    return json.dumps(data, separators=(",", ":"))


def answer_data(
    answer: Answer,
    fractions: bool | None = None,
    budget: Budget | None = None,
    front_end: FrontEnd = BATCH,
) -> Json:
    """The answer as lists and dictionaries. It is refused if they would not fit the budget."""
    fractions = answer.fractions if fractions is None else fractions
    charge_listing(answer, "json", fractions, budget or Budget())
    data: Json = {
        "language": answer.language,
        "summary": answer.summary,
        "settings": _setting(answer.settings),
        "notes": [worded(note, front_end) for note in answer.notes],
        **fixes_data(answer.fixes),
    }
    if answer.sweep:
        data["sweep"] = _sweep(answer.sweep)
    elif answer.rolls:
        data["rolls"] = [_roll(roll) for roll in answer.rolls]
    elif answer.outputs or not answer.exhibits:
        data["outputs"] = [_output(result, fractions) for result in answer.outputs]
    for exhibit in answer.exhibits:
        for name, field in exhibit.fields().items():  # each build may add to a list
            data[name] = data[name] + field if name in data else field
    if answer.partial:
        data |= {"partial": True, "stopped_by": answer.stopped_by}
    if answer.solutions:
        data["solutions"] = [_solution(solution) for solution in answer.solutions]
    if answer.dialect is not None:
        data["dialect"] = answer.dialect
    if answer.main_output is not None:
        data["main_output"] = answer.main_output
    if answer.seed is not None:
        data["seed"] = outcome_data(answer.seed)
    if answer.working is not None:
        data["working"] = answer.working
    return data


def outcome_data(value: Value, depth: int = 0) -> Any:
    """
    >>> [outcome_data(x) for x in (3, Fraction(7, 2), Bag((1, 2)), (1, "hit"))]
    [3, '7/2', [1, 2], {'tuple': [1, {'text': 'hit'}]}]
    """
    if isinstance(value, int | Fraction):
        is_safe = value.denominator == 1 and -_SAFE <= value <= _SAFE
        return int(value) if is_safe else digits(value)
    if not isinstance(value, tuple | Pair):
        return {"text": str(value)}
    if type(value) is Bag and set(map(type, value)) == {int} and _are_safe(value):
        return list(value)
    check_depth(depth)
    parts = (value.first, value.second) if isinstance(value, Pair) else value
    written = [outcome_data(part, depth + 1) for part in parts]
    return written if type(value) is Bag else {"tuple": written}


def _are_safe(rising: Sequence[int]) -> bool:
    return rising[0] >= -_SAFE and rising[-1] <= _SAFE


def _output(result: Result, fractions: bool) -> Json:
    odds = result.odds
    data: Json = {"label": result.label, "reading": result.reading, "accuracy": odds.accuracy}
    if result.build is not None:
        data["build"] = result.build
    if result.yes_no:
        data["yes_no"] = True
    data |= _chances(odds) | {"left_out": float(odds.left_out)}
    if error := odds._distribution.error:
        data["error_bound"] = error
    if fractions and odds.accuracy in ("exact", "cut"):
        data["weights"] = [digits(weight) for weight in odds._counts]
        data["total"] = digits(odds.total)
    data |= _statistics(odds)
    if odds.samples:
        data |= _sample(odds)
    if result.check:
        data["check"] = _check(result.check)
    return data


def _chances(odds: Odds) -> Json:
    outcomes = list(odds)
    is_plain = odds._distribution.is_whole and _are_safe(outcomes)
    return {
        "outcomes": outcomes if is_plain else [outcome_data(outcome) for outcome in outcomes],
        "probabilities": probabilities(odds._counts, odds.total),
    }


def _statistics(odds: Odds) -> Json:
    found = figures(odds)
    if found is None:
        return {"mean": None, "stdev": None, "mean_deviation": None}
    return {
        "mean": as_float(found.mean),
        **({"mean_fraction": digits(found.mean or 0)} if found.mean_is_exact else {}),
        "stdev": as_float(found.stdev),
        "mean_deviation": as_float(found.mean_deviation),
    }


def _sample(odds: Odds) -> Json:
    has_mean = odds.total > 1 and odds._statistics
    return {
        "samples": odds.total,
        "intervals": [list(wilson(count, odds.total)) for count in odds._counts],
        "mean_interval": [as_float(end) for end in odds.mean_interval()] if has_mean else None,
    }


def _check(check: Check) -> Json:
    return {"verdict": check.verdict, "p_value": check.p_value, **_chances(check.exact)}


def _roll(roll: Roll) -> Json:
    data = {
        "label": roll.label,
        "value": outcome_data(roll.value),
        "text": roll.text,
        "detail": roll.detail,
    }
    if roll.terms:
        data["terms"] = _setting(roll.terms)
    if roll.build is not None:
        data["build"] = roll.build
    return data


def _sweep(sweep: Sweep) -> Json:
    return {
        "axes": [{"name": axis.name, "values": _setting(axis.values)} for axis in sweep.axes],
        "series": [
            {
                "build": series.build,
                "measure": series.measure,
                "accuracy": series.accuracy,
                "left_out": float(series.left_out),
                "is_chance": series.is_chance,
                "statistic": series.kind,
                "values": [as_float(value) for value in series.values],
            }
            for series in sweep.series
        ],
    }


def _solution(solution: Solution) -> Json:
    return {
        "build": solution.build,
        "reached": solution.reached,
        "at": _setting(solution.at),
        "value": as_float(solution.value),
        "before": _point(solution.before),
        "boundary": _point(solution.boundary),
    }


def _point(point: Point | None) -> Json | None:
    return {"at": _setting(point.at), "value": as_float(point.value)} if point else None


def _setting(value: Any) -> Any:
    """Plain data that can be sent back as a parameter and mean the same: 0.25, but "1/3"."""
    match value:
        case None | bool() | float():
            return value
        case int() if -_SAFE <= value <= _SAFE:
            return value
        case list() | tuple() | range():
            return [_setting(part) for part in value]
        case Fraction() if value.denominator > 1 and _is_short_decimal(value):
            return float(value)
        case int() | Fraction():
            return outcome_data(value)
        case msgspec.Struct():
            return {name: _setting(getattr(value, name)) for name in value.__struct_fields__}
        case Mapping():
            return {str(name): _setting(part) for name, part in value.items()}
    return str(value)


def _is_short_decimal(number: Fraction) -> bool:
    return abs(number) < _SAFE and Fraction(repr(float(number))) == number
