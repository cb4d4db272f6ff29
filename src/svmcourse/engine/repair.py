"""Works out what each cell of a submitted notebook is, however the notebook was damaged."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from svmcourse.cells import analyse, grade_id, is_test, is_written, tags, text
from svmcourse.engine.lesson import Exercise, Lesson
from svmcourse.errors import NeedsReview
from svmkit.handout import PRELUDE, UNANSWERED, stamp


class OtherLesson(NeedsReview):
    def __init__(self, cause: str, assignment: str) -> None:
        super().__init__(cause)
        self.assignment = assignment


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
    id: str = ""
    is_stamped: bool = False  # its own metadata says that it is as some hand-out had it
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass
class Work:
    """A submission, sorted out. The student's file itself is never changed."""

    cells: list[Found]
    answers: dict[str, Found] = field(default_factory=dict)  # by exercise
    written: dict[str, str] = field(default_factory=dict)  # by question; empty if unanswered
    notes: list[str] = field(default_factory=list)
    not_handed_out: list[str] = field(default_factory=list)  # exercises of which it has no trace

    @property
    def answered(self) -> int:
        return len(self.answers) + sum(map(bool, self.written.values()))


def repair(lesson: Lesson, cells: list[Found]) -> Work:
    _require_this_lesson(lesson, cells)
    release = lesson.release["cells"]
    places = {grade_id(cell): index for index, cell in enumerate(release) if grade_id(cell)}
    work = Work([cell for cell in cells if cell.text.strip() or cell.label in places])
    questions = {places[grade_id(cell)] for cell in release if is_written(cell)}
    for number, cell in enumerate(cells, 1):
        cell.number = number
    _recognise_given(lesson, work, places)
    for exercise in lesson.exercises:
        _find_answer(exercise, work, places[exercise.name])
    place = -1
    for cell in work.cells:
        if cell.place < 0:  # a cell of the course's ends a question, even one that is now gone
            cell.place = place + (cell.role == "given" and place in questions)
        place = cell.place
    for cell in filter(is_written, release):
        _find_written(grade_id(cell), work, places[grade_id(cell)])
    work.not_handed_out = _not_handed_out(lesson, work)
    work.notes[:0] = _damage(lesson, work, places)
    return work


def _require_this_lesson(lesson: Lesson, cells: list[Found]) -> None:
    present = {cell.label for cell in cells}
    present.update(*(analyse(cell.text).binds for cell in cells if cell.is_code))
    own = sum(bool(present & {each.name, *each.defines}) for each in lesson.exercises)
    for other, exercises in lesson.other_lessons.items():
        # Students paste in their earlier work, so a notebook with most of this lesson belongs here.
        if len(present.intersection(exercises)) > own < len(lesson.exercises) / 2:
            cause = f"it is another lesson's notebook, {other}, and not {lesson.name}"
            raise OtherLesson(cause, other)
    if not own:
        raise NeedsReview(f"it holds none of the exercises of {lesson.name}")


def _recognise_given(lesson: Lesson, work: Work, places: dict[str, int]) -> None:
    release = lesson.release["cells"]
    by_text: dict[str, list[int]] = {}
    for index, given in enumerate(release):
        by_text.setdefault(_squeezed(text(given)), []).append(index)
    exercises, last = {exercise.name for exercise in lesson.exercises}, -1
    ids = {given.get("id"): index for index, given in enumerate(release)} | places
    for cell in work.cells:
        if same := by_text.get(_squeezed(cell.text)):
            cell.role, cell.place = "given", next((i for i in same if i > last), same[-1])
        elif cell.is_stamped or stamp(cell.text) in lesson.former_cells:
            cell.role, cell.place = "given", ids.get(cell.label, -1)
        elif cell.label in places:
            cell.place = places[cell.label]
            if tags(release[cell.place]).get("solution") and not _is_copy(cell, work):
                cell.is_code = release[cell.place]["cell_type"] == "code"
            if cell.label in exercises and analyse(cell.text).is_stub:
                cell.role = "given"
        elif cell.is_code and (code := analyse(cell.text)).is_stub and code.binds:
            cell.role = "given"
        elif not cell.is_code and ids.get(cell.label, -1) > last:  # prose that they have edited
            cell.place = ids[cell.label]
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
    """The answer is all that the student put between the question and the course's next cell."""
    own = [cell for cell in work.cells if cell.role == "own"]
    parts = [cell for cell in own if cell.label == question or cell.place in (place - 1, place)]
    texts = [_as_markdown(cell).replace(UNANSWERED, "").strip() for cell in parts]
    work.written[question] = "\n\n".join(dict.fromkeys(filter(None, texts)))
    for cell in filter(is_prose, parts):
        cell.role, cell.is_code = "answer", False


def is_prose(cell: Found) -> bool:
    """A code cell is prose if it holds only comments and strings, or is no attempt at Python."""
    if not cell.is_code:
        return True
    code = analyse(cell.text)
    return bool(cell.text.strip()) and not code.binds and (code.is_stub or not code.parses)


def _as_markdown(cell: Found) -> str:
    if is_prose(cell) or not cell.text.strip():
        return re.sub(r"(?m)^[ \t]*#+ ?", "", cell.text) if cell.is_code else cell.text
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", cell.text)))
    return f"{fence}python\n{cell.text}\n{fence}"


def _not_handed_out(lesson: Lesson, work: Work) -> list[str]:
    """Nobody deletes an exercise, its check and its text, but an older hand-out lacks them all."""
    labels, everything = {c.label for c in work.cells}, "\n".join(c.text for c in work.cells)
    is_a_handout = any(cell.role == "given" for cell in work.cells)
    return [
        each.name
        for each in lesson.exercises
        if is_a_handout
        and each.name not in work.answers
        and not labels & {each.name, each.test}
        and not re.search(rf"""(def |class |[`"']){re.escape(each.name)}\b""", everything)
    ]


def _damage(lesson: Lesson, work: Work, places: dict[str, int]) -> list[str]:
    release = lesson.release["cells"]
    labels = Counter(cell.label for cell in work.cells if cell.label in places)
    intact = {cell.place for cell in work.cells if cell.role == "given"}
    locked = [name for name, i in places.items() if name in PRELUDE or is_test(release[i])]
    never_had = {each.test for each in lesson.exercises if each.name in work.not_handed_out}
    locked = [name for name in locked if name not in never_had]
    order = [places[name] for name in labels]
    findings = {
        "duplicated cells": [name for name, count in labels.items() if count > 1],
        "missing or changed cells restored": [n for n in locked if places[n] not in intact],
        "answers found by their content": [n for n, c in work.answers.items() if c.label != n],
    }
    notes = [f"Repaired, {what}: {', '.join(names)}." for what, names in findings.items() if names]
    if work.not_handed_out:
        lacked = ", ".join(work.not_handed_out)
        notes.insert(0, f"This comes from an earlier hand-out, which lacked {lacked}: 0 for each.")
    return notes + ["Repaired: cells were out of order."] * (order != sorted(order))
