"""Totals of independent rolls of numbers: a sum is a product of polynomials, n dice a power."""

from __future__ import annotations

import heapq
import math
import operator
from collections.abc import Sequence
from fractions import Fraction

from boxcars import limits
from boxcars.core import costs, fair, pairs, rounding
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.lattice import dense_of, in_whole_numbers, span_of, step_of
from boxcars.core.mixing import mix

_WHAT = "the sum of these dice"
_FEW_PAIRS = 150  # up to here a plain loop is as quick, and flint need not be imported
_ORDINARY_TOTAL_BITS = 256
_FEW_KINDS = 12
_FEW_FACES = 3
_MANY_ROUNDS = 600
_THINNEST = 1000  # a sum of waits may leave out all but one in so many of its totals


def add(parts: Sequence[Distribution], budget: Budget) -> Distribution:
    """The total of one roll of each."""
    if len(parts) < 2:
        return parts[0] if parts else Distribution.certain(0)
    if not all(part.size for part in parts):
        return Distribution({}, 1)
    result = in_whole_numbers(parts, lambda whole: _add_smallest_first(whole, budget), budget)
    return _knowing_the_rest(result, [(1, part) for part in parts])


def times(count: int, die: Distribution, budget: Budget) -> Distribution:
    """The total of `count` rolls of the die."""
    if count == 0:
        return Distribution.certain(0)
    if count == 1 or not die.size:
        return die
    result = in_whole_numbers([die], lambda whole: _power(count, whole[0], budget), budget)
    return _knowing_the_rest(result, [(count, die)])


def compound(counts: Distribution, die: Distribution, budget: Budget) -> Distribution:
    """The total of a rolled number of dice. No count is negative."""
    if counts.is_certain:
        return times(counts.only, die, budget)
    if not (counts.size and die.size):
        return counts.part(lambda count: count == 0)
    result = in_whole_numbers([die], lambda whole: _compose(counts, whole[0], budget), budget)
    result.error = max(result.error, counts.error + die.error * costs.capped(counts.highest))
    if result.error or counts.is_cut or die.is_cut:
        result.true_mean = pairs.product_of_means([counts, die])
        if counts.rest_from is not None and die.is_whole and not die.is_cut and die.lowest >= 0:
            result.rest_from = counts.rest_from * die.lowest
    return result


def negate(die: Distribution) -> Distribution:
    result = Distribution({-x: weight for x, weight in die.weights.items()}, die.total, die.error)
    result.true_mean = None if die.true_mean is None else -die.true_mean
    return result


def _knowing_the_rest(
    result: Distribution, terms: Sequence[tuple[int, Distribution]]
) -> Distribution:
    """Carry over to a sum what is known of the parts that were cut or rounded away."""
    cut = [die for _, die in terms if die.is_cut]
    if not (cut or result.error):
        return result
    means = [(count, die.exact_mean()) for count, die in terms]
    if all(mean is not None for _, mean in means):
        result.true_mean = Fraction(sum(count * (mean or 0) for count, mean in means))
    if cut and result.is_whole and all(die.rest_from is not None for die in cut):
        least = sum(count * pairs.least(die) for count, die in terms)
        result.rest_from = least + min((die.rest_from or 0) - pairs.least(die) for die in cut)
    return result


def _with_fair_dice_joined(parts: Sequence[Distribution], budget: Budget) -> Sequence[Distribution]:
    fairs = [x for x in parts if x.fair_dice and x.fair_dice[1].step == 1 and not x.error]
    if not 1 < len(fairs) <= _FEW_KINDS:
        return parts
    bits = sum(part.total.bit_length() for part in fairs)
    if budget.rounds(bits, **costs.polynomial(sum(part.size for part in fairs), bits)):
        return parts
    joined = fair.sum_of_kinds([x.fair_dice for x in fairs if x.fair_dice], budget)
    return [joined, *(part for part in parts if part not in fairs)]


def _add_smallest_first(parts: Sequence[Distribution], budget: Budget) -> Distribution:
    """Evenly matched products are the quick ones."""
    parts = _with_fair_dice_joined(parts, budget)
    heap = [(part.size, place, part) for place, part in enumerate(parts)]
    heapq.heapify(heap)
    while len(heap) > 1:
        (_, place, a), (_, _, b) = heapq.heappop(heap), heapq.heappop(heap)
        both = _add_two(a, b, budget)
        heapq.heappush(heap, (both.size, place, both))
    return heap[0][2]


