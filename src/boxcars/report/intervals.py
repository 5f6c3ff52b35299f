"""How far a sample may be from the truth, with 95% confidence."""

import math

Z = 1.959963984540054
"""A normal variable stays within this many standard deviations 95% of the time."""


def wilson(count: int, samples: int) -> tuple[float, float]:
    """Wilson's score interval for a chance that came up `count` times.

    >>> [round(end, 4) for end in wilson(81, 263)]
    [0.2553, 0.3662]
    """
    centre = count + Z * Z / 2
    reach = Z * math.sqrt(count * (samples - count) / samples + Z * Z / 4)
    scale = samples + Z * Z
    low = (centre - reach) / scale if count else 0.0
    high = (centre + reach) / scale if count < samples else 1.0
    return low, high
