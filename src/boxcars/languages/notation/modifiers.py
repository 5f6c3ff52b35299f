"""Lowering dice terms and groups: each modifier wraps the pool that the last one left."""

from __future__ import annotations

from itertools import groupby

from boxcars.languages.notation import syntax
from boxcars.languages.notation.checks import check_modifiers
from boxcars.languages.notation.context import (
    ONE,
    WHOLE_HINT,
    ZERO,
    Context,
    Die,
    Meaning,
    joined,
)
from boxcars.languages.notation.dice import lower_die
from boxcars.languages.notation.faces import verdicts
from boxcars.languages.notation.syntax import Dice, Expr, Group, Modifier, Part, having
from boxcars.tree import build, display, operators
from boxcars.tree.build import FACE, folded, op
from boxcars.tree.display import Display
from boxcars.tree.nodes import (
    Call,
    Const,
    Draw,
    Fail,
    Function,
    If,
    Let,
    Node,
    Origin,
    Repeat,
    Union,
    Var,
)
from boxcars.tree.values import EMPTY

Step = list[Modifier]
"""Neighbouring modifiers that act as one."""

_BY_RANK = {
    "keep highest": operators.HIGHEST,
    "keep lowest": operators.LOWEST,
    "drop highest": operators.DROP_HIGHEST,
    "drop lowest": operators.DROP_LOWEST,
}
_NOT_STEPS = syntax.SCORING | syntax.SORTS | syntax.MARKS
_CRITICALS = syntax.MARKS - {"mark sets"}
_POOL = Var("<pool>")
_MINUS_ONE = Const(-1)
_MOST_THROWS = 5


