"""Random Troll programs, and the checks that the engine's readings of them must pass.

There are only three names, so bindings often hide each other. Most programs are well typed, and a
few are not. For a long run: python -m tests.troll_programs FIRST_SEED LAST_SEED
"""

import math
import random
import re
import sys
from collections import Counter
from fractions import Fraction

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.engine import exact, roller
from boxcars.errors import DiceError
from boxcars.languages.loading import load
from tests.troll_oracle import Fault, Oracle, TooBig, plain

# In a template, N is a number, K a small count, P a pool, T a test and V any value. C is a
# comparison and X the name that is being bound. After a binder's value, the name is in scope.
LEAVES = {
    "N": ["1", "2", "3", "0", "d2", "d3", "d3", "z1", "d4", "(d3-2)"],
    "K": ["1", "2", "2", "3", "d2", "z2"],
    "P": ["2d2", "2d3", "3d2", "3d3", "4d3", "2z2", "{1,2,2}", "1..3", "{}", "{d2,d4}", "(z2)d3"],
    "T": ["?0.5", "?0.25", "1=d2", "2<d3"],
    "V": ['"a"', '"bb|>c"', "[1,d2]"],
}
FORMS = {
    "N": """N+N, N-N, N*N, -N, N/2, N mod 3, N/d2, sgn N, sum P, sum P, count P, count N C P,
        count N C N, sum largest K P, sum least K P, sum max P, sum min P, max {N U P},
        choose {N U P}, median {N U P}, count different P, count maximal P, d(1+count P),
        sum K#N, count T,
        %1 [N | V], %2 [V | N], call twice(N), call down(K), call product(P), call top(P),
        call squares(P), call retry(N), call first(N | P), X ~ N""",
    "K": "count 2<P, count T, N mod 3",
    "P": """K#N, K#N, K#P, K d K, K d(1+K), P U P, {N | N}, {N | P}, N C P, N C P, N C N,
        N..N, K..K, largest K P, least K P, min P, max P, minimal P, maximal P, different P,
        P drop N, P keep N, P drop P, P keep P, P -- P, P -- N, P pick K, T & P, !T, call both(P),
        call rolls(P), call second(N | P)""",
    "T": "N C N, N C N, N C P, T & T, T U T, !T, P",
    "V": "[V | V], [N | N], [N | P], N, P, 'V, K'N, V || V, V |> V, V <| V, V <> V",
}
# Bindings that it is tempting, and wrong, to move to their only use. A and B are two names.
TRAPS = {
    "N": ["B := N; A := N + B; B := N; A + B", "A := P; B := N; B := sum A; B * N"],
    "P": [
        "A := N; K # (A + N)",
        "A := K; A # d A",
        "B := P; A := N C B; B := P; A U B",
        "A := N; foreach B in P do A + B",
        "A := N; repeat B := A + d3 until 0 = (B mod 3)",
    ],
}
FUNCTIONS = {
    "twice": "function twice(x) = x + x",
    "both": "function both(p) = (max p) U (min p)",
    "down": "function down(x) = if x<1 then 0 else d2 + call down(x - d2)",
    "retry": "function retry(x) = if ?0.001 then call retry(1-x) else x",
    "product": "compositional product(1, sum, *)",
    "top": "compositional top(0, size, larger)",
    "larger": "function larger(x,y) = max {x,y}",
    "squares": "compositional squares(0, size, +)",
    "size": "function size(x) = x*x",
    "rolls": "compositional rolls({}, spread, U)",
    "spread": "function spread(x) = 1<{x, d2}",
}
TYPES = {kind: [form.strip() for form in forms.split(",")] for kind, forms in FORMS.items()}


