"""The sentence that opens an answer about odds or rolls."""

from __future__ import annotations

from collections.abc import Sequence

from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Answer, Result, Roll
from boxcars.report.figures import is_mean_unknown, is_partial, mean
from boxcars.report.grids import on_side
from boxcars.report.outcomes import in_short
from boxcars.tree.values import Value

_FEW = 3


def summary(answer: Answer) -> str:
    if answer.sweep:
        from boxcars.report.trends import sweep_summary

        return sweep_summary(answer.sweep, answer.solutions)
    if answer.rolls:
        return _rolled(answer.rolls)
    results = [result for result in answer.outputs if result.label == answer.main_output]
    results = results or answer.outputs
    if not results:
        return "There is nothing to show."
    # Chances and averages do not compare, so the first output's kind speaks for the rest.
    named = phrases.named(results)
    shown = [pair for pair in named if pair[1].odds] or named[:1]
    alike = {name: result for name, result in shown if result.yes_no == shown[0][1].yes_no}
    if len(alike) == 1:
        return _one(_spoken(shown[0][0], answer) or "The roll", shown[0][1])
    return _several(list(alike), list(alike.values()), answer)


def _spoken(label: str, answer: Answer) -> str:
    """A calculator's `rounds_to_kill` is read as words. A program's labels are the user's own."""
    caption = answer._captions and answer._captions.outputs.get(label)
    return caption.label if caption else label


def _one(name: str, result: Result) -> str:
    odds = result.odds
    if not odds:
        return f"{name} has no result."
    if result.yes_no:
        return f"{name}: {phrases.chance_of_yes(odds)}."
    average = mean(odds)
    if odds.samples and average is not None:
        rolls = words.plural(odds.samples, "roll")
        return f"{name} averaged {words.number(average)} in {rolls}."
    if len(odds) == 1 and odds.accuracy == "exact":
        return f"{name} is always {_outcome(result, next(iter(odds)))}."
    if is_mean_unknown(odds):
        return f"{name} has no mean that can be given."
    if average is None:
        return f"{name} {_likeliest(result)}."
    is_unsure = is_partial(odds) and odds._distribution.true_mean is None
    return f"{name} averages {words.number(average)}{' as far as it is listed' * is_unsure}."


def _outcome(result: Result, value: Value) -> str:
    """In the words of the table below."""
    if not result.sides:
        return in_short(value)
    down, across = result.sides
    return f"[{on_side(down, value.first)}, {on_side(across, value.second)}]"


def _likeliest(result: Result) -> str:
    odds = result.odds
    weights = odds._distribution.weights
    best = max(weights.values())
    tied = [outcome for outcome, weight in weights.items() if weight == best]
    count = words.plural(len(weights), "result")
    if len(tied) == len(weights):
        return f"has {count}, each with a chance of {words.percent(best, odds.total)}"
    chance = words.percent(best, odds.total)
    if len(tied) > 1:
        return f"has {count}; the {len(tied):,} likeliest have a chance of {chance} each"
    return f"has {count}; the likeliest is {_outcome(result, tied[0])} ({chance})"


def _several(names: Sequence[str], results: Sequence[Result], answer: Answer) -> str:
    values = [mean(result.odds) for result in results]
    known = [value for value in values if value is not None]
    if len(known) < len(results):
        return f"The odds of {words.plural(len(results), 'output')}."
    is_sure = all(result.odds.accuracy == "exact" for result in results)
    say = words.spoken_chance if is_sure else _near_chance
    say = say if results[0].yes_no else words.number
    label = phrases.brief(_spoken(results[0].label, answer))
    is_shared = len({result.label for result in results}) == 1 and label not in names
    if results[0].yes_no:
        lead = f"The chance of {label} is" if is_shared else "The chance is"
    else:
        lead = f"{label} averages" if is_shared else "The average is"
    if len(set(known)) == 1:
        return f"{lead} {say(known[0])} with {'either' if len(known) == 2 else 'each'}."
    ranked = sorted(zip(known, names, strict=True), key=lambda pair: -pair[0])
    figures = [f"{say(value)} with {name}" for value, name in ranked]
    if len(figures) <= _FEW:
        return f"{lead} {words.listed(figures)}."
    return f"{lead} between {figures[-1]} and {figures[0]}."


def _near_chance(value: words.Real) -> str:
    """What a sample or a cut does not show may still happen."""
    return words.spoken_chance(value) if value else "about 0%"


def _rolled(rolls: Sequence[Roll]) -> str:
    if len(rolls) > 10:
        return f"{len(rolls):,} rolls."
    return f"Rolled {words.listed(phrases.brief(roll.text) or 'nothing' for roll in rolls)}."
