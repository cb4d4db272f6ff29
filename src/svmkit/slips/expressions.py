"""The ways in which one expression is miswritten, each with its cost and its replacement."""

import ast
import copy
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any

from svmkit.slips import kinds
from svmkit.slips.watching import Sample, Watcher
from svmkit.verdicts import Mistake

Option = tuple[float, Mistake, str]

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**"},
    **{ast.FloorDiv: "//", ast.Mod: "%", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.And: "and", ast.Or: "or"},
}
# What may have been meant, the likeliest first.
MEANT = {
    "+": ["-", "*"],
    "-": ["+", "*", "/"],
    "*": ["@", "/", "**", "+", "-"],
    "/": ["*", "//", "%", "-"],
    "@": ["*"],
    "**": ["*"],
    "//": ["/", "%"],
    "%": ["//"],
    "&": ["|", "=="],
    "|": ["&"],
    "^": ["**", "=="],
    "<": ["<=", ">", ">=", "!=", "=="],
    "<=": ["<", ">=", ">", "=="],
    ">": [">=", "<", "<=", "!=", "=="],
    ">=": [">", "<=", "<", "=="],
    "==": ["!=", "<=", ">=", "<", ">"],
    "!=": ["==", ">", "<"],
    "is": ["==", "is not"],
    "is not": ["!=", "is"],
    "in": ["not in"],
    "not in": ["in"],
    "and": ["or", "&"],
    "or": ["and", "|"],
}
_STRENGTH = {"+": 1, "-": 1, "*": 2, "/": 2, "@": 2, "//": 2, "%": 2, "**": 3}
_SIBLINGS = [
    "min max, minimum maximum, argmin argmax, amin amax, any all, zeros ones empty, std var",
    "zeros_like ones_like empty_like, sum mean, logical_and logical_or, floor ceil round",
    "min argmin minimum, max argmax maximum, dot outer multiply, sqrt square, array asarray",
    "sum mean min max, mean median average std, len sum count_nonzero, int float round, x fun",
    "append extend, hstack vstack column_stack concatenate array, repeat tile resize, size ndim",
    "where nonzero argwhere flatnonzero, sort argsort unique, diag trace, exp log, sum cumsum",
    "predict decision_function, abs sign, range enumerate, eye ones, split array_split",
    "matmul multiply, add subtract, shuffle permutation, axvline axhline, contour contourf",
]
SIBLINGS = [group.split() for line in _SIBLINGS for group in line.split(", ")]
_WORDS = [
    ("eq", "ineq"),
    ("SLSQP", "L-BFGS-B", "BFGS", "CG", "TNC", "Nelder-Mead"),
    ("rbf", "linear", "poly", "precomputed"),
    ("sqeuclidean", "euclidean", "cityblock"),
    ("ij", "xy"),
]
_SOLVER_KEYWORDS = ("bounds", "constraints", "jac", "options")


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


def _with(node: ast.AST, **fields: Any) -> str:
    return ast.unparse(altered(node, **fields))


def _raw(code: str) -> ast.expr:
    return ast.Name(code, ast.Load())


def _swapped(items: list[Any]) -> Iterator[list[Any]]:
    for a, b in combinations(range(len(items)), 2):
        yield [items[b] if k == a else items[a] if k == b else x for k, x in enumerate(items)]


def siblings(name: str) -> dict[str, float]:
    found: dict[str, float] = {}
    for rank, group in enumerate(group for group in SIBLINGS if name in group):
        found = {other: 1.2 + 0.5 * rank for other in group if other != name} | found
    return found


