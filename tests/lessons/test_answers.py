"""Every answer in examples/answers/ gets its stated result, when graded and in the notebook."""

from dataclasses import replace
from functools import cache
from importlib import import_module

import pytest

from svmcourse.authoring.answers import load_answers, run_trusted
from svmcourse.authoring.preparation import prepare
from svmkit.judging import Judge, checks_in
from svmkit.serving import silenced
from svmkit.student import KernelStudent

from conftest import graded
from synthetic import ROOT, right, source

ANSWERS = [a for file in sorted(ROOT.glob("examples/answers/*.toml")) for a in load_answers(file)]


@cache
def impatient_lesson(checkout, assignment):
    lesson = prepare(checkout, assignment)
    return replace(lesson, limits=replace(lesson.limits, seconds=5))


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: f"{a.assignment}: {a.name}")
def test_answer(checkout, answer):
    lesson = impatient_lesson(checkout, answer.assignment)
    for outcome in graded(lesson, right(answer.assignment, **answer.cells)).outcomes:
        if answer.mistake and outcome.name == answer.exercise:
            assert outcome.mistake == answer.mistake, outcome.message
            assert outcome.score == pytest.approx(answer.credit * outcome.max_score, abs=0.03)
        elif outcome.name not in answer.also_loses:
            assert outcome.score == outcome.max_score, outcome.message

    if not answer.hidden_only:
        with silenced():
            student = KernelStudent(run_trusted(source(answer.assignment), answer.cells))
        checks = checks_in(import_module(f"svmkit.checks.{lesson.exercises[0].module}"))
        verdict = Judge(student, checks).verdict(answer.exercise)
        assert (verdict.mistake and verdict.mistake.name) == answer.mistake, verdict.message