class Composer:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def program(self):
        kind = self.rng.choice("NNNPPV")
        main = self.make(kind, self.rng.choice([2, 3, 3, 4]), {})
        functions = FUNCTIONS | {
            name: f"function {name}(x,p) = {self.body(result)}"
            for name, result in (("first", "N"), ("second", "P"))
        }
        for name, declaration in functions.items():
            if re.search(rf"\b{name}\b", main):
                main += f"\n{declaration}"
        return main

    def body(self, kind):
        while "call" in (body := self.make(kind, 2, {"x": "N", "p": "P"})):
            pass
        return body

    def make(self, kind, depth, scope):
        rng = self.rng
        if rng.random() < 0.008:
            kind = rng.choice("NPV")
        names = [
            name for name, held in scope.items() if held == kind or held + kind in ("KN", "NT")
        ]
        if names and rng.random() < (0.8 if depth <= 0 else 0.25):
            return rng.choice(names)
        if depth <= 0 or rng.random() < (0.75 if kind == "K" else 0.05):
            return f"({rng.choice(LEAVES[kind])})"
        if rng.random() < (0.25 if scope else 0.6):
            return f"({self.binder(kind, depth, scope)})"
        return f"({self.fill(rng.choice(TYPES[kind]), depth - 1, scope)})"

    def fill(self, template, depth, scope):
        def part(hole):
            if hole[0] == "C":
                return self.rng.choice(["=", "=/=", "<", ">", "<=", ">="])
            if hole[0] == "X":
                return self.rng.choice([n for n in "xyq" if scope.get(n, "N") in "NK"])
            return self.make(hole[0], depth, scope)

        return re.sub(r"\b[NKPTVCX]\b", part, template.replace(" | ", ", "))

    def binder(self, kind, depth, scope):
        name, held = self.rng.choice("xxyp"), self.rng.choice("NNKPPP")
        value = self.make(held, self.rng.randrange(depth), scope)
        inner, style = scope | {name: held}, self.rng.random()
        if kind in TRAPS and self.rng.random() < 0.15:
            names = dict(zip("AB", self.rng.sample("xyp", 2), strict=True))
            others = {name: held for name, held in scope.items() if name not in names.values()}
            trap = self.fill(self.rng.choice(TRAPS[kind]), depth - 2, others)
            return re.sub(r"\b[AB]\b", lambda hole: names[hole[0]], trap)
        if style < 0.15:
            return self.fill(f"if T then {kind} else {kind}", depth - 1, scope)
        if style < 0.3 and kind == "P":
            return f"foreach {name} in {value} do {self.make('P', depth - 1, scope | {name: 'N'})}"
        if style < 0.4 and kind in (held, "P"):
            test = self.make("T", 1, inner)
            if kind == "P" and self.rng.random() < 0.5:
                return f"accumulate {name} := {value} while {test} & ?0.0001"
            return f"repeat {name} := {value} {self.rng.choice(['while', 'until'])} {test}"
        if style < 0.55 and kind in "NP":  # a pool that is read several times
            uses = [self.make("N", 1, {name: "P"}) for _ in range(2)]
            uses.append(self.make("N", depth - 1, scope | {name: "P"}))
            pool = self.make("P", self.rng.randrange(2), scope)
            return f"{name} := {pool}; {(' + ' if kind == 'N' else ' U ').join(uses)}"
        return f"{name} := {value}; {self.make(kind, depth - (self.rng.random() < 0.5), inner)}"


def compose(seed):
    return Composer(seed).program()


def truth(program, oracle=Oracle):
    """The odds by brute force; "error"; or None if that would take too long."""
    try:
        return oracle(program, depth=4, effort=4000).odds()
    except Fault:
        return "error"
    except TooBig:
        return None


def tree(program, **variables):
    return load(program, language="troll", params=variables, budget=Budget()).outputs[0].node


def chances(program, variables=(), **options):
    odds = exact.odds(tree(program, **dict(variables)), Budget(20), **options)
    return {plain(x): Fraction(weight, odds.total) for x, weight in odds.weights.items()}


def check_odds(program, expected, **options):
    """Equal to brute force, or for an endless roll within what the two leave out."""
    missing = 0 if expected == "error" else 1 - sum(expected.values())
    try:
        found = chances(program, **options)
    except DiceError as error:
        # Brute force cannot see an error in the rounds that it leaves out.
        assert error.kind == "value" and (expected == "error" or missing), f"refused: {error}"
        return
    assert expected != "error", "an error was missed"
    if not missing:
        assert found == expected
    assert 0 <= 1 - sum(found.values()) <= limits.TAIL
    for outcome in found.keys() | expected.keys():
        assert -limits.TAIL <= found.get(outcome, 0) - expected.get(outcome, 0) <= missing


def check_rolls(program, expected, rolls=150):
    """Each outcome comes up about as often as it should, and an impossible one never."""
    if expected == "error" or (missing := 1 - sum(expected.values())) > 1e-6:
        return
    node, rng, budget = tree(program), random.Random(program), Budget(20)
    seen = Counter(plain(roller.value(node, rng, budget)) for _ in range(rolls))
    assert missing or seen.keys() <= expected.keys()
    for outcome, chance in expected.items():
        slack = 5 * math.sqrt(rolls * chance * (1 - chance)) + 4
        assert abs(seen[outcome] - rolls * chance) <= slack


if __name__ == "__main__":
    tally = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        program = compose(seed)
        expected = truth(program)
        tally["too big" if expected is None else "error" if expected == "error" else "odds"] += 1
        for check in (check_odds, check_rolls) if expected is not None else ():
            try:
                check(program, expected)
            except Exception as failure:
                tally["failed"] += 1
                print(f"seed {seed}, {check.__name__}: {failure!r:.200}\n{program}\n", flush=True)
    print(dict(tally))
