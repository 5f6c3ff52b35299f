"""`simulate`, kept apart so that NumPy is imported only for it."""

from __future__ import annotations

import pickle
from collections import Counter
from concurrent.futures import Executor

from boxcars.advice import SIMULATE, swapped
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler import chunks
from boxcars.engine.sampler.tally import Sampler, Tally
from boxcars.errors import DiceError
from boxcars.report.answer import Answer
from boxcars.report.odds import Odds
from boxcars.tree.nodes import Node
from boxcars.tree.program import Output


class Sample(Odds):
    """Sampled odds, with the `seed` that repeats them."""

    def __init__(self, counts: Tally, output: Output, seed: int) -> None:
        super().__init__(
            Distribution(dict(counts)), output.label, yes_no=output.yes_no, sampled=True
        )
        self.seed = seed

    def _answer(self) -> Answer:
        answer = super()._answer()
        answer.seed = self.seed
        return answer


def sample(
    tree: Node, output: Output, rolls: int, seed: int | None, executor: Executor | None
) -> Sample:
    chunks.check_size(rolls)
    seed = chunks.new_seed() if seed is None else seed
    sampler = Sampler(tree)
    if executor is not None:
        _check_sendable(sampler, executor)
    counts: Tally = Counter()
    try:
        for more in chunks.run(sampler.tally, rolls, seed, Budget(), executor):
            counts.update(more)
    except DiceError as error:
        error.hint = swapped(error.hint, SIMULATE)
        raise
    return Sample(counts, output, seed)


def _check_sendable(sampler: Sampler, executor: Executor) -> None:
    from concurrent.futures import ProcessPoolExecutor  # a browser has none

    if not isinstance(executor, ProcessPoolExecutor):
        return
    try:
        pickle.dumps(sampler)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError) as error:
        hint = "a process needs each function by its name in a module; Dask and threads take any"
        raise DiceError("usage", "these dice cannot be sent to another process", hint) from error
