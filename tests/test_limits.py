"""The limits are stated, and whatever is past one is refused in its name."""

from pathlib import Path

import pytest

from boxcars import limits

PAGE = (Path(__file__).parent.parent / "docs" / "limits.md").read_text("utf-8")

AS_STATED = {
    "PROGRAM_BYTES": "| A program | {:,} bytes",
    "FILE_BYTES": "`batch` | {:,} bytes",
    "NESTING": "| {} levels",
    "NUMBER_BITS": "| A number | {:,} bits",
    "POOL_DICE": "| {:,} values",
    "CALL_DEPTH": "| {:,} calls",
    "CHAIN_STATES": "| {:,} states",
    "ROLLED_ROUNDS": "| {:,} rounds",
    "SHOWN_DICE": "| {:,} dice in one roll",
    "SWEEP_POINTS": "| {:,} points",
    "PARAMETER_DIGITS": "parameter | {} digits",
    "PROFILES": "| {} profiles",
    "MEMORY_BYTES": "| Memory | {giga:g} GB",
    "COMMAND_SECONDS": "| Time | {:g} s;",
    "SERVER_SECONDS": "; {:g} s in the server",
    "TAIL": "leaves out | {:g} |",
    "EXACT_TOTAL_BITS": "total passes {:,} bits",
    "EXACT_TABLE_BITS": "is within {:,} bits",
    "ROUNDED_BITS": "rounded to {:,} bits",
    "ROUNDING_ERROR": "by more than {:g}.",
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_manual_states_each_limit(name):
    value = getattr(limits, name)
    assert AS_STATED[name].format(value, giga=value / 1e9) in PAGE
