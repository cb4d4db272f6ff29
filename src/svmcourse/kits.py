"""Finds a lesson's kit, and makes a course's own code importable where it lies."""

import sys
from pathlib import Path

SHARED, HIDDEN = "common", "grader_tests"
SUFFIX = "_kit"


def kit_folders(assignment: Path) -> list[Path]:
    return sorted(path for path in assignment.glob(f"*{SUFFIX}") if any(path.glob("*.py")))


def installed_course() -> Path:
    """A wheel holds the course inside the package. An editable install has it in the checkout."""
    package = Path(__file__).parent
    return package / "template" if (package / "template").is_dir() else package.parent.parent


def use_course(start: Path | None = None) -> None:
    """For a source notebook: the course that it lies in, or else the one that is installed."""
    here = (start or Path()).resolve()
    above = (folder for folder in (here, *here.parents) if (folder / HIDDEN).is_dir())
    root = next(above, installed_course())
    kits = [kit.parent for folder in (here, *root.glob("source/*")) for kit in kit_folders(folder)]
    sys.path[:0] = dict.fromkeys(map(str, [root, *kits]))
