"""Small helpers for writing an expression out again with one thing changed."""

import ast
import copy
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any

from svmkit.verdicts import Mistake

Option = tuple[float, Mistake, str]

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**"},
    **{ast.FloorDiv: "//", ast.Mod: "%", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.And: "and", ast.Or: "or"},
}


@lru_cache(maxsize=4096)
def text(node: ast.AST) -> str:
    return ast.unparse(node)


def part(node: ast.AST) -> str:
    """Its text, safe to use inside another expression."""
    return text(node) if isinstance(node, ast.Name) else f"({text(node)})"


def altered(node: Any, **fields: Any) -> Any:
    clone = copy.copy(node)
    vars(clone).update(fields)
    return clone


def spelt(node: ast.AST, **fields: Any) -> str:
    return ast.unparse(altered(node, **fields))


def verbatim(code: str) -> ast.expr:
    return ast.Name(code, ast.Load())


def swapped(items: list[Any]) -> Iterator[list[Any]]:
    for a, b in combinations(range(len(items)), 2):
        yield [items[b] if k == a else items[a] if k == b else x for k, x in enumerate(items)]


def insides(node: ast.AST) -> Iterator[tuple[ast.expr, Any]]:
    """What a call or a minus sign works on, each with a way to put something else there."""
    if isinstance(node, ast.UnaryOp):
        yield node.operand, lambda new: spelt(node, operand=new)
    if isinstance(node, ast.Call):
        args, function = node.args, node.func
        for at, argument in enumerate(args[:3]):
            yield argument, lambda new, k=at: spelt(node, args=[*args[:k], new, *args[k + 1 :]])
        if isinstance(function, ast.Attribute) and not is_module(function.value):
            yield function.value, lambda new: spelt(node, func=altered(function, value=new))


def is_module(node: ast.AST) -> bool:
    return text(node).partition(".")[0] in ("np", "numpy", "math", "scipy")
