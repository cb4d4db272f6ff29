"""What it takes to serve a lesson of format 1, whose kit is the frozen part of `svmkit`."""

import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any

from svmcourse.cells import Notebook, text
from svmcourse.files import read_tree

PACKAGE = "svmkit_format1"


def frozen_folder() -> Path:
    return Path(str(files(PACKAGE)))


@cache
def shipped() -> dict[str, Any]:
    """Digests of a new course's `files` and of each hand-out's `cells`."""
    return json.loads((frozen_folder() / "shipped.json").read_bytes())


def frozen_kit(notebook: Notebook) -> dict[str, bytes]:
    """Only the modules that the notebook names: those of later lessons hint at its answers."""
    code = "\n".join(map(text, notebook["cells"]))
    lessons = {"__init__", *re.findall(r"""Checker\(globals\(\),\s*["'](\w+)""", code)}
    lessons.update(re.findall(r"svmkit\.\w+(?:\.| import )(\w+)", code))
    return {
        f"svmkit/{name}": content
        for name, content in read_tree(frozen_folder()).items()
        if name not in ("__init__.py", "shipped.json")
        and ("/" not in name or PurePosixPath(name).stem in lessons)
    }
