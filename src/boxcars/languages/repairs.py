"""Small edits that may mend a text in any language: a misspelt word, or a missing bracket."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches

from boxcars.advice import Advice, Edit
from boxcars.errors import DiceError, Span
from boxcars.languages.text import TITLES, package

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LONGEST_TEXT = 20_000
_MOST_WORDS = 40


def near(word: str, known: Iterable[str]) -> list[str]:
    """At most two of these that the word is a slip of the fingers away from, the nearest first.

    >>> near("hk", ["dl", "kh"]), near("kg", ["kh", "kl", "ro"]), near("higest", ["highest", "if"])
    (['kh'], ['kh', 'kl'], ['highest'])
    """
    others = [each for each in known if each != word]
    if swapped := [each for each in others if sorted(each.lower()) == sorted(word.lower())]:
        return swapped[:2]
    if len(word) == 2:
        return [each for each in others if len(each) == 2 and each[0] == word[0]][:2]
    return get_close_matches(word[:100], others, 2, 0.72)


def misspelt(text: str, span: Span, known: Iterable[str]) -> Advice | None:
    for word in near(text[slice(*span)], known):
        return Advice(f"did you mean {word}?", Edit(f"Write {word}", span, word))
    return None


def explained(
    error: DiceError, text: str, languages: Iterable[str], language_of: Callable[[str], str | None]
) -> DiceError:
    """A syntax error with its likely cure. `language_of` names the language that reads a text."""
    if len(text) > _LONGEST_TEXT or error.span is None:
        return error
    for language, span, keyword in _keywords_meant(text, error.span, languages):
        if language_of(text[: span.start] + keyword + text[span.end :]) == language:
            message = f"{text[slice(*span)]!r} is not a word of {TITLES[language]}"
            return DiceError("syntax", message, misspelt(text, span, [keyword]), span)
    if closers := _closers(text):
        places = dict.fromkeys([len(text[: error.span.start].rstrip()), len(text.rstrip())])
        edits = (Edit(f"Add the missing {closers}", Span(at, at), closers) for at in places)
        error.hint = Advice(error.hint, *edits)
    return error


def _keywords_meant(
    text: str, at: Span, languages: Iterable[str]
) -> Iterator[tuple[str, Span, str]]:
    words = re.finditer(r'"[^"\n]*"|([A-Za-z]{2,})', text)
    nearest = sorted((x for x in words if x[1]), key=lambda x: abs(x.start() - at.start))
    for found in nearest[:_MOST_WORDS]:
        known = {language: package(language).KEYWORDS for language in languages}
        if not any(found[0] in keywords for keywords in known.values()):
            for language, keywords in known.items():
                for keyword in near(found[0], sorted(keywords)):
                    # Any word of two letters is one slip from some keyword.
                    if len(found[0]) > 2 or sorted(found[0].lower()) == sorted(keyword):
                        yield language, Span(*found.span()), keyword


def _closers(text: str) -> str:
    opened: list[str] = []
    for found in re.finditer(r'"[^"\n]*"|[][(){}]', text):
        if found[0] in _CLOSERS:
            opened.append(_CLOSERS[found[0]])
        elif found[0] in opened:
            del opened[len(opened) - 1 - opened[::-1].index(found[0])]
    return "".join(reversed(opened))
