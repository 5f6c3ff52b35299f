"""A sample as a series of chunks, which may be rolled anywhere.

A chunk's size and seed follow from its place in the series, and chunks are read in order, so a
seed gives one result however many workers there are.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.engine.sampler.tally import Seed
from boxcars.engine.tasks import outcomes

T = TypeVar("T")
Job = Callable[[int, Seed, Budget], T]
"""Rolls a chunk, given its number of rolls, its seed and a budget. Processes need it to pickle."""


_FIRST, _USUAL, _LARGEST = 1000, 1 << 16, 1 << 20


def new_seed() -> int:
    """A seed from the operating system, short enough to type again."""
    return secrets.randbits(32)


def check_size(rolls: int) -> None:
    limits.check(rolls, limits.SAMPLE_ROLLS, "a sample cannot pass {} rolls")


def sizes(rolls: int) -> Iterator[int]:
    """Small chunks first, so that there is soon something to show; later, few large ones.

    >>> list(sizes(20_000))
    [1000, 3000, 12000, 4000]
    """
    done = 0
    while done < rolls:
        largest = min(max(done // 16, _USUAL), _LARGEST)
        size = min(max(3 * done, _FIRST), largest, rolls - done)
        yield size
        done += size


def run(
    job: Job[T], rolls: int, seed: int, budget: Budget, executor: Executor | None = None
) -> Generator[T, None, None]:
    """What the job gives for each chunk, in order. Closing this cancels the chunks that wait."""
    chunks = ((size, (seed, place)) for place, size in enumerate(sizes(rolls)))
    return outcomes(partial(_roll, job), chunks, budget, executor)


def _roll(job: Job[T], chunk: tuple[int, Seed], budget: Budget) -> T:
    return job(*chunk, budget)