def _add_two(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    bits = a.total.bit_length() + b.total.bit_length()
    if min(a.size, b.size) > 1 and budget.rounds(bits, **costs.polynomial(a.size + b.size, bits)):
        a, b = rounding.rounded_if_long(a, budget), rounding.rounded_if_long(b, budget)
        return rounding.rounded(_add_as_they_are(a, b, budget), budget.precision.bits)
    return _add_as_they_are(a, b, budget)


def _add_as_they_are(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    a, b = rounding.fitted((a, b))
    if a.size > b.size:
        a, b = b, a
    low, high = a.lowest + b.lowest, a.highest + b.highest
    costs.charge_outcomes(budget, min(a.size * b.size, high - low + 1), low, high)
    if a.size == 1 and a.total == 1 and (b.dense or _is_worth_a_polynomial(b)):
        dense = dense_of(b)
        return Distribution(dense._replace(low=dense.low + a.only), b.total, a.error + b.error)
    if a.size == 1 and a.total == 1:
        shift = a.only
        return Distribution(
            {x + shift: w for x, w in b.weights.items()}, b.total, a.error + b.error
        )
    ways = a.size * b.size
    if ways <= _FEW_PAIRS or a.size == 1:
        return pairs.combine(operator.add, a, b, budget)
    step = math.gcd(step_of(a), step_of(b))
    length = (span_of(a) + span_of(b)) // step + 1
    if length > 4 * ways:
        return pairs.combine(operator.add, a, b, budget)
    costs.charge_polynomial(budget, _WHAT, length, a.total.bit_length() + b.total.bit_length())
    first, second = dense_of(a), dense_of(b)
    poly = first.in_steps_of(step) * second.in_steps_of(step)
    product = first._replace(low=first.low + second.low, step=step, poly=poly)
    return Distribution(product, a.total * b.total, a.error + b.error)


def _is_worth_a_polynomial(die: Distribution) -> bool:
    """Whether the die looks like a step of a long calculation, whose next steps would gain."""
    is_long = die.size < _FEW_PAIRS and die.total.bit_length() > _ORDINARY_TOTAL_BITS
    return is_long and span_of(die) < 2 * die.size


def _power(count: int, die: Distribution, budget: Budget) -> Distribution:
    if count * die.total.bit_length() > _ORDINARY_TOTAL_BITS:
        die = die.reduced()
    if die.is_certain:
        limits.check_number_bits(count.bit_length() + die.only.bit_length())
        return Distribution({count * die.only: 1}, 1, die.error * costs.capped(count))
    length, bits = count * span_of(die) // (step_of(die) or 1) + 1, count * die.total.bit_length()
    rolls = costs.multisets(count, die.size)
    costs.charge_outcomes(budget, min(length, rolls), die.lowest, die.highest)
    faces = None if die.error else fair.fair_faces(die)
    exactly = (
        fair.estimates(count, len(faces)) if faces else costs.polynomial(min(length, rolls), bits)
    )
    if budget.rounds(bits, **exactly):
        kept = min(length, rolls, _bulk(count, die, budget.precision.bits))
        budget.foresee(_WHAT, **costs.polynomial(kept, 2 * budget.precision.bits, times=4))
        return _by_doubling(count, die, budget)
    if faces:
        return fair.fair_sum(count, faces, budget)
    if die.size == 2 and not die.error and rounding.too_long(bits, length):
        # Many tries at a small chance. Rounding has to come, so it may as well start at once.
        costs.charge_polynomial(budget, _WHAT, length, 2 * limits.ROUNDED_BITS, times=2)
        die = Distribution(die.weights, die.total, 2.0**-limits.ROUNDED_BITS)
    is_sparse = length > 4 * rolls
    if is_sparse or die.error or length * die.size <= _FEW_PAIRS or _compounds(die, bits, length):
        return _by_doubling(count, die, budget)
    costs.charge_polynomial(budget, _WHAT, length, bits)
    if length < count * _FEW_FACES and not die.dense and (count * die.total).bit_length() < 30:
        return _by_recurrence(count, die, budget)
    dense = dense_of(die)
    power = dense._replace(low=count * dense.low, poly=dense.poly**count)
    return Distribution(power, die.total**count)


def _by_recurrence(n: int, die: Distribution, budget: Budget) -> Distribution:
    """For up to three evenly spaced faces, J. C. P. Miller's rule for a power of a polynomial."""
    low, step = die.lowest, step_of(die) or 1
    p, q, r = (die.weights.get(low + place * step, 0) for place in range(_FEW_FACES))
    totals = range(n * low, n * die.highest + 1, step)
    before, last = 0, p**n
    weights = [last]
    for k in budget.paced(range(1, len(totals))):
        before, last = last, ((n + 1 - k) * q * last + (2 * n + 2 - k) * r * before) // (k * p)
        weights.append(last)
    return Distribution.rising(totals, weights, die.total**n, die.mass**n)


def _bulk(count: int, die: Distribution, bits: int) -> int:
    """About how many totals of so many dice are likelier than 2**-bits."""
    step, low = step_of(die) or 1, die.lowest
    moments = [sum(((x - low) // step) ** n * w for x, w in die.weights.items()) for n in (1, 2)]
    variance = count * (moments[1] * die.total - moments[0] ** 2) // die.total**2
    return 2 * math.isqrt(bits * variance) + die.size


def _compounds(die: Distribution, bits: int, length: int) -> bool:
    """Whether this is a power of weights that were long already, and that need rounding."""
    return rounding.shortened(die) is not die and rounding.too_long(bits, length)


def _by_doubling(count: int, die: Distribution, budget: Budget) -> Distribution:
    result = die
    for bit in bin(count)[3:]:
        result = _add_two(result, result, budget)
        if bit == "1":
            result = _add_two(result, die, budget)
    return result


def _compose(counts: Distribution, die: Distribution, budget: Budget) -> Distribution:
    """With c[i] the weight of i dice and m the most, the sum of c[i] total^(m-i) die^i."""
    if die.is_certain:
        face = die.only
        return counts.map(lambda count: count * face)
    counts, die = rounding.fitted((counts, die))
    fewest, most = counts.lowest, counts.highest
    step = math.gcd(step_of(die), die.lowest) or 1
    length = (most * die.highest - fewest * die.lowest) // step + 1
    is_sparse = counts.size < 4 or length > 8 * counts.size * costs.multisets(most, die.size)
    if die.lowest < 0 or is_sparse or length * counts.size <= _FEW_PAIRS:
        return _mix_of_powers(counts, die, budget)
    if counts.fair_dice and counts.fair_dice[1][0] >= 0 and die.accuracy == "exact":
        count, faces = counts.fair_dice  # (20d20)d6 is twenty rolls of (d20)d6
        return times(count, compound(Distribution.equally(faces), die, budget), budget)
    from boxcars.core.dense import Dense, homogeneous

    budget.charge(_WHAT, memory=costs.table_bytes(length // _THINNEST, 0))
    die = die.reduced()
    bits = most * die.total.bit_length() + counts.total.bit_length()
    if _is_wait(counts, die) and length * bits > limits.EXACT_WAIT_BITS:
        from boxcars.core import long_waits

        return long_waits.compound(counts, die, budget)
    costs.charge_outcomes(budget, length, die.highest)
    if budget.rounds(bits, **costs.polynomial(length, bits, times=most.bit_length() // 2)):
        from boxcars.core import long_waits

        counts = rounding.rounded(counts, budget.precision.bits)
        more = long_waits.rounded_compound(counts, die, step, budget)
        return _add_two(more, times(counts.lowest, die, budget), budget)
    costs.charge_polynomial(budget, _WHAT, length, bits, times=most.bit_length() // 2)
    dense = dense_of(die)
    poly = dense.in_steps_of(step)
    sure = fewest if 8 * fewest > most else 0  # a few cost less as zeros than as a last product
    weights = [counts.weights.get(n, 0) for n in range(sure, most + 1)]
    composed = homogeneous(weights, poly.left_shift(dense.low // step), die.total) * poly**sure
    total = counts.total * die.total**most
    return Distribution(Dense.trimmed(sure * dense.low, step, composed), total)


def _is_wait(counts: Distribution, die: Distribution) -> bool:
    """Whether an endless number of waits is added up, rather than of ordinary dice."""
    is_ordinary = (
        counts.highest - counts.lowest < _MANY_ROUNDS
        and die.total.bit_length() <= _ORDINARY_TOTAL_BITS
    )
    return counts.is_cut and not is_ordinary and die.lowest == 1 and die.highest == die.size


def _mix_of_powers(counts: Distribution, die: Distribution, budget: Budget) -> Distribution:
    parts, rolled, total = [], 0, Distribution.certain(0)
    for count in sorted(counts.weights):
        total = add([total, times(count - rolled, die, budget)], budget)
        parts.append((counts.weights[count], total))
        rolled = count
    return mix(parts, counts.total, budget)
