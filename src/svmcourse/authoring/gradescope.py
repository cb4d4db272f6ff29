"""`svmcourse gradescope`: an autograder zip that carries the engine and one lesson."""

import pickle
from dataclasses import replace
from pathlib import Path

import svmcourse
import svmkit
from svmcourse.authoring.preparation import prepare
from svmcourse.course import Course
from svmcourse.engine.gradescope import LESSON_FILE
from svmcourse.files import read_tree, write_whole, zipped


def write_autograder(course: Course, assignment: str, out: Path) -> float:
    """Return the points that the autograder can give."""
    lesson = prepare(course, assignment)
    lesson = replace(lesson, limits=replace(lesson.limits, private=[]))
    package = Path(svmcourse.__file__).parent
    files = read_tree(Path(__file__).parent / "assets" / "gradescope")
    files |= read_tree(Path(svmkit.__file__).parent, "svmkit/")
    files |= read_tree(package / "engine", "svmcourse/engine/")
    files |= {f"svmcourse/{file.name}": file.read_bytes() for file in sorted(package.glob("*.py"))}
    write_whole(out, zipped(files | {LESSON_FILE: pickle.dumps(lesson, protocol=4)}))
    return sum(exercise.points for exercise in lesson.exercises)
