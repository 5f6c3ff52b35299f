"""One roll of a tree, with or without a record of its dice."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from boxcars.core.budget import Budget
from boxcars.engine.roller.machine import Roller
from boxcars.engine.roller.recorder import Recorder
from boxcars.engine.roller.showing import Face, Rolled, Term, rolled
from boxcars.tree.nodes import Node
from boxcars.tree.program import Program
from boxcars.tree.values import Value

__all__ = ["Face", "Rolled", "Term", "roll", "value"]


def roll(program: Program, rng: Random, budget: Budget) -> list[Rolled]:
    """One roll of each output, with the dice behind it. The outputs share the named rolls."""
    shared = Recorder(rng, budget, {})
    if any(output.shares_rolls for output in program.outputs):
        for name, node in program.named:
            shared.names[name] = shared.run(node)
    results = []
    for output in program.outputs:
        recorder = shared.fork() if output.shares_rolls else Recorder(rng, budget, {})
        results.append(rolled(recorder.run(output.node), recorder.record))
    return results


def value(
    node: Node, rng: Random, budget: Budget, names: Mapping[str, Value] | None = None
) -> Value:
    """One roll, with no record. `names` has the values of the names that the node uses."""
    return Roller(rng, budget, dict(names or {})).run(node)
