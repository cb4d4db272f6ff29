"""What this course adds to `nbgrader generate_assignment`."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

import svmkit
from svmcourse.cells import is_exercise
from svmcourse.files import read_tree

Resources = dict[str, Any]


def kit_for(notebook: NotebookNode) -> dict[str, bytes]:
    """svmkit with the notebook's own lesson only: later ones could hint at its answers."""
    code = "\n".join(cell.source for cell in notebook.cells)
    lessons = {"__init__", *re.findall(r"""Checker\(globals\(\),\s*["'](\w+)""", code)}
    lessons.update(re.findall(r"svmkit\.\w+(?:\.| import )(\w+)", code))
    return {
        name: content
        for name, content in read_tree(Path(svmkit.__file__).parent, "svmkit/").items()
        if name.count("/") == 1 or PurePosixPath(name).stem in lessons
    }


class AddKit(NbGraderPreprocessor):
    """Puts svmkit beside the notebook, so that students have nothing of ours to install."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        resources["outputs"] = dict(resources.get("outputs") or {}) | kit_for(nb)
        return nb, resources


class QuietStubs(NbGraderPreprocessor):
    """Drops a stub's `raise` outside a function, where it would stop Run All with a traceback."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        if is_exercise(cell):
            cell.source = cell.source.replace("\nraise NotImplementedError()", "\n")
        return cell, resources
