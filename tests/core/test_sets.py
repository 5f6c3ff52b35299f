"""The largest matching set against every roll, listed."""

import itertools
import math
from collections import Counter

import pytest

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.sets import largest_set


@pytest.mark.parametrize("count", range(8))
@pytest.mark.parametrize("faces", range(1, 5))
@pytest.mark.parametrize("weight, others", [(1, []), (3, []), (1, [1]), (2, [5])])
def test_the_largest_set_on_some_or_all_faces(count, faces, weight, others):
    die = Distribution(dict(enumerate([weight] * faces + others)))
    expected = Counter()
    for roll in itertools.combinations_with_replacement(die.weights, count):
        held = Counter(roll)
        orders = math.factorial(count) // math.prod(map(math.factorial, held.values()))
        ways = orders * math.prod(die.weights[face] for face in roll)
        expected[max(held[face] for face in range(faces))] += ways
    assert largest_set(count, die, faces, weight, Budget()).weights == expected
