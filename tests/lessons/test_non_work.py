"""Whatever junk a function returns, it gets 0 and a message, and no check breaks on it."""

import inspect

import numpy as np
import pytest

import grader_tests
from svmcourse.authoring.answers import run_trusted
from svmcourse.cells import grade_id, is_exercise
from svmkit.student import KernelStudent

from synthetic import ROOT, source

EXERCISES = [
    (folder.name, grade_id(cell))
    for folder in sorted(ROOT.glob("source/*"))
    for cell in source(folder.name)["cells"]
    if is_exercise(cell) and f"def {grade_id(cell)}(" in "".join(cell["source"])
]
CONSTANTS = [None, "text", [], 0, -1, True, 0.5, np.nan, 10**400, {}, [[1], [1, 2]], object(), 1j]
# These keep the form of the right result, so they get past the tests of type and shape.
DISTORTIONS = {
    "zeros": np.zeros_like,
    "ones": np.ones_like,
    "scaled": lambda part: part * 1e300,
    "shifted": lambda part: part - 1000.5,
    "nan": lambda part: part * np.nan,
    "empty": lambda part: part.ravel()[:0],
    "stacked": lambda part: np.stack([part, part, part]),
    "none": lambda part: None,
}
# An exercise that is judged by a property may have a distortion among its right answers.
STILL_RIGHT = {
    "honest_scores": {"scaled"},
    "seasonal_kernel": {"scaled"},
}


def distorted(value, change):
    if isinstance(value, tuple | list):
        return type(value)(distorted(part, change) for part in value)
    return change(np.asarray(value, float))


@pytest.mark.parametrize(("assignment", "name"), EXERCISES)
def test_junk_earns_nothing(assignment, name):
    namespace = run_trusted(source(assignment), {})
    solution = namespace[name]
    assert inspect.isfunction(solution)
    junk = [lambda *_, value=value: value for value in CONSTANTS]
    changes = [how for kind, how in DISTORTIONS.items() if kind not in STILL_RIGHT.get(name, ())]
    if not name.startswith(("plot_", "fit_model")):  # whose result is a drawing or a model
        junk += [lambda *args, how=how: distorted(solution(*args), how) for how in changes]
    for number, function in enumerate(junk):
        student = KernelStudent(namespace | {name: function})
        verdict = grader_tests.judge(assignment[3:], student, seed=0).verdict(name)
        assert verdict.credit == 0 and name in verdict.message, (number, verdict.message)
