"""Random programs that read their pools in every way. Most of them run without an error."""

import random

SIGNS = ["+", "+", "-", "*", "/", "&", "|", "=", "!=", "<", "<=", ">", ">="]
TESTS = SIGNS[7:]
POOLS = ["3d3", "2d4", "4d2", "3d{-1,0,0,2}", "2d(2d2)", "d4", "-2d3", "3d{1,5,12}"]
SINGLES = ["2", "d3", "d{0,2}", "2d2", "1", "d2-2", "{1,1}"]


class Writer:
    """In a body, S, T and Q are sequences, N, X and Y numbers, and V may be anything."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.callees = []

    def pick(self, *choices):
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def number(self, depth):
        if depth <= 0:
            return self.pick("0", "1", "2", "3", "N", "X", "Y", "X", "1@S", "2@S", "#S@S", "1@T")

        def n():
            return self.number(depth - 1 - self.rng.randrange(2))

        def s():
            return self.sequence(depth - 1)

        if self.rng.random() < 0.04:
            return self.pick("G", "U", "V", "I", lambda: self.call(depth), lambda: f"({n()})@G")
        return self.pick(
            lambda: f"({n()} {self.pick(*SIGNS)} {n()})",
            lambda: f"({n()} {self.pick(*SIGNS)} {n()})",
            lambda: f"({s()} {self.pick(*TESTS)} {n()})",
            lambda: f"({n()} {self.pick(*TESTS)} {s()})",
            lambda: f"({s()} {self.pick(*SIGNS)} {s()})",
            lambda: f"(({self.pick(n, s)})@{self.pick(s, s, s, n)})",
            lambda: f"({self.pick('-', '!', '#')}{self.pick(n, s, s)})",
            lambda: f"[count {self.pick(n, s)} in {s()}]",
            lambda: f"[{self.pick('highest', 'lowest')} of {n()} and {n()}]",
            lambda: self.pick(f"[absolute {n()}]", f"[{s()} contains {n()}]", f"({n()})^2"),
            lambda: self.pick(f"2^({n()})", f"[highest {n()} of S and T]", f"[maximum of {s()}]"),
        )

    def sequence(self, depth):
        if depth <= 0 or self.rng.random() < 0.5:
            return self.pick("S", "S", "S", "T", "Q", "{1,2}", "{}")
        a, b, s, t = self.number(depth - 1), self.number(0), self.sequence(depth - 1), "T"
        return self.pick(
            f"{{{s}, {a}}}",
            f"{{{s}, {t}}}",
            f"{{{b}..{a}}}",
            f"{{{a}:{b}}}",
            f"{{{s}:{b}}}",
            f"[sort {s}]",
            f"[sort {{{s}, {self.pick(t, b)}}}]",
            f"[reverse {s}]",
        )

    def anything(self, depth):
        if depth <= 0:
            return self.pick("V", "V", "d3", "2d2", "d{}", "X", "S", "(1@S)d2", "(S=1)d3")

        def v():
            return self.anything(depth - 1 - self.rng.randrange(2))

        return self.pick(
            lambda: self.number(depth),
            lambda: f"({v()} {self.pick('+', '+', '-')} {v()})",
            lambda: f"(V + {self.pick(v, lambda: self.number(1))})",
            lambda: f"({v()} {self.pick(*SIGNS)} {v()})",
            lambda: f"({self.pick(v, 'N', '2')})d{self.pick('2', 'Q', '(1@S)', 'V')}",
            lambda: f"[{self.pick('highest', 'lowest', 'middle')} {self.number(0)} of {v()}]",
            lambda: f"({self.pick('-', '!', '#', '1@', '2@', '{1,3}@')}{v()})",
            lambda: self.pick(f"{{{v()}}}", f"[count {v()} in {v()}]", f"[{v()} contains {v()}]"),
            lambda: self.call(depth),
            lambda: self.call(depth),
        )

    def call(self, depth):
        s = self.pick(lambda: self.sequence(depth - 1), "S", "2d2", "(S=1)d2", "X")
        n = self.pick(lambda: self.number(depth - 1), "N-1", "N-d2", "d2", "Q")
        return f"[{self.pick(*self.callees)} {s} and T and {n} and {self.anything(0)}]"

    def block(self, depth, is_last=False):
        statements = [self.statement(depth) for _ in range(self.rng.randrange(1, 4))]
        if self.rng.random() < (0.9 if is_last else 0.3):
            value = self.pick(lambda: self.anything(2), lambda: self.number(2), "X + Y", "V", "Q")
            statements.append(f"result: {value}")
        return "{ " + "\n".join(statements) + " }"

    def statement(self, depth):
        if depth > 0 and self.rng.random() < 0.55:
            return self.pick(
                lambda: f"if {self.number(2)} {self.block(depth - 1)}",
                lambda: f"if {self.number(1)} {self.block(0)} else {self.block(depth - 1)}",
                lambda: f"if {self.number(1)} {self.block(0)} else if X {self.block(0)}",
                lambda: (
                    f"loop {self.pick('I', 'Y')} over {self.sequence(1)} {self.block(depth - 1)}"
                ),
            )
        return self.pick(
            lambda: f"{self.pick('X', 'Y', 'X', 'N', 'U')}: {self.number(2)}",
            lambda: f"X: X + {self.number(1)}",
            lambda: f"Q: {self.sequence(2)}",
            lambda: f"V: {self.anything(1)}",
        )

    def function(self, name, callees):
        self.callees = callees
        starts = [start for start in ("X: 0", "Y: 1", "Q: {2}") if self.rng.random() < 0.93]
        body = self.block(2 if name == "f" else 1, is_last=True)
        kind = self.pick("", "", ":d")
        return f"function: {name} S:s and T:s and N:n and V{kind} {{ {' '.join(starts)} {body[1:]}"

    def program(self):
        lines = [self.function("g", ["g"]), self.function("f", ["g", "g", "f"])]
        lines.append("G: 21 X: 1 Y: 2 Q: {1} " + self.pick("U: 3 I: 1", "U: 3 I: 1", ""))
        lines.append(f'set "maximum function depth" to {self.pick(2, 3, 3, 4)}')
        for _ in range(2):
            other = self.pick("{3,1}", "2d2", "d3", "2d3", "2")
            call = f"[f {self.pick(*POOLS)} and {other} and {self.pick(*SINGLES)} and 1]"
            between = self.pick("", "G: 3", 'set "position order" to "lowest first"', "X: 0")
            lines.append(f"output {call} {between}")
        return "\n".join(lines)


class Loops(Writer):
    """Bodies as users write them: loops that score each die, and positions chosen by counts."""

    def score(self, die):
        gain = self.pick("1", "2", "-1", die, f"{die}/2", "N", "d2", f"{die}@{{4,0,7}}")
        test = f"{die} {self.pick(*TESTS)} {self.pick('1', '2', '2', '3', 'N', '1@T', 'Y')}"
        return f"if {test} {{ {self.pick(f'X: X + {gain}', f'X: X + {gain}', f'Y: Y + {die}')} }}"

    def reading(self):
        count = f"({self.pick('S', 'S', 'T')} {self.pick(*TESTS)} {self.pick(0, 1, 2, 3)})"
        place = self.pick(count, f"({count} + 1)", f"(#S - {count})", f"(2 - {count})")
        pool = self.pick("S", "S", "[reverse S]", "[sort {S, T}]", f"[sort {{N, S, {place}}}]")
        return self.pick(
            f"{place}@{pool}",
            f"{{{place}..{self.pick(f'{place} + 1', '#S', '2', count)}}}@{pool}",
            f"({pool} {self.pick(*TESTS)} {self.pick('T', 'T', '2')})",
            f"{self.pick(1, 2, 4)}@{pool}",
        )

    def program(self):
        over, die = self.pick(("S", "I"), ("{1..#S}", "I@S"), ("{2..#S}", "I@S"), ("{S, T}", "I"))
        scores = self.pick(" ", " else ").join(self.score(die) for _ in range(self.pick(1, 2, 3)))
        result = self.pick("X", "X + 10 * Y", self.reading, lambda: f"X * 10 + {self.reading()}")
        pools = f"{self.pick(*POOLS, '5d2', '4d3')} {self.pick('2d3', '3d2', '1d4', '{2}')}"
        return f"""set "position order" to "{self.pick("highest", "highest", "lowest")} first"
            function: f S:s T:s N:n {{
                X: 0 Y: 1 loop I over {over} {{ {scores} }} result: {result} }}
            output [f {pools} ({self.pick(*SINGLES)})]"""


class Recursion(Writer):
    """Chains of calls that add to a total, drop runs, meet the depth limit and are used again."""

    def call(self, depth):
        a = self.pick("A - 1", "A - d2", "A - d{0,2}", "A - D", "B", "dA - 1")
        return f"[{self.pick('f', 'f', 'g')} ({a}) ({self.pick('B', 'B - d2', 'B - 1', 'A - 1')})]"

    def function(self, name, callees=()):
        ending = self.pick("0", "A", "A - B", "d3", "2d2", "d{}", "G", "{A, 1}", "[absolute B]")
        added = self.pick("", "", "1 + ", "1 + ", "A + ", "-3 + ", "10 * B + ", "d2 + ", "2 - ")
        other = self.pick("d{}", "7", "G", f"2 + {self.call(0)} - 5", self.call(0))
        local = self.pick("", "", "", "", "G: B", "G: G + 1")
        return f"""function: {name} A:n B:n {{ {local}
            if A <= 0 | B <= 0 {{ result: {ending} }}
            if A = {self.pick("B", 2, 9, 9)} {{ result: {other} }}
            result: {added}{self.call(0)} }}"""

    def program(self):
        return f"""set "maximum function depth" to {self.pick(2, 3, 4, 5, 9)} G: 5 D: d{{1,1,2}}
            {self.function("f")} {self.function("g")}
            X: 2
            loop I over {{{self.pick("3", "1..4", "4, 2, 3")}}} {{
                X: [f I {self.pick("3", "1d3", "X")}] + {self.pick("0", "1", "I")}
                output X {self.pick("", "G: I", "D: dI")}
            }}"""


KINDS = [Writer, Loops, Recursion]
