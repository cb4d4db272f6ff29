"""A synthetic term in Canvas or Moodle, taken from downloads to filled sheets and feedback zips.

The LMS here reads what comes back as the real one does. Each answer, mark and comment bears its
author's number, so that one which reaches the wrong student is seen. Students 0 and 1 have one
name, 2 misses the second assignment, and the third is done in pairs.
"""

import csv
import io
import json
import re
import zipfile

from svmcourse.authoring.answers import filled, solutions
from svmcourse.cells import grade_id, is_exercise, is_test, is_written, tags

from synthetic import blank, source, table, write_zip

ASSIGNMENTS = ["02_hard_margin", "03_soft_margin", "04_bias"]
IN_PAIRS = ASSIGNMENTS[2]


def name_of(student):
    return "Étudiant Twin" if student < 2 else f"Student {student:04}"


def author(student, assignment):
    """Whose number the student's work bears, or None if there is no work."""
    if (student, assignment) == (2, ASSIGNMENTS[1]):
        return None
    return student - student % 2 if assignment == IN_PAIRS else student


def written_score(number):
    return (number % 3) / 2


class Work:
    """Every other author leaves the last exercise blank."""

    def __init__(self, assignment):
        self.assignment, cells = assignment, source(assignment)["cells"]
        self.solutions = solutions(source(assignment))
        self.questions = [grade_id(cell) for cell in cells if is_written(cell)]
        self.last = [grade_id(cell) for cell in cells if is_exercise(cell)][-1]
        self.points = [tags(cell)["points"] for cell in cells if is_test(cell)]
        self.maximum = sum(tags(cell).get("points", 0) for cell in cells)

    def notebook(self, number):
        answers = {name: f"{code}\n# by {number}" for name, code in self.solutions.items()}
        answers |= {q: f"Author {number} says that $d<n$ in {q}." for q in self.questions}
        if number % 2:
            del answers[self.last]
        return filled(blank(self.assignment), answers)

    def mark(self, number):
        automatic = sum(self.points[:-1] if number % 2 else self.points)
        return automatic + len(self.questions) * written_score(number)


class Lms:
    def __init__(self, size):
        self.students = range(size)

    def authors(self, assignment):
        return sorted({author(s, assignment) for s in self.students} - {None})


class Canvas(Lms):
    def user(self, student):
        return 4100 + student

    def attachment(self, number, assignment):
        return 900_000 + 10_000 * ASSIGNMENTS.index(assignment) + number

    def download(self, work):
        return {
            f"{name_of(n).lower().replace(' ', '')}_{self.user(n)}_"
            f"{self.attachment(n, work.assignment)}_link_2_my work.ipynb": work.notebook(n)
            for n in self.authors(work.assignment)
        }

    def sheet(self, work):
        return [
            ["Student", "ID", "SIS Login ID", "Section", f"{work.assignment} (77)"],
            ["    Points Possible", "", "", "", f"{work.maximum:.2f}"],
            *([name_of(s), self.user(s), f"login{s}", "A", ""] for s in self.students),
        ]

    def class_list(self, work):
        if work.assignment != IN_PAIRS:
            return self.sheet(work)
        rows = ([name_of(s), self.user(s), f"login{s}", f"Pair {s // 2}"] for s in self.students)
        return [["name", "canvas_user_id", "login_id", "group_name"], *rows]

    def grades(self, rows, assignment):
        return {int(row[1]) - self.user(0): row[4] for row in rows[2:]}

    def deliveries(self, archive, assignment):
        for name in archive.namelist():
            fields = name.split("_")
            user, attachment = [int(field) for field in fields if field.isdigit()][:2]
            number = user - self.user(0)
            assert attachment == self.attachment(number, assignment) and fields[-1][:4] != "link"
            cells = json.loads(archive.read(name))["cells"]
            for student in self.students:  # a comment on a group's work goes to all of it
                if author(student, assignment) == number:
                    yield student, "\n".join(cell["source"] for cell in cells)


