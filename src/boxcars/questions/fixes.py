"""The edits in a hint or a note, as changes to the question that was asked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from boxcars.advice import Advice, Edit, remedies
from boxcars.errors import Fix
from boxcars.languages.loading import Loader
from boxcars.questions.question import Build, Question

_MOST_FIXES = 8


def offered(
    question: Question, advice: Iterable[str | None], source: str | None, loader: Loader
) -> list[Fix]:
    """The fixes that parse. Edits apply to the `source`, unless a note knows its own."""
    found: list[Fix] = []
    proposed = [
        fix
        for each in advice
        if isinstance(each, Advice)
        for fix in _proposed(question, each, each.source or source)
    ]
    for fix in proposed[:_MOST_FIXES]:
        if fix not in found and _parses(question, fix, loader):
            found.append(fix)
    return found


def _proposed(question: Question, advice: Advice, source: str | None) -> Iterator[Fix]:
    for edit in remedies(advice, Edit) if source else ():
        assert source
        text = source[: edit.span.start] + edit.replacement + source[edit.span.end :]
        if change := _replacing(question, source, text):
            yield Fix(edit.label, change)
    yield from remedies(advice, Fix)


def _replacing(question: Question, old: str, new: str) -> dict[str, Any]:
    """The fields in which that text stands, with the new one in its place."""

    def replaced(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: replaced(each) for name, each in value.items()}
        if isinstance(value, list):
            return [replaced(each) for each in value]
        return new if value == old else value

    fields = {name: getattr(question, name) for name in ("program", "builds", "params")}
    before = msgspec.to_builtins(fields, enc_hook=str)
    return {name: x for name, x in replaced(before).items() if x != before[name]}


def _parses(question: Question, fix: Fix, loader: Loader) -> bool:
    """Whether every program that the fix bears on is free of syntax errors after it."""
    fixed = msgspec.convert(msgspec.to_builtins(question, enc_hook=str) | fix.change, Question)
    is_text_only = fix.change.keys() <= {"program", "builds"}
    before = _programs(question) if is_text_only else set()
    return all(loader.reader_of(*each, fixed.params) for each in _programs(fixed) - before)


def _programs(question: Question) -> set[tuple[str, str, str]]:
    return {
        (text, own.language or question.language, own.dialect or question.dialect)
        for own in question.builds.values() or [Build()]
        if (text := own.program or question.program)
    }
