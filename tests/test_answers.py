"""Every answer in examples/answers/ gets the result that is written beside it."""

import json
from pathlib import Path

import pytest

import grader_tests
from svmcourse.authoring.answers import load_answers, run_trusted
from svmkit.judging import Judge, checks_in
from svmkit.student import KernelStudent

ROOT = Path(__file__).parent.parent
ANSWERS = [a for file in sorted(ROOT.glob("examples/answers/*.toml")) for a in load_answers(file)]


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: f"{a.assignment}: {a.name}")
def test_answer(answer):
    lesson = answer.assignment[3:]
    file = ROOT / "source" / answer.assignment / f"{answer.assignment}.ipynb"
    student = KernelStudent(run_trusted(json.loads(file.read_bytes()), answer.cells))
    checks = checks_in(pytest.importorskip(f"svmkit.checks.{lesson}"))
    hidden = grader_tests.judge(lesson, student, grader_tests.DEFAULT_SEED)
    visible = Judge(student, checks)
    for name in checks:
        verdict = hidden.verdict(name)
        if answer.mistake and name == answer.exercise:
            assert verdict.credit == pytest.approx(answer.credit, abs=0.01), verdict.message
            assert verdict.mistake.name == answer.mistake, verdict.message
            if not answer.hidden_only:
                assert visible.verdict(name).mistake == verdict.mistake
        elif name not in answer.also_loses:
            assert verdict.credit == 1, verdict.message
        if not answer.mistake:
            assert visible.verdict(name).credit == 1, visible.verdict(name).message
