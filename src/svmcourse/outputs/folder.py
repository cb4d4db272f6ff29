"""The folder that `svmcourse grade` fills: results, feedback, grades.csv and the class report."""

import csv
import io
import json
from collections import Counter
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from svmcourse.engine.results import Result
from svmcourse.errors import CourseError
from svmcourse.files import write_whole
from svmcourse.intake.downloads import Unused
from svmcourse.outputs.pages import number, render
from svmcourse.records.gradebook import Marks
from svmcourse.uploads import may_hold_notebook


@dataclass(frozen=True)
class Row:
    """A line of grades.csv."""

    student: str
    assignment: str
    auto_score: float | None
    auto_max: float
    manual_score: float | None
    manual_max: float
    late: bool
    status: str
    note: str


def is_handout(name: str) -> bool:
    """The exchange brings svmkit back with every notebook, which would bury other unused files."""
    return "svmkit/" in name and not may_hold_notebook(name)


class OutputFolder:
    def __init__(self, path: Path, assignment: str) -> None:
        self.path, self.assignment = path, assignment
        self.rows: list[Row] = []
        self.unused: Unused = []
        self.warnings: set[str] = set()
        self.graded_now = 0
        self.passes: Counter[str] = Counter()
        self.mistakes: Counter[tuple[str, str]] = Counter()
        self.earlier_students = set()
        for file in path.glob("results/*.json"):
            if f'"assignment": {json.dumps(assignment)}'.encode() not in file.read_bytes():
                raise CourseError(f"{path} holds another assignment's results. Choose a new --out.")
            self.earlier_students.add(file.stem)
        path.mkdir(parents=True, exist_ok=True)

    def add(self, student: str, result: Result, marks: Marks) -> None:
        row = Row(
            student,
            self.assignment,
            marks.total(marks.automatic),
            marks.maximum(marks.automatic),
            marks.total(marks.written),
            marks.maximum(marks.written),
            marks.late or result.flagged_late,
            marks.status,
            " ".join(" ".join(result.notes).split()),
        )
        self.rows.append(row)
        self.warnings.update(result.warnings)
        exercises = [
            {
                "name": outcome.name,
                "score": marks.scores.get(outcome.test),
                "max_score": outcome.max_score,
                "message": outcome.message,
            }
            for outcome in result.outcomes
        ]
        for outcome in result.outcomes if row.status == "graded" else []:
            self.passes[outcome.name] += (marks.scores.get(outcome.test) or 0) >= outcome.max_score
            if outcome.mistake:
                self.mistakes[outcome.name, outcome.mistake] += 1
        record = {"student": student, "assignment": self.assignment, "status": row.status}
        results = json.dumps(record | {"exercises": exercises}, indent=1)
        write_whole(self.path / "results" / f"{student}.json", results)
        page = render("feedback.html", row=row, result=result, marks=marks)
        write_whole(self.path / "feedback" / f"{student}.html", page)

    def finish(self, unused: Unused) -> None:
        self.rows.sort(key=lambda row: row.student)
        self.unused = sorted(unused, key=lambda file: (is_handout(file[0]), file))
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerow(column.name for column in fields(Row))
        writer.writerows(map(_spreadsheet_cell, asdict(row).values()) for row in self.rows)
        write_whole(self.path / "grades.csv", table.getvalue())
        scores = [row.auto_score for row in self.rows if row.auto_score is not None]
        spread = Counter(map(int, scores))
        page = render("report.html", folder=self, scores=sorted(scores), spread=spread)
        write_whole(self.path / "report.html", page)


def _spreadsheet_cell(value: str | bool | float | None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):  # an apostrophe keeps a spreadsheet from taking it for a formula
        return f"'{value}" if value.startswith(("=", "+", "-", "@")) else value
    return number(value)
