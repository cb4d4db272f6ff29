"""The collection of right and wrong answers in examples/answers/, one TOML file a lesson."""

import copy
import linecache
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomllib

Notebook = dict[str, Any]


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
        tags["grade_id"]: "".join(
            line
            for line in "".join(cell["source"]).splitlines(keepends=True)
            if "BEGIN SOLUTION" not in line and "END SOLUTION" not in line
        )
        for cell in source["cells"]
        if (tags := cell["metadata"].get("nbgrader", {})).get("solution")
    }


def filled(notebook: Notebook, cells: Mapping[str, str]) -> Notebook:
    """A copy of the notebook in which the cells with these grade_ids have this text."""
    result = copy.deepcopy(notebook)
    for cell in result["cells"]:
        cell["source"] = cells.get(
            cell["metadata"].get("nbgrader", {}).get("grade_id"), cell["source"]
        )
    return result


def run_trusted(source: Notebook, cells: Mapping[str, str]) -> dict[str, Any]:
    """Run the setup, data and solution cells in this process. Never for a student's code."""
    namespace: dict[str, Any] = {"__name__": "__notebook__"}
    for cell in filled(source, cells)["cells"]:
        tags = cell["metadata"].get("nbgrader", {})
        wanted = tags.get("solution") or tags.get("grade_id") in ("setup", "data")
        if cell["cell_type"] == "code" and wanted:
            code, file = "".join(cell["source"]), f"<cell {tags['grade_id']}>"
            linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
            try:
                exec(compile(code, file, "exec"), namespace)
            except Exception:  # as in a notebook, the later cells still run
                if not tags.get("solution"):
                    raise
    return namespace
