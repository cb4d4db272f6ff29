"""`svmcourse init`: a writable copy of the course that the package carries."""

from pathlib import Path

import grader_tests
import svmcourse
from svmcourse.errors import CourseError
from svmcourse.files import read_tree, write_tree

_FOLDERS = ("source", "notebooks", "docs", "examples/answers")
_FILES = ("nbgrader_config.py", "LICENSE", ".gitignore")


def copy_course(target: Path) -> None:
    if target.exists() and any(path.name != ".git" for path in target.iterdir()):
        raise CourseError(f"{target} is not empty. Choose a new folder, so that nothing is lost.")
    package = Path(svmcourse.__file__).parent
    # A wheel holds the course inside the package. An editable install has it in the checkout.
    root = package / "template" if (package / "template").is_dir() else package.parent.parent
    files = {name: (root / name).read_bytes() for name in _FILES}
    for folder in _FOLDERS:
        files |= read_tree(root / folder, f"{folder}/")
    write_tree(target, files | read_tree(Path(grader_tests.__file__).parent, "grader_tests/"))
