"""Works out what each cell of a submitted notebook is, however the notebook was damaged."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from svmcourse.cells import analyse, grade_id, is_test, is_written, tags, text
from svmcourse.engine.lesson import Exercise, Lesson
from svmcourse.errors import NeedsReview
from svmkit.handout import PRELUDE

UNANSWERED = "YOUR ANSWER HERE"


@dataclass
class Found:
    """A cell of a submission."""

    is_code: bool
    text: str
    label: str  # its grade_id, or failing that its id
    # "given" is as the course handed it out, and "own" was added or changed by the student.
    role: Literal["given", "answer", "own"] = "own"
    place: int = -1  # the index of the release cell that it is, or that it follows
    number: int = 0  # its position in the submission, from 1


@dataclass
class Work:
    """A submission, sorted out. The student's file itself is never changed."""

    cells: list[Found]
    answers: dict[str, Found] = field(default_factory=dict)  # by exercise
    written: dict[str, str] = field(default_factory=dict)  # by question; empty if unanswered
    notes: list[str] = field(default_factory=list)

    @property
    def answered(self) -> int:
        return len(self.answers) + sum(map(bool, self.written.values()))


def repair(lesson: Lesson, cells: list[Found]) -> Work:
    _require_this_lesson(lesson, cells)
    release = lesson.release["cells"]
    places = {grade_id(cell): index for index, cell in enumerate(release) if grade_id(cell)}
    work = Work([cell for cell in cells if cell.text.strip() or cell.label in places])
    for number, cell in enumerate(cells, 1):
        cell.number = number
    _recognise_given(lesson, work, places)
    for exercise in lesson.exercises:
        _find_answer(exercise, work, places[exercise.name])
    place = -1
    for cell in work.cells:
        place = cell.place = cell.place if cell.place >= 0 else place
    for cell in filter(is_written, release):
        _find_written(grade_id(cell), work, places[grade_id(cell)])
    work.notes[:0] = _damage(lesson, work, places)
    return work


def _require_this_lesson(lesson: Lesson, cells: list[Found]) -> None:
    present = {cell.label for cell in cells}
    present.update(*(analyse(cell.text).binds for cell in cells if cell.is_code))
    own = sum(bool(present & {each.name, *each.defines}) for each in lesson.exercises)
    for other, exercises in lesson.other_lessons.items():
        # Students paste in their earlier work, so a notebook with most of this lesson belongs here.
        if len(present.intersection(exercises)) > own < len(lesson.exercises) / 2:
            raise NeedsReview(f"it is another lesson's notebook, {other}, and not {lesson.name}")
    if not own:
        raise NeedsReview(f"it holds none of the exercises of {lesson.name}")


def _recognise_given(lesson: Lesson, work: Work, places: dict[str, int]) -> None:
    release = lesson.release["cells"]
    by_text: dict[str, list[int]] = {}
    for index, given in enumerate(release):
        by_text.setdefault(_squeezed(text(given)), []).append(index)
    exercises, last = {exercise.name for exercise in lesson.exercises}, -1
    for cell in work.cells:
        if same := by_text.get(_squeezed(cell.text)):
            cell.role, cell.place = "given", next((i for i in same if i > last), same[-1])
        elif cell.label in places:
            cell.place = places[cell.label]
            if tags(release[cell.place]).get("solution") and not _is_copy(cell, work):
                cell.is_code = release[cell.place]["cell_type"] == "code"
            if cell.label in exercises and analyse(cell.text).is_stub:
                cell.role = "given"
        elif cell.is_code and (code := analyse(cell.text)).is_stub and code.binds:
            cell.role = "given"
        last = cell.place if cell.place >= 0 else last


def _is_copy(cell: Found, work: Work) -> bool:
    return sum(other.label == cell.label for other in work.cells) > 1


def _squeezed(source: str) -> str:
    return "".join(source.split())


def _find_answer(exercise: Exercise, work: Work, place: int) -> None:
    """Prefer the exercise's own cell if it defines the answer, then any other cell that does."""
    code = [cell for cell in work.cells if cell.is_code and cell.role != "given"]
    labelled = [cell for cell in code if cell.label == exercise.name]
    defining = [cell for cell in code if analyse(cell.text).binds & set(exercise.defines)]
    ranked = [cell for cell in defining if cell.label == exercise.name] or defining or labelled
    if ranked:
        answer = work.answers[exercise.name] = ranked[0]
        answer.role, answer.place = "answer", place


def _find_written(question: str, work: Work, place: int) -> None:
    """The answer is the student's prose between the question and the course's next cell."""
    prose = [cell for cell in work.cells if cell.role == "own" and not cell.is_code]
    parts = [c for c in prose if c.label == question or c.place in (place - 1, place)]
    for cell in parts:
        cell.role = "answer"
    texts = (cell.text.replace(UNANSWERED, "").strip() for cell in parts)
    work.written[question] = "\n\n".join(dict.fromkeys(filter(None, texts)))


def _damage(lesson: Lesson, work: Work, places: dict[str, int]) -> list[str]:
    release = lesson.release["cells"]
    labels = Counter(cell.label for cell in work.cells if cell.label in places)
    intact = {cell.place for cell in work.cells if cell.role == "given"}
    locked = [name for name, i in places.items() if name in PRELUDE or is_test(release[i])]
    order = [places[name] for name in labels]
    findings = {
        "duplicated cells": [name for name, count in labels.items() if count > 1],
        "missing or changed cells restored": [n for n in locked if places[n] not in intact],
        "answers found by their content": [n for n, c in work.answers.items() if c.label != n],
    }
    notes = [f"Repaired, {what}: {', '.join(names)}." for what, names in findings.items() if names]
    return notes + ["Repaired: cells were out of order."] * (order != sorted(order))
