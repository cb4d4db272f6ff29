"""`svmcourse export`: the gradebook's marks, entered in the sheet that the LMS exported."""

import re
from collections import Counter
from pathlib import Path

from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.files import write_whole
from svmcourse.intake.sheets import Person, read_sheet, squeezed
from svmcourse.records.gradebook import AssignmentBook


def export(
    course: Course,
    assignment: str,
    into: Path,
    out: Path,
    column: str | None = None,
    out_of: float | None = None,
    unmarked_as_zero: bool = False,
) -> list[str]:
    """Write the filled sheet, and return the lines of a report. Only numbers are entered."""
    if out.exists() and out.samefile(into):
        raise CourseError("--out must be a new file, so that the LMS's own sheet is kept.")
    others = [name for name in course.assignments if name != assignment]
    sheet = read_sheet(into, assignment, others, column)
    with AssignmentBook.open(course, assignment) as book:
        marks = book.entries()
        people = _match(
            {s: e.attempt.lms_id if e.attempt else None for s, e in marks.items()}, sheet.people
        )
    maximum, decimal_mark = out_of or sheet.out_of(), sheet.decimal_mark()
    report, entered = [], 0
    for student, own in marks.items():
        unmarked = [name for name in own.written if own.scores[name] is None]
        if student not in people:
            report.append(f"Not matched to one row of the sheet: {student}")
        elif own.status != "graded":
            report.append(f"Needs review, nothing entered: {student}")
        elif unmarked:
            effect = "counted as 0" if unmarked_as_zero else "nothing entered"
            report.append(f"Not yet marked, {effect}: {student} ({', '.join(unmarked)})")
        if student in people and own.status == "graded" and (unmarked_as_zero or not unmarked):
            score = max(0.0, sum(filter(None, own.scores.values())) - own.penalty)
            scale = maximum / own.maximum(list(own.scores)) if maximum else 1
            sheet.enter(people[student].row, score * scale, decimal_mark)
            entered += 1
    matched = {person.row.line for person in people.values()}
    report += [
        f"No submission, left as it was: line {person.row.line}, {person.names[0]!r}"
        for person in sheet.people
        if person.row.line not in matched
    ]
    write_whole(out, sheet.content())
    scaling = f"out of {maximum:g}" if maximum else "unscaled, as it states no maximum (--out-of)"
    return [*report, f"Entered {entered} grades in {sheet.title!r} of {out}, {scaling}."]


def _match(lms_ids: dict[str, str | None], people: list[Person]) -> dict[str, Person]:
    """By the LMS's number if the download gave one; else by login, email address or name."""
    by_key: dict[str, dict[int, Person]] = {}
    for person in people:
        keys = {f"#{int(person.lms_id)}"}
        for name in filter(None, person.names):
            reversed_name = " ".join(reversed(re.split(r",\s*", name)))
            keys |= set(map(squeezed, (name, reversed_name, name.partition("@")[0])))
        for key in keys:
            by_key.setdefault(key, {})[person.row.line] = person
    found = {
        student: list(by_key.get(f"#{lms_id}" if lms_id else squeezed(student), {}).values())
        for student, lms_id in lms_ids.items()
    }
    claims = Counter(person.row.line for rows in found.values() for person in rows)
    return {s: rows[0] for s, rows in found.items() if len(rows) == 1 == claims[rows[0].row.line]}
