"""`svmcourse build`: from source/ to release/ and notebooks/."""

import json
from collections.abc import Iterator

from svmcourse.authoring import audit, reference
from svmcourse.authoring.preparation import prepare
from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.files import read_tree, write_tree, write_whole


def audited_release(course: Course, assignment: str) -> dict[str, bytes]:
    """The files that students get. Nothing is handed out that gives a solution away."""
    files = course.generate(assignment)
    sources = {name: course.source_notebook(name) for name in course.assignments}
    release = json.loads(files[f"{assignment}.ipynb"])
    _refuse(
        *audit.outside_markers(assignment, sources[assignment], release),
        *audit.leaks(assignment, files, sources),
    )
    return files


def build(course: Course, assignments: list[str], check: bool) -> Iterator[str]:
    """Yield a line for each assignment. A slip in one does not hide those in the others."""
    problems = []
    for assignment in assignments:
        try:
            yield f"{assignment}: {_build_one(course, assignment, check)}"
        except CourseError as error:
            problems.append(str(error))
    _refuse(*problems)


def _build_one(course: Course, assignment: str, check: bool) -> str:
    files, lesson = audited_release(course, assignment), prepare(course, assignment)
    source, name = course.source_notebook(assignment), f"{assignment}.ipynb"
    _refuse(*audit.faulty_tests(lesson, source))

    folder, reference_file = course.release / assignment, course.notebooks / name
    present = read_tree(folder)
    stale = [folder / n for n in sorted(present | files) if present.get(n) != files.get(n)]
    notebook = reference.solved(source, lesson.release)
    beside = {path: content for path, content in files.items() if path != name}
    if not reference.is_current(reference_file, notebook, beside):
        stale.append(reference_file)
    if check:
        drift = "{} does not match source/. Run `svmcourse build`."
        _refuse(*(drift.format(path.relative_to(course.root)) for path in stale))
        return "up to date"
    course.generate(assignment, register=True)  # so that nbgrader's own commands know it
    if not stale:
        return "up to date"
    if reference_file in stale:
        write_whole(reference_file, reference.executed(assignment, notebook, beside))
        write_tree(course.notebooks, lesson.handouts)
    for extra in present.keys() - files.keys():
        (folder / extra).unlink()
    write_tree(folder, files)
    return "built"


def _refuse(*problems: str) -> None:
    if problems:
        raise CourseError("\n".join(problems))
