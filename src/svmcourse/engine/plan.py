"""Chooses the cells to run: the student's own, and of the course's only those that they need."""

from dataclasses import dataclass

from svmcourse.cells import analyse, grade_id, is_exercise, text
from svmcourse.engine.lesson import Lesson
from svmcourse.engine.repair import Found, Work
from svmkit.handout import PRELUDE


@dataclass(frozen=True)
class Step:
    code: str
    number: int = 0  # of the student's cell; 0 for a cell of the course's


def as_in_the_notebook(lesson: Lesson, work: Work) -> list[Step]:
    """Every cell that the student wrote."""
    return _steps(lesson, work, [cell for cell in _runnable(lesson, work) if cell.role != "given"])


def answers_alone(lesson: Lesson, work: Work) -> list[Step]:
    """The answers, without the experiments that might have disturbed them."""
    return _steps(lesson, work, [cell for cell in _runnable(lesson, work) if cell.role == "answer"])


def _runnable(lesson: Lesson, work: Work) -> list[Found]:
    release = lesson.release["cells"]
    never = {i for i, cell in enumerate(release) if is_exercise(cell) or grade_id(cell) in PRELUDE}
    return [
        cell
        for cell in work.cells
        if cell.is_code
        and not analyse(cell.text).is_stub
        and not (cell.role == "given" and cell.place in never)
    ]


def _steps(lesson: Lesson, work: Work, wanted: list[Found]) -> list[Step]:
    prelude = {
        grade_id(c): Step(text(c)) for c in lesson.release["cells"] if grade_id(c) in PRELUDE
    }
    cells = _runnable(lesson, work)
    known = {name for step in prelude.values() for name in analyse(step.code).binds}
    known.update(name for exercise in lesson.exercises for name in exercise.defines)
    first_binder = {name: cell for cell in reversed(cells) for name in analyse(cell.text).binds}
    chosen, waiting = {cell.number for cell in wanted}, list(wanted)
    while waiting:
        code = analyse(waiting.pop().text)
        for name in (code.reads - known) & first_binder.keys():
            if (binder := first_binder[name]).number not in chosen:
                chosen.add(binder.number)
                waiting.append(binder)

    steps, disturbed = list(prelude.values()), False
    for cell in (cell for cell in cells if cell.number in chosen):
        # Answers are judged on the true data, whatever an experiment has bound to its names.
        if disturbed and cell.role != "own" and "data" in prelude:
            steps.append(prelude["data"])
        disturbed = cell.role != "given"
        number = 0 if cell.role == "given" else cell.number
        steps.append(Step(cell.text, number))
    return steps
