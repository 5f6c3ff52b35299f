"""What someone probably meant, judged by the text around a syntax error."""

from __future__ import annotations

import re
from collections.abc import Iterable

from boxcars.advice import Advice, Set
from boxcars.languages.notation.cursor import TERM, Cursor
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import Part

_ADVANTAGE = "advantage is 2d20kh1, and disadvantage is 2d20kl1"
UNKNOWN_NAMES = {
    "L": "to drop the lowest die, write dl1, as in 4d6dl1",
    "H": "to drop the highest die, write dh1, as in 4d6dh1",
    "d": "a die needs its sides right after the d, as in d6",
    **dict.fromkeys(["more", "less"], "put the target after the roll, as in d20 + 5 at least 15"),
    "advantage": _ADVANTAGE,
    "disadvantage": _ADVANTAGE,
}
FUNCTIONS_OR_RULE = "docs/notation.md lists the functions; or define a rule, as in twice(x) = 2 * x"
_BY_WHAT_FOLLOWS = {
    "by": "`by` takes exactly two sides, and stands only in an output",
    "[": "if this is AnyDice, put `output` in front",
    "'": "a label takes double quotes, and so does a whole roll in the Windows command prompt",
    ":": 'a label takes double quotes, as in "Damage": 2d6',
    "between": "for a range, write 2d6 in {5..9}",
    "times": "to multiply, write *; for several rolls, write repeat(6, 4d6kh3)",
    "&": "write `and`",
    "|": "write `or`",
    "!": "! must touch the dice that explode, as in 3d6!; for the opposite of a test, write `not`",
    "if": "put the whole `if` in brackets",
    "not": "put `not` and its operand in brackets",
    "output": "notation needs no `output`; for AnyDice, choose that language",
    "d": "a die needs its sides right after the d, as in 2d6",
    "drop": "to drop the lowest die, write dl1, as in 4d6dl1",
    "keep": "to keep the three highest dice, write kh3, as in 4d6kh3",
    **dict.fromkeys(["adv", "advantage"], _ADVANTAGE),
    **dict.fromkeys(["dis", "disadvantage"], _ADVANTAGE),
}


def nearest(source: Source, part: Part, known: Iterable[str]) -> Advice | None:
    """The fix for a word that is a slip of the fingers away from one of these."""
    from boxcars.languages.repairs import near

    for word in near(source.words(part), known):
        return Advice(f"did you mean {word}?", source.edit(f"Write {word}", part, word))
    return None


def for_an_operand(cursor: Cursor) -> str | None:
    before = cursor.text[: cursor.place].rstrip()
    if before.endswith("%"):
        return "% is the remainder; write 30% as 0.3"
    if before.endswith("=") and cursor.peek() in ("<", ">"):
        return f"write {cursor.peek()}="
    return _BY_WHAT_FOLLOWS.get(cursor.word().lower() or cursor.peek())


def after_a_roll(cursor: Cursor) -> str | None:
    before, word = cursor.text[: cursor.place], cursor.word()
    here = Part(cursor.place, cursor.place)
    if before.rstrip().endswith('"'):
        colon = Part(len(before.rstrip()), cursor.place)
        edit = cursor.source.edit("Add the colon", colon, ": ")
        return Advice('a label ends with a colon, as in "Sword": 2d6', edit)
    if cursor.at_decimal_point():
        return "dice and their modifiers take whole numbers"
    if before.rstrip().endswith(("x", "X")) and cursor.peek().isdigit():
        cross = Part(len(before.rstrip()) - 1, len(before.rstrip()))
        return Advice("to multiply, write *", cursor.source.edit("Multiply", cross, "*"))
    if re.compile(r"(?i)with +(?:dis)?adv").match(cursor.text, cursor.place):
        return "advantage is for one die; the better of two whole rolls is max(2d6, 2d6)"
    if re.compile(r"not +in\b").match(cursor.text, cursor.place):
        return "put `not` first, as in not d6 in {1, 2}"
    if before.strip().lower() == "roll":
        return Advice("leave out the word roll", Set("throw the dice with {}", "roll"))
    if TERM.match(cursor.text, cursor.place):
        return "join two rolls with + or a comma; a count must be digits, or touch its die"
    if hint := _BY_WHAT_FOLLOWS.get(word.lower() or cursor.peek()):
        return hint
    if word and before.endswith(" "):
        if re.compile(r".*?(?:\d|\b)[dD]\d").match(cursor.text, cursor.place):
            return "these words are not understood; docs/pasting.md lists the phrases"
        return Advice("start free text with #", cursor.source.edit("Make it a comment", here, "# "))
    if word or cursor.peek() == "(":
        return Advice("to multiply, write *", cursor.source.edit("Multiply", here, "*"))
    return "a dice term has no spaces inside, as in 4d6kh3" if cursor.peek().isdigit() else None
