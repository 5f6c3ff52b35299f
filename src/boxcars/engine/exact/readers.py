"""Reading unrolled pools: their totals, their sizes, or as a last resort every roll."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import chain

from boxcars.core import costs, listing, pairs, speeds, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind
from boxcars.engine.exact import unrolled
from boxcars.engine.exact.unrolled import Derived, Dice, Hand, Joined, Mapped, Rounds, Unrolled
from boxcars.tree import operators as ops
from boxcars.tree.operators import Operator
from boxcars.tree.values import EMPTY, Bag, Value, are_ranked, bag, elements, in_order, sorted_bag

_ONE = Distribution.certain(1)


class Reader:
    def __init__(self, budget: Budget, tail_share: float, fast: bool) -> None:
        self.budget, self.tail_share, self.fast = budget, tail_share, fast
        self.shortfall = 0.0
        """How many times further a cut roll would have to go for a comparison to be exact."""
        self._totals: dict[Unrolled, Distribution] = {}
        self._rolls: dict[Unrolled, Distribution] = {}

    def total(self, odds: Distribution) -> Distribution:
        if odds.is_numeric:
            return odds
        if not unrolled.has_pools(odds):
            return odds.map(ops.SUM)
        return self._through(odds, self._totals, self._total_of, ops.SUM)

    def listed(self, odds: Distribution) -> Distribution:
        """The same odds, with each pool replaced by its rolls."""
        if not unrolled.has_pools(odds):
            return odds
        return self._through(odds, self._rolls, self._rolls_of, lambda value: value)

    def size(self, odds: Distribution) -> Distribution:
        if odds.is_certain and type(kept := odds.only) is Derived and kept.operator in ops.KEEPS:
            before = self.size(Distribution.certain(kept.source))
            return before.map(lambda n: len(ops.kept_places(kept.operator, range(n), *kept.args)))
        ones = unrolled.Replacement(lambda atom: _ONE, lambda atom: 1, self.listed, self.budget)
        return self.total(ones.through(odds))

    def number(self, odds: Distribution) -> Distribution:
        """The odds of what must be one number. A pool is refused without being listed."""
        if unrolled.has_pools(odds):
            for size in self.size(odds.part(_is_pool)).weights:
                ops.one_value(size)
            for value in odds.part(lambda outcome: not _is_pool(outcome)).weights:
                ops.number(value)
            return self.total(odds)
        return odds if odds.is_numeric else odds.map(ops.number)

    def applied(self, operator: Operator, cases: Distribution) -> Distribution:
        """An operator on each tuple of arguments, some of which are unrolled pools."""
        return bind(cases, lambda args: self._applied(operator, *args), self.budget)

    def drawn(self, odds: Distribution, count: Value, needs_all: bool = False) -> Distribution:
        count = ops.how_many(count, "the number to draw")
        if needs_all:
            sizes = self.size(odds) if unrolled.has_pools(odds) else odds.map(ops.SIZE)
            ops.enough_to_draw(min(sizes.weights, default=count), count)
        return bind(odds, lambda pool: self._drawn(pool, count), self.budget)

    def unfolded(self, pool: Rounds) -> Joined:
        """Exploding dice as ordinary ones, with a rolled number of earlier rounds."""
        from boxcars.core.explosions import explosions

        extra = explosions(pool.count, *pool.ways, self.tail_share, self.budget)
        last = unrolled.repeated(Distribution.certain(pool.count), pool.last)
        return Joined([last, unrolled.repeated(extra, pool.earlier)])

    def _through(
        self,
        odds: Distribution,
        known: dict[Unrolled, Distribution],
        of_pool: Callable[[Unrolled], Distribution],
        of_value: Callable[[Value], Value],
    ) -> Distribution:
        def read(outcome: Value) -> Distribution:
            if not isinstance(outcome, Unrolled):
                return Distribution.certain(of_value(outcome))
            if outcome not in known:
                known[outcome] = of_pool(outcome)
            return known[outcome]

        return bind(odds, read, self.budget)

    def _total_of(self, pool: Unrolled) -> Distribution:
        if pool.has_words:
            alone = Distribution.certain(pool)
            if not isinstance(pool, Derived | Mapped) and self.size(alone).lowest > 1:
                raise ops.no_total()
            return self.listed(alone).map(ops.SUM)
        match pool:
            case Dice():
                return sums.compound(pool.counts, self.total(pool.die), self.budget)
            case Joined():
                return sums.add([self.total(part) for part in pool.inner], self.budget)
            case Rounds():
                return self._total_of(self._without_blank_rounds(pool))
        from boxcars.engine.exact.pools import derived

        return derived.total(self, pool)

    def _without_blank_rounds(self, pool: Rounds) -> Unrolled:
        """Rounds that add nothing to the total need not be counted, and so need not be cut."""
        stop, again, total = pool.ways
        earlier = self.total(pool.earlier)
        blank, scale = earlier.weights.get(0, 0), earlier.total
        if blank == scale and stop + again == total:
            return Dice(Distribution.certain(pool.count), pool.last)
        if blank and earlier.accuracy == "exact" and blank < scale:
            ways = stop * scale, again * (scale - blank), total * scale - again * blank
            pool = Rounds(pool.count, ways, pool.last, earlier.without(0))
        return self.unfolded(pool)

    def _rolls_of(self, pool: Unrolled) -> Distribution:
        match pool:
            case Dice():
                die = self.listed(pool.die)
                return bind(pool.counts, lambda count: self._like_dice(count, die), self.budget)
            case Joined():
                return reduce(self.join, map(self.listed, pool.inner))
            case Rounds():
                return self._rolls_of(self.unfolded(pool))
            case Hand():
                hands = listing.hands_of(pool.count, _faces(pool.deck), self.budget)
                return Distribution(dict(hands)).map(_bag_maker(pool.deck))
            case Mapped():
                table = pool.table
                return self.listed(pool.inner[0]).map(lambda x: unrolled.replaced(x, table))
        from boxcars.engine.exact.pools import derived

        assert isinstance(pool, Derived)
        return derived.rolls(self, pool)

    def _like_dice(self, count: int, die: Distribution) -> Distribution:
        rolls = listing.rolls_of(count, _faces(die), self.budget, held=True)
        to_bag = _bag_maker(die)
        weights: dict[Value, int] = {}
        for roll, weight in rolls:
            shown = to_bag(roll)
            weights[shown] = weights.get(shown, 0) + weight
        return Distribution(weights, die.total**count, die.error * count)

    def join(self, a: Distribution, b: Distribution) -> Distribution:
        """Both listed pools together."""
        seconds = a.size * b.size * 2 * speeds.ENTRY
        self.budget.charge("the list of every roll of this pool", seconds=seconds)
        return pairs.combine(lambda x, y: bag(elements(x) + elements(y)), a, b, self.budget)

    def _applied(self, operator: Operator, *args: Value) -> Distribution:
        pool, *rest = args
        if not any(map(_is_pool, args)):
            return Distribution.certain(operator(*args))
        if operator in ops.KEEPS and _is_pool(pool) and pool.has_words:
            alone = Distribution.certain(pool)
            if not are_ranked(unrolled.possible_atoms(alone)):
                return self.listed(alone).map(lambda roll: operator(roll, *rest))
        if operator in ops.SELECTIONS and not any(map(_is_pool, rest)):
            operator(EMPTY, *rest)  # a bad argument is refused here, where its place is known
            return Distribution.certain(Derived(operator, pool, tuple(rest)))
        if operator is ops.SIZE:
            return self.size(Distribution.certain(pool))
        if operator is ops.ANY:
            sizes = self.size(Distribution.certain(pool))
            return pairs.compare(">", sizes, Distribution.certain(0), self.budget)
        if operator is ops.FILLED:
            if 0 in self.size(Distribution.certain(pool)).weights:
                operator(EMPTY)
            return Distribution.certain(pool)
        from boxcars.engine.exact.pools import derived

        return derived.applied(self, operator, args)

    def _drawn(self, pool: Value, count: int) -> Distribution:
        if isinstance(pool, Hand) and Bag not in pool.deck.kinds:
            return _hand(min(count, pool.count), pool.deck)
        if isinstance(pool, Dice) and pool.die.is_numeric and not pool.die.is_cut:
            return unrolled.repeated(pool.counts.map(lambda held: min(held, count)), pool.die)
        if _is_pool(pool):
            return self.drawn(self.listed(Distribution.certain(pool)), count)
        cards = elements(pool)
        if count >= len(cards):
            return Distribution.certain(pool)
        memory, seconds = 2 * costs.table_bytes(len(cards), 0), len(cards) * speeds.ENTRY
        self.budget.charge("a draw from so many values", memory=memory, seconds=seconds)
        return _hand(count, Distribution.equally(cards))


def _is_pool(outcome: Value) -> bool:
    return isinstance(outcome, Unrolled)


def _hand(count: int, deck: Distribution) -> Distribution:
    return deck if count == 1 else Distribution.certain(Hand(count, deck) if count else EMPTY)


def _faces(die: Distribution) -> list[tuple[Value, int]]:
    return [(face, die.weights[face]) for face in in_order(die.weights)]


def _bag_maker(die: Distribution) -> Callable[[tuple[Value, ...]], Value]:
    """What turns a sorted roll of this die into a bag."""
    if Bag not in die.kinds:
        return sorted_bag
    return lambda roll: bag(chain.from_iterable(map(elements, roll)))
