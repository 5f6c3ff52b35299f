"""Gathering the results of a long run, and keeping them if it stops early."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TypeVar

from msgspec import Struct

from boxcars.advice import SIMULATE, Advice, swapped
from boxcars.core.budget import OverBudget
from boxcars.engine.tasks import WorkersLost
from boxcars.errors import DiceError, StoppedBy
from boxcars.questions.question import Progress

_Result = TypeVar("_Result")


class Stop(Struct, frozen=True):
    """Why a run gave only part of what was asked."""

    cause: StoppedBy
    note: str

    @classmethod
    def of(cls, problem: KeyboardInterrupt | DiceError, done: str) -> Stop:
        """`done` says how far it came, as in "4,000 rolls"."""
        if isinstance(problem, KeyboardInterrupt):
            return cls("interrupt", f"Stopped by Ctrl-C after {done}.")
        hint = swapped(problem.hint, SIMULATE)
        note = Advice(hint, lead=f"Cut short after {done}: {problem.message}.")
        return cls("workers" if isinstance(problem, WorkersLost) else "limit", note)


def gathered(
    results: Generator[_Result, None, None],
    total: int,
    progress: Progress | None,
    enough: Callable[[list[_Result]], int | None] | None = None,
) -> tuple[list[_Result], Stop | None]:
    """The results, and why they are not all there, if so. With none at all, that is raised.

    Someone who watches the `progress` may end it with Ctrl-C. `enough` sees the results after
    each one, and may say that fewer are wanted in all.
    """
    found: list[_Result] = []
    try:
        with closing(results):
            while len(found) < total:
                found.append(next(results))
                total = min(total, (enough and enough(found)) or total)
                if progress:
                    progress(len(found), total)
    except (KeyboardInterrupt, DiceError) as problem:
        is_stop = problem.kind == "limit" if isinstance(problem, DiceError) else progress
        if not (is_stop and found):
            raise
        return found, Stop.of(problem, f"{len(found):,} of {total:,}")
    return found, None


def stopped_by(found: Iterable[object], stop: Stop | None) -> StoppedBy | None:
    """An answer is also partial if more time or memory would have filled one of its gaps."""
    return stop.cause if stop else next(("limit" for x in found if isinstance(x, OverBudget)), None)
