"""`svmcourse bundle`: the zip that students get."""

from pathlib import Path

from svmcourse.authoring.build import audited_release
from svmcourse.course import Course
from svmcourse.files import read_tree, write_whole, zipped


def write_bundle(course: Course, assignments: list[str], out: Path) -> None:
    files = read_tree(Path(__file__).parent / "assets" / "student")
    for assignment in assignments:
        is_ours = assignment in course.assignments
        release = audited_release(course, assignment) if is_ours else course.generate(assignment)
        files |= {f"{assignment}/{name}": content for name, content in release.items()}
    write_whole(out, zipped({f"svmcourse/{name}": content for name, content in files.items()}))
