"""The working of best play: the strategy in a few lines, and what it gains."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.rerolls import Pick
from boxcars.engine.exact import player
from boxcars.engine.exact.game import Game, RerollGame
from boxcars.engine.working.figures import amount
from boxcars.engine.working.policies import Policy, faces, policies
from boxcars.tree import display
from boxcars.tree.nodes import Node
from boxcars.tree.values import Bag, Number, Value, describe, in_order

Actions = dict[tuple[Value, ...], str]

_MOST_LINES = 6
_MOST_CHOICES = 4
_MOST_RUNS = 4
_WORK_TO_COMPARE = 2.0


def strategy(node: Node, odds: Distribution, game: Game, budget: Budget) -> list[str]:
    steps: list[str] = []
    choices = [policy for policy in policies(game) if not policy.is_rerolls]
    for policy in choices[:_MOST_CHOICES]:
        lines = list(_lines(policy))
        steps += [f"The choice {policy.choice} goes as follows."] * (len(choices) > 1)
        steps += [line[0].upper() + line[1:] for line in _few(lines)]
    for each in list(game.rerolls.values())[:1]:
        steps += [_which(each, len(game.rerolls))] * (len(game.rerolls) > 1)
        steps += _few(list(_reroll_lines(each)))
    if len(choices) > _MOST_CHOICES or len(game.rerolls) > 1:
        steps.append("There are more choices, and the whole policy lists them.")
    if (best := odds.exact_mean()) is None:
        return steps
    is_chance = odds.weights.keys() <= {0, 1}
    say = words.percent if is_chance else words.number
    plain = budget.attempt(_WORK_TO_COMPARE, lambda: player.without_choosing(node, budget))
    if plain and (first := plain.exact_mean()) is not None:
        habit = "Always taking the first option" if choices else "Never rerolling"
        habit += " and never rerolling" * bool(choices and game.rerolls)
        change = f"{'gains' if best >= first else 'takes off'} {say(abs(best - first))}"
        steps.append(f"{habit} gives {say(first)}, so good play {change}.")
    exactly = f"{amount(best)}, or " if "/" in amount(best) else ""
    return [*steps, f"So the {'chance' if is_chance else 'average'} is {exactly}{say(best)}."]


def _few(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_LINES:
        return lines
    rest = len(lines) - _MOST_LINES + 1
    return [*lines[: _MOST_LINES - 1], f"And so on, for {rest:,} more cases in the whole policy."]


# Choices between options


def _lines(policy: Policy) -> Iterator[str]:
    names, actions = _what_matters(policy)
    if not names:
        yield f"always take {actions[()]}."
        return
    # One number is told by its ranges, for each case of the others. Take the shortest telling.
    tellings = [list(_told_along(place, names, actions)) for place in range(len(names))]
    yield from min(tellings, key=lambda lines: (len(lines), sum(map(len, lines))))


def _what_matters(policy: Policy) -> tuple[list[str], Actions]:
    """The decisions, without what the player sees but can ignore."""
    names, actions = list(policy.names), {each.sees: each.action for each in policy.decisions}
    for place in reversed(range(len(names))):
        fewer: Actions = {}
        if all(fewer.setdefault(_but(place, x), act) == act for x, act in actions.items()):
            del names[place]
            actions = fewer
    return names, actions


def _told_along(place: int, names: list[str], actions: Actions) -> Iterator[str]:
    rows: dict[tuple[Value, ...], dict[Value, str]] = {}
    for state, action in actions.items():
        rows.setdefault(_but(place, state), {})[state[place]] = action
    rules = {case: _rule(names[place], rows[case]) for case in in_order(rows)}
    others = _but(place, names)
    for (fixed, rule), run in groupby(rules, lambda case: (case[:-1], rules[case])):
        last = [case[-1] for case in run if case]
        settings = [f"{name} of {_said(x)}" for name, x in zip(others, fixed, strict=False)]
        settings += [f"{others[-1]} of {_values(last)}"] if others else []
        yield f"with {words.listed(settings)}, {rule}." if others else f"{rule}."


def _rule(name: str, actions: dict[Value, str]) -> str:
    values = in_order(actions)
    runs = [(action, list(run)) for action, run in groupby(values, actions.__getitem__)]
    if len(runs) == 1:
        return f"take {runs[0][0]}"
    if len(runs) == 2 and all(isinstance(value, Number) for value in values):
        (low, _), (high, above) = runs
        return f"take {high} if {name} is {_said(above[0])} or more, and otherwise {low}"
    (rare, _), *_ = Counter(actions.values()).most_common()[::-1]
    if len(runs) > _MOST_RUNS:
        some = [value for value in values if actions[value] == rare]
        more = f" and {len(some) - _MOST_RUNS:,} more" * (len(some) > _MOST_RUNS)
        return f"take {rare} if {name} is {', '.join(map(_said, some[:_MOST_RUNS]))}{more}"
    return "take " + words.listed(f"{action} if {name} is {_values(run)}" for action, run in runs)


def _values(run: Sequence[Value]) -> str:
    if len(run) > 2 and all(isinstance(value, Number) for value in run):
        return f"{_said(run[0])} to {_said(run[-1])}"
    return words.listed([*map(_said, run[:_MOST_RUNS]), *["others"] * bool(run[_MOST_RUNS:])], "or")


def _said(value: Value) -> str:
    return f"{{{faces(value)[:60]}}}" if isinstance(value, Bag) else describe(value)


def _but(place: int, values: Sequence[Value]) -> tuple[Value, ...]:
    return (*values[:place], *values[place + 1 :])


# Rerolls


def _which(game: RerollGame, games: int) -> str:
    seen = {display.written(name): x for name, x in game.seen.items()}
    settings = [f"{name} of {_said(x)}" for name, x in seen.items() if name.isidentifier()]
    case = f", with {words.listed(settings)}," if settings else ""
    return f"One of the {games:,} cases of rerolls{case} goes as follows."


def _reroll_lines(game: RerollGame) -> Iterator[str]:
    rolls = list(game.plan.rolls.values())
    for left in range(game.times, 0, -1):
        picks = [game.plan.best(roll, left) for roll in rolls]
        yield f"With {words.plural(left, 'reroll')} left, {_habit(picks)}."


def _habit(picks: list[Pick]) -> str:
    thrown = {face for pick in picks for face in pick.throw}
    if not thrown:
        return "keep every die"
    if thrown.isdisjoint(face for pick in picks for face in pick.keep):
        return f"throw again each die that shows {_listed(in_order(thrown))}"
    habits = {
        "keep the largest set and throw the rest again": _keeps_largest_set,
        "keep no two dice alike and throw the rest again": lambda x: len({*x.keep}) == len(x.keep),
    }
    playing = [pick for pick in picks if pick.throw]
    lead = (
        ""
        if len(playing) == len(picks)
        else f"stand on {len(picks) - len(playing):,} of the {len(picks):,} rolls; otherwise "
    )
    for habit, fits in habits.items():
        if all(map(fits, playing)):
            return lead + habit
    usual = Counter(pick.keep for pick in playing).most_common(3)
    keeps = "; ".join(faces(keep) or "nothing" for keep, _ in usual)
    return f"{lead}the commonest keeps are: {keeps}"


def _keeps_largest_set(pick: Pick) -> bool:
    most = max(Counter(pick.keep + pick.throw).values())
    return len({*pick.keep}) <= 1 and (len(pick.keep) == most or most == 1)


def _listed(values: list[Value]) -> str:
    return (
        words.listed(map(_said, values), "or")
        if len(values) <= 8
        else f"one of {len(values)} faces"
    )
