"""How long the basic steps take, in seconds on one core of a 2020s machine.

Every estimate is a multiple of these, and so is counted work. `benchmarks/speeds.py` measures
them again. Changing one moves the point at which answers are rounded, so do not fit them to a host.
"""

STATEMENT = 5e-8
"""One simple statement of Python."""
ENTRY = 1e-6
"""Making one entry of a table, or throwing one die."""
NODE = 1e-5
"""Making or visiting one node of a tree or a graph."""
DIGIT_PRODUCT = 1.5e-9
"""Multiplying two of the 30-bit digits of Python's long numbers."""
POLYNOMIAL_BYTE = 4e-8
"""One byte of a product of polynomials, in flint."""
ARRAY_ELEMENT = 2e-9
"""One element of one operation in NumPy."""
NUMPY_IMPORT = 0.1
