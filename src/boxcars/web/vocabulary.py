"""The words that the editor completes in each language, each with a line of help."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from boxcars.languages.anydice.library import BUILTINS
from boxcars.languages.notation.functions import OFFERED


class Entry(Struct, frozen=True):
    word: str
    insert: str
    example: str
    help: str


_NOTATION = """
    if | if d20 > 10 then d8 else 0 | chooses between two rolls
    then | if d20 > 10 then d8 else 0 | the roll when the test passes
    else | if d20 > 10 then d8 else 0 | the roll when the test fails
    and | d6 > 3 and d8 > 3 | both tests pass
    or | d6 > 3 or d8 > 3 | either test passes
    not | not d6 > 3 | the test fails
    given | a = 2d6; a given a > 6 | only the rolls that pass a test
    vs | 2d6 vs d12 | compares two rolls side by side
    die | die hit = d{0,0,1}; hit + hit | names a kind of die, rolled anew at each use
    order | order "miss" < "hit"; if d2 == 1 then "hit" else "miss" | ranks results in words
    deck | draw(deck{1..13:4}, 2) | cards, drawn without replacement
    by | d4 by d6 | two results at once, in a grid
    in | d6 in {1, 6} | whether a roll is one of these
"""
_MODIFIERS = """
    kh | 4d6kh3 | keeps the highest dice
    kl | 2d20kl1 | keeps the lowest dice
    dl | 4d6dl1 | drops the lowest dice
    dh | 4d6dh1 | drops the highest dice
    rr | d6rr1 | rerolls until the die does not match
    ro | 2d6ro<=2 | rerolls once
    rol | 3d6rol1 | rerolls the lowest dice, once
    roh | 3d6roh1 | rerolls the highest dice, once
    ra | 2d6ra6 | adds one die if any die matches
    xo | d6xo | each top face adds one die, which does not explode
    !! | d6!! | explodes into the die that started it
    !p | d6!p | explodes, with each extra throw worth 1 less
    min | 2d6min3 | raises each die to at least this
    max | 2d6max4 | lowers each die to at most this
    ms | 3d6ms>=10 | the margin over a target
    cs | 8d10cs>=8 | counts the successes
    cf | 8d10cf1 | counts the failures
    even | 4d6even | counts the even dice
    odd | 4d6odd | counts the odd dice
    adv | d20adv | rolls twice and keeps the higher
    dis | d20dis | rolls twice and keeps the lower
"""
_ANYDICE = """
    output | output 2d6 | shows a roll
    named | output 2d6 named "sword" | labels an output
    function | function: twice X:n { result: 2 * X } output [twice d6] | defines a function
    result | function: twice X:n { result: 2 * X } output [twice d6] | what a function gives
    loop | loop N over {1..3} { output Nd6 } | repeats a block for each number
    over | loop N over {1..3} { output Nd6 } | the numbers of a loop
    if | if 2 > 1 { output d6 } | runs a block if a number is not 0
    else | if 1 > 2 { output d6 } else { output d8 } | the block to run otherwise
    set | set "explode depth" to 3 output [explode d6] | changes a setting
    to | set "explode depth" to 3 output [explode d6] | the value of a setting
"""
_ANYDICE_FUNCTIONS = {
    "absolute": "the value without its sign",
    "contains": "whether a sequence holds a number",
    "count": "how many of some values a sequence holds",
    "explode": "rolls again and adds on the top face",
    "highest": "the highest dice of a pool, or the higher of two numbers",
    "lowest": "the lowest dice of a pool, or the lower of two numbers",
    "middle": "the middle dice of a pool",
    "maximum": "the most that a die can show",
    "reverse": "a sequence backwards",
    "sort": "a sequence in order",
}
_TROLL = """
    U | sum (d6 U d8) | joins two collections
    sum | sum 3d6 | adds up a collection
    count | count 4 < 6d6 | how many values a collection holds
    sgn | sgn (d6 - d6) | -1, 0 or 1
    mod | d20 mod 3 | the remainder
    min | min 3d6 | the lowest value
    max | max 3d6 | the highest value
    minimal | count minimal 3d6 | every copy of the lowest value
    maximal | count maximal 3d6 | every copy of the highest value
    median | median 3d6 | the middle value
    least | sum least 2 3d6 | the lowest few values
    largest | sum largest 3 4d6 | the highest few values
    choose | choose {1, 2, 5} | one value at random
    pick | sum ((1..6) pick 2) | some values, without replacement
    different | count different 4d6 | one of each value
    drop | sum (3d6 drop 1) | takes these values out
    keep | sum (3d6 keep 6) | leaves only these values
    if | if d6 > 3 then d8 else 0 | chooses; only an empty collection is false
    then | if d6 > 3 then d8 else 0 | the roll when the test passes
    else | if d6 > 3 then d8 else 0 | the roll when the test fails
    foreach | sum foreach x in 2d6 do x * x | a roll for each value of a collection
    in | sum foreach x in 2d6 do x * x | the collection to go through
    do | sum foreach x in 2d6 do x * x | the roll for each value
    repeat | repeat x := d6 until x > 1 | rolls again and keeps the last roll
    accumulate | sum accumulate x := d6 while x = 6 | rolls again and keeps every roll
    while | sum accumulate x := d6 while x = 6 | goes on as long as a test passes
    until | repeat x := d6 until x > 1 | goes on until a test passes
    function | function twice(x) = 2 * x call twice(d6) | defines a function
    call | function twice(x) = 2 * x call twice(d6) | uses a function
    compositional | compositional all(1, sum, *) call all(2d6) | a function that folds a collection
"""


def vocabulary() -> dict[str, list[Entry]]:
    functions = (Entry(name, f"{name}(", x.example, x.help) for name, x in OFFERED.items())
    return {
        "notation": [*_entries(_NOTATION), *functions],
        "modifiers": [*_entries(_MODIFIERS, after="")],
        "anydice": [*_entries(_ANYDICE), *map(_builtin, _ANYDICE_FUNCTIONS)],
        "troll": [*_entries(_TROLL)],
    }


def _entries(table: str, after: str = " ") -> Iterator[Entry]:
    for line in table.strip().splitlines():
        word, example, meaning = line.strip().split(" | ")
        yield Entry(word, word + (": " if f"{word}:" in example else after), example, meaning)


def _builtin(word: str) -> Entry:
    pattern = next(pattern for pattern in BUILTINS if word in pattern.split())
    return Entry(word, f"{word} ", f"[{pattern.replace('?', '…')}]", _ANYDICE_FUNCTIONS[word])
