"""Small edits that may mend a text in any language: a misspelt word, or a missing bracket."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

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
    from difflib import get_close_matches

    others = [each for each in known if each != word]
    if swapped := [each for each in others if sorted(each.lower()) == sorted(word.lower())]:
        return swapped[:2]
    alike = [x for x in others if len(x) == len(word) == 2 and x[0] == word[0]]
    return alike[:2] or get_close_matches(word[:100], others, 2, 0.72)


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
    error.hint = Advice(error.hint, *_closings(text, error.span)) or None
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


def _closings(text: str, at: Span) -> Iterator[Edit]:
    """Where the brackets that were left open may have been meant to close."""
    opened: list[tuple[str, int]] = []
    for found in re.finditer(r'"[^"\n]*"|[][(){}]', text):
        if found[0] in _CLOSERS:
            opened.insert(0, (_CLOSERS[found[0]], found.end()))
        elif match := next((each for each in opened if each[0] == found[0]), None):
            opened.remove(match)
    if not opened:
        return
    closers, start = "".join(closer for closer, _ in opened), opened[0][1]
    if text[slice(*at)] in _CLOSERS.values():
        yield Edit(f"Write {closers[0]}", at, closers[0])
    # A comment may hide the end, and in AnyDice the next statement reads as more of a call.
    last = start + len(re.split(r"\b(?:named|output)\b", text[start:])[0])
    comment = start + len(re.split(r"[#\\]", text[start:last])[0])
    for end in dict.fromkeys(len(text[:x].rstrip()) for x in (min(at.start, last), last, comment)):
        yield Edit(f"Add the missing {closers}", Span(end, end), closers)
