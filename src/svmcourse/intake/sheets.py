"""Finds the students, the grade column and its maximum in a Canvas or Moodle grade sheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from svmcourse.errors import CourseError

LARGEST_SHEET = 20 * 2**20

_NUMBER = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,](\d+))?")
_PARTICIPANT = re.compile(r"[^\d]+(\d+)")  # "Participant 12", in any language
_CANVAS_TITLE = re.compile(r"(.*)\(\d+\)")
_NAMING_COLUMNS = """student id sisuserid sisloginid integrationid
    fullname emailaddress idnumber username"""


def squeezed(text: str) -> str:
    """Letters and digits only, so that case, spaces and a byte order mark make no difference."""
    return re.sub(r"[\W_]", "", text.casefold())


@dataclass
class Row:
    """Its text is written back as it came, unless a cell was changed."""

    text: str
    cells: list[str]
    line: int

    def __getitem__(self, column: int) -> str:
        cell = self.cells[column] if column < len(self.cells) else ""
        return unicodedata.normalize("NFKC", cell).strip()


@dataclass(frozen=True)
class Person:
    row: Row
    lms_id: str
    names: list[str]  # name, login, email address and the like


@dataclass
class Sheet:
    rows: list[Row]
    separator: str
    people: list[Person]
    title: str  # of the grade column
    column: int
    maximum: Row | None  # the row that states it
    maximum_column: int

    def out_of(self) -> float | None:
        if not self.maximum or not (text := self.maximum[self.maximum_column]):
            return None
        found = _NUMBER.fullmatch(text)
        if not found or re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
            raise CourseError(
                f"Line {self.maximum.line} gives the maximum as {text!r}, which is not clearly "
                "one number. State it with --out-of."
            )
        return float(re.sub(r"\D", "", found[1]) + f".{found[2] or 0}")

    def enter(self, row: Row, grade: float, decimal_mark: str) -> None:
        """Replace one cell of the row's text, so that even the quoting of the others stays."""
        fields, start = [], 0
        for cell in row.cells:
            quotes = cell.count('"') + 2 if row.text.startswith('"', start) else 0
            fields.append(row.text[start : start + len(cell) + quotes])
            start += len(fields[-1]) + 1
        number = f"{grade:.2f}".replace(".", decimal_mark)
        fields += [""] * (self.column + 1 - len(fields))
        fields[self.column] = f'"{number}"' if self.separator in number else number
        row.text = self.separator.join(fields) + row.text[start - 1 :]

    def decimal_mark(self) -> str:
        """That of the sheet's own numbers. Where it has none, a semicolon implies the comma."""
        cells = [self.maximum[self.maximum_column]] if self.maximum else []
        cells += [cell for row in self.rows for cell in row.cells]
        marks = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell)))
        return next(marks, "," if self.separator == ";" else ".")

    def content(self) -> bytes:
        return "".join(row.text for row in self.rows).encode(errors="surrogateescape")


def read_sheet(path: Path, assignment: str, others: list[str], column: str | None) -> Sheet:
    if path.stat().st_size > LARGEST_SHEET:
        raise CourseError(f"{path} is over the limit of {LARGEST_SHEET // 2**20} MB.")
    # Bytes that are not UTF-8 pass through unchanged, so the sheet keeps its encoding.
    text = path.read_bytes().decode(errors="surrogateescape")
    if "\0" in text:
        raise CourseError(f"{path} is a workbook or UTF-16 text. Save it as CSV UTF-8.")
    csv.field_size_limit(LARGEST_SHEET)
    for separator in ",;\t|":
        try:
            rows = list(_rows(text, separator))
        except csv.Error:  # its quotes make no sense with this separator
            continue
        filled = [row for row in rows if any(map(str.strip, row.cells))]
        for index, header in enumerate(filled):
            titles, body = list(map(squeezed, header.cells)), filled[index + 1 :]
            if "id" in titles and {"student", "lastname"} & set(titles):
                grade = _canvas_column(header, assignment, others, column)
                people = _people(header, body, titles.index("id"))
                # "Points Possible", in any language: the number above the students.
                above = body[: body.index(people[0].row)] if people else body
                top = next((row for row in above if re.search(r"\d", row[grade])), None)
                return Sheet(rows, separator, people, header[grade], grade, top, grade)
            if found := _moodle_columns(header, body):
                identifier, grade, most = found
                people = _people(header, body, identifier)
                top = people[0].row if people and most >= 0 else None
                return Sheet(rows, separator, people, header[grade], grade, top, most)
    raise CourseError(
        f"{path} is neither a Canvas gradebook export (with the columns Student and ID) nor a "
        "Moodle grading worksheet (with Identifier and Grade), or a quotation mark is unmatched."
    )


def _rows(text: str, separator: str) -> Iterator[Row]:
    if text.startswith("\ufeff"):
        yield Row("\ufeff", [], 1)
    lines = list(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    reader, start = csv.reader(lines, delimiter=separator, strict=True), 0
    for cells in reader:
        yield Row("".join(lines[start : reader.line_num]), cells, start + 1)
        start = reader.line_num


def _people(header: Row, body: list[Row], identifier: int) -> list[Person]:
    naming = [i for i, t in enumerate(header.cells) if squeezed(t) in _NAMING_COLUMNS.split()]
    return [
        Person(row, found[1], [row[i] for i in naming or (identifier + 1, identifier + 2)])
        for row in body
        if (found := re.fullmatch(r"\D*(\d+)(?:[.,]0+)?", row[identifier]))
    ]


def _canvas_column(header: Row, assignment: str, others: list[str], wanted: str | None) -> int:
    def topic(name: str) -> str:
        return squeezed(name).lstrip("0123456789")

    numbered = {
        i: m[1] for i in range(len(header.cells)) if (m := _CANVAS_TITLE.fullmatch(header[i]))
    }
    titles = {i: squeezed(numbered.get(i, header[i])) for i in range(len(header.cells))}
    name = squeezed(wanted or assignment)
    matches = [i for i, title in titles.items() if name in (title, squeezed(header[i]))]
    if not wanted:
        matches = matches or [i for i in numbered or titles if topic(assignment) in titles[i]]
        if len(numbered) == 1:  # the sheet's only assignment, unless it is another lesson
            matches = matches or [
                i for i in numbered if all(topic(o) not in titles[i] for o in others)
            ]
    if len(matches) != 1:
        listed = "; ".join(header[i] for i in matches or numbered or titles)
        raise CourseError(
            f"{len(matches) or 'No'} columns match {wanted or assignment!r}. "
            f"Choose one with --column: {listed}"
        )
    return matches[0]


def _moodle_columns(header: Row, body: list[Row]) -> tuple[int, int, int] | None:
    """The identifier, grade and maximum. In another language they are known by their contents."""
    titles = list(map(squeezed, header.cells))
    if {"identifier", "grade"} <= set(titles):
        most = titles.index("maximumgrade") if "maximumgrade" in titles else -1
        return titles.index("identifier"), titles.index("grade"), most
    if sum(map(bool, titles)) < 5 or not body or _PARTICIPANT.fullmatch(header[0]):
        return None
    if not all(_PARTICIPANT.fullmatch(row[0]) for row in body):
        return None
    # The maximum is the same number in every row. The grade is before it, and Yes or No after.
    for grade, most in reversed(list(pairwise(range(2, len(titles) - 1)))):
        constant = len({row[most] for row in body}) == 1 and _NUMBER.fullmatch(body[0][most])
        if constant and all(not row[grade] or _NUMBER.fullmatch(row[grade]) for row in body):
            return 0, grade, most
    return None
