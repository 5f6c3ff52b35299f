"""What someone probably meant, judged by the text around a syntax error."""

from __future__ import annotations

from boxcars.advice import Advice, Set
from boxcars.languages.notation.cursor import TERM, Cursor

_ADVANTAGE = "advantage is 2d20kh1, and disadvantage is 2d20kl1"
UNKNOWN_NAMES = {
    "L": "to drop the lowest die, write dl1, as in 4d6dl1",
    "H": "to drop the highest die, write dh1, as in 4d6dh1",
    "d": "a die needs its sides right after the d, as in d6",
    "advantage": _ADVANTAGE,
    "disadvantage": _ADVANTAGE,
}
_BY_WHAT_FOLLOWS = {
    "[": "if this is AnyDice, put `output` in front",
    "'": "a label takes double quotes, and so does a whole roll in the Windows command prompt",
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


def for_an_operand(cursor: Cursor) -> str | None:
    before = cursor.text[: cursor.place].rstrip()
    if before.endswith("%"):
        return "% is the remainder; write 30% as 0.3"
    if before.endswith("=") and cursor.peek() in ("<", ">"):
        return f"write {cursor.peek()}="
    return _BY_WHAT_FOLLOWS.get(cursor.word().lower() or cursor.peek())


def after_a_roll(cursor: Cursor) -> str | None:
    before, word = cursor.text[: cursor.place], cursor.word()
    if cursor.at_decimal_point():
        return "dice and their modifiers take whole numbers"
    if before.rstrip().endswith(("x", "X")) and cursor.peek().isdigit():
        return "to multiply, write *"
    if before.strip().lower() == "roll":
        return Advice("leave out the word roll", Set("throw the dice with {}", "roll"))
    if TERM.match(cursor.text, cursor.place):
        return "join two rolls with + or a comma; a count must be digits, or touch its die"
    if hint := _BY_WHAT_FOLLOWS.get(word.lower() or cursor.peek()):
        return hint
    if word and before.endswith(" "):
        return "start free text with #"
    if word or cursor.peek() == "(":
        return "to multiply, write *"
    return "a dice term has no spaces inside, as in 4d6kh3" if cursor.peek().isdigit() else None
