"""`nbgrader export`, without the 0 that it writes for a submission that could not be judged."""

import csv
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin


class KnownScoresOnly(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        unjudged = {
            (assignment.name, submission.student_id)
            for assignment in gradebook.assignments
            for submission in assignment.submissions
            for notebook in submission.notebooks
            if notebook.flagged
            and any(
                grade.auto_score is None
                and grade.manual_score is None
                and grade.cell_type == "code"
                for grade in notebook.grades
            )
        }
        file = Path(self.to or "grades.csv")
        with file.open(newline="") as stream:
            header, *rows = csv.reader(stream)
        for row in rows:
            if (row[header.index("assignment")], row[header.index("student_id")]) in unjudged:
                row[header.index("raw_score")] = row[header.index("score")] = ""
        with file.open("w", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerows([header, *rows])
