"""Hints name the command line's options. Over HTTP there are none, so they are reworded."""

import re

from boxcars.errors import DiceError

FEWER_DICE = "ask about fewer dice, or simulate the roll"

_LIMIT_OPTIONS = re.compile(r"--(?:time|memory)-limit|--simulate|`boxcars simulate`")
_REWORDINGS = {
    r"--set(?: \S+=\S+)?": "a slider",
    r"; --time-limit raises it": "",
    r"--format csv": "The CSV",
    r"--(?=measure|sweep|seed|solve|dialect|language|tail|output)": "",
}


def for_server(error: DiceError) -> DiceError:
    """The error, with no offer to raise a limit: a request cannot."""
    if error.hint and _LIMIT_OPTIONS.search(error.hint):
        error.hint = FEWER_DICE if "simulate" in error.hint else "ask for less at once"
    return error


def asks_for_value(hint: str) -> bool:
    """Whether the error is about a name that a slider could give a value."""
    return "--set" in hint or "from outside" in hint


def reworded(text: str) -> str:
    """
    >>> reworded("say which chance, as in --measure '>=15'")
    "say which chance, as in measure '>=15'"
    """
    for pattern, words in _REWORDINGS.items():
        text = re.sub(pattern, words, text)
    return text
