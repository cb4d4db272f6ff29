"""Makes `nbgrader autograde` and formgrader's Autograde button run our engine."""

from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4.rwbase import rejoin_lines
from nbgrader.preprocessors import NbGraderPreprocessor

from svmcourse.authoring.preparation import prepare
from svmcourse.course import Course
from svmcourse.engine.grading import grade
from svmcourse.engine.lesson import Lesson
from svmcourse.intake.downloads import in_folder
from svmcourse.records.gradebook import AssignmentBook


def accept_any_file_name(notebooks: list[str], **_: str) -> None:
    """nbgrader skips a renamed notebook, so give it the name that it expects.

    `GradeConfined` then reads the folder, and picks the notebook by its content.
    """
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]


class SubmissionExporter(NotebookExporter):
    """Leaves the reading of a submitted file to `GradeConfined`, as it may not be valid JSON."""

    @cached_property
    def course(self) -> Course:
        assert self.parent
        return Course(self.parent.coursedir, self.config)

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        return {}

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        where, folder = resources["nbgrader"], Path(filename).parent
        if folder == self.course.autograded(where["student"], where["assignment"]):
            return super().from_filename(filename, resources, **kw)
        return self.from_notebook_node(nbformat.v4.new_notebook(), resources | {"folder": folder})


class GradeConfined(NbGraderPreprocessor):
    """Grades the student's folder, records the marks and returns the marked notebook."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course, lessons = self.parent.course, self.parent.lessons
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        if assignment not in lessons:
            lessons[assignment] = prepare(course, assignment, register=True)
        submission = in_folder(resources["folder"], student)
        result, marked = grade(lessons[assignment], submission.uploads())
        with AssignmentBook.open(course, assignment) as book:
            book.record(submission, result, None)
        result.save(course.autograded(student, assignment))
        for note in result.notes + result.warnings:
            self.log.warning("%s: %s", student, note)
        return rejoin_lines(nbformat.from_dict(marked)), resources
