"""Every stated limit and default, in one place. `docs/limits.md` explains them."""

from boxcars.errors import DiceError, Span

PROGRAM_BYTES = 1_000_000
PASTED_CHARACTERS = 20_000
"""A longer text must be plain notation: no wrappers or phrases are looked for in it."""

NESTING = 100
"""Levels of brackets and blocks. Long sums and `else if` chains are not nesting."""

NUMBER_BITS = 1 << 20
"""The size of one outcome or intermediate number: about 315,000 digits."""

ROOT_BITS = 1 << 14
"""The size of the base and of the exponent of a fractional power."""

PAIR_VALUES = 100_000
"""Numbers and characters in one pair. Pairs share their parts, so doubling one costs nothing."""

POOL_DICE = 10_000_000
"""Values held one by one in a single pool or sequence."""

CALL_DEPTH = 200_000
"""Calls that may be open at once."""

ROLLED_ROUNDS = 1_000_000
"""Rounds of one loop in one roll, unless the exact odds show that it stops often enough."""

SHOWN_DICE = 10_000
"""Dice that one roll records. Past this only its value is given."""

CHAIN_STATES = 2_000_000
"""States of one chain or loop."""

GAME_MOVES = 60_000
"""Choices and calls that may follow one another in a game."""

REROLL_PICKS = 30_000_000
"""Rolls times the picks that each allows, in `best_rerolls`."""

FILE_BYTES = 8_000_000
"""A file, or one line given to `batch`."""

ARMY_BYTES = 8_000_000
ARMY_DEPTH = 60
ARMY_ELEMENTS = 100_000
ARMY_UNITS = 200
ARMY_MODELS = 5000
"""An army list: its size unpacked, its levels and elements of XML or JSON, and what it holds."""

UNIT_MODELS = 500
UNIT_ENTRIES = 1000
UNIT_PROFILES = 300
UNIT_KINDS = 50
"""One unit: its models; its selections, profiles and rules together; its weapons' profiles; and
its kinds of model or stat lines."""

SWEEP_POINTS = 100_000
"""Values times builds in one sweep."""

SAMPLE_ROLLS = 10**15
USUAL_ROLLS = 1_000_000
"""The most rolls in a sample, and how many it has by default."""

PARAMETER_DIGITS = 100
PARAMETER_TEXT = 1000
PROFILES = 100
"""The length of a calculator's number or text, and how many attacks `then` may add."""
ORDERED_PROFILES = 6
"""The most that `order=best` tries in every order."""

MEMORY_BYTES = 2_000_000_000
COMMAND_SECONDS = 60.0
SERVER_SECONDS = 10.0

TAIL = 1e-12
"""The most probability that an endless roll may leave out, by default."""

EXACT_TOTAL_BITS = 1 << 16
"""Weights are rounded when long totals multiply to more than this..."""
EXACT_TABLE_BITS = 1 << 22
"""...though a table of no more bits than this may have a total twice as long."""
EXACT_WAIT_BITS = 1 << 26
"""The table of an endless wait is rounded if it would hold more bits than this."""

EXACT_WORK = 2.0
EXACT_BYTES = 500_000_000
"""Past this much counted work, or memory for one step, long weights are rounded..."""
PRECISIONS = (96, 256, 1024)
"""...to the first of these numbers of bits that is enough."""

ROUNDED_BITS = 1000
ROUNDING_ERROR = 1e-12
"""The most that rounding may move any chance."""
POWER_ERROR = 1e-29
"""What an irrational power adds to the error."""


def check(size: float, most: int, message: str, remedy: str = "", span: Span | None = None) -> None:
    """Refuse a size above a fixed limit, for which the message has a `{}`."""
    if size > most:
        hint = f"this limit is fixed; {remedy}".removesuffix("; ")
        raise DiceError("limit", message.format(f"the limit of {most:,}"), hint, span)


def check_number_bits(bits: float, span: Span | None = None) -> None:
    """Refuse a number of this size before it is made."""
    message = "a number here would pass {} bits (about 315,000 digits)"
    check(bits, NUMBER_BITS, message, "look for a power or a product that grows without end", span)


def check_nesting(depth: int, span: Span | None = None) -> None:
    """Refuse brackets or blocks that are this many levels deep."""
    message = "this is nested deeper than {} levels"
    check(depth, NESTING, message, "give some of the inner parts names", span)


def check_pool_size(size: int) -> None:
    """Refuse to hold this many values one by one."""
    message = "this would hold more than {} values at once"
    check(size, POOL_DICE, message, "use fewer dice or a shorter range")
