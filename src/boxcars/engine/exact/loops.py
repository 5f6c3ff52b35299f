"""Loops that gather their rounds, and Markov chains."""

from __future__ import annotations

from collections.abc import Iterator

from boxcars.core import costs, speeds
from boxcars.core.chains import Chain
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import Part, bind, mix
from boxcars.engine.exact import unrolled
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.engine.exact.pure import Scope
from boxcars.errors import DiceError
from boxcars.tree import nodes, operators
from boxcars.tree.values import Value


def evaluate(
    evaluator: Evaluator, node: nodes.Accumulate | nodes.Chain, scope: Scope
) -> Distribution:
    if isinstance(node, nodes.Accumulate):
        return _accumulate(evaluator, node, scope)
    return _running_sum(evaluator, node, scope) or _chain(evaluator, node, scope)


def _accumulate(evaluator: Evaluator, node: nodes.Accumulate, scope: Scope) -> Distribution:
    def with_verdict(value: Value) -> Distribution:
        again = evaluator.values(node.again, {**scope, node.name: value})
        return again.map(lambda verdict: (value, bool(verdict)))

    rounds = evaluator.values(node.body, scope)
    if is_again := evaluator.plain_function(node.name, node.again, scope):
        rounds = rounds.map(lambda value: (value, bool(is_again(value))))
    else:
        rounds = bind(rounds, with_verdict, evaluator.budget)
    last, earlier = (
        Distribution({x: w for (x, on), w in rounds.weights.items() if on == goes_on})
        for goes_on in (False, True)
    )
    last.error = earlier.error = rounds.error
    stop, again, total = unrolled.check_bags(last).total, earlier.total, rounds.total
    if not again:
        return Distribution(last.weights, total, rounds.error)
    if not stop:
        if rounds.is_cut:
            return Distribution({}, 1)  # perhaps it stops on something that was cut
        raise DiceError("value", "this never ends: every roll calls for another")
    unrolled.check_bags(earlier)
    if (most := evaluator.settings.rounds) is None:
        return Distribution.certain(unrolled.Rounds(1, (stop, again, total), last, earlier))
    memory = costs.table_bytes(most, most * total.bit_length())
    evaluator.budget.charge("following a loop to this depth", memory=memory)
    extra = {n: stop * again**n * total ** (most - 1 - n) for n in range(most)}
    return unrolled.joined([last, unrolled.repeated(Distribution(extra, total**most), earlier)])


def _running_sum(evaluator: Evaluator, node: nodes.Chain, scope: Scope) -> Distribution | None:
    """The steps of a chain that adds up rolls until they reach a goal, if it is one."""
    match node:
        case nodes.Chain(
            name,
            start,
            nodes.Op(operators.ADD, (nodes.Var(added_to), roll)),
            nodes.Op(operators.AT_LEAST, (nodes.Var(tested), nodes.Const(int(goal)))),
            None,
            "steps",
        ) if evaluator.settings.fast and name == added_to == tested and name not in roll.facts.free:
            from boxcars.core import rolls_to_reach

            begun = evaluator.values(start, scope)
            if not begun.is_whole or begun.lowest >= goal:
                return None  # the roll may never be made
            if rolls_to_reach.fits(goal, die := evaluator.values(roll, scope), begun):
                tail_share = evaluator.settings.tail_share
                return rolls_to_reach.rolls_to_reach(goal, die, begun, evaluator.budget, tail_share)
    return None


def _chain(evaluator: Evaluator, node: nodes.Chain, scope: Scope) -> Distribution:
    def step(state: Value) -> Distribution:
        return evaluator.values(node.step, {**scope, node.name: state})

    def goes_on(state: Value) -> bool:
        verdict = evaluator.values(node.stop, {**scope, node.name: state}).map(bool)
        if not verdict.is_certain:
            hint = "make the roll in the step, and keep its result in the state"
            raise DiceError("value", "whether a chain stops must depend on its state alone", hint)
        return not verdict.only

    def told(reached: Distribution, steps: int) -> Distribution:
        if node.gives == "final":
            return reached
        return reached.map(lambda state: steps if node.gives == "steps" else (state, steps))

    budget, tail_share = evaluator.budget, evaluator.settings.tail_share
    chain = Chain(evaluator.values(node.start, scope), step, goes_on, budget)
    if node.times is not None:
        times = evaluator.values(node.times, scope)
        parts = [(weight, told(part, steps)) for weight, part, steps in _timed(chain, times)]
        return mix(parts, times.total, budget, times.error)
    if node.gives == "final":
        return chain.final(tail_share)
    # Solving the cycles first also finds one that can never be left.
    mean = None if chain.must_end(tail_share) else chain.mean_steps(tail_share)
    endings: list[Part] = [(1, told(x, steps)) for steps, x in enumerate(chain.endings(tail_share))]
    result = mix(endings, 1, budget)
    if node.gives == "steps" and result.accuracy != "exact":
        result.true_mean = mean or chain.mean_steps(tail_share)
        result.rest_from = None if result.true_mean is None else len(endings)
    return result


def _timed(chain: Chain, times: Distribution) -> Iterator[tuple[int, Distribution, int]]:
    """Each way to finish in one forward pass: its weight, its states, and the steps taken."""
    most = max((operators.how_many(n, "the number of steps") for n in times.weights), default=0)
    chain.budget.charge("a chain of so many steps", seconds=costs.capped(most) * speeds.NODE)
    later = times.mass
    for steps, reached in zip(range(most + 1), chain.walk(), strict=False):
        now = times.weights.get(steps, 0)
        later -= now
        if now:
            yield now, reached, steps
        if later and (ended := chain.ended(reached)).size:
            yield later, ended, steps
