"""The outputs of a unit's attacks, and the best order to make them in."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise, permutations

from boxcars.advice import phrase
from boxcars.core.words import listed, number
from boxcars.dice import Die, lowest
from boxcars.games.base import Rules, output
from boxcars.games.odds_cache import with_shortcut
from boxcars.games.rules.warhammer import notes
from boxcars.games.rules.warhammer.breakdown import Breakdown, Share
from boxcars.games.rules.warhammer.command import Commander
from boxcars.games.rules.warhammer.losses import Losses, Order, played
from boxcars.games.rules.warhammer.rolls import NONE
from boxcars.games.rules.warhammer.settings import Unit
from boxcars.games.rules.warhammer.target import Target
from boxcars.games.rules.warhammer.volley import Volley
from boxcars.games.working import warhammer as steps
from boxcars.report.answer import Exhibit

_COUNTS = ("attacks", "hits", "wounding", "unsaved", "raw_damage")


class Shooting(Rules[Unit]):
    MAIN = ("wiped", "slain")

    @cached_property
    def target(self) -> Target:
        return Target(self.settings)

    @cached_property
    def volleys(self) -> Order:
        """As they were given."""
        unit = self.settings
        return tuple(Volley(weapon, unit, self.target, self.cache) for weapon in unit.weapons)

    @cached_property
    def order(self) -> Order:
        """As they are fired."""
        if self.settings.order == "given" or self._is_order_idle:
            return self.volleys
        return max(permutations(self.volleys), key=self._means)

    @cached_property
    def commander(self) -> Commander:
        return Commander(self.volleys)

    @property
    def _is_order_idle(self) -> bool:
        """Whether every wound does the same whenever it lands."""
        return not self.target.is_mixed and 1 in (self.settings.models, self.settings.wounds)

    @cached_property
    def state_after(self) -> Callable[[Order], Die]:
        """From some volleys, the target's state after them."""
        unit, losses = self.settings, Losses(self.target)
        total_of = cache(lambda volley: volley.over_damage(as_kills=unit.wounds == 1))

        def state(order: Order) -> Die:
            if unit.command_reroll:
                return self.commander.positions[len(order)][0]
            if not self._is_order_idle:
                return with_shortcut(lambda: played(order), lambda x, _: losses.odds(order, x))
            total = sum(map(total_of, order), NONE)
            return lowest(total, self.target.wounds) if unit.models else total

        return cache(state)

    def _means(self, order: Order) -> tuple[Fraction, Fraction]:
        """Of the models slain and the damage."""
        odds = self.cache.distribution(self.state_after(order))
        return odds.map(self.target.slain).listed_mean(), odds.map(self.target.damage).listed_mean()

    @output()
    def attacks(self) -> Die:
        """The attacks made."""
        return sum((volley.attacks for volley in self.volleys), NONE)

    @output()
    def hits(self) -> Die:
        """The hits, with the extra ones."""
        return sum((volley.hits for volley in self.volleys), NONE)

    @output("wounding hits")
    def wounding(self) -> Die:
        """The hits that wound, with the automatic ones."""
        return sum((volley.wounding for volley in self.volleys), NONE)

    @output("unsaved wounds")
    def unsaved(self) -> Die:
        """The wounds that are not saved."""
        return sum((volley.unsaved for volley in self.volleys), NONE)

    @output()
    def raw_damage(self) -> Die:
        """The damage after Feel No Pain, with none lost to overkill."""
        return sum((volley.over_damage() for volley in self.volleys), NONE)

    @output()
    def damage(self) -> Die:
        """The wounds that the unit really loses."""
        state = self.state_after(self.order)
        return state.map(self.target.damage) if self.target.leader else state

    @output("models slain")
    def slain(self) -> Die:
        """The models destroyed."""
        if self.target.is_mixed:
            return self.state_after(self.order).map(self.target.slain)
        wounds = self.settings.wounds
        return self.damage // wounds if wounds > 1 else self.damage

    @output("a wipe-out", needs="models", yes_no=True)
    def wiped(self) -> Die:
        """The whole unit is destroyed."""
        return self.damage == self.target.wounds

    @output("slaying the leader", needs="leader", yes_no=True)
    def leader_slain(self) -> Die:
        """The leader is destroyed."""
        return self.state_after(self.order).map(self.target.is_leader_slain) == 1

    def left_out(self) -> dict[str, str]:
        if self.settings.command_reroll:
            why = phrase("{command_reroll} is planned only until the unit is dead")
            return dict.fromkeys(_COUNTS, why)
        if self.target.is_mixed:
            return dict.fromkeys(_COUNTS[3:], "each kind of model has its own defences")
        return {}

    def name_of(self, volley: Volley) -> str:
        return volley.weapon.name or f"Attack {self.volleys.index(volley) + 1}"

    @cached_property
    def shares(self) -> list[Share]:
        order = self.order
        total = self.mean_of(self.damage)  # first, since it may find the others on its way
        means = [Fraction(0), *(self._means(order[:n])[1] for n in range(1, len(order))), total]
        return [
            Share(self.volleys.index(volley), self.name_of(volley), after - before)
            for volley, (before, after) in zip(order, pairwise(means), strict=True)
        ]

    def exhibits(self, build: str | None) -> list[Exhibit]:
        unit = self.settings
        return [Breakdown(build, self.shares, unit.points)] if unit.then or unit.points else []

    def notes(self) -> Iterator[str]:
        yield from notes.notes(self.settings, self.volleys)
        if self.settings.order == "best" and self.settings.then:
            yield self._gain()

    def _gain(self) -> str:
        if self.order == self.volleys:
            return "No order does better than the one given."
        slain, damage = map(Fraction.__sub__, self._means(self.order), self._means(self.volleys))
        return (
            f"The best order is {listed(map(self.name_of, self.order), 'then')}. Against the order"
            f" given, it slays {f'{number(slain)} more' if slain else 'as many'} on average, with"
            f" {number(abs(damage))} {'less' if damage < 0 else 'more'} damage."
        )

    def summary(self) -> str:
        unit, damage = self.settings, self.mean_of(self.damage)
        worth = f" ({number(100 * damage / unit.points)} per 100 points)" if unit.points else ""
        deal = f"In {unit.edition}th edition, the attacks deal {number(damage)} damage{worth}"
        if self.target.models == 1:
            destroy = f"destroy the model {self.how_often(self.wiped)} of the time"
            return f"{deal} on average, and {destroy}."
        slay = f"{deal} and slay {self.average(self.slain, 'model')} on average"
        if not unit.models:
            return f"{slay}."
        return f"{slay}, and wipe out the unit {self.how_often(self.wiped)} of the time."

    def working(self) -> Iterator[str]:
        return steps.shooting(self)
