"""Estimates of what big-integer work takes."""

from boxcars.core import speeds
from boxcars.core.budget import Budget

_BYTES_PER_ENTRY = 150  # a dict slot, its key and the header of its weight
_FLINT_PEAK = 8  # a product of polynomials holds several times its result while it runs
LONG_NUMBER_BITS = 256
_HUGE = 1 << 200


def capped(count: int) -> int:
    """A count that is safe to multiply by a float. Nothing near the cap fits any budget."""
    return min(count, _HUGE)


def table_bytes(outcomes: int, bits: int) -> float:
    return capped(outcomes) * (_BYTES_PER_ENTRY + capped(bits) / 7.5)


def step_seconds(bits: int, other_bits: int = 0) -> float:
    """One multiplication and addition of weights of these sizes, in a Python loop."""
    short, long = sorted((capped(bits) / 30 + 1, capped(other_bits) / 30 + 1))
    karatsuba = min(1.0, (70 / short) ** 0.415)
    return float(3 * speeds.STATEMENT + speeds.DIGIT_PRODUCT * long * (short * karatsuba + 1))


def polynomial(length: int, bits: int, times: int = 1) -> dict[str, float]:
    """For products of polynomials whose result has this length and weights this long."""
    size = capped(length) * (8 + capped(bits) / 8)
    memory = max(size * _FLINT_PEAK, size + table_bytes(length, bits))
    return {"memory": memory, "seconds": size * times * speeds.POLYNOMIAL_BYTE}


def charge_polynomial(budget: Budget, what: str, length: int, bits: int, times: int = 1) -> None:
    budget.charge(what, **polynomial(length, bits, times))


def charge_outcomes(budget: Budget, count: int, *ends: int) -> None:
    """Charge for so many outcomes that lie between these, if they are long numbers."""
    if (bits := max(end.bit_length() for end in ends)) > LONG_NUMBER_BITS:
        budget.charge("a table of such long numbers", memory=table_bytes(count, bits))


def multisets(count: int, faces: int) -> int:
    """How many different sorted rolls there are, up to the cap."""
    ways = 1
    for step in range(1, min(count, faces - 1) + 1):
        ways = ways * (count + faces - step) // step
        if ways > _HUGE:
            return _HUGE
    return ways
