from boxcars.core import listing
from boxcars.core.distribution import Distribution


def weighted_sum(die, times, budget):
    weights = {}
    for roll, weight in listing.sorted_rolls(die.size, die.faces(), budget):
        x = sum(roll[-1 - r] * n for r, n in times.items())
        weights[x] = weights.get(x, 0) + weight
    return Distribution(weights)
