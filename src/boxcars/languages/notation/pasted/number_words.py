"""Numbers as phrases write them: `two`, `sixes`, `1s`, `5 or more`."""

_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]

COUNT = rf"(?:\d+|{'|'.join(_COUNTS)})\b"
FACE = r"(?:\d+(?:'?s)?|ones?|twos?|threes?|fours?|fives?|six(?:es)?|tens?)\b"
MORE, LESS = "more|higher|better|above|greater|over", "less|lower|fewer|under|below"


def number(written: str) -> str:
    words = (str(n) for n, word in enumerate(_COUNTS, 1) if written.lower().startswith(word))
    return next(words, written.rstrip("'sS"))
