"""Have a release write the fixtures that every later one must still open. It needs Node.

    git worktree add ../release COMMIT
    python tests/released/record.py ../release tests/released/1.0

The questions are model-written. What it writes is never edited.
"""

import doctest
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

QUESTIONS = {
    "keep.toml": "4d6kh3 --fractions",
    "chance.json": "'d20 + M >= 15' --set M=5",
    "exploding.toml": "d4! --tail 1e-4",
    "labels.json": """'a = d4; "épée": a + 1/2, "high": a > 2 given a > 1'""",
    "dialect.toml": "'3d6>5f1' --dialect roll20",
    "programs.toml": "2d4 d8",
    "troll.toml": "'x := 3d4; if (max x) = 4 then sum least 2 x else {}'",
    "troll-bags.json": "2d3 --language troll",
    "anydice.toml": """'function: twice N:n { result: 2 * N }
loop S over {2, 3} { output [twice [highest 1 of 2dS]] named "d[S]" }'""",
    "anydice-output.json": """'output d2 named "a" output d{1, 1, 5} named "b"' --output b""",
    "sweep.toml": "'Nd10cs>=8' --sweep N=2..6:2 --measure '>=1' --measure '>=3'",
    "two-axes.json": "NdS --sweep N=1,2 --sweep S=4,6",
    "solve.toml": "'Nd6cs>=5 >= 2' --sweep N=1..8 --solve 50%",
    "roll.json": "roll 4d6kh3 -n 2 --seed 1",
    "sample.toml": "simulate 2d3 -n 500 --seed 1 --check",
    "dnd5e.toml": "dnd5e --ac 14 --bonus 5 --damage d4+1 --advantage --explain",
    "dnd5e-builds.toml": "dnd5e --attacks 2 --sweep ac=14..16"
    " --build 'plain: bonus=7 damage=2d6+4' --build 'power attack: bonus=2 damage=2d6+14'",
    "dnd5e-save.json": "dnd5e-save --dc 15 --save-bonus 2 --damage 2d4 --targets 2 --hp 5",
    "warhammer.toml": "warhammer --attackers 2 --skill 3 --wound-on 3 --feel-no-pain 5 --models 2"
    " --lethal-hits --then 'attackers=1 skill=4 wound_on=4'",
    "pool.json": "pool --size 4 --sides 10 --target 8 --ones-cancel --need 2",
    "proc.toml": "proc --chance 1/6 --dice 2.5",
    "prd.json": "prd --chance 50%",
    "pity.toml": "pity --preset genshin --sweep tries=70..80:5",
    "binomial.json": "binomial --tries 4 --chance 29% --need 2",
    "versus.toml": "versus --a d4 --b d6",
}
LINKS = {
    "labels.json": {"view": "at-least", "output": "high"},
    "anydice-output.json": {"view": "exactly"},
    "two-axes.json": {"view": "transposed"},
    "pool.json": {"view": "summary"},
}
PYTHON = """
>>> from boxcars import *
>>> from boxcars import games
>>> (d(20) + 5 >= 15).chance(), (5 @ (d(10) >= 8)).odds().at_least(2)
>>> d(6).pool(4).highest(3).sum().mean(), (d(6).pool(5).largest_set() == 5).chance()
>>> odds = (2 @ d(6)).odds()
>>> odds[7], odds.weights[7], odds.total, odds.quantile(0.9), odds.accuracy
>>> d(6).explode().mean(), d(6).explode().odds().accuracy
>>> d(6).pool(4).highest(3).sum().roll(seed=7).value
>>> dict(d(3).simulate(100, seed=1).weights)
>>> Deck({"land": 24, "spell": 36}).deal(7).count("land").odds().at_least(2)
>>> strike = rule(lambda roll, armor: d(8) if roll >= armor else 0)
>>> strike(highest(d(20), d(20)), armor=15).mean(), lowest(d(4), d(6)).mean()
>>> fold(lambda pairs, face, count: pairs + count // 2, 0, d(6).pool(5)).mean()
>>> ruin = chain(lambda coins: coins + 2 * chance(0.5) - 1, 3, until={0, 10})
>>> ruin.steps.mean(), ruin.final.odds()[10]
>>> [parse(text).mean() for text in ("4d6r1", "sum least 2 3d6", "output 2d{1, 5}")]
>>> [(each.label, each.odds.mean()) for each in compare(sword=2 @ d(6), axe=d(12)).outputs]
>>> list(ask(program="Nd6", sweep={"N": "1..3"}).sweep.series[0].values)
>>> games.dnd5e(ac=15, bonus=5, damage="2d6+3").damage.mean()
>>> print(ask(program="d2").to_csv().strip())
>>> try: parse("2d0").odds()
... except DiceError as error: print(error.kind, error.line)
"""


def run(*command, text=None):
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return done.stdout


def link(release, request):
    """As that release's page makes it."""
    source = (release / "src/boxcars/web/static/js/link.js").read_text("utf-8")
    call = f"console.log(await toFragment({json.dumps(request)}))"
    return run("node", "--input-type=module", text=source + call).strip()


def transcript():
    """The Python, with what it prints: a doctest."""
    sources = [example.source for example in doctest.DocTestParser().get_examples(PYTHON)]
    script = f"""
for source in {sources!r}:
    print(">>>", source.strip().replace("\\n", "\\n... "))
    exec(compile(source, "", "single"))
"""
    return run(sys.executable, "-c", script)


def record(release, folder):
    os.environ["PYTHONPATH"] = str(release / "src")
    (saved := folder / "saved").mkdir(parents=True)
    with (folder / "answers.jsonl").open("w", encoding="utf-8") as answers:
        for name, command in QUESTIONS.items():
            args = [*shlex.split(command), "--format", "json"]
            answer = run(sys.executable, "-m", "boxcars", *args, "--save-as", saved / name)
            row = {"file": name, "args": args, "answer": json.loads(answer)}
            if name in LINKS:
                question = json.loads((saved / name).read_bytes())
                row["link"] = link(release, {"question": question} | LINKS[name])
            print(json.dumps(row, separators=(",", ":")), file=answers)
    (folder / "python.txt").write_text(transcript(), "utf-8")


if __name__ == "__main__":
    record(*(Path(path).resolve() for path in sys.argv[1:]))
