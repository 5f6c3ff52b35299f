"""Answering a question by rolling it many times."""

from __future__ import annotations

import math
from collections import Counter
from concurrent.futures import Executor
from contextlib import closing
from functools import lru_cache, partial

import msgspec

from boxcars import limits
from boxcars.advice import SIMULATE, Advice, Set, swapped
from boxcars.core import words
from boxcars.core.budget import Budget, OverBudget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler import chunks
from boxcars.engine.sampler.tally import Sampler, Seed, Tally
from boxcars.engine.tasks import WorkersLost
from boxcars.errors import DiceError
from boxcars.languages.numbers import read_number
from boxcars.questions import context
from boxcars.questions.builds import subjects
from boxcars.questions.question import Progress, Question
from boxcars.questions.subject import Subject, answer_about
from boxcars.questions.tasks import Stop
from boxcars.report import fit
from boxcars.report.answer import Answer, Result
from boxcars.report.intervals import wilson
from boxcars.report.odds import Odds
from boxcars.tree.program import Output

Wanted = list[tuple[Subject, Output]]

_MORE_TIME = Set("raise it with {}", "time_limit")
_SHARE_FOR_ROLLING = 0.8
"""Of the time limit, where running out of time ends the sample: the rest is for showing it."""


def simulate(
    question: Question,
    budget: Budget,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Answer:
    """A sample of every output. Someone who watches the `progress` may end it with Ctrl-C."""
    try:
        return _answer(question, budget, executor, progress)
    except DiceError as error:
        error.hint = swapped(error.hint, SIMULATE)
        raise


def _answer(
    question: Question, budget: Budget, executor: Executor | None, progress: Progress | None
) -> Answer:
    precision = _precision(question.precision)
    about = subjects(question, budget)
    wanted = _wanted(about)
    exact = [_exact(*each) if question.check else None for each in wanted]
    working = [(each.build, each.working()) for each in about] if question.explain else None
    seed = chunks.new_seed() if question.seed is None else question.seed

    job = (
        partial(_on_worker, msgspec.json.encode(question)) if executor else _Rolling(wanted, budget)
    )
    sample = _Sample(len(wanted), question.times, precision)
    stop = sample.gather(job, seed, budget, executor, progress)
    results = [
        _result(subject, output, tally, odds)
        for (subject, output), tally, odds in zip(wanted, sample.tallies, exact, strict=True)
    ]
    return answer_about(
        about,
        notes=[stop.note] if stop else sample.notes(),
        stopped_by=stop and stop.cause,
        outputs=results,
        seed=seed,
        working=working and context.steps(working),
        fractions=question.fractions,
    )


def _precision(given: str | float | None) -> float | None:
    if given is None:
        return None
    hint = "write it as 0.1% or 0.001"
    try:
        precision = read_number(given)
    except DiceError as error:
        raise DiceError("usage", f"precision: {error.message}", hint) from None
    if not 1e-8 < precision < 0.5:
        raise DiceError("usage", "the precision must lie between 0.000001% and 50%", hint)
    return float(precision)


def _wanted(about: list[Subject]) -> Wanted:
    return [(subject, output) for subject in about for output in subject.program.outputs]


def _exact(subject: Subject, output: Output) -> Odds:
    try:
        return Odds(subject.odds(output), output.label, yes_no=output.yes_no)
    except DiceError as error:
        if error.kind == "limit":
            error.hint = Advice(
                Set("{} needs the exact odds; leave it out for the sample alone", "check")
            )
        raise subject.blame(error) from None


def _result(subject: Subject, output: Output, tally: Tally, exact: Odds | None) -> Result:
    odds = Odds(Distribution(dict(tally)), output.label, yes_no=output.yes_no, sampled=bool(tally))
    check = fit.check(odds, exact) if exact else None
    return subject.result(output, odds, check)


class _Rolling:
    """Rolls a chunk of every output. They share the seed, so none depends on what else is asked."""

    def __init__(self, wanted: Wanted, budget: Budget) -> None:
        self._samplers = [
            (each, Sampler(each.program.closed(output, budget))) for each, output in wanted
        ]

    def __call__(self, rolls: int, seed: Seed, budget: Budget) -> list[Tally]:
        tallies = []
        for subject, sampler in self._samplers:
            try:
                tallies.append(sampler.tally(rolls, seed, budget))
            except DiceError as error:
                raise subject.blame(error) from None
        return tallies


def _on_worker(question: bytes, rolls: int, seed: Seed, budget: Budget) -> list[Tally]:
    """A worker is sent the question, since a tree may hold functions that do not pickle."""
    return _loaded(question, budget.memory)(rolls, seed, budget)


@lru_cache(maxsize=2)
def _loaded(question: bytes, memory: int) -> _Rolling:
    # The asker has loaded it within the time limit, and this budget must outlast one question.
    asked = msgspec.json.decode(question, type=Question)
    budget = Budget(None, memory)
    return _Rolling(_wanted(subjects(asked, budget)), budget)


class _Sample:
    """The counts so far, and how many rolls are wanted in all."""

    def __init__(self, outputs: int, times: int | None, precision: float | None) -> None:
        self.tallies: list[Tally] = [Counter() for _ in range(outputs)]
        self.rolls = 0
        self._precision = precision
        self._is_size_ours = times is None and precision is None
        self._most = times or (limits.SAMPLE_ROLLS if precision else limits.USUAL_ROLLS)
        chunks.check_size(self._most)

    def gather(
        self,
        job: chunks.Job[list[Tally]],
        seed: int,
        budget: Budget,
        executor: Executor | None,
        progress: Progress | None,
    ) -> Stop | None:
        """Roll until there is enough, or tell why it ends before that."""
        clock = budget
        if self._is_size_ours and budget.seconds < math.inf:
            clock = Budget(max(budget.seconds_left * _SHARE_FOR_ROLLING, 1e-3), budget.memory)
        try:
            with closing(chunks.run(job, self._most, seed, clock, executor)) as tallies:
                for more in tallies:
                    self._add(more)
                    if progress:
                        progress(self.rolls, self._goal())
                    if self.rolls >= self._goal():
                        break
        except (KeyboardInterrupt, WorkersLost) as problem:
            if not (self.rolls and (progress or isinstance(problem, WorkersLost))):
                raise
            return Stop.of(problem, words.plural(self.rolls, "roll"))
        except DiceError as error:
            if error.kind != "limit" or clock.seconds_left > 0:
                raise
            if not (self._is_size_ours and self.rolls):
                raise self._out_of_time(budget) from None
            lead = f"Only {self.rolls:,} rolls fitted in the time limit."
            return Stop("limit", Advice(_MORE_TIME, lead=lead))
        return None

    def notes(self) -> list[str]:
        if self._precision and self._margin() > self._precision:
            reached = words.percent(self._margin())
            return [f"After {words.plural(self.rolls, 'roll')}, the precision is only {reached}."]
        return []

    def _add(self, chunk: list[Tally]) -> None:
        """All at once, since an interrupt that left part of a chunk in would bias the sample."""
        sums = [tally.copy() for tally in self.tallies]
        for tally, more in zip(sums, chunk, strict=True):
            tally.update(more)
        self.tallies, self.rolls = sums, self.rolls + max(map(Counter.total, chunk), default=0)

    def _goal(self) -> int:
        """The rolls that are needed in all. A margin shrinks with the square root of them."""
        if not self._precision:
            return self._most
        return min(math.ceil(self.rolls * (self._margin() / self._precision) ** 2), self._most)

    def _margin(self) -> float:
        """The furthest that any interval reaches from its chance."""
        margin, rolls = 0.0, self.rolls
        for count in {count for tally in self.tallies for count in tally.values()}:
            low, high = wilson(count, rolls)
            margin = max(margin, count / rolls - low, high - count / rolls)
        return margin

    def _out_of_time(self, budget: Budget) -> DiceError:
        done = f"only {self.rolls:,} rolls" if self.rolls else "too few rolls"
        fewer = Set("loosen {}", "precision") if self._precision else Set("lower {}", "times")
        message = f"{done} fitted in the time limit of {budget.seconds:g} s"
        return OverBudget("limit", message, Advice(_MORE_TIME, fewer))
