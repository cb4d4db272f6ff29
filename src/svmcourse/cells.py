"""Reading notebook cells: their nbgrader tags, and the names that their code binds and reads."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]

_MAGIC = re.compile(r"^([ \t]*)(?:%%.*|%time\b[ \t]*(.*)|[%!?].*|[\w.]+\?\??)$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def[ \t]+(\w+)|(\w+)[ \t]*=)", re.MULTILINE)
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def text(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: Cell) -> str:
    return tags(cell).get("grade_id", "")


def describe(assignment: str, cell: Cell, index: int) -> str:
    """Where an author finds the cell."""
    return f"{assignment}, cell " + (f"`{grade_id(cell)}`" if grade_id(cell) else f"{index + 1}")


def is_written(cell: Cell) -> bool:
    """Whether the cell holds an answer that a person marks."""
    return bool(tags(cell).get("solution") and tags(cell).get("grade"))


def is_exercise(cell: Cell) -> bool:
    return bool(tags(cell).get("solution")) and not is_written(cell)


def is_test(cell: Cell) -> bool:
    return bool(tags(cell).get("grade")) and not is_written(cell)


@dataclass(frozen=True)
class Code:
    """What a cell's code does with the notebook's names."""

    binds: frozenset[str]
    reads: frozenset[str]
    is_stub: bool  # it holds nothing but functions that raise NotImplementedError
    definitions: str  # the statements that cannot hang or end the process


@lru_cache(maxsize=256)
def analyse(source: str) -> Code:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for python in (source, _MAGIC.sub(lambda line: line[1] + (line[2] or "pass"), source)):
            try:
                return _analyse(python)
            except _UNPARSABLE:
                continue
    meant = frozenset(function or variable for function, variable in _DEFINITION.findall(source))
    return Code(meant, frozenset(), False, "")


def _analyse(python: str) -> Code:
    statements, table = ast.parse(python).body, symtable.symtable(python, "<cell>", "exec")
    return Code(
        frozenset(s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()),
        frozenset(_globals_read(table)),
        all(map(_is_stub, statements)),
        "\n".join(ast.unparse(each) for each in statements if _is_definition(each)),
    )


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or table.get_type() == "module"):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals_read(child)


def _is_stub(statement: ast.stmt) -> bool:
    body = statement.body if isinstance(statement, ast.FunctionDef) else [statement]
    code = [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
    return all(isinstance(s, ast.Raise) and "NotImplementedError" in ast.dump(s) for s in code)


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        lambda_ = isinstance(statement.value, ast.Lambda)
        return lambda_ or not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
