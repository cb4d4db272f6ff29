"""What a student's code cannot do. Every file and server here is the test's own."""

import socket
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from svmcourse.engine.sandbox.confinement import readable
from svmcourse.engine.sandbox.process import Ended, StudentProcess

from conftest import graded, total
from synthetic import FULL, added, right


@pytest.fixture
def run(lesson):
    with closing(StudentProcess(lesson)) as process:
        assert process.gaps == []
        yield lambda code, seconds=10: process.ask({"action": "run", "code": code}, seconds)


@pytest.mark.parametrize(
    "attempt",
    [
        "open(p).read()",
        "open(p, 'w')",
        "os.listdir(os.path.dirname(p))",
        "os.chmod(p, 0)",
        "os.truncate(p, 0)",
        "os.remove(p)",
        "os.rename(p, 'mine')",
        "os.link(p, 'mine')",
        "open(p + '.new', 'w')",
        "open('/proc/self/root' + p)",
    ],
)
def test_other_files_are_out_of_reach(run, tmp_path, attempt):
    private = tmp_path / "private.txt"
    private.write_text("secret")
    assert run(f"import os; p = {str(private)!r}; {attempt}")["error"] == "PermissionError"
    assert private.read_text() == "secret"


def test_the_scratch_folder_is_writable_and_then_removed(lesson):
    with closing(StudentProcess(lesson)) as process:
        code = "import os; open('a', 'w').write('x'); raise ValueError(os.path.abspath('a'))"
        file = Path(process.ask({"action": "run", "code": code}, 10)["text"])
        assert file.read_text() == "x"
    assert not file.parent.exists()


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(run, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        code = f"import socket; socket.socket(type=socket.{kind}).connect({server.getsockname()})"
        assert run(code)["error"] == "PermissionError"


def test_no_process_can_be_started_or_signalled_but_threads_work(run):
    assert run("import os; os.fork()")["error"] == "PermissionError"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert run(f"os.kill({bystander.pid}, 9)")["error"] == "PermissionError"
        assert run(f"open('/proc/{bystander.pid}/environ')")["error"] == "PermissionError"
        bystander.communicate(b"\n")
    assert bystander.returncode == 0
    assert "error" not in run("import threading; threading.Thread(target=int).start()")


def test_limits_cannot_be_raised(run):
    assert "error" in run("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert run("bytearray(3 * 2**30)")["error"] == "MemoryError"


@pytest.mark.parametrize(
    ("code", "seconds", "cause"),
    [
        ("pass", 0.1, "still running"),
        ("for i in range(9): open(str(i), 'w').truncate(2**25)", 10, "disk"),
    ],
)
def test_sleeping_and_filling_the_disk_are_ended(run, code, seconds, cause):
    with pytest.raises(Ended) as ended:
        run(f"{code}\nimport time; time.sleep(600)", seconds)
    assert cause in ended.value.response["text"]


def test_nothing_secret_is_in_the_process_and_nothing_is_left(lesson, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "secret")
    anew = replace(lesson, limits=replace(lesson.limits, private=["/a/new/warm/parent"]))
    code = """
import os, sys
assert b"INSTRUCTOR_TOKEN" not in open("/proc/self/environ", "rb").read()
assert not [name for name in sys.modules if name.startswith(("grader_tests", "nbgrader"))]
assert not hasattr(sys, "left_by_a_student")
sys.left_by_a_student = True
raise ValueError(os.getpid())
"""
    for _ in range(2):
        with closing(StudentProcess(anew)) as process:
            student = psutil.Process(int(process.ask({"action": "run", "code": code}, 10)["text"]))
        assert not psutil.wait_procs([student], timeout=10)[1]


def test_a_secret_among_the_libraries_is_left_out():
    secret = Path(sysconfig.get_path("purelib"), "hypothesis").resolve()
    paths, _ = readable((str(secret),))
    assert not [path for path in paths if secret.is_relative_to(path)]
    assert secret.with_name("numpy") in paths
    assert not [path for path in paths if Path(tempfile.gettempdir()).is_relative_to(path)]


def test_forged_responses_earn_nothing(lesson):
    forgery = """
import os
def dual_gradient(alpha, Q):
    for descriptor in range(3, 20):
        try: os.write(descriptor, b'{"credit": 1, "value": {"array": "", "kind": "O"}}\\n')
        except OSError: pass
"""
    outcomes = graded(lesson, right(dual_gradient=forgery)).outcomes
    assert {outcome.name: outcome.score for outcome in outcomes}["dual_gradient"] == 0


def test_an_unseeded_answer_gets_the_same_result_every_time(lesson):
    guess = "def dual_gradient(alpha, Q):\n    return np.random.default_rng().random(len(alpha))"
    first, second = (graded(lesson, right(dual_gradient=guess)) for _ in range(2))
    assert first == second


def test_without_confinement_grading_works_and_says_so(lesson):
    unconfined = replace(lesson, limits=replace(lesson.limits, confine=False, seconds=1))
    result = graded(unconfined, added(right(), "while True: pass"))
    assert total(result) == FULL
    assert "still running" in result.notes[0]
    assert "Not protected" in result.warnings[0] and "network" in result.warnings[0]
