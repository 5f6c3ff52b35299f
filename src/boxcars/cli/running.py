"""From a command's options to its printed answer."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from msgspec import structs

from boxcars import limits
from boxcars.advice import COMMAND, worded
from boxcars.cli import terminal
from boxcars.cli.fields import from_options
from boxcars.cli.progress import abrupt_interrupts, watching
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.questions.asking import answer_in_view
from boxcars.questions.question import Question, read
from boxcars.report import render
from boxcars.report.style import Style

if TYPE_CHECKING:
    from concurrent.futures import Executor

Options = dict[str, Any]


def respond(options: Options, /, **fields: Any) -> None:
    """Ask what these fields and options ask, and do with the answer what the options say."""
    question = read(from_options(options, fields))
    _check_destinations(question, options)
    view = options.get("view") or "exactly"
    with _workers(question, options) as executor:
        budget = budget_for(question.time_limit, options.get("memory_limit"))
        with _logging(budget, options.get("verbose", False)), watching() as progress:
            found = answer_in_view(question, view, budget, executor, progress)
            style = Style.of(sys.stdout)
            text = render(found, options.get("format") or "table", view, False, style, budget)
            if options.get("plot"):
                found.plot(options["plot"], view=view)
    if options.get("save_as"):
        from boxcars.questions.saved import save

        save(question, options["save_as"])
    print(text)
    if options.get("format") == "csv":  # it has no place for them
        for note in found.notes:
            terminal.say(f"note: {worded(note, COMMAND)}")
    if options.get("link"):
        _print_link(question, found.seed, view, options)
    if found.stopped_by in ("interrupt", "workers"):  # so that a script does not take it for all
        sys.stdout.flush()
        sys.exit(terminal.INTERRUPTED if found.stopped_by == "interrupt" else terminal.REFUSED)


def _print_link(question: Question, seed: int | None, view: str, options: Options) -> None:
    """It goes below a table, and to standard error where it would spoil JSON or CSV."""
    from boxcars.questions.links import link
    from boxcars.web.server_limits import PORT

    site = options.get("site")
    address = link(structs.replace(question, seed=seed), site or f"http://127.0.0.1:{PORT}/", view)
    is_data = options.get("format") in ("json", "csv")
    print(address, file=sys.stderr if is_data else sys.stdout)
    if not site:
        terminal.say("This link needs `boxcars serve` running. For one that travels, give --site.")


def budget_for(seconds: float | None, memory: int | None) -> Budget:
    """The command line's limits, where none are given."""
    seconds = limits.COMMAND_SECONDS if seconds is None else seconds
    return Budget(seconds, memory or limits.MEMORY_BYTES)


def _check_destinations(question: Question, options: Options) -> None:
    """Refuse now what would otherwise be refused after all the work."""
    if options.get("save_as"):
        from boxcars.questions.saved import check_replaceable

        check_replaceable(options["save_as"])
    if options.get("plot"):
        from boxcars.report.pictures import check_path

        check_path(options["plot"])
    if options.get("link") and question.army:
        raise DiceError("usage", "a link cannot hold an army list", "link to one cell's question")
    if question.mode == "odds":
        for name in ("times", "seed", "precision", "check"):
            if options.get(name):
                raise DiceError("usage", f"--{name} is for samples", "add --simulate")


@contextmanager
def _logging(budget: Budget, verbose: bool) -> Iterator[None]:
    """Tell the methods that were used, even if they ended in a refusal."""
    try:
        yield
    finally:
        for line in dict.fromkeys(budget.log) if verbose else ():
            terminal.say(line)


@contextmanager
def _workers(question: Question, options: Options) -> Iterator[Executor | None]:
    """The executor, if any. Ctrl-C must close that, and a long run shows what it has gathered."""
    jobs, scheduler = options.get("jobs"), options.get("scheduler")
    is_shared = question.is_measured or question.mode == "simulate" or question.army
    if is_shared and (jobs or scheduler):
        from boxcars.questions.executors import executor

        with executor(jobs, scheduler) as opened:
            yield opened
    elif question.mode == "simulate" or question.sweep or question.army:
        yield None
    else:
        with abrupt_interrupts():
            yield None
