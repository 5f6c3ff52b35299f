"""Roll20's queries, `?{Bonus|0}`. Each is a parameter, whose value is put in as text."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from fractions import Fraction

from boxcars.core.digits import digits
from boxcars.errors import DiceError
from boxcars.languages.notation.pasted.paste import Paste
from boxcars.languages.notation.source import Rewrite
from boxcars.languages.notation.syntax import Part
from boxcars.languages.numbers import read_number
from boxcars.tree.program import Setting

_ATTRIBUTE = r"[@%]\{[^{}]*\}"
_QUERY = rf"\?\{{((?:{_ATTRIBUTE}|[^}}])*+)\}}"
_DEEPEST = 8  # an option may hold another query, with its signs written as HTML entities


def answer(paste: Paste, params: Mapping[str, object]) -> None:
    answers: dict[str, str] = {}
    for _ in range(_DEEPEST):
        text, rewrites, end = paste.source.text, list[Rewrite](), 0
        while (start := text.find("?{", end)) >= 0:
            if not (query := re.compile(_QUERY).match(text, start)):
                raise paste.source.error(
                    "syntax", "this query is not closed", None, Part(start, start + 2)
                )
            end, (prompt, *options) = query.end(), _split(query[1], "|")
            prompt = " ".join(prompt.split())
            if prompt not in answers:
                try:
                    answers[prompt] = _answer(paste, prompt, options, params.get(prompt))
                except DiceError as error:
                    raise error.at(paste.source.span(start, end)) from None
            # In `1d20?{Bonus|+0}` the answer holds its own sign, which a given number has lost.
            follows_value = re.search(r"[\d)\]}] *$", text[max(start - 9, 0) : start])
            has_digits_first = options and options[0].strip()[:1].isdigit() and not options[1:]
            needs_sign = follows_value and answers[prompt].isdigit() and not has_digits_first
            rewrites.append((start, end, "+" * bool(needs_sign) + answers[prompt]))
        if not rewrites:
            return
        paste.source.rewrite(rewrites)


def _answer(paste: Paste, prompt: str, options: list[str], given: object) -> str:
    menu = {}
    if len(options) > 1:
        for option in options:
            label, *value = _split(option, ",")
            menu[label.strip()] = ",".join(value or [label]).strip()
        paste.menus[prompt] = {label: _setting(value, label) for label, value in menu.items()}
    if isinstance(given, int | Fraction):
        label = digits(given)
        is_label = label in menu and given not in paste.menus[prompt].values()
        paste.parameters[prompt] = given
        return menu[label] if is_label else label if given.denominator == 1 else f"({label})"
    if menu:
        label = next(iter(menu)) if given is None else str(given)
        if label not in menu:
            hint = f"choose from: {', '.join(menu)[:300]}"
            raise DiceError("value", f"{prompt[:60]} has no option {label[:60]!r}", hint)
        paste.parameters[prompt] = paste.menus[prompt][label]
        return html.unescape(menu[label])
    text = str(given) if given is not None else options[0].strip() if options else ""
    if not text:
        return f"@{{{re.sub('[{}]', '', prompt)}}}"  # so that it is asked for with other values
    paste.parameters[prompt] = _setting(text, text)
    return html.unescape(text)


def _setting(value: str, otherwise: str) -> Setting:
    try:
        return read_number(value)
    except DiceError:
        return otherwise


def _split(text: str, sign: str) -> list[str]:
    """At each such sign that is not in the name of an attribute."""
    return re.findall(rf"(?:^|\{sign})((?:{_ATTRIBUTE}|[^{sign}])*)", text)
