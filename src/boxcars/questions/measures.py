"""A measure: one figure that stands for an output, a statistic or a chance."""

from __future__ import annotations

import re
from fractions import Fraction

from msgspec import Struct

from boxcars.advice import naming
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.languages.numbers import read_number
from boxcars.questions.subject import Subject
from boxcars.report import figures
from boxcars.report.odds import Accuracy, Odds
from boxcars.tree.operators import COMPARISONS
from boxcars.tree.program import Output
from boxcars.tree.values import Number, Value, Word, are_ranked

_VIEWS = ("at-least", "at-most")
_STATISTICS = ("mean", "spread", "median", *_VIEWS)
_ATOMS = frozenset([int, Fraction, Word])
_MOST_OUTCOMES = 2000
_SPELLINGS = {
    r" *(-?[\d.]+)(?:\+| or more)$": r">=\1",
    r" *(-?[\d.]+) or less$": r"<=\1",
    r" *\bat least +": ">=",
    r" *\bat most +": "<=",
}
_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "=": "=="}


class Figure(Struct, frozen=True):
    """What a measure came to."""

    measure: str
    is_chance: bool
    value: Number | None
    """None if the cut would decide it."""
    accuracy: Accuracy
    lower_wins: bool
    left_out: Fraction = Fraction(0)
    doubt: Fraction = Fraction(0)
    is_partial: bool = False
    statistic: str = "mean"
    odds: Distribution | None = None
    """For a measure of every outcome, whose `statistic` is then the view to take of them."""


class Measure(Struct, frozen=True):
    name: str
    output: Output
    sign: str | None = None
    """With `bound`, the condition whose chance is wanted. Without them, the mean is."""
    bound: Value = 0
    statistic: str | None = None

    def of(self, distribution: Distribution, is_wait: bool) -> Figure:
        is_in_words = Word in distribution.kinds and not self.sign
        if self.statistic in _VIEWS or (is_in_words and not self.statistic):
            return self._of_every_outcome(distribution)
        if not (distribution.is_numeric or (self.sign and distribution.kinds <= _ATOMS)):
            message = f"'{self.output.label}' has outcomes that are not numbers"
            raise DiceError("value", f"{message}, so it cannot be measured", "sum or count them")
        if self.sign or (self.output.yes_no and not self.statistic):
            return self._chance(distribution)
        statistic, known = self.statistic or "mean", distribution.exact_mean()
        if statistic == "mean" and known is not None:
            return Figure(self.name, False, known, "exact", is_wait)
        odds = Odds(distribution)
        value = getattr(figures.figures(odds), "stdev" if statistic == "spread" else statistic)
        caveats = (
            odds.left_out,
            figures.mean_doubt(odds),
            value is None or (figures.is_partial(odds) and statistic != "median"),
        )
        return Figure(self.name, False, value, odds.accuracy, is_wait, *caveats, statistic)

    def _of_every_outcome(self, odds: Distribution) -> Figure:
        if odds.size > _MOST_OUTCOMES or not (
            self.statistic is None or odds.is_numeric or are_ranked(odds.weights)
        ):
            message = (
                f"'{self.output.label[:60]}' has too many outcomes for a line each, or no order"
            )
            raise DiceError("value", message, "measure a few chances, such as >=15")
        view = self.statistic or "exactly"
        return Figure(
            self.name, True, 0, odds.accuracy, False, odds.left_out, odds.doubt, False, view, odds
        )

    def _chance(self, distribution: Distribution) -> Figure:
        sign, bound = (self.sign, self.bound) if self.sign else ("==", 1)
        value, is_exact = chance_of(distribution, sign, bound)
        if not self.sign and distribution.true_mean is not None:
            value, is_exact = distribution.true_mean, True
        if is_exact:
            return Figure(self.name, True, value, "exact", False)
        left_out, doubt = distribution.left_out, distribution.doubt
        return Figure(self.name, True, value, distribution.accuracy, False, left_out, doubt)


def measures(text: str, subject: Subject) -> list[Measure]:
    """The measures that a text names. With no label in it, there is one for each main output."""
    text = text.strip()
    if not text:
        return [Measure(output.label, output) for output in subject.main_outputs]
    if text in subject.labels:  # it may look like a condition, as "3d6 >= 15" does
        return [Measure(text, subject.output(text))]
    if named := re.fullmatch(rf"({'|'.join(_STATISTICS)})(?: +(?:of +)?([^\d ].*|\d+d.*))?", text):
        outputs = [subject.output(named[2])] if named[2] else subject.main_outputs
        return [Measure(output.label, output, statistic=named[1]) for output in outputs]
    for spelling, plainly in _SPELLINGS.items():
        text = re.sub(spelling, plainly, text)
    found = re.fullmatch(r"(.*[^<>=!])?(<=|>=|==|!=|[<>=≥≤≠])([^<>=≥≤≠]+)", text, re.DOTALL)
    if not found:
        return [Measure(text, subject.output(text))]
    label, sign = (found[1] or "").strip(), _SIGNS.get(found[2], found[2])
    words = {str(word): word for word in subject.words}
    bound = words.get(found[3].strip().strip('"')) or _bound(found[3], text)
    if label:
        return [Measure(text, subject.output(label), sign, bound)]
    outputs = subject.main_outputs
    if len(outputs) == 1 and subject.language:
        return [Measure(text, outputs[0], sign, bound)]
    return [Measure(output.label + text, output, sign, bound) for output in outputs]


def _bound(text: str, measure: str) -> Number:
    with naming(f"in the measure '{measure[:60]}'", "a condition looks like slain>=3"):
        return read_number(text)


def chance_of(distribution: Distribution, sign: str, bound: Value) -> tuple[Fraction, bool]:
    """The chance of a condition, and whether it is exact."""

    def holds(outcome: Value) -> bool:
        return bool(COMPARISONS[sign](outcome, bound))

    weight = sum(weight for outcome, weight in distribution.weights.items() if holds(outcome))
    # What was cut still counts exactly, if all of it lies on one side of the bound.
    rest = distribution.rest_from if isinstance(bound, Number) else None
    is_decided = rest is not None and (rest > bound or (rest == bound and sign in (">=", "<")))
    if rest is not None and is_decided and holds(rest):
        weight += distribution.total - distribution.mass
    is_exact = not distribution.error and (is_decided or not distribution.is_cut)
    return Fraction(weight, distribution.total), is_exact