def operators(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    match node:
        case ast.BinOp(left, op, right):
            symbol = SYMBOLS[type(op)]
            for rank, other in enumerate(MEANT.get(symbol, [])):
                kind = kinds.SIGN if {symbol, other} == {"+", "-"} else kinds.OPERATOR
                yield 1 + 0.7 * rank, kind, f"{part(left)} {other} {part(right)}"
            if symbol in ("-", "/", "@", "%", "**", "//"):
                yield 1.8, kinds.ORDER, _with(node, left=right, right=left)
            if symbol in "*@" and seen[left].has(1) and seen[right].has(1):
                yield 2.2, kinds.OPERATOR, f"np.outer({text(left)}, {text(right)})"
            kind = kinds.TERM if symbol in "+-" else kinds.FACTOR
            yield from ((2.4, kind, text(kept)) for kept in (left, right))
        case ast.BoolOp(op, values):
            for other in MEANT[SYMBOLS[type(op)]]:
                yield 1, kinds.CONDITION, f" {other} ".join(map(part, values))
            yield from ((3, kinds.CONDITION, text(kept)) for kept in values)
        case ast.Compare(left, ops, others):
            words = [part(left)]
            for relation, operand in zip(ops, others):
                words += [SYMBOLS[type(relation)], part(operand)]
            for at in range(1, len(words), 2):
                for rank, other in enumerate(MEANT[words[at]]):
                    changed = [*words[:at], other, *words[at + 1 :]]
                    yield 0.9 + 0.3 * rank, kinds.COMPARISON, " ".join(changed)
            if len(ops) == 2:  # `a < x < b` on arrays, or `x > a & x < b`
                first = second = words[2]
                if isinstance(both := others[0], ast.BinOp) and SYMBOLS[type(both.op)] in "&|":
                    first, second = part(both.left), part(both.right)
                before, after = " ".join([*words[:2], first]), " ".join([second, *words[3:]])
                yield from ((1, kinds.BRACKETS, f"({before}) {j} ({after})") for j in "&|")
        case ast.UnaryOp(op, operand):
            yield 1.2, kinds.SIGN if isinstance(op, ast.USub) else kinds.CONDITION, text(operand)
            if not isinstance(op, ast.Invert) and seen[operand].kind == "b":
                yield 1, kinds.OPERATOR, f"~{part(operand)}"
        case ast.IfExp(_, body, orelse):
            yield 1.5, kinds.ORDER, _with(node, body=orelse, orelse=body)
        case ast.Tuple(items) | ast.List(items) if len(items) <= 6:
            is_index = isinstance(seen.source.parents[node], ast.Subscript)
            if not is_index:  # a slice cannot stand alone, so `indices` rewrites the subscript
                yield from ((1.5, kinds.ORDER, _with(node, elts=e)) for e in _swapped(items))


def brackets(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    """A pair of brackets added, dropped, or closed in another place."""
    if isinstance(node, ast.BinOp):
        words = _words(node)
        for start, end in combinations(range(0, len(words), 2), 2):
            if start == 0 or end == len(words) - 1:  # the others belong to a smaller node
                inside = " ".join(words[start : end + 1])
                yield (
                    1.9,
                    kinds.BRACKETS,
                    " ".join([*words[:start], f"({inside})", *words[end + 1 :]]),
                )
        for at in range(0, len(words), 2):
            opened = [*words[:at], words[at].removeprefix("(").removesuffix(")"), *words[at + 1 :]]
            if words[at].startswith("("):
                yield 1.9, kinds.BRACKETS, " ".join(opened)
        for side in ("left", "right"):  # f(a) + b for f(a + b)
            for inner, rebuilt in _insides(getattr(node, side)):
                yield 2.1, kinds.BRACKETS, rebuilt(altered(node, **{side: inner}))
    for inner, rebuilt in _insides(node):
        if isinstance(inner, ast.BinOp):  # f(a + b) for f(a) + b
            for side in ("left", "right"):
                moved = _raw(f"({rebuilt(getattr(inner, side))})")
                yield 2.1, kinds.BRACKETS, _with(inner, **{side: moved})
        for innermost, around in _insides(inner):  # f(g(a)) for g(f(a))
            yield 2.8, kinds.ORDER, around(_raw(f"({rebuilt(innermost)})"))
    if isinstance(node, ast.Compare):
        for inner, rebuilt in _insides(node.left):
            yield 2.3, kinds.BRACKETS, rebuilt(altered(node, left=inner))


def _words(node: ast.expr, strength: int = 0) -> list[str]:
    """Operands and operators as they are written, with what needs brackets as one operand."""
    own = _STRENGTH.get(SYMBOLS[type(node.op)], 0) if isinstance(node, ast.BinOp) else -1
    if not isinstance(node, ast.BinOp) or own < strength:
        return [part(node)]
    return [*_words(node.left, own), SYMBOLS[type(node.op)], *_words(node.right, own + 1)]


def _insides(node: ast.AST) -> Iterator[tuple[ast.expr, Any]]:
    """What a call or a minus sign works on, each with a way to put something else there."""
    if isinstance(node, ast.UnaryOp):
        yield node.operand, lambda new: _with(node, operand=new)
    if isinstance(node, ast.Call):
        args, function = node.args, node.func
        for at, argument in enumerate(args[:3]):
            yield argument, lambda new, k=at: _with(node, args=[*args[:k], new, *args[k + 1 :]])
        if isinstance(function, ast.Attribute) and not _is_module(function.value):
            yield function.value, lambda new: _with(node, func=altered(function, value=new))


def _is_module(node: ast.AST) -> bool:
    return text(node).partition(".")[0] in ("np", "numpy", "math", "scipy")


def constants(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    parent = seen.source.parents.get(node)
    keyword = parent.arg if isinstance(parent, ast.keyword) else None
    value: Any = node.value if isinstance(node, ast.Constant) else ...
    if isinstance(value, bool):
        yield 1.2, kinds.CONSTANT, str(not value)
    elif isinstance(value, int | float):
        kind = kinds.AXIS if keyword == "axis" else kinds.CONSTANT
        kind = kinds.INDEX if isinstance(parent, ast.Subscript) else kind
        whole = value == int(value) if abs(value) < 1e15 else False
        near = {value + 1: 1.5, value - 1: 1.5} if whole else {value * 2: 1.7, value / 2: 2}
        others = {0: 2, 1: 2, 2: 2.2, -1: 2.2, 0.5: 2.4, -value: 1.6} | near
        if value == 2:
            others[2**0.5] = 2.4
        if value in (0, 1):
            others[1 - value] = 1.1
        if abs(value) < 1 or abs(value) > 1e3:  # a threshold
            others |= {1e-6: 1.8, 1e-9: 2, 1e-12: 2.2, 1e-3: 2.2, 1e-2: 2.6}
        if value >= 2:  # a cap
            others[value * 100] = 2.6
        yield from ((cost, kind, repr(new)) for new, cost in others.items() if new != value)
        yield from ((2.0, kind, new) for new in ("np.inf", "-np.inf"))
        if isinstance(value, int) and kind == kinds.CONSTANT:
            yield 2.5, kinds.COPY, f"{value}.0"
    elif isinstance(value, str):
        for group in _WORDS:
            if value in group:
                yield from ((1.5, kinds.CONSTANT, repr(w)) for w in group[:2] if w != value)
        if "->" in value:  # einsum
            for at in range(len(value) - 1):
                if value[at : at + 2].isalpha():
                    turned = value[:at] + value[at + 1] + value[at] + value[at + 2 :]
                    yield 1.5, kinds.AXIS, repr(turned)
    elif is_unbounded(node):
        yield from ((2.2, kinds.CONSTANT, new) for new in ("0", "1"))


def is_unbounded(node: ast.AST) -> bool:
    return text(node) in ("None", "np.inf", "math.inf", "inf", "float('inf')")


def calls(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    if isinstance(node, ast.Attribute):
        for other, cost in siblings(node.attr).items():
            yield cost, kinds.FUNCTION, _with(node, attr=other)
        if not _is_module(node) and seen[node].kind != "function":
            is_turned = node.attr == "T"
            yield (
                (1.2, kinds.TRANSPOSE, text(node.value))
                if is_turned
                else (3, kinds.EXTRA_STEP, text(node.value))
            )
    if not isinstance(node, ast.Call):
        return
    args, keywords, scope = node.args, node.keywords, seen.scopes.get(node, {})
    name = text(node.func).rpartition(".")[2]
    if isinstance(node.func, ast.Name):
        for other, cost in siblings(name).items():
            for spelling in (other, f"np.{other}"):
                yield cost, kinds.FUNCTION, _with(node, func=_raw(spelling))
        yield 2, kinds.FUNCTION, _with(node, func=_raw(f"np.{name}"))
    yield from ((2.3, kinds.EXTRA_STEP, text(inner)) for inner, _ in _insides(node))
    yield from ((1.6, kinds.ORDER, _with(node, args=other)) for other in _swapped(args))
    for values in _swapped([each.value for each in keywords]):
        swapped = [ast.keyword(each.arg, value) for each, value in zip(keywords, values)]
        yield 2, kinds.ORDER, _with(node, keywords=swapped)
    for at, each in enumerate(keywords):
        kind = {"axis": kinds.AXIS, "keepdims": kinds.AXIS, "dtype": kinds.COPY}
        rest = keywords[:at] + keywords[at + 1 :]
        yield 1.9, kind.get(each.arg or "", kinds.ARGUMENT), _with(node, keywords=rest)
    for at in range(len(args) if len(args) > 1 else 0):
        yield 2.6, kinds.ARGUMENT, _with(node, args=args[:at] + args[at + 1 :])

    def given(*more: str) -> str:
        return (
            _with(node, args=[*args, *map(_raw, more)])
            if "=" not in more[0]
            else (
                _with(
                    node,
                    keywords=[
                        *keywords,
                        *(ast.keyword(k, _raw(v)) for k, v in (m.split("=") for m in more)),
                    ],
                )
            )
        )

    if any(seen[inner].has(2, 3) or seen[inner].kind == "list" for inner, _ in _insides(node)):
        for axis in ("axis=0", "axis=1", "axis=-1"):
            yield 1.7, kinds.AXIS, given(axis)
            yield 2.8, kinds.AXIS, given(axis, "keepdims=True")
        yield 1.6, kinds.AXIS, given("keepdims=True")
    if seen[node].kind in "ib" and seen[node].has(1, 2):
        yield 1.8, kinds.COPY, given("dtype=float")
    if name == "enumerate":
        yield 1.2, kinds.OFF_BY_ONE, given("1")
    if name in ("range", "arange") and len(args) == 1:
        yield 1.8, kinds.OFF_BY_ONE, f"{text(node.func)}(1, {part(args[0])} + 1)"
        yield 2.2, kinds.OFF_BY_ONE, f"{text(node.func)}(1, {text(args[0])})"
    if name in ("range", "arange") and len(args) == 2:
        yield 1.8, kinds.OFF_BY_ONE, f"{text(node.func)}({part(args[1])} - {part(args[0])})"
    if name == "minimize":
        for keyword in _SOLVER_KEYWORDS:
            for other in [*scope, *_functions(seen)]:
                if other not in scope or scope[other].kind in ("list", "other", "function"):
                    yield 3 - 2 * seen.is_unused(other), kinds.ARGUMENT, given(f"{keyword}={other}")
        yield from ((2.5, kinds.ARGUMENT, given(f"args=({other},)")) for other in scope)
        yield 2.5, kinds.ARGUMENT, given("jac=True")
    if not _is_module(node.func) or name in ("clip", "where"):
        for other in scope:
            cost = 3.8 - 2.2 * seen.is_unused(other)
            yield cost, kinds.ARGUMENT, given(f"{other}={other}")
            for at in range(len(args) + 1):
                more = [*args[:at], _raw(other), *args[at:]]
                yield cost + 0.4, kinds.ARGUMENT, _with(node, args=more)


def _functions(seen: Watcher) -> list[str]:
    """The names of the notebook's own functions."""
    namespace = seen.source.function.__globals__
    return [
        name
        for name, value in namespace.items()
        if type(value) is type(text.__wrapped__) and value.__globals__ is namespace
    ]


def indices(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    if not isinstance(node, ast.Subscript):
        return
    whole, index = part(node.value), node.slice
    if isinstance(node.ctx, ast.Load):
        yield 2.3, kinds.INDEX, whole
    if isinstance(index, ast.Tuple):
        for items in _swapped(index.elts):
            yield 1.2, kinds.INDEX, _with(node, slice=altered(index, elts=items))
        yield from ((2.2, kinds.INDEX, _with(node, slice=item)) for item in index.elts)
    elif seen[node.value].has(2):
        yield 1.2, kinds.INDEX, f"{whole}[:, {text(index)}]"
        yield 2.4, kinds.INDEX, f"{whole}[{text(index)}, {text(index)}]"
    if isinstance(index, ast.Slice):
        for bounds in (
            {"lower": None},
            {"upper": None},
            {"lower": index.upper, "upper": index.lower},
        ):
            yield 2, kinds.INDEX, _with(node, slice=altered(index, **bounds))


def names(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    """Another quantity in place of a name, a constant or a short expression."""
    own, scope = seen[node], seen.scopes.get(node, seen.names)
    is_name, is_constant = isinstance(node, ast.Name), isinstance(node, ast.Constant)
    if is_name and node.id in _functions(seen) + [n for n in scope if scope[n].kind == "function"]:  # type: ignore[attr-defined]
        yield from ((2.4, kinds.FUNCTION, other) for other in _functions(seen))
    elif is_name and own.kind == "?":  # misspelt, or not set yet
        yield from (
            (2.4, kinds.NAME, other) for other in ["np", f"np.{text(node)}", *_functions(seen)]
        )
    elif own.kind in ("function", "other") and text(node) not in scope:
        return
    kind = kinds.MISSING_STEP if is_unbounded(node) else kinds.NAME
    size = len(list(ast.walk(node)))
    if size > 12 or isinstance(node, ast.Tuple):
        return
    base = 1.7 if is_name else 2.1 if is_constant else 2.4 if size <= 7 else 3.2
    for other, sample in scope.items():
        unlike = 0.5 * (sample.kind != own.kind and not is_constant) + 0.9 * (
            sample.shape != own.shape
        )
        unlike = 0.3 if own.kind == "?" or is_unbounded(node) else unlike
        akin = is_name and (other.startswith(text(node)) or text(node).startswith(other))
        yield base + unlike - 1.2 * seen.is_unused(other) - 0.3 * akin, kind, other
    if is_name and own.has(0):
        yield from ((3.2, kinds.NAME, new) for new in ("0", "1"))
    if own.has(0):
        for other, sample, cost in _quantities(node, seen):
            if sample.has(0) and other not in scope:
                yield base + 1 + cost, kind, other


def _quantities(node: ast.AST, seen: Watcher) -> Iterator[tuple[str, Sample, float]]:
    """What is at hand for a formula: variables, their entries and their lengths."""
    scope, lengths = seen.scopes.get(node, {}), set()
    counters = [name for name in seen.subscripts if scope.get(name) == Sample("i", ())]
    for entry in seen.entries:
        yield entry, seen.entries[entry], 0.2
    for name, sample in scope.items():
        if sample.shape is None:
            continue
        cost = -1.8 * seen.is_unused(name)
        yield name, sample, cost
        if len(sample.shape) == 1:
            yield from ((f"{name}[{i}]", Sample("f", ()), cost + 0.3) for i in counters)
            if own := seen[node].shape:
                if len(own) == 2 and own[0] == sample.shape[0]:
                    yield f"{name}[:, None]", Sample("f", (own[0], 1)), cost + 0.5
                if own == sample.shape * 2:
                    yield f"np.outer({name}, {name})", Sample("f", own), cost + 0.3
        for axis, length in enumerate(sample.shape):
            if (length, axis) not in lengths:
                lengths.add((length, axis))
                yield f"np.shape({name})[{axis}]", Sample("i", ()), 0.3


# What is often left off a value: the cost, the kind, the dimensions that it suits, and the form.
_FINISHES: list[tuple[float, Mistake, tuple[int, ...], str]] = [
    (1.4, kinds.TRANSPOSE, (2,), "{}.T"),
    (2.2, kinds.SIGN, (0, 1, 2), "-{}"),
    (2.4, kinds.FACTOR, (0, 1, 2, 3), "{} ** 2"),
    (2.5, kinds.FACTOR, (0, 1, 2), "{} / 2"),
    (2.6, kinds.FACTOR, (0, 1, 2), "{} * 2"),
    (2.7, kinds.FACTOR, (0, 1, 2), "np.sqrt({})"),
    (3.4, kinds.FACTOR, (0, 1, 2), "{} * np.sqrt(2)"),
    (3.4, kinds.FACTOR, (0, 1), "1 / {}"),
    (3.0, kinds.TERM, (0, 1, 2), "1 - {}"),
    (3.1, kinds.TERM, (0, 1, 2), "{} - 1"),
    (3.1, kinds.TERM, (0, 1, 2), "{} + 1"),
    (3.6, kinds.TERM, (0, 1), "{} - 1e-9"),
    (3.6, kinds.TERM, (0, 1), "{} + 1e-12"),
    (2.5, kinds.AXIS, (1, 2), "{}[:, None]"),
    (3.3, kinds.AXIS, (1, 2), "{}[None]"),
    (3.3, kinds.AXIS, (2,), "np.ravel({})"),
    (3.3, kinds.AXIS, (1, 2), "np.diag({})"),
    (2.9, kinds.INDEX, (1, 2), "{}[0]"),
    (3.2, kinds.INDEX, (1, 2), "{}[1]"),
    (3.6, kinds.INDEX, (1,), "{}[-1]"),
    (3.1, kinds.SMALL_STEP, (0, 1, 2), "abs({})"),
    (2.9, kinds.SMALL_STEP, (1, 2), "np.sum({})"),
    (3.0, kinds.SMALL_STEP, (1, 2), "np.mean({})"),
    (3.2, kinds.SMALL_STEP, (1, 2), "len({})"),
    (3.4, kinds.SMALL_STEP, (1, 2), "np.max({})"),
    (3.4, kinds.SMALL_STEP, (1,), "np.min({})"),
    (3.4, kinds.SMALL_STEP, (1,), "np.linalg.norm({})"),
    (3.6, kinds.SMALL_STEP, (1,), "np.unique({})"),
    (3.2, kinds.SMALL_STEP, (0, 1), "np.maximum({}, 1e-12)"),
    (3.1, kinds.MISSING_STEP, (1,), "np.maximum({}, 0)"),
    (3.1, kinds.MISSING_STEP, (0,), "max({}, 0)"),
    (3.6, kinds.MISSING_STEP, (0, 1), "np.where({} >= 0, 1, -1)"),
    (3.8, kinds.MISSING_STEP, (0, 2), "np.exp({})"),
]


def omissions(node: ast.AST, seen: Watcher) -> Iterator[Option]:
    """Something left out around a value."""
    own, it, parent = seen[node], part(node), seen.source.parents[node]
    scope = seen.scopes.get(node, {})
    if (
        isinstance(parent, ast.Call)
        and parent.func is node
        or _is_module(node)
        and not isinstance(node, ast.Call | ast.BinOp | ast.Compare | ast.Subscript)
    ):
        return
    if isinstance(node, ast.UnaryOp) and own.has(0):
        yield 2.4, kinds.CONSTANT, "0"
    if own.kind == "b" or getattr(parent, "test", None) is node:
        yield 2, kinds.CONDITION, f"~{it}" if own.shape else f"not {it}"
        if own.shape:
            yield from (
                (2.5, kinds.SMALL_STEP, f"np.{f}({it})") for f in ("any", "all", "flatnonzero")
            )
            yield 3, kinds.SMALL_STEP, f"np.where({it}, 1.0, -1.0)"
        for other in scope:
            if scope[other] == own:
                yield 3.4 - 2 * seen.is_unused(other), kinds.CONDITION, f"{it} & {other}"
    if own.kind == "function":
        yield 1.5, kinds.SMALL_STEP, f"{it}()"
    if own.kind == "other":
        yield 1.8, kinds.SMALL_STEP, f"{it}.x"
    if own.kind == "list":
        yield 2.6, kinds.SMALL_STEP, f"np.array({it})"
        yield 2, kinds.INDEX, f"{it}[0]"
    if getattr(parent, "iter", None) is node:
        for form in ("range({})", "range(len({}))", "enumerate({})", "np.unique({})"):
            yield 2.2, kinds.SMALL_STEP, form.format(it)
    if own.has(1, 2) and isinstance(parent, ast.Assign | ast.Tuple | ast.Call):
        is_alias = isinstance(node, ast.Name | ast.Subscript) and not isinstance(parent, ast.Call)
        yield 1.2 if is_alias else 3.2, kinds.COPY, f"np.array({it}, float)"
    if own == Sample("i", ()):
        yield from ((2.1, kinds.OFF_BY_ONE, f"{it} {sign} 1") for sign in "+-")
    if own == Sample("f", ()):
        yield 3.8, kinds.COPY, f"int({it})"
    # A factor on one operand of a product is as good as one on the whole product.
    in_product = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult)
    extra = 0.8 * in_product + 1.0 * isinstance(node, ast.Constant) + 0.5 * (own.kind == "?")
    is_index = isinstance(parent, ast.Subscript) or (own.kind == "i" and own.shape == ())
    # A formula is more often incomplete than a bare name that is handed on.
    extra += 0.4 * (isinstance(node, ast.Name) and isinstance(parent, ast.Call | ast.Return))
    extra += 0.8 * is_index + 1.5 * (own.kind == "b")
    for cost, kind, dimensions, form in _FINISHES:
        if own.has(*dimensions):
            yield cost + extra * (kind not in (kinds.TRANSPOSE, kinds.AXIS)), kind, form.format(it)
    for other, sample, cost in _quantities(node, seen):
        if own.fits(sample):
            cost += extra
            yield cost + 3.1, kinds.FACTOR, f"{it} * {other}"
            yield cost + 3.6, kinds.FACTOR, f"{it} / {other}"
            yield from ((cost + 3.9, kinds.TERM, f"{it} {sign} {other}") for sign in "+-")
        if own.has(1, 2) and sample.kind in "ib" and other in scope and sample.has(0, 1):
            yield cost + 2.7, kinds.INDEX, f"{it}[{other}]"
            if own.has(2):
                yield cost + 2.9, kinds.INDEX, f"{it}[:, {other}]"
            if sample.kind == "b":
                yield cost + 3, kinds.INDEX, f"{it}[..., ~{other}]"
        if own.kind == "i" and other in scope and sample.has(1):  # a position for what is there
            yield cost + 2.6, kinds.INDEX, f"{other}[{it}]"
        if own.has(0, 1) and other in scope and sample.has(0) and seen.is_unused(other):
            yield from (
                (3, kinds.SMALL_STEP, f"np.{f}({it}, {other})") for f in ("minimum", "maximum")
            )
