import json
import subprocess

import pytest

from boxcars import limits
from tests.command import BOXCARS, run


def replies(stdin, *options):
    done = run("batch", *options, stdin=stdin)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def test_each_line_is_answered_before_the_next_is_sent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*BOXCARS, "batch"], text=True, **pipes) as process:
        for sides in (4, 6):
            print(json.dumps({"program": f"d{sides}"}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["outputs"][0]["mean"] == (sides + 1) / 2
        process.stdin.close()
        assert process.wait() == 0


def test_a_bad_line_gets_an_error_and_the_rest_go_on():
    lines = {
        b"3d6": "syntax",
        b"[1]": "usage",
        b'{"program": "2d"}': "syntax",
        b'{"progam": "d6"}': "usage",
        b"\x81\xff": "syntax",
        b'{"params": ' + b"[" * 100_000: "limit",
        b'{"program": "' + b"1" * 2 * limits.FILE_BYTES + b'"}': "limit",
    }
    *errors, last = replies(b"\n".join([*lines, b"", b'{"program": "d2", "ask": "roll"}']))
    assert [each["error"]["kind"] for each in errors] == list(lines.values())
    assert last["rolls"][0]["value"] in (1, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lines_as_windows_writes_them(encoding):
    line = '{"program": "\\"épée\\": d4"}\r\n'
    found = replies((line * 2).encode(encoding))
    assert [each["outputs"][0]["label"] for each in found] == ["épée", "épée"]


def test_lines_from_a_word_processor():
    found = replies("{“program”:\xa0“N”, “params”: {“N”: −2}}\r" * 2)
    assert [each["outputs"][0]["mean"] for each in found] == [-2, -2]


def test_the_time_limit_is_for_each_line():
    slow = '{"program": "output 1 loop A over {1..99999} { loop B over {1..99999} { X: A*B } }"}'
    late, prompt = replies(slow + '\n{"program": "d2", "time_limit": 0}', "--time-limit", "0.2")
    assert late["error"]["kind"] == "limit"
    assert prompt["outputs"][0]["mean"] == 1.5


def test_a_refusal_names_the_parameter_at_fault():
    done = run("batch", stdin='{"game": "proc", "params": {"chance": 7}}\n')
    assert json.loads(done.stdout)["error"]["field"] == "chance"
