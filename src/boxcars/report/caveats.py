"""How far the figures of an answer can be trusted, if they are not exact."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Answer, Result
from boxcars.report.blocks import Block, Paragraph
from boxcars.report.figures import is_mean_unknown, is_partial, is_spread_unknown
from boxcars.report.phrases import Named

_MAY_HIDE = "may hide much of the true mean and spread."


def warnings_about(answer: Answer) -> list[str]:
    """Notes that every form of the answer must carry."""
    cut = [result for result in answer.outputs if result.odds.left_out and result.odds]
    notes = [note for result in cut if (note := _warning(result))]
    if answer.sweep and any(series.is_partial for series in answer.sweep.series):
        notes.append(f"What is left out at some points {_MAY_HIDE}")
    return list(dict.fromkeys(notes))[:3]


def _warning(result: Result) -> str | None:
    odds, name = result.odds, phrases.brief(result.label)
    if is_spread_unknown(odds):
        figure = "mean" if is_mean_unknown(odds) else "spread"
        return (
            f"{name or 'This'} has no {figure} that can be given: its rarest results are so large "
            f"that the {figure} depends on where the roll is cut. It may be infinite."
        )
    return f"What is left out of {name or 'this roll'} {_MAY_HIDE}" if is_partial(odds) else None


def caveats(answer: Answer) -> Iterator[Block]:
    named = phrases.named(answer.outputs)
    distributions = [result.odds._distribution for result in answer.outputs]
    for name, result in named:
        if result.check:
            yield Paragraph(f"{name}: " * (len(named) > 1) + result.check.verdict)
    if samples := max((result.odds.samples or 0 for result in answer.outputs), default=0):
        seed = "" if answer.seed is None else f"; the seed {answer.seed} repeats them"
        yield Paragraph(f"Sampled from {words.plural(samples, 'roll')}{seed}.", "aside")
    if cut := [(name, result) for name, result in named if result.odds.left_out]:
        yield _left_out(cut, is_alone=len(named) == 1)
    is_approximate = any(result.odds.accuracy == "approximate" for result in answer.outputs)
    series = answer.sweep.series if answer.sweep else ()
    if most := max((one.left_out for one in series), default=None):
        yield _cut_short(f"up to {_little(most)} is left out at each point")
    if is_approximate or any(one.accuracy == "approximate" for one in series):
        error = max((distribution.error for distribution in distributions), default=0)
        bound = f", which moves no chance by more than {words.number(error)}" if error else ""
        if any(distribution.has_roots for distribution in distributions):
            bound = ", so two irrational numbers that should be equal may not be"
        yield Paragraph(f"Approximate: numbers were rounded along the way{bound}.", "aside")


def _left_out(cut: Named, is_alone: bool) -> Paragraph:
    name, result = max(cut, key=lambda pair: pair[1].odds.left_out)
    most = result.odds.left_out
    whose = "" if is_alone else f" of {name}" if len(cut) == 1 else " of each endless output"
    return _cut_short(f"{'up to ' * (len(cut) > 1)}{_little(most)} is left out{whose}")


def _little(chance: Fraction) -> str:
    return words.number(chance) if chance < 1e-6 else words.percent(chance)


def _cut_short(how_much: str) -> Paragraph:
    return Paragraph(f"Cut short: a chance of {how_much}.", "aside")
