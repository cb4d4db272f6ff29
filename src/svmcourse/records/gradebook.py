"""One assignment's marks: the one place that writes them to the gradebook, and reads them back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Row, Select, bindparam, insert, select, update
from sqlalchemy.orm import Session

from svmcourse.course import Course
from svmcourse.engine.results import Result
from svmcourse.errors import CourseError
from svmcourse.records import deadlines
from svmcourse.records.database import Records
from svmcourse.records.history import History, histories
from svmcourse.records.marks import CellMark, Entry, Recipient, version_of
from svmcourse.records.people import People
from svmcourse.records.tables import Answer, Standing
from svmcourse.records.teams import whose_work

# A class has tens of thousands of these rows, which would be slow as objects.
GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
SUBMISSIONS, NOTEBOOKS = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
_SET_GRADE = update(GRADES).where(GRADES.c.id == bindparam("row"))
_SET_COMMENT = update(COMMENTS).where(COMMENTS.c.id == bindparam("row"))


class AnswerChanged(CourseError):
    """A mark was meant for an answer that is no longer the one that counts."""


class AssignmentBook:
    def __init__(self, records: Records, assignment: str) -> None:
        self.records, self.assignment, self.db = records, assignment, records.db
        try:
            notebook = records.gradebook.find_notebook(assignment, assignment)
        except api.MissingEntry as error:
            raise CourseError(f"{assignment} has not been graded yet.") from error
        self._notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        graded = [*notebook.grade_cells, *notebook.task_cells]
        answered = [*notebook.solution_cells, *notebook.task_cells]
        self._maxima = {cell.name: cell.max_score for cell in graded}
        self._graded = {cell.id: cell.name for cell in graded}
        self._answered = {cell.id: cell.name for cell in answered}
        self._plugin_rule = deadlines.plugin_rule(records.course)
        self.zone = deadlines.zone(records.course)

    @classmethod
    @contextmanager
    def open(cls, course: Course, assignment: str) -> Iterator["AssignmentBook"]:
        with Records.open(course) as records:
            yield cls(records, assignment)

    def transaction(self) -> AbstractContextManager[Session]:
        return self.records.transaction()

    def entries(self) -> dict[str, Entry]:
        """Each piece of work, by the id under which it was handed in."""
        with self.records.snapshot():
            known = histories(self.db, self.assignment)
            entries, people = self._entries(known), People(self.db)
            work = whose_work(known, entries)
            recipients = defaultdict(list)
            for person, holder in sorted(work.items()):
                own = entries[person].attempt if person in entries else None
                number = known[person].standing.participant if person in known else ""
                lms_id = (
                    (own and own.lms_id)
                    or number
                    or min(people.known(person, "canvas"), default="")
                )
                recipients[holder].append(Recipient(person, people.name(person), lms_id))
        return {s: replace(entry, recipients=recipients[s]) for s, entry in entries.items()}

    def entry(self, student: str) -> Entry:
        """One piece of work, without its recipients, which take the whole class to work out."""
        with self.records.snapshot():
            entries = self._entries(histories(self.db, self.assignment, student), student)
        if student not in entries:
            raise CourseError(f"{student} has handed nothing in for {self.assignment}.")
        return entries[student]

    def by_person(self) -> dict[str, Entry]:
        """A group's entry stands under each of its members."""
        return {person: entry for entry in self.entries().values() for person in entry.members}

    def give_mark(
        self, student: str, cell: str, version: str, score: float | None, comment: str | None = None
    ) -> None:
        """Enter a mark by hand for this version of the answer. A comment of None stays as it is."""
        self.give_marks(cell, [(student, version, score, comment)])

    def give_marks(self, cell: str, marks: list[tuple[str, str, float | None, str | None]]) -> None:
        """As `give_mark`, for many students at once: all of them, or none."""
        only = marks[0][0] if len(marks) == 1 else None
        with self.transaction() as db:
            grades = {
                r.student_id: r for r in self.rows(GRADES, only) if self._graded[r.cell_id] == cell
            }
            comments = {
                r.student_id: r.id
                for r in self.rows(COMMENTS, only)
                if self._answered[r.cell_id] == cell
            }
            for student, version, score, comment in marks:
                if not (row := grades.get(student)) or (row.version or "") != version:
                    raise AnswerChanged(f"{cell} has changed since it was shown. Look at it again.")
                if score is not None and not 0 <= score <= (most := self._maxima[cell]):
                    raise CourseError(f"{cell} takes a mark from 0 to {most:g}, not {score:g}.")
                waits = score is None and row.auto_score is None
                db.execute(
                    _SET_GRADE, {"row": row.id, "manual_score": score, "needs_manual_grade": waits}
                )
                if row.marked_version:
                    forget = {"marked_version": None, "marked_score": None}
                    db.execute(update(Answer).where(Answer.grade_id == row.id).values(forget))
                if comment is not None and student in comments:
                    db.execute(
                        _SET_COMMENT, {"row": comments[student], "manual_comment": comment or None}
                    )
            self.settle(only)

    def record(self, history: History, result: Result, fingerprint: str) -> None:
        """Enter the counting attempt's automatic marks. Those of a marker, and comments, stay."""
        standing, attempt = history.standing, history.counting
        assert attempt
        scores = {outcome.test: outcome.score for outcome in result.outcomes}
        scores |= {question: 0.0 for question, text in result.written.items() if text == ""}
        with self.transaction() as db:
            rows = self.rows(GRADES, standing.student)
            ours = select(Answer).where(Answer.grade_id.in_([row.id for row in rows]))
            answers, changes = {answer.grade_id: answer for answer in db.scalars(ours)}, []
            for row in rows:
                name = self._graded[row.cell_id]
                score, maximum = scores.get(name), self._maxima[name]
                version = version_of(result, name, score, maximum, attempt.content)
                if not (answer := answers.get(row.id)):
                    db.add(answer := Answer(grade_id=row.id, version=version))
                given_for = answer.marked_version if awaits(row) else answer.version
                moved = _is_marked(row) and given_for != version
                answer.version, answer.out_of = version, maximum
                answer.marked_version = given_for if moved else None
                answer.marked_score = row.manual_score if moved else None
                waits = moved or (score is None and row.manual_score is None)
                waits |= (row.manual_score or 0) > maximum
                changes.append({"row": row.id, "auto_score": score, "needs_manual_grade": waits})
            db.execute(_SET_GRADE, changes)
            blank = {question for question, text in result.written.items() if text == ""}
            remarks = [
                {"row": row.id, "auto_comment": remark}
                for row in self.rows(COMMENTS, standing.student)
                if (remark := "No response." if self._answered[row.cell_id] in blank else None)
                != row.auto_comment
            ]
            if remarks:
                db.execute(_SET_COMMENT, remarks)
            unjudged = [row for row in rows if row.auto_score is None and self._is_test(row)]
            if not result.judged or unjudged:  # any other flag is a marker's own
                self._set(NOTEBOOKS, rows[0].notebook_id, flagged=not result.judged)
            standing.graded_id, standing.graded_with = attempt.id, fingerprint
            standing.result = self.records.store.keep_result(result)
            standing.reusable = bool(result.fingerprint)

    def settle(self, student: str | None = None) -> None:
        """Put the time and the rule's penalty in nbgrader's columns, for formgrader to read."""
        with self.transaction() as db:
            known = histories(db, self.assignment, student)
            entries = self._entries(known, student)
            for row in self.submissions(student):
                if history := known.get(row.student_id):
                    entry, standing = entries[row.student_id], history.standing
                    if row.timestamp == standing.time_written != entry.lateness.time:
                        standing.time_written = entry.lateness.time
                        self._set(SUBMISSIONS, row.id, timestamp=standing.time_written)
                    if entry.lateness.by_hand is None:
                        standing.penalty_written = entry.penalty or None
                        if row.penalty != standing.penalty_written:
                            self.set_penalty(row, standing.penalty_written)

    def set_penalty(self, submission: Row[Any], penalty: float | None) -> None:
        self._set(NOTEBOOKS, submission.notebook_id, late_submission_penalty=penalty)

    def set_submission(self, submission: Row[Any], **values: object) -> None:
        self._set(SUBMISSIONS, submission.id, **values)

    def open_submissions(self, standings: Collection[Standing]) -> None:
        """Make nbgrader's rows for those who have none. Its own method commits for each."""
        present = {row.student_id for row in self.submissions()}
        new: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        for standing in (each for each in standings if each.student not in present):
            submission, notebook = api.new_uuid(), api.new_uuid()
            seconds, standing.early_extension = standing.early_extension, None
            standing.graded_id = standing.time_written = standing.penalty_written = None
            new[SUBMISSIONS].append(
                {
                    "id": submission,
                    "assignment_id": self.assignment_id,
                    "student_id": standing.student,
                    "extension": timedelta(seconds=seconds) if seconds else None,
                }
            )
            own = {"id": notebook, "assignment_id": submission, "notebook_id": self._notebook_id}
            new[NOTEBOOKS].append(own)
            for table, cells in ((GRADES, self._graded), (COMMENTS, self._answered)):
                new[table] += [{"notebook_id": notebook, "cell_id": cell} for cell in cells]
        for table, rows in new.items():
            if rows:
                self.db.execute(insert(table), rows)

    def submissions(self, student: str | None = None) -> list[Row[Any]]:
        penalty = NOTEBOOKS.c.late_submission_penalty.label("penalty")
        query = select(SUBMISSIONS, NOTEBOOKS.c.id.label("notebook_id"), penalty)
        return list(self.db.execute(self._of(query.select_from(NOTEBOOKS), student)))

    def rows(self, table: Any, student: str | None = None) -> list[Row[Any]]:
        """Grades, each with what we know of its answer, or comments."""
        query = select(table, SUBMISSIONS.c.student_id).select_from(table)
        if table is GRADES:
            query = query.add_columns(Answer.__table__).outerjoin(
                Answer, Answer.grade_id == table.c.id
            )
        # nbgrader's index starts with the cell, so without the cells every row would be scanned.
        cells = table.c.cell_id.in_(self._graded if table is GRADES else self._answered)
        query = query.join(NOTEBOOKS, NOTEBOOKS.c.id == table.c.notebook_id).where(cells)
        return list(self.db.execute(self._of(query, student)))

    def _of(self, query: Select[Any], student: str | None) -> Select[Any]:
        query = query.join(SUBMISSIONS, SUBMISSIONS.c.id == NOTEBOOKS.c.assignment_id).where(
            NOTEBOOKS.c.notebook_id == self._notebook_id,
            SUBMISSIONS.c.assignment_id == self.assignment_id,
        )
        return query.where(SUBMISSIONS.c.student_id == student) if student else query

    def _set(self, table: Any, row: str, **values: object) -> None:
        self.db.execute(update(table).where(table.c.id == row).values(values))

    def _is_test(self, grade: Row[Any]) -> bool:
        return self._graded[grade.cell_id] not in self._answered.values()

    def _entries(self, known: dict[str, History], student: str | None = None) -> dict[str, Entry]:
        grades: dict[str, dict[str, Row[Any]]] = defaultdict(dict)
        for row in self.rows(GRADES, student):
            grades[row.student_id][row.cell_id] = row
        comments: dict[str, dict[str, str]] = defaultdict(dict)
        for row in self.rows(COMMENTS, student):
            comments[row.student_id][self._answered[row.cell_id]] = row.manual_comment or ""
        due = self.db.scalar(select(api.Assignment.duedate).filter_by(id=self.assignment_id))
        stated = self.records.setting(f"late rule:{self.assignment}")
        maximum = sum(self._maxima.values())
        rule = deadlines.stated_rule(stated, maximum) if stated else self._plugin_rule
        checks = self.records.setting(f"checks:{self.assignment}")

        def entry(row: Row[Any]) -> Entry:
            name, own = row.student_id, grades[row.student_id]
            cells = {
                self._graded[cell]: self._cell(own[cell]) for cell in self._graded if cell in own
            }
            lateness = deadlines.Lateness(
                rule, row.timestamp, due, row.extension, False, row.penalty
            )
            history = known.get(name)
            if not history or not history.counting:  # graded by nbgrader's own engine
                return Entry(name, cells, comments[name], lateness)
            standing, attempt = history.standing, history.described(history.counting, self.zone)
            lateness = replace(
                lateness,
                time=attempt.time
                if row.timestamp in (None, standing.time_written)
                else row.timestamp,
                flagged=attempt.late,
                by_hand=None if row.penalty == standing.penalty_written else row.penalty,
            )
            outdated = (
                standing.graded_id != standing.attempt_id
                or (attempt.kept and standing.graded_with != checks)
                or any(
                    own[c].out_of != self._maxima[self._graded[c]]
                    for c in own
                    if attempt.kept or self._is_test(own[c])
                )
            )
            return Entry(
                name,
                cells,
                comments[name],
                lateness,
                attempt,
                override=standing.override,
                outdated=outdated,
                questions=history.questions(lateness),
                result_folder=self.records.store.result_folder(standing.result)
                if standing.result
                else None,
            )

        rows = sorted(self.submissions(student), key=lambda row: row.student_id)
        return {row.student_id: entry(row) for row in rows}

    def _cell(self, row: Row[Any]) -> CellMark:
        name = self._graded[row.cell_id]
        maximum = self._maxima[name]
        return CellMark(
            id=row.id,
            name=name,
            written=not self._is_test(row),
            maximum=maximum,
            automatic=row.auto_score,
            by_hand=row.manual_score,
            extra=row.extra_credit or 0.0,
            version=row.version or "",
            awaiting=awaits(row) or (row.manual_score or 0) > maximum,
        )


def _is_marked(grade: Row[Any]) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def awaits(grade: Row[Any]) -> bool:
    """nbgrader's flag is the state, so that saving the mark in formgrader ends it.

    A script that sets a score and leaves the flag alone has given a new mark too.
    """
    unchanged = grade.marked_version is not None and grade.manual_score == grade.marked_score
    return bool(grade.needs_manual_grade and unchanged and _is_marked(grade))
