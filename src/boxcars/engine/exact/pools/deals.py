"""Several hands from one shuffle. A scan by face shares each face's cards out among them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

from boxcars.engine.exact.pools import by_face
from boxcars.engine.exact.pools.schedule import Move, Plan, Problem, Step
from boxcars.engine.exact.pools.symbolic import Pool
from boxcars.engine.exact.pools.terms import Source, Untraceable
from boxcars.tree.values import Bag, in_order

NAME = "scan by face, for all hands at once"


class _Deal(Source):
    def __init__(self, hands: Sequence[Source]) -> None:
        super().__init__(sum(hand.count for hand in hands), hands[0].die, drawn=True)
        self.sizes = tuple(hand.count for hand in hands)

    @property
    def total(self) -> int:
        return math.perm(self.die.total, self.count) // math.prod(map(math.factorial, self.sizes))


class Dealer:
    """Knows which symbolic pools are a deck, less the hands that were dealt from it."""

    def __init__(self) -> None:
        self._decks: dict[Pool, tuple[Bag, list[Source]]] = {}

    def note(self, left: Any, deck: Any, dealt: Any) -> None:
        """That `left` is `deck -- dealt`."""
        if type(left) is Pool and type(dealt) is Pool and dealt.is_whole:
            cards, before = self._decks.get(deck, (deck, []))
            self._decks[left] = cards, [*before, *dealt.sources]

    def next_hand(self, left: Any, count: Any) -> Pool:
        deck, hands = self._decks.get(left, (None, []))
        if type(deck) is not Bag or type(count) is not int or not _are_apart(hands):
            raise Untraceable
        cards = Counter(deck)
        if not all(x.drawn and x.die.weights == cards and {*x.after} <= {*hands} for x in hands):
            raise Untraceable
        if not 0 < count <= len(deck) - sum(hand.count for hand in hands):
            raise Untraceable
        return Pool.of_sources(left.graph, [Source(count, hands[0].die, True, hands)])


def _are_apart(hands: Sequence[Source]) -> bool:
    return all(a in b.after or b in a.after for a, b in combinations(hands, 2))


def is_deal(problem: Problem) -> bool:
    """A hand that nothing reads is as good as never dealt."""
    ancestors = Counter(x for source in problem.sources for x in (source, *source.after))
    return max(ancestors.values()) > 1


def plans(problem: Problem) -> list[Plan]:
    if not _are_apart(problem.sources):
        raise Untraceable
    return [_Planner(problem, from_top).together() for from_top in (True, False)]


class _Planner(by_face.Planner):
    def together(self) -> Plan:
        hands, deal = self.problem.sources, _Deal(self.problem.sources)
        places = [{x: n for n, own in enumerate(self.classes[h]) for x in own} for h in hands]
        alike: dict[tuple[int, ...], list[Any]] = {}
        for face in in_order(deal.die.weights):
            alike.setdefault(tuple(place[face] for place in places), []).append(face)
        self.classes = {hand: list(alike.values()) for hand in hands}
        steps, later = [], deal.die.total
        for each in zip(*map(self.steps, hands), strict=True):
            own = [step for _, step in each]
            later -= (cards := own[0].inputs[0].data[2])
            inputs = [term for step in own for term in step.inputs]
            moves = partial(_moves, deal.sizes, cards, later)
            cursors, branching = (
                math.prod(x.cursors for x in own),
                math.prod(x.branching for x in own),
            )
            steps.append(Step(deal, inputs, moves, cursors, branching))
        return self.problem.staged(self.graph, steps, self.sum_of)


def _moves(
    sizes: tuple[int, ...], cards: int, later: int, wanted: tuple[int, ...] | None
) -> list[Move]:
    """The cursor is how many cards each hand still wants."""
    shares: list[tuple[tuple[int, ...], int, int, tuple[int, ...]]] = [((), 1, cards, ())]
    for size, wants in zip(sizes, wanted or sizes, strict=True):
        shares = [
            ((*to, wants - n), ways * math.comb(left, n), left - n, (*shown, n, size - wants + n))
            for to, ways, left, shown in shares
            for n in range(min(wants, left) + 1)
        ]
    return [(to, ways, *shown) for to, ways, _, shown in shares if sum(to) <= later]
