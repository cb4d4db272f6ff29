"""The rule itself: harmless changes cost nothing, and the summary promises only what is given."""

import pytest

from svmcourse.authoring.preparation import prepare

from harmless import Case
from synthetic import ASSIGNMENTS


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_harmless_changes(checkout, assignment):
    lesson = prepare(checkout, assignment)
    for seed in range(2):
        case = Case(lesson, seed)
        assert list(case.faults()) == [], case.story
