"""A polynomial as one long integer, with a field of bits for each coefficient.

Adding two, scaling one or raising its powers is then a single operation on integers.
"""

from __future__ import annotations


def field_width(total: int) -> int:
    """Enough bits for any weight up to the total, in whole bytes."""
    return (total.bit_length() + 7) // 8 * 8


def unpacked(packed: int, width: int, low: int, step: int) -> dict[int, int]:
    """The weight of each outcome, where field i stands for `low + i * step`.

    >>> unpacked(0x030001, 8, low=10, step=5)
    {10: 1, 20: 3}
    """
    size, fields = width // 8, -(-packed.bit_length() // width)
    data = packed.to_bytes(fields * size, "little")
    weights = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    return {low + place * step: weight for place, weight in enumerate(weights) if weight}
