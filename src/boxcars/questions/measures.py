"""A measure: one figure that stands for an output, either its mean or a chance."""

from __future__ import annotations

import re
from fractions import Fraction

from msgspec import Struct

from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.languages.numbers import read_number
from boxcars.questions.subject import Subject
from boxcars.report import figures
from boxcars.report.odds import Accuracy, Odds
from boxcars.tree.program import Output
from boxcars.tree.values import Number

_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "=": "=="}


class Figure(Struct, frozen=True):
    """What a measure came to."""

    measure: str
    is_chance: bool
    value: Number
    accuracy: Accuracy
    lower_wins: bool
    left_out: Fraction = Fraction(0)
    doubt: Fraction = Fraction(0)
    is_partial: bool = False


class Measure(Struct, frozen=True):
    name: str
    output: Output
    sign: str | None = None
    """With `bound`, the condition whose chance is wanted. Without them, the mean is."""
    bound: Number = 0

    def of(self, distribution: Distribution, is_wait: bool) -> Figure:
        if not distribution.is_numeric:
            message = f"'{self.output.label}' has outcomes that are not numbers"
            raise DiceError("value", f"{message}, so it cannot be measured", "sum or count them")
        if self.sign or self.output.yes_no:
            return self._chance(distribution)
        if (known := distribution.exact_mean()) is not None:
            return Figure(self.name, False, known, "exact", is_wait)
        odds = Odds(distribution)
        value = odds.mean() if figures.mean(odds) else 0
        caveats = odds.left_out, figures.mean_doubt(odds), figures.is_partial(odds)
        return Figure(self.name, False, value, odds.accuracy, is_wait, *caveats)

    def _chance(self, distribution: Distribution) -> Figure:
        sign, bound = (self.sign, self.bound) if self.sign else ("==", 1)
        value, is_exact = _chance(distribution, sign, bound)
        if not self.sign and distribution.true_mean is not None:
            value, is_exact = distribution.true_mean, True
        if is_exact:
            return Figure(self.name, True, value, "exact", False)
        left_out = distribution.left_out
        doubt = left_out + Fraction(distribution.error)
        return Figure(self.name, True, value, distribution.accuracy, False, left_out, doubt)


def measures(text: str, subject: Subject) -> list[Measure]:
    """The measures that a text names. With no label in it, there is one for each main output."""
    text = text.strip()
    if not text:
        return [Measure(output.label, output) for output in subject.main_outputs]
    found = re.fullmatch(r"(.*[^<>=!])?(<=|>=|==|!=|[<>=≥≤≠])([^<>=≥≤≠]+)", text, re.DOTALL)
    # A label may look like a condition, as "3d6 >= 15" does; then it is the label.
    if not found or text in subject.labels:
        return [Measure(text, subject.output(text))]
    label, sign = (found[1] or "").strip(), _SIGNS.get(found[2], found[2])
    bound = _bound(found[3], text)
    if label:
        return [Measure(text, subject.output(label), sign, bound)]
    outputs = subject.main_outputs
    if len(outputs) == 1 and subject.language:
        return [Measure(text, outputs[0], sign, bound)]
    return [Measure(output.label + text, output, sign, bound) for output in outputs]


def _bound(text: str, measure: str) -> Number:
    try:
        return read_number(text)
    except DiceError as error:
        message = f"in the measure '{measure[:60]}', {error.message}"
        raise DiceError(error.kind, message, "a condition looks like slain>=3") from None


def _chance(distribution: Distribution, sign: str, bound: Number) -> tuple[Fraction, bool]:
    """The chance of a condition, and whether it is exact."""

    def holds(outcome: Number) -> bool:
        side = "<" if outcome < bound else ">" if outcome > bound else "="
        return side != "=" if sign == "!=" else side in sign

    weight = sum(weight for outcome, weight in distribution.weights.items() if holds(outcome))
    # What was cut still counts exactly, if all of it lies on one side of the bound.
    rest = distribution.rest_from
    is_decided = rest is not None and (rest > bound or (rest == bound and sign in (">=", "<")))
    if rest is not None and is_decided and holds(rest):
        weight += distribution.total - distribution.mass
    is_exact = not distribution.error and (is_decided or not distribution.is_cut)
    return Fraction(weight, distribution.total), is_exact
