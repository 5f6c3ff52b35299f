"""`simulate`, kept apart so that NumPy is imported only for it."""

from __future__ import annotations

import pickle
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.dice.converting import plain
from boxcars.dice.rollable import Rollable, refusing
from boxcars.engine.sampler import chunks
from boxcars.engine.sampler.tally import Sampler, Tally
from boxcars.errors import DiceError
from boxcars.report.answer import Answer
from boxcars.report.odds import Odds


class Sample(Odds):
    """Sampled odds, with the `seed` that repeats them."""

    def __init__(self, counts: Tally, dice: Rollable, seed: int) -> None:
        super().__init__(Distribution(dict(counts)), dice._label, yes_no=dice._yes_no, sampled=True)
        self.seed = seed

    def _answer(self) -> Answer:
        answer = super()._answer()
        answer.seed = self.seed
        return answer


def sample(dice: Rollable, n: int, seed: int | None, executor: Executor | None) -> Sample:
    rolls = plain(n)
    if type(rolls) is not int or rolls < 1:
        raise DiceError("usage", "the number of rolls must be a whole number, 1 or more")
    if executor is not None and not hasattr(executor, "submit"):
        hint = "give one such as ProcessPoolExecutor(2), or a Dask client's .get_executor()"
        raise DiceError("usage", "executor must be a concurrent.futures.Executor", hint)
    chunks.check_size(rolls)
    seed = chunks.new_seed() if seed is None else seed
    sampler = Sampler(dice._node)
    if isinstance(executor, ProcessPoolExecutor):
        _check_pickles(sampler)
    counts: Tally = Counter()
    with refusing(dice._source), chunks.without_advice_to_simulate():
        for more in chunks.run(sampler.tally, rolls, seed, Budget(), executor):
            counts.update(more)
    return Sample(counts, dice, seed)


def _check_pickles(sampler: Sampler) -> None:
    try:
        pickle.dumps(sampler)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError) as error:
        hint = "a process needs each function by its name in a module; Dask and threads take any"
        raise DiceError("usage", "these dice cannot be sent to another process", hint) from error