class TermLowering:
    """Lowers one term. Whatever is rolled for it is rolled once, in a `Let` around it."""

    def __init__(self, term: Dice | Group, context: Context) -> None:
        if term.modifiers:
            check_modifiers(term, context)
        self.term, self.context = term, context
        self._rolled: dict[Expr, Var] = {}
        self.die = lower_die(term, context, self._once) if isinstance(term, Dice) else Die(ZERO)
        self._added = self.die.node
        """What an explosion throws."""

    def meaning(self) -> Meaning:
        return self._dice(self.term) if isinstance(self.term, Dice) else self._group(self.term)

    # Whole terms

    def _dice(self, term: Dice) -> Meaning:
        count = self.context.total(term.count) if term.count else ONE
        if self.context.dialect.rounds_counts and self.context.has_fractions:
            count = folded(operators.ROUND, count)
        is_single = isinstance(count, Const) and count.value == 1
        if is_single and not term.modifiers:
            die = self._shown(self.die.node)
            return Meaning(die, die, die=None if self._rolled else self.die)
        pool = self._thrown(count, self._steps())
        if having(term.modifiers, syntax.SCORING):
            return Meaning(self._shown(self._scored(pool)))
        return self.context.pool(self._shown(pool), term, None if is_single else self.die.faces)

    def _thrown(self, count: Node, steps: list[Step]) -> Node:
        die = self.die.node
        if endless := next(filter(self._never_ends, steps), None):
            die, steps = self._endless(endless), []
        if steps and steps[0][0].effect in syntax.ADVANTAGES:
            [advantage], *later = steps
            return self._after(later, self._with_advantage(count, advantage))
        if self.context.dialect.rerolls_first:
            while steps and steps[0][0].effect in syntax.REROLLS:
                die = self._added = self._rerolled(die, steps.pop(0))
        # The first reroll or explosion meets plain dice, which has a simpler shape.
        if steps and steps[0][0].cap:
            pass
        elif steps and steps[0][0].effect == "reroll":
            die = self._rerolled(die, steps.pop(0))
        elif steps and steps[0][0].effect in ("explode", "compound"):
            step = steps.pop(0)
            die = build.exploding(die, self._test(step), self._origin(step))
            die = op(operators.SUM, die) if step[0].effect == "compound" else die
        return self._after(
            steps, Repeat(count, die, origin=self.context.origin(self.term, WHOLE_HINT))
        )

    def _with_advantage(self, count: Node, modifier: Modifier) -> Node:
        """The best or the worst of several throws of the whole term."""
        origin, is_best = self._origin([modifier], WHOLE_HINT), modifier.effect == "advantage"
        throws = folded(operators.ADD, self._number(modifier), ONE)
        keep = operators.HIGHEST if is_best else operators.LOWEST
        if isinstance(count, Const) and count.value == 1:
            return op(keep, Repeat(throws, self.die.node, origin=origin), ONE)
        if not (isinstance(throws, Const) and throws.value in range(1, _MOST_THROWS + 1)):
            message = f"several dice can be thrown again from 0 to {_MOST_THROWS - 1} times"
            raise self.context.refusal(modifier, message)
        first, second = Var("<first throw>"), Var("<second throw>")
        sign = operators.AT_LEAST if is_best else operators.AT_MOST
        better = If(op(sign, op(operators.SUM, first), op(operators.SUM, second)), first, second)

        def kept(dice: Node) -> Node:
            throw = Repeat(dice, self.die.node, origin=origin)
            node: Node = throw
            for _ in range(throws.value - 1):
                node = Let(first.name, node, Let(second.name, throw, better))
            return node

        return build.once("<count>", count, kept)

    def _group(self, group: Group) -> Meaning:
        pool, rest = self._members(group)
        pool = self._after(self._steps(), pool)
        if rest is not None and self._adds_rest_to_each_die():
            kept = pool
            pool = build.once(
                "<rest>", rest, lambda n: build.each(kept, op(operators.ADD, FACE, n))
            )
        elif rest is not None:
            pool = op(
                operators.ADD, op(operators.SUM, pool), rest, origin=self.context.origin(group)
            )
        if having(group.modifiers, syntax.SCORING):
            return Meaning(self._bound(self._scored(pool)))
        return (
            self.context.pool(self._bound(pool), group)
            if rest is None
            else Meaning(self._bound(pool))
        )

    def _members(self, group: Group) -> tuple[Node, Node | None]:
        """The pool of a group, and the rest that a lone member adds to its dice."""
        pools, rest = [], []
        way = self.context.dialect.one_member_group
        if self.context.source.text[group.start] == "(":  # Avrae passes a keep on to one term
            is_term = isinstance(group.members[0], Dice) and "," not in self.context.source.words(
                group
            )
            way = "dice" if is_term else "total"
        if len(group.members) == 1 and way != "total":
            for sign, addend in syntax.addends(group.members[0]):
                meaning = self.context.meanings[addend]
                if sign == "+" and meaning.pool and not meaning.is_one_total:
                    pools.append(meaning.pool)
                else:
                    rest.append(
                        folded(operators.NEGATE, meaning.total) if sign == "-" else meaning.total
                    )
        if not pools:
            return joined([self.context.total(member) for member in group.members]), None
        return joined(pools), folded(operators.ADD, *rest) if rest else None

    def _adds_rest_to_each_die(self) -> bool:
        is_roll20_way = self.context.dialect.one_member_group == "dice, each with the rest"
        return is_roll20_way and bool(having(self.term.modifiers, syntax.COUNTS))

    # Steps

    def _steps(self) -> list[Step]:
        modifiers = [m for m in self.term.modifiers if m.effect not in _NOT_STEPS]
        if self.context.dialect.rerolls_first:
            modifiers.sort(key=syntax.rerolls_then_explosions)
        modifiers.sort(key=lambda modifier: modifier.effect not in syntax.ADVANTAGES)
        return [list(step) for _, step in groupby(modifiers, self._kinship)]

    def _kinship(self, modifier: Modifier) -> object:
        """Equal for modifiers that act as one when they are neighbours."""
        effect, dialect = modifier.effect, self.context.dialect
        if dialect.joins_rerolls and (effect in syntax.REROLLS or effect in syntax.EXPLOSIONS):
            return effect
        if dialect.joins_keeps and (effect in syntax.KEEPS or effect in syntax.DROPS):
            return effect in syntax.KEEPS
        return modifier

    def _after(self, steps: list[Step], pool: Node) -> Node:
        for step in steps:
            self.context.budget.tick()
            effect = step[0].effect
            if step[0].cap:
                pool = self._capped(pool, step[0], self._once(step[0].cap))
            elif effect in syntax.REROLLS:
                pool = self._rerolled_pool(pool, step)
            elif effect in syntax.RANKED_REROLLS:
                pool = self._rerolled_by_rank(pool, step)
            elif effect in syntax.EXPLOSIONS:
                pool = self._exploded(pool, step)
            elif effect in syntax.CLAMPS:
                bound = operators.MAX if effect == "raise" else operators.MIN
                pool = _adjusted(pool, bound, self._number(step[0]))
            else:
                pool = self._selected(pool, step) if len(step) == 1 else self._jointly(pool, step)
        return pool

    def _rerolled(self, die: Node, step: Step) -> Node:
        """One die, which may have been rerolled before."""
        if die is self.die.node and step[0].effect == "reroll":
            return build.rerolled(die, self._test(step), self._origin(step))
        return self._rerolled_pool(die, step)

    def _rerolled_pool(self, pool: Node, step: Step) -> Node:
        again = self.die.node
        if step[0].effect == "reroll":
            again = self._rerolled(again, step)
        return build.each(pool, If(self._test(step), again, FACE))

    def _capped(self, pool: Node, modifier: Modifier, cap: Node) -> Node:
        """Matching dice use up the cap in the order of their throws, which is a random one."""
        fresh, left, chosen = Var("<fresh>"), Var("<left>"), Var("<chosen>")
        test, is_reroll = self._test([modifier]), modifier.effect in syntax.REROLLS
        outside = sorted((test.facts.free | self.die.node.facts.free) - {FACE.name})
        rounds = Function(modifier.key, (fresh.name, left.name, *outside))
        added = build.each(chosen, self.die.node)
        if not modifier.effect.endswith("once"):
            fewer = op(operators.ADD, left, op(operators.NEGATE, op(operators.SIZE, chosen)))
            added = Call(rounds, (added, fewer, *map(Var, outside)))
        stay = op(operators.MINUS, fresh, chosen) if is_reroll else fresh
        draw = Draw(build.matching(fresh, test), left, origin=self._origin([modifier], WHOLE_HINT))
        goes_on = If(op(operators.ANY, chosen), Union((stay, added)), fresh)
        rounds.body = Let(chosen.name, draw, goes_on)
        return Call(rounds, (pool, cap, *map(Var, outside)))

    def _rerolled_by_rank(self, pool: Node, step: Step) -> Node:
        end = step[0].effect.removeprefix("reroll ")
        chosen, others = (
            op(
                _BY_RANK[f"{verb} {end}"],
                _POOL,
                self._number(step[0]),
                origin=self._origin(step, WHOLE_HINT),
            )
            for verb in ("keep", "drop")
        )
        again = self.die.node.replace(origin=Origin(role=display.REROLLED))
        return Let(_POOL.name, pool, Union((others, build.each(chosen, again))))

    def _exploded(self, pool: Node, step: Step) -> Node:
        effect, extra = step[0].effect, self._added
        if effect == "add one always":
            return Union((pool, If(self._number(step[0]), extra, Const(EMPTY))))
        test = self._test(step)
        if effect == "add one":
            any_matches = op(operators.ANY, build.matching(_POOL, test))
            return Let(_POOL.name, pool, Union((_POOL, If(any_matches, extra, Const(EMPTY)))))
        if effect in syntax.ENDLESS_EXPLOSIONS:
            extra = build.exploding(extra, test, self._origin(step))
        if effect.endswith("penetrate"):
            extra = _adjusted(extra, operators.ADD, _MINUS_ONE)
        if effect in syntax.COMPOUNDS:
            return build.each(pool, If(test, op(operators.SUM, Union((FACE, extra))), FACE))
        return build.adding(pool, test, extra)

    def _selected(self, pool: Node, step: Step) -> Node:
        effect = step[0].effect
        if effect in _BY_RANK:
            amount = self._number(step[0])
            return op(_BY_RANK[effect], pool, amount, origin=self._origin(step, WHOLE_HINT))
        test = self._test(step)
        return build.matching(pool, test if effect == "keep" else op(operators.NOT, test))

    def _jointly(self, pool: Node, step: Step) -> Node:
        """Keeps or drops that all choose from the same pool: its top, its bottom, and by value."""
        origin = self._origin(step, WHOLE_HINT)
        top, bottom = (self._most(step, end, origin) for end in ("highest", "lowest"))
        by_value = having(step, frozenset(["keep", "drop"]))
        test = self._test(by_value) if by_value else ZERO
        is_keep = step[0].effect in syntax.KEEPS
        if len(by_value) == len(step):
            return build.matching(pool, test if is_keep else op(operators.NOT, test))
        below_top = op(operators.DROP_HIGHEST, _POOL if is_keep else pool, top)
        middle = op(operators.DROP_LOWEST, below_top, bottom)
        if not is_keep:
            return build.matching(middle, op(operators.NOT, test)) if by_value else middle
        ends = [op(operators.HIGHEST, _POOL, top), op(operators.LOWEST, below_top, bottom)]
        return Let(
            _POOL.name, pool, joined([*ends, *([build.matching(middle, test)] if by_value else [])])
        )

    def _most(self, step: Step, end: str, origin: Origin) -> Node:
        amounts = [self._number(m) for m in step if m.effect.endswith(end)]
        return folded(operators.MAX, ZERO, *(folded(_HOW_MANY, n, origin=origin) for n in amounts))

    def _never_ends(self, step: Step) -> bool:
        effect = step[0].effect
        if step[0].cap or not self.die.faces:
            return False
        if not (effect == "reroll" or effect in syntax.ENDLESS_EXPLOSIONS):
            return False
        targets = [(modifier.sign, self._number(modifier)) for modifier in step]
        known = {(sign, target.value) for sign, target in targets if isinstance(target, Const)}
        for passes in verdicts(self.die.faces, known):
            self.context.budget.tick()
            if not passes:
                return False
        return True

    def _endless(self, step: Step) -> Node:
        outcome = "is rerolled" if step[0].effect == "reroll" else "explodes"
        hint = "leave a face that stands, or act only once with ro or xo"
        return Fail(f"every face {outcome}, so this never ends", origin=self._origin(step, hint))

    # Scores

    def _scored(self, pool: Node) -> Node:
        """The count, then the penalty, then the margin."""
        modifiers = self.term.modifiers
        counts, penalties = having(modifiers, syntax.COUNTS), having(modifiers, syntax.PENALTIES)
        for sets in having(modifiers, frozenset(["count sets"])):
            size = self._once(sets.number) if sets.number else Const(2)
            return op(operators.SETS, pool, size, origin=self.context.origin(self.term))
        worth = self._counted(counts) if counts else FACE
        if penalties:
            worth = self._penalized(worth, penalties[0], counts)
        if counts:
            worth = worth.with_origin(Origin(role=display.WORTH))
        origin = self.context.origin(self.term)
        total = op(operators.SUM, pool if worth is FACE else build.each(pool, worth), origin=origin)
        for margin in having(modifiers, frozenset(["margin"])):
            target = self._number(margin)
            more, less = (target, total) if margin.sign in ("<", "<=") else (total, target)
            return op(operators.ADD, more, folded(operators.NEGATE, less))
        return total

    def _counted(self, counts: Step) -> Node:
        if counts[0].effect not in ("count even", "count odd"):
            return self._test(counts)
        remainder = op(operators.MODULO, FACE, Const(2))
        return op(operators.EQUAL, remainder, ONE if counts[0].effect == "count odd" else ZERO)

    def _penalized(self, worth: Node, penalty: Modifier, counts: Step) -> Node:
        if penalty.number is None and not counts:
            return If(op(operators.EQUAL, FACE, ONE), _MINUS_ONE, worth)
        if penalty.number is None:
            counts_failures = counts[0].effect == "count failures"
            return If(worth, _MINUS_ONE, ZERO) if counts_failures else If(worth, ONE, _MINUS_ONE)
        test = self._test([penalty])
        if penalty.effect == "cancel":
            return op(operators.ADD, worth, op(operators.NEGATE, test))
        return If(
            test, _MINUS_ONE if penalty.effect == "deduct" else op(operators.NEGATE, FACE), worth
        )

    # Numbers and tests

    def _number(self, modifier: Modifier) -> Node:
        """The amount or the target, written or not."""
        if modifier.number:
            return self._once(modifier.number)
        if modifier.effect in syntax.TAKE_AN_AMOUNT:
            return ONE
        lowest, highest = self.die.ends()
        return lowest if modifier.effect in syntax.MATCH_THE_LOWEST_FACE else highest

    def _test(self, step: Step) -> Node:
        tests = [op(operators.COMPARISONS[m.sign], FACE, self._number(m)) for m in step]
        return tests[0] if len(tests) == 1 else op(operators.MAX, *tests)

    def _once(self, expr: Expr) -> Node:
        value = self.context.total(expr)
        if isinstance(value, Const | Var):
            return value
        return self._rolled.setdefault(expr, Var(f"<number {len(self._rolled)}>"))

    def _bound(self, node: Node) -> Node:
        for expr, variable in reversed(self._rolled.items()):
            self.context.budget.tick()
            node = Let(variable.name, self.context.total(expr), node)
        return node

    # Origins

    def _origin(self, step: Step, hint: str | None = None) -> Origin:
        """It points at the modifiers, and is phrased as the term up to them."""
        source, end = self.context.source, step[-1].end
        return Origin(
            source.span(step[0].start, end), None, source.quote(Part(self.term.start, end)), hint
        )

    def _shown(self, node: Node) -> Node:
        """The finished term, with what the roller needs to show it."""
        order: display.Order = "thrown"
        criticals = []
        for modifier in self.term.modifiers:
            if modifier.effect in syntax.SORTS:
                order = "rising" if modifier.effect == "sort up" else "falling"
            elif modifier.effect in _CRITICALS and isinstance(n := self._number(modifier), Const):
                mark = modifier.effect.replace("mark", "critical")
                criticals.append((mark, modifier.sign, n.value))
        node, whole = self._bound(node), self.context.origin(self.term)
        span = node.origin.span if isinstance(node, Fail) else whole.span
        hint = node.origin.hint
        return node.with_origin(
            Display(span, display.TERM, whole.phrase, hint, order=order, criticals=tuple(criticals))
        )


_HOW_MANY = operators.Operator("how_many", lambda n: operators.how_many(n, "the number of dice"))


def _adjusted(pool: Node, operator: operators.Operator, number: Node) -> Node:
    return build.each(pool, op(operator, FACE, number, origin=Origin(role=display.ADJUSTED)))
