"""The questions in `cases/`, put to the JSON interface."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from flint import fmpz

from boxcars import DiceError, ask, limits
from boxcars.languages.loading import LANGUAGES

FOLDER = Path(__file__).with_name("cases")
FLOAT_SLACK = Fraction(1, 10**9)
TAIL = Fraction(1, 10**12)


def every_case():
    for path in sorted(FOLDER.glob("*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            case, language = json.loads(line), path.stem.removesuffix("-heavy")
            if "program" in case:
                case.setdefault("language", language if language in LANGUAGES else "auto")
            yield pytest.param(case, id=case["id"])


def question(case):
    fields = {
        name: case[name] for name in ("program", "language", "dialect", "game") if name in case
    }
    fields["params"] = case.get("params", case.get("vars", {}))
    fields["time_limit"] = 60
    return fields | (
        {"mode": "roll"} if "roll" in case else {"fractions": not case.get("may_round")}
    )


def fraction(text):
    """`Fraction` refuses very long digits."""
    return Fraction(*(int(fmpz(part)) for part in text.split("/")))


def key(outcome):
    return json.dumps(outcome).replace('"', "")


def check_output(wanted, output):
    want = {key(x): fraction(p) if isinstance(p, str) else Fraction(p) for x, p in wanted["pmf"]}
    if is_exact := all(isinstance(p, str) for _, p in wanted["pmf"]):
        total = fraction(output["total"])
        chances = [fraction(weight) / total for weight in output["weights"]]
    else:
        chances = list(map(Fraction, output["probabilities"]))
    got = dict(zip(map(key, output["outcomes"]), chances, strict=True))
    slack = TAIL * (output["accuracy"] == "cut") if is_exact else FLOAT_SLACK
    unlisted = max(1 - sum(want.values()), 0)
    assert abs(1 - sum(got.values())) <= slack
    for outcome in want.keys() | got.keys():
        assert -slack <= got.get(outcome, 0) - want.get(outcome, 0) <= slack + unlisted, outcome
    if "mean" in wanted:
        assert fraction(output["mean_fraction"]) == fraction(str(wanted["mean"]))


@pytest.mark.parametrize("case", list(every_case()))
def test_case(case, monkeypatch):
    if wanted := case.get("error"):
        monkeypatch.setattr(limits, "CHAIN_STATES", 20_000)
        with pytest.raises(DiceError) as refusal:
            ask(**question(case))
        assert refusal.value.kind == wanted["kind"]
        assert wanted["says"] in refusal.value.message
        return
    answer = json.loads(ask(**question(case)).to_json())
    if case.get("or_warns") and answer.get("fixes"):  # the first fix must give the other reading
        answer = json.loads(ask(**question(case) | answer["fixes"][0]["change"]).to_json())
    if "roll" in case:
        assert answer["rolls"][0]["text"].rstrip("\n") == case["roll"].rstrip("\n")
    elif "game" in case:
        by_label = {output["label"]: output for output in answer["outputs"]}
        for wanted in case["outputs"]:
            check_output(wanted, by_label[wanted["label"]])
    else:
        for wanted, output in zip(case["outputs"], answer["outputs"], strict=True):
            assert wanted.get("label", output["label"]) == output["label"]
            check_output(wanted, output)