class Moodle(Lms):
    def participant(self, student, assignment):
        """New for each assignment."""
        return 10 + (student + ASSIGNMENTS.index(assignment)) % len(self.students)

    def download(self, work):
        def folder(n):
            if work.assignment == IN_PAIRS:  # a team's number, which is some participant's too
                return f"Pair {n // 2}_{10 + n // 2}"
            return f"{name_of(n)}_{self.participant(n, work.assignment)}"

        return {
            f"{folder(n)}_assignsubmission_file/my work.ipynb": work.notebook(n)
            for n in self.authors(work.assignment)
        }

    def sheet(self, work):
        header = ["Identifier", "Full name", "Email address", "Status", "Group", "Grade"]
        rows = [[*header, "Maximum Grade", "Grade can be changed", "Last modified (grade)"]]
        for s in self.students:
            who = f"Participant {self.participant(s, work.assignment)}", name_of(s)
            status = "No submission" if author(s, work.assignment) is None else "Submitted"
            grade = "", f"{work.maximum:.2f}", "Yes", "-"
            rows.append([*who, f"login{s}@example.org", status, f"Pair {s // 2}", *grade])
        return rows if work.assignment == IN_PAIRS else [row[:4] + row[5:] for row in rows]

    class_list = sheet

    def grades(self, rows, assignment):
        return {s: row[rows[0].index("Grade")] for s, row in zip(self.students, rows[1:])}

    def deliveries(self, archive, assignment):
        students = {self.participant(student, assignment): student for student in self.students}
        for name in archive.namelist():
            _, participant, *plugin = name.split("/")[0].split("_")
            assert plugin == ["assignsubmission", "file", ""]
            yield students[int(participant)], archive.read(name).decode()


def read(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"), newline="")))


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path


def mark_in(sheet):
    """As a marker would, from the answer alone."""
    header, *rows = read(sheet)
    answer, score, comment = map(header.index, ("answer", "score", "comment"))
    for row in rows:
        number = int(row[answer].split()[1])
        row[score], row[comment] = written_score(number), f"Comment for author {number}."
    save(sheet, [header, *rows])


def run_term(svmcourse, root, lms):
    """The instructor's commands, each result checked. `svmcourse` runs one in the course `root`."""
    totals = dict.fromkeys(lms.students, 0.0)
    for work in map(Work, ASSIGNMENTS):
        name, out = work.assignment, root / "marks" / work.assignment
        download = write_zip(root / f"{name}.zip", lms.download(work))
        svmcourse("roster", save(root / "class.csv", lms.class_list(work)), name)
        svmcourse("grade", name, download, "--out", out)
        svmcourse("mark", name, "--sheet", out / "answers.csv")
        mark_in(out / "answers.csv")
        svmcourse("mark", name, "--read", out / "answers.csv")
        sheet = save(root / "sheet.csv", lms.sheet(work))
        svmcourse("export", name, "--into", sheet, "--out", out / "filled.csv")
        svmcourse("feedback", name, "--out", out / "feedback.zip")

        authors = {s: number for s in lms.students if (number := author(s, name)) is not None}
        grades = lms.grades(read(out / "filled.csv"), name)
        entered = {student: float(grade) for student, grade in grades.items() if grade}
        assert entered == {student: work.mark(number) for student, number in authors.items()}
        with zipfile.ZipFile(out / "feedback.zip") as archive:
            delivered = sorted(lms.deliveries(archive, name))
        assert [student for student, _ in delivered] == list(authors)
        for student, feedback in delivered:
            assert set(re.findall(r"[Aa]uthor (\d+)", feedback)) == {str(authors[student])}
            assert f"Comment for author {authors[student]}." in feedback
            assert f"Final mark: {entered[student]:g} of {work.maximum:g}" in feedback
            totals[student] += entered[student]

    svmcourse("term", "--out", root / "term")
    rows = table(root / "term" / "term.csv").values()
    assert sorted(float(row["total"]) for row in rows) == sorted(totals.values())
    assert sum(row[name] == "" for row in rows for name in ASSIGNMENTS) == 1
