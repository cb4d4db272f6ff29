"""The one place that writes marks to nbgrader's gradebook, and reads them back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from nbformat.v4 import new_notebook
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import DatabaseError

from svmcourse.course import Course
from svmcourse.engine.results import Result
from svmcourse.errors import CourseError
from svmcourse.intake.downloads import Submission


@dataclass(frozen=True)
class Marks:
    """A student's marks as they stand, with the work of markers. None is a score not known."""

    scores: dict[str, float | None]  # by the grade_id of the cell that holds them
    maxima: dict[str, float]
    written: list[str]  # the cells that a person marks
    comments: dict[str, str]
    late: bool
    penalty: float

    @property
    def automatic(self) -> list[str]:
        return [name for name in self.scores if name not in self.written]

    @property
    def status(self) -> str:
        return "needs_review" if self.total(self.automatic) is None else "graded"

    def total(self, cells: list[str]) -> float | None:
        known = [score for name in cells if (score := self.scores[name]) is not None]
        return round(sum(known), 4) if len(known) == len(cells) else None

    def maximum(self, cells: list[str]) -> float:
        return sum(self.maxima[name] for name in cells)


class AssignmentBook:
    """The gradebook's pages for one assignment."""

    def __init__(self, course: Course, assignment: str, gradebook: api.Gradebook) -> None:
        self._course, self._assignment, self._gradebook = course, assignment, gradebook
        notebook = gradebook.find_notebook(assignment, assignment)
        graded = [*notebook.grade_cells, *notebook.task_cells]
        self._maxima = {cell.name: cell.max_score for cell in graded}
        self._names = {cell.id: cell.name for cell in (*graded, *notebook.solution_cells)}
        by_hand = {cell.name for cell in (*notebook.solution_cells, *notebook.task_cells)}
        self._written = [name for name in self._maxima if name in by_hand]

    @classmethod
    @contextmanager
    def open(cls, course: Course, assignment: str) -> Iterator["AssignmentBook"]:
        try:
            with api.Gradebook(course.db_url, course.coursedir.course_id) as gradebook:
                yield cls(course, assignment, gradebook)
        except api.MissingEntry as error:
            raise CourseError(f"{assignment} has not been graded yet: {error}") from error
        except DatabaseError as error:
            raise CourseError(f"The gradebook cannot be used: {error.orig}") from error

    @cached_property
    def lms_ids(self) -> dict[str, str | None]:
        """The students who have handed this assignment in, each with their number in the LMS."""
        submissions = self._gradebook.assignment_submissions(self._assignment)
        return {each.student_id: each.student.lms_user_id for each in submissions}

    def record(self, submission: Submission, result: Result, earlier: Result | None) -> None:
        """Enter the automatic marks. Those of a marker, and their comments, stay."""
        gradebook, student = self._gradebook, submission.student
        if not (row := gradebook.db.get(api.Student, student)):
            gradebook.db.add(row := api.Student(id=student))
        row.lms_user_id = submission.lms_id or row.lms_user_id
        dated = {"timestamp": submission.timestamp} if submission.timestamp else {}
        gradebook.db.flush()
        with gradebook.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
            handed_in = gradebook.update_or_create_submission(self._assignment, student, **dated)
        notebook = self._notebook(handed_in)
        scores = {outcome.test: outcome.score for outcome in result.outcomes}
        scores |= {question: 0.0 for question, text in result.written.items() if text == ""}
        for grade in notebook.grades:
            name = self._names[grade.cell_id]
            grade.auto_score = scores.get(name)
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif not earlier:
                grade.needs_manual_grade = True
            elif earlier.answers.get(name) != result.answers.get(name):
                grade.needs_manual_grade = True
                result.notes.append(f"{name} has changed since it was marked; its mark was kept.")
        for comment in notebook.comments:
            blank = result.written.get(self._names[comment.cell_id]) == ""
            comment.auto_comment = "No response." if blank else None
        if not result.judged or (earlier and not earlier.judged):
            notebook.flagged = not result.judged
        needs_penalty = handed_in.total_seconds_late > 0 or notebook.late_submission_penalty
        gradebook.db.commit()
        if needs_penalty:
            self._assign_late_penalty(student)

    def marks(self, student: str) -> Marks:
        handed_in = self._gradebook.find_submission(self._assignment, student)
        notebook = self._notebook(handed_in)
        scores = {
            self._names[grade.cell_id]: None
            if grade.manual_score is None and grade.auto_score is None
            else grade.score
            for grade in notebook.grades
        }
        comments = {self._names[c.cell_id]: c.manual_comment or "" for c in notebook.comments}
        late, penalty = handed_in.total_seconds_late > 0, notebook.late_submission_penalty or 0.0
        return Marks(scores, self._maxima, self._written, comments, late, penalty)

    def _notebook(self, handed_in: api.SubmittedAssignment) -> api.SubmittedNotebook:
        notebooks = handed_in.notebooks
        return next(n for n in notebooks if len(notebooks) == 1 or n.name == self._assignment)

    def _assign_late_penalty(self, student: str) -> None:
        where = {"assignment": self._assignment, "notebook": self._assignment, "student": student}
        resources = {"nbgrader": where | {"db_url": self._course.db_url}}
        AssignLatePenalties(config=self._course.config).preprocess(new_notebook(), resources)
