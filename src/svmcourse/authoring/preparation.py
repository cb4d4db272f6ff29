"""Reads a course's source notebook and hidden checks into a `Lesson`."""

import ast
import json
import re

from svmcourse.cells import Cell, Notebook, analyse, grade_id, is_exercise, is_test, tags, text
from svmcourse.course import Course
from svmcourse.engine.checks import imported
from svmcourse.engine.lesson import Exercise, Lesson, Limits
from svmcourse.errors import CourseError
from svmcourse.files import read_tree

HIDDEN_REGION = re.compile(r"^.*BEGIN HIDDEN TESTS.*\n((?s:.*?))^.*END HIDDEN TESTS.*$", re.M)
HIDDEN_CALL = 'from grader_tests import mark; mark("MODULE", "EXERCISE", points=POINTS)'


def prepare(course: Course, assignment: str, register: bool = False) -> Lesson:
    """With `register`, the assignment is also entered in the gradebook."""
    source = course.source_notebook(assignment)
    files = course.generate(assignment, register)
    release = json.loads(files.pop(f"{assignment}.ipynb"))
    others = {name: course.source_notebook(name) for name in course.assignments}
    exercises = _exercises(assignment, source, release)
    # A change to another lesson's checks is no reason to grade this one again.
    foreign = {f"{name.partition('_')[2]}.py" for name in others}
    foreign -= {f"{exercise.module}.py" for exercise in exercises}
    all_checks = read_tree(course.grader_tests)
    own = "".join(code.decode() for name, code in all_checks.items() if name not in foreign)
    foreign -= {f"{word}.py" for word in re.findall(r"(?:grader_tests\.|import )(\w+)", own)}
    settings = course.settings
    lesson = Lesson(
        name=assignment,
        release=release,
        exercises=exercises,
        other_lessons={
            name: [grade_id(cell) for cell in notebook["cells"] if is_exercise(cell)]
            for name, notebook in others.items()
            if name != assignment
        },
        checks={name: code for name, code in all_checks.items() if name not in foreign},
        handouts={name: data for name, data in files.items() if not name.startswith("svmkit/")},
        seed=settings.seed,
        limits=Limits(settings.seconds, settings.memory_mb, settings.confine, [str(course.root)]),
    )
    _require_checks(lesson)
    return lesson


def _exercises(assignment: str, source: Notebook, release: Notebook) -> list[Exercise]:
    solutions = {grade_id(cell): text(cell) for cell in source["cells"] if is_exercise(cell)}
    stubs = {grade_id(cell): text(cell) for cell in release["cells"]}
    exercises: list[Exercise] = []
    for cell in filter(is_test, source["cells"]):
        place = f"{assignment}, cell `{grade_id(cell)}`"
        module, name, points = _hidden_call(cell, place)
        if name not in solutions or name in [exercise.name for exercise in exercises]:
            raise CourseError(f"{place}: no solution cell `{name}` is waiting for a test.")
        if points != tags(cell)["points"]:
            worth = tags(cell)["points"]
            raise CourseError(f"{place}: it is worth {worth}, but its call says points={points}.")
        bound = analyse(solutions[name]).binds
        defines = [name] if name in bound else sorted(bound & set(re.findall(r"\w+", stubs[name])))
        exercises.append(Exercise(name, grade_id(cell), float(points), module, defines))
    for name in sorted(solutions.keys() - {exercise.name for exercise in exercises}):
        raise CourseError(f"{assignment}, cell `{name}`: the exercise has no test cell.")
    return exercises


def _hidden_call(cell: Cell, place: str) -> tuple[str, str, float]:
    try:
        (region,) = HIDDEN_REGION.findall(text(cell))
        match ast.parse(region).body:
            case [ast.ImportFrom(), ast.Expr(ast.Call(ast.Name("mark"), args, keywords))]:
                module, name, points = map(ast.literal_eval, args + [k.value for k in keywords])
                return module, name, points
    except (SyntaxError, ValueError):
        pass
    raise CourseError(f"{place}: it has no hidden test, which is the one line {HIDDEN_CALL}")


def _require_checks(lesson: Lesson) -> None:
    for exercise in lesson.exercises:
        place = f"{lesson.name}, cell `{exercise.test}`: grader_tests/{exercise.module}.py"
        try:
            module = imported(lesson, f"grader_tests.{exercise.module}")
        except Exception as error:  # the file is the instructor's own Python
            raise CourseError(f"{place} cannot be imported: {error!r}") from error
        if not hasattr(module, f"check_{exercise.name}"):
            raise CourseError(f"{place} has no function check_{exercise.name}.")
