"""A roller that records each throw and what became of it.

Most marks follow from the shape of the tree, so they serve every language. A die counts as
dropped if something left it out and the result did not use it after all, as it may when a
named pool is read twice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from random import Random
from types import GeneratorType

from msgspec import Struct, structs

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.engine.roller.machine import Roller, Steps
from boxcars.engine.roller.provenance import Throw, Traced, plain, throws_behind, traced, traces
from boxcars.tree import display, nodes, operators
from boxcars.tree.display import Display
from boxcars.tree.nodes import If, Node, Origin, Var
from boxcars.tree.operators import Operator
from boxcars.tree.values import AGAIN, EMPTY, Value, bag, describe, elements, in_order

_LONGEST_OPTION = 24
_SELECTORS = frozenset(
    [*operators.SELECTIONS, operators.MEDIAN, operators.NUMBER, operators.FILLED]
)
"""They give some of the atoms of their first argument."""


class Record(Struct):
    throws: list[Throw] = []
    terms: list[tuple[Node, list[Throw]]] = []
    loose: list[Throw] = []
    """Throws that belong to no term yet."""
    left_out: list[Value] = []
    used: list[Value] = []
    """Values that went into something which cannot be traced."""
    statements: list[Display] = []

    @property
    def is_full(self) -> bool:
        return len(self.throws) > limits.SHOWN_DICE

    def lists(self) -> tuple[list[Value], ...]:
        return structs.astuple(self)


class Recorder(Roller):
    def __init__(self, rng: Random, budget: Budget, names: dict[str, Value]) -> None:
        super().__init__(rng, budget, names)
        self.record = Record()
        self._open_terms = 0
        self._home: Origin | None = None

    def fork(self) -> Recorder:
        """A recorder that goes on from here and leaves this one as it is."""
        other = Recorder(self.rng, self.budget, dict(self.names))
        other.record = Record(*map(list, self.record.lists()))
        return other

    # Terms

    def begin(self, node: Node) -> Value | Steps:
        origin = node.origin
        if isinstance(origin, Display) and origin.wording:
            self.record.statements.append(origin)
        is_shown = origin.role in (display.TERM, display.CALL)
        return self._term(node) if is_shown else super().begin(node)

    def _term(self, node: Node) -> Steps:
        first, thrown, outer = len(self.record.loose), len(self.record.throws), self._home
        is_term = node.origin.role == display.TERM
        self._open_terms += is_term
        self._home = outer or node.origin
        result = super().begin(node)
        if type(result) is GeneratorType:
            result = yield from result
        self._open_terms -= is_term
        self._home = outer
        own = self._claim(first)
        is_empty = is_term and not outer and thrown == len(self.record.throws)
        if (own or is_empty) and not self.record.is_full:
            self.record.terms.append((node, own))
        return result

    def repeat(self, node: nodes.Repeat, times: int) -> Steps:
        first = len(self.record.loose)
        result = yield from super().repeat(node, times)
        if not self._open_terms:
            self._show_together(node, first)
        return result

    def _show_together(self, node: Node, first: int) -> None:
        if throws := self._claim(first):
            self.record.terms.append((node, throws))

    def _claim(self, first: int) -> list[Throw]:
        throws = self.record.loose[first:]
        del self.record.loose[first:]
        return throws

    # Throws, and where they go

    def throw(self, face: Value, die: Node) -> Value:
        if self.record.is_full:
            return face
        throw = Throw(face, die, len(self.record.throws))
        throw.home = self._home
        self.record.throws.append(throw)
        self.record.loose.append(throw)
        return traced(face, [throw])

    def draw(self, pool: tuple[Value, ...], size: int, node: nodes.Draw) -> Value:
        drawn = super().draw(pool, size, node)
        if dice := traces(pool):
            self.record.left_out += dice
            return drawn
        return bag([self.throw(card, node) for card in elements(drawn)])

    def hand_over(self, value: Value) -> Value:
        self.record.used += traces([value])
        return plain(value)

    def apply(self, operator: Operator, values: list[Value]) -> Value:
        sources = traces(values)
        if not sources:
            return operator(*values)
        result = operator(*map(plain, values))
        if self.record.is_full:
            return result
        if operator in _SELECTORS:
            from_the_top = operator in (operators.HIGHEST, operators.DROP_LOWEST)
            return bag(self._select(elements(values[0]), elements(result), from_the_top))
        if operator in (operators.MIN, operators.MAX) and len(sources) == len(values):
            return self._select(tuple(values), (result,), from_the_top=False)[0]
        result = traced(result, sources)
        if not isinstance(result, Traced):
            self.record.used += sources
        return result

    def _select(
        self, atoms: tuple[Value, ...], wanted: tuple[Value, ...], from_the_top: bool
    ) -> list[Value]:
        """The traced atoms that equal the wanted ones. The others are left out."""
        needed = Counter(wanted)
        kept: list[Value] = []
        for atom in reversed(atoms) if from_the_top else atoms:
            needed[atom] -= 1
            (kept if needed[atom] >= 0 else self.record.left_out).append(atom)
        return kept[::-1] if from_the_top else kept

    # Marks

    def attempt(self, loop: nodes.Retry) -> Steps:
        record = self.record
        lengths = [len(entries) for entries in record.lists()]
        first = len(record.throws)
        result = yield loop.body
        if result is AGAIN and loop.origin.role == display.CONDITION:
            for entries, length in zip(record.lists(), lengths, strict=True):
                del entries[length:]
        elif result is AGAIN:
            for throw in record.throws[first:]:
                throw.marks.add("rerolled")
        return result

    def choose(self, node: nodes.Best, option: Node) -> None:
        phrase = option.origin.phrase or ""
        if not 0 < len(phrase) <= _LONGEST_OPTION:
            phrase = f"option {node.options.index(option) + 1}"
        self._tell(node, f"chose {phrase}")

    def throw_hand(self, node: nodes.Rerolls, size: int) -> Generator[Node, Value, list[Value]]:
        first = len(self.record.loose)
        dice = yield from super().throw_hand(node, size)
        self._show_together(node, first)
        return dice

    def pick_up(self, node: nodes.Rerolls, kept: list[Value], picked: list[Value]) -> None:
        for die in picked:
            _mark(die, "rerolled")
        again = f"kept {_faces(kept) or 'none'} and threw {_faces(picked)} again"
        self._tell(node, again if picked else "kept all")

    def _tell(self, node: nodes.Best | nodes.Rerolls, choice: str) -> None:
        """A choice stands among the dice, as a term of its own."""
        first = len(self.record.loose)
        self.throw(choice, node)
        self._show_together(node, first)

    def go_on(self, latest: Value) -> None:
        _mark(latest, "exploded")

    def evaluate_with(self, name: str, value: Value, body: Node) -> Steps:
        record = self.record
        first, first_loose = len(record.throws), len(record.loose)
        result = yield from super().evaluate_with(name, value, body)
        if record.is_full or not isinstance(value, Traced) or result is value:
            return result
        if body.origin.role == display.WORTH:
            if result:
                _mark(value, "success" if result > 0 else "failure")
            return traced(plain(result), [value])
        if body.origin.role == display.ADJUSTED:
            return self._adjusted(value, plain(result))
        if not (instead := _alternative(name, body)):
            return result
        later = (record.throws[place].die for place in range(first, len(record.throws)))
        if all(isinstance(die, nodes.Best) for die in later):
            if result == EMPTY:
                record.left_out.append(value)
        elif name not in instead.facts.free:
            self._follow(value, first_loose, "rerolled")
        elif _adds_to(name, instead):
            self._follow(value, first_loose, "exploded")
        return result

    def _adjusted(self, die: Traced, worth: Value) -> Value:
        match die.sources:
            case [Throw() as throw]:
                throw.counts_as = worth
        return traced(worth, die.sources)

    def _follow(self, die: Traced, first_loose: int, mark: str) -> None:
        """Mark a die, and put the throws that it caused right after it."""
        throws = _mark(die, mark)
        if throws:
            max(throws, key=lambda throw: throw.number).followers += self._claim(first_loose)


def _mark(value: Value, mark: str) -> set[Throw]:
    throws = throws_behind([value])
    for throw in throws:
        throw.marks.add(mark)
    return throws


def _alternative(name: str, body: Node) -> Node | None:
    """If the named die's face decides whether it stays as it is: what it gives otherwise."""
    if body.origin.role == display.REROLLED:
        return body
    if isinstance(body, If) and name in body.test.facts.free:
        for same, other in (body.then, body.otherwise), (body.otherwise, body.then):
            if isinstance(same, Var) and same.name == name:
                return other
    return None


def _adds_to(name: str, node: Node) -> bool:
    """Whether the named die is one of the parts that the node adds up or gathers."""
    match node:
        case nodes.Union(parts) | nodes.Op(operators.ADD | operators.SUM | operators.NUMBER, parts):
            return any(_adds_to(name, part) for part in parts)
    return isinstance(node, Var) and node.name == name


def _faces(dice: list[Value]) -> str:
    return ", ".join(map(describe, in_order(map(plain, dice))))
