"""The collection of right and wrong answers in examples/answers/, one TOML file a lesson."""

import copy
import linecache
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomllib

from svmcourse.cells import PRELUDE, Notebook, grade_id, is_exercise, tags, text


@dataclass(frozen=True)
class Answer:
    """The reference solutions with one cell written another way, and the result it should get."""

    assignment: str
    name: str
    exercise: str
    code: str
    mistake: str | None = None  # the name of the diagnosis; a right answer has none
    credit: float = 0.0  # the share of the marks that a wrong answer keeps
    also_loses: list[str] = field(default_factory=list)  # exercises that may suffer with it
    hidden_only: bool = False  # the visible check is not expected to give the same diagnosis
    other_cells: dict[str, str] = field(default_factory=dict)

    @property
    def cells(self) -> dict[str, str]:
        return {self.exercise: self.code} | self.other_cells


def load_answers(file: Path) -> list[Answer]:
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    return [Answer(file.stem, **entry) for kind in ("right", "wrong") for entry in tables[kind]]


def solutions(source: Notebook) -> dict[str, str]:
    """The text of each solution cell by its grade_id, without nbgrader's marker lines."""
    return {
        grade_id(cell): re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", text(cell)).rstrip()
        for cell in source["cells"]
        if tags(cell).get("solution")
    }


def filled(notebook: Notebook, cells: Mapping[str, str]) -> Notebook:
    """A copy of the notebook in which the cells with these grade_ids have this text."""
    result = copy.deepcopy(notebook)
    for cell in result["cells"]:
        cell["source"] = cells.get(grade_id(cell), cell["source"])
    return result


def run_trusted(source: Notebook, cells: Mapping[str, str]) -> dict[str, Any]:
    """Run the setup, data and solution cells in this process. Never for a student's code."""
    namespace: dict[str, Any] = {"__name__": "__notebook__"}
    for cell in filled(source, cells)["cells"]:
        if is_exercise(cell) or grade_id(cell) in PRELUDE:
            code, file = text(cell), f"<cell {grade_id(cell)}>"
            linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
            try:
                exec(compile(code, file, "exec"), namespace)
            except Exception:  # as in a notebook, the later cells still run
                if not is_exercise(cell):
                    raise
    return namespace
