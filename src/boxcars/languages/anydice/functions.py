"""A user's function: its calls, their expansion over dice, and what is remembered of them.

Scope is dynamic, so a result may depend on any variable of any caller. A function therefore
starts out seeing none of them. When a run misses one, the function learns its name and the call
starts again; from then on that variable counts as one more argument. So calls are remembered by
just what they really read. Likewise, runs are taken to be independent until one reads a local
before assigning it, which is the only way to see what the run before left behind.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from boxcars.languages.anydice import syntax
from boxcars.languages.anydice.compiler import Execute
from boxcars.languages.anydice.expansion import expand
from boxcars.languages.anydice.machine import Machine, as_die
from boxcars.languages.anydice.values import EMPTY, Die, Inputs, Scope, Unbound, Value, Wanted

_TYPES = {"n": int, "s": tuple, "d": Die}


class Function:
    def __init__(
        self, machine: Machine, definition: syntax.Definition, compiled: Callable[[], Execute]
    ) -> None:
        self.machine = machine
        self.definition = definition
        self.kinds = definition.kinds
        self.outer: tuple[str, ...] = ()
        self._compiled = compiled
        self.names = list(definition.names)
        """What each of the inputs is called. Like `outer`, it only ever grows at the end."""
        self.last_others: Inputs | None = None
        """All inputs but the widest die, in its last expansion over several single dice."""
        self.traces_well = True
        """Whether a trace has yet to fail, or to leave nearly every run to the interpreter."""
        self._types = [(i, _TYPES[kind]) for i, kind in enumerate(definition.kinds) if kind != "?"]

    @cached_property
    def body(self) -> Execute:
        """Compiled at its first run, which a function that is traced may never have."""
        return self._compiled()

    def call(self, arguments: tuple[Value, ...], scope: Scope) -> Value:
        machine, outer = self.machine, self.outer
        inputs = (*arguments, *map(scope.get, outer)) if outer else arguments
        known: tuple[Value, int] | None = machine.results.get((self, inputs))
        if known and (deepest := machine.depth + 1 + known[1]) <= machine.depth_allowed:
            if deepest > machine.deepest:  # as in `recall`, which most calls are spared
                machine.deepest = deepest
            return known[0]
        if machine.depth >= machine.depth_allowed:
            return machine.cut()
        machine.depth += 1
        try:
            return self.recall(self._evaluate, inputs)
        except Unbound as missed:
            self._learn(missed.name)
            if missed.name in outer or not self._may_find(missed.name, arguments, scope):
                raise
        except Wanted as wanted:
            self._learn(wanted.name)
        finally:
            machine.depth -= 1
        return self.call(arguments, scope)

    def _learn(self, name: str) -> None:
        if name not in self.outer:
            self.outer += (name,)
            self.names.append(name)
        self.machine.budget.tick()

    def _may_find(self, name: str, arguments: tuple[Value, ...], scope: Scope) -> bool:
        """Whether another try could get the variable from the caller, or from an earlier run."""
        may_expand = any(isinstance(argument, Die) for argument in arguments)
        return scope.get(name) is not None or (may_expand and name in self.definition.assigned)

    def recall(self, work: Callable[[Inputs], Value], inputs: Inputs) -> Value:
        """Do the work once. A result holds at any depth that leaves it the levels it needed;
        one that the depth limit has cut holds only at its own depth."""
        machine = self.machine
        depth, deepest, key = machine.depth, machine.deepest, (self, inputs)
        known: tuple[Value, int] | None = machine.results.get(key)
        if known is None or depth + known[1] > machine.depth_allowed:
            known = machine.results.get((key, depth)) if machine.has_cut else None
        if known is not None:
            if depth + known[1] > deepest:
                machine.deepest = depth + known[1]
            return known[0]
        machine.budget.tick()
        machine.deepest = depth
        try:
            result = work(inputs)
            was_cut = machine.deepest > machine.depth_allowed
            entry = result, machine.deepest - depth
            machine.remember((key, depth) if was_cut else key, entry, result)
            return result
        finally:
            if deepest > machine.deepest:
                machine.deepest = deepest

    def recall_each(
        self, work: Callable[[Inputs], Value], inputs: Inputs, place: int, values: Iterable[Value]
    ) -> list[Value]:
        """`recall` with each of the values in this place. Most are found without a call."""
        machine, varied, results = self.machine, list(inputs), []
        find, depth = machine.results.get, machine.depth
        for varied[place] in values:
            known = find((self, these := tuple(varied)))
            if known and depth + known[1] <= machine.deepest <= machine.depth_allowed:
                results.append(known[0])
            else:
                results.append(self.recall(work, these))
        machine.budget.tick()
        return results

    def scope(self, inputs: Inputs) -> Scope:
        names = self.names
        match inputs:  # the usual lengths are spelled out, which is twice as quick
            case (a,):
                return {names[0]: a}
            case (a, b):
                return {names[0]: a, names[1]: b}
            case (a, b, c):
                return {names[0]: a, names[1]: b, names[2]: c}
        return dict(zip(names, inputs, strict=False))

    def run(self, inputs: Inputs) -> Value:
        result = self.body(self.scope(inputs))
        return EMPTY if result is None else result

    def _evaluate(self, inputs: Inputs) -> Value:
        places = []
        for place, wanted in self._types:
            value = inputs[place]
            if isinstance(value, wanted):
                continue
            if not isinstance(value, Die):
                # A sequence given to `:n` becomes a die too, since it makes the call expand.
                value = (value,) if wanted is tuple else as_die(self.machine, value)
                inputs = (*inputs[:place], value, *inputs[place + 1 :])
            if not isinstance(value, wanted):
                places.append(place)
        return expand(self, inputs, places) if places else self.run(inputs)
