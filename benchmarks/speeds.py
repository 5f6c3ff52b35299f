"""Measure the basic steps of `boxcars.core.speeds` again, and print them beside its figures."""

import subprocess
import sys
from fractions import Fraction
from timeit import repeat

import numpy as np
from flint import fmpz_poly

from boxcars.core import speeds
from boxcars.core.distribution import Distribution
from boxcars.tree import operators
from boxcars.tree.nodes import Op, Var

COUNT = 100_000


def seconds(work, steps):
    return min(repeat(work, number=1, repeat=5)) / steps


def statements():
    total = 0
    for step in range(COUNT):
        total += step


def start(code):
    return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), 1)


def measured():
    die, long = Distribution.equally(range(COUNT)), 3**1200
    digits, array = long.bit_length() / 30, np.arange(COUNT)
    poly, name = fmpz_poly([long] * 2000), Var("x")
    return {
        "STATEMENT": seconds(statements, COUNT),
        "ENTRY": seconds(lambda: die.map(Fraction), COUNT),
        "NODE": seconds(lambda: [Op(operators.ADD, (name, name)) for _ in range(COUNT)], COUNT),
        "DIGIT_PRODUCT": seconds(
            lambda: [long * (long + 1) for _ in range(1000)], 1000 * digits**2
        ),
        "POLYNOMIAL_BYTE": seconds(lambda: poly * (poly + 1), 4000 * long.bit_length() / 4),
        "ARRAY_ELEMENT": seconds(lambda: array[array], COUNT),
        "NUMPY_IMPORT": start("import numpy") - start("pass"),
    }


if __name__ == "__main__":
    for name, here in measured().items():
        print(f"{name:16} stated {getattr(speeds, name):.1e}  here {here:.1e}")
