"""The page is told nothing about flags, and nothing in Python's names."""

import json
import re

import pytest

from boxcars import DiceError, ask, read_army
from boxcars.web.jobs import Jobs
from boxcars.web.messages import Job
from boxcars.web.server_limits import ServerLimits

FLAG = r"(?<![\w-])--?[a-z]|`boxcars "
MISTAKES = [
    {"program": "Nd6"},
    {"program": "output Nd6"},
    {"program": "x := N d6; sum x"},
    {"program": "d2000*d2000*d2000"},
    {"program": "Nd6", "params": {"N": 2}, "solve": "90%"},
    {"program": "Nd6", "sweep": {"N": "1..3"}, "solve": "90%"},
    {"program": "d6", "rerolls_left": 1},
    {"game": "pity", "params": {"preset": "genshin", "hard_pity": 50}},
    {"game": "binomial", "params": {"tries": 10**8, "chance": "29%"}, "fractions": True},
]


def reply(job, **body):
    return json.loads(Jobs(ServerLimits()).do(job, json.dumps(body).encode()).body)


def said(found):
    return f"{found['error']['message']} {found['error']['hint']}"


@pytest.mark.parametrize("question", MISTAKES, ids=str)
def test_no_refusal_names_a_flag(question):
    with pytest.raises(DiceError) as refusal:
        ask(**question, time_limit=10)
    assert refusal.value.hint and not re.search(FLAG, str(refusal.value))
    assert not re.search(FLAG, said(reply(Job.ASK, **question)))
    assert not re.search(rf"{FLAG}|[a-z]_[a-z]|\w\(\)", said(reply(Job.PRESENT, question=question)))


def test_a_program_that_is_imported_as_a_question_is_sent_to_the_editor():
    assert reply(Job.IMPORT, text="output 3d6")["error"]["hint"].endswith("use the editor")


def test_a_sample_of_a_calculator_is_summed_up_in_words():
    question = {"game": "prd", "params": {"chance": "25%"}, "mode": "simulate", "times": 50}
    assert reply(Job.PRESENT, question=question)["summary"].startswith("first proc averaged")


def test_a_mistake_about_an_army_has_the_labels_of_the_form():
    question = {"army": read_army("example"), "params": {"all": "reroll-hits=zz"}}
    assert reply(Job.ARMY, question=question)["error"]["message"].startswith("All attacks: Re")
