"""Makes `nbgrader autograde` and formgrader's Autograde button run our engine."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from svmcourse.authoring.preparation import prepare
from svmcourse.course import Course, is_lesson
from svmcourse.engine.grading import grade
from svmcourse.engine.lesson import Lesson
from svmcourse.intake.downloads import in_folder
from svmcourse.records.gradebook import AssignmentBook


def accept_any_file_name(notebooks: list[str], **_: str) -> None:
    """nbgrader skips a renamed notebook, so give it the name that it expects.

    `SubmissionExporter` then reads the folder, and picks the notebook by its content.
    """
    folder = Path(notebooks[0]).parent
    if is_lesson(Course.here().source / folder.name):
        notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class SubmissionExporter(NotebookExporter):
    """Grades a lesson in place of nbgrader's preprocessors, and leaves the rest to them."""

    @cached_property
    def course(self) -> Course:
        assert self.parent
        return Course(self.parent.coursedir, self.config)

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        return {}

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        if assignment not in self.course.assignments:
            return super().from_filename(filename, resources, **kw)
        file = Path(filename)
        # nbgrader converts twice: from submitted/ to autograded/, and then in place.
        again = file.parent == self.course.autograded(student, assignment)
        marked = file.read_text("utf-8") if again else self._grade(file.parent, student, assignment)
        return marked, resources | {"output_extension": ".ipynb"}

    def _grade(self, folder: Path, student: str, assignment: str) -> str:
        if assignment not in self.lessons:
            self.lessons[assignment] = prepare(self.course, assignment, register=True)
        submission = in_folder(folder, student)
        result, marked = grade(self.lessons[assignment], submission.uploads())
        with AssignmentBook.open(self.course, assignment) as book:
            book.record(submission, result, None)
        result.save(self.course.autograded(student, assignment))
        for note in result.notes + result.warnings:
            self.log.warning("%s: %s", student, note)
        return json.dumps(marked)
