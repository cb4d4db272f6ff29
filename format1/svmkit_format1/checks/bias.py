"""Lesson 4's visible checks, and the mistakes that they can name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from svmkit import plots
from svmkit.biases import BiasedDual, judge_bias_by_margins
from svmkit.duals import LABELS_NOT_IN_Q, LABELS_NOT_IN_W, W_RESCALED, Dual
from svmkit.replies import Array, Reply, brief, close
from svmkit.student import Student
from svmkit.verdicts import ROWS_FOR_POINTS, Mistake

W_LEEWAY = 0.01  # of ‖w‖, on top of the error that the student's own α accounts for

CONSTANT_FEATURE = Mistake(
    "constant feature in place of a bias",
    "A row of ones puts b into ‖w‖², which is another problem. A true bias costs nothing, and "
    "shows in the dual as an equality constraint.",
)
WRONG_W = Mistake(
    "w does not follow from α", "α is right. Compare your w with what the Lagrangian says of it."
)
CAPPED_TAKEN_FOR_FREE = Mistake(
    "points at C taken for free",
    "A free αᵢ is clear of both bounds, and a solver may return C only up to rounding.",
)
DUST_TAKEN_FOR_FREE = Mistake(
    "dust taken for free", "Solvers leave tiny numbers in place of 0. Compare with a threshold."
)
FREE_VECTOR_DROPPED = Mistake(
    "a free support vector dropped",
    "A real αᵢ can be small, or near C. Your threshold should remove only the dust.",
)


@dataclass(frozen=True)
class Example:
    """Points, their dual problem and its solution. `wrong_w` holds what mistakes make of w."""

    X: Array
    problem: BiasedDual
    w: Array
    b: float
    wrong_w: Mapping[Mistake, ArrayLike] = field(default_factory=dict)


def _floats(*rows: ArrayLike) -> Array:
    return np.array(rows, float)


_PAIR_Y = _floats(1, -1)
_PAIR = Example(
    _floats([3, 1], [0, 0]),
    BiasedDual(
        _floats([9, -3], [-3, 1]),
        _PAIR_Y,
        C=10.0,
        optimum=0.5,
        other_problems={
            LABELS_NOT_IN_Q: Dual(_floats([9, 3], [3, 1]), 0.125, 10.0, _PAIR_Y),
            ROWS_FOR_POINTS: Dual(_floats([10, 0], [0, 0]), 0.2, 10.0, _PAIR_Y),
            CONSTANT_FEATURE: Dual(_floats([10, -4], [-4, 2]), 2.5, 10.0),
        },
    ),
    w=_floats(1, 0),
    b=-2.0,
    wrong_w={LABELS_NOT_IN_W: [2, 0], ROWS_FOR_POINTS: [1.5, 0.5]},
)
# Li Hang, Statistical Learning Methods, example 7.2.
_THREE_POINTS = Example(
    _floats([3, 4, 1], [3, 3, 1]),
    BiasedDual(_floats([18, 21, -6], [21, 25, -7], [-6, -7, 2]), _floats(1, 1, -1), 10.0, 0.25),
    w=_floats(0.5, 0.5),
    b=-2.0,
)
_TWO_AT_C = Example(
    _floats([2, 6, 4, 5], [1, 1, 2, 2]),
    BiasedDual(
        _floats([5, -13, -10, 12], [-13, 37, 26, -32], [-10, 26, 20, -24], [12, -32, -24, 29]),
        _floats(1, -1, -1, 1),
        C=0.25,
        optimum=0.75,
    ),
    w=_floats(-0.5, 0),
    b=2.0,
)
# Shrinking the points acts like a smaller C, and keeps f large beside a solver's absolute error.
_NONE_FREE = Example(
    _THREE_POINTS.X / 10,
    replace(_THREE_POINTS.problem, Q=_THREE_POINTS.problem.Q / 100, optimum=16.0),
    w=_floats(2, 2),
    b=-0.3,
)
_NONE_FREE_ON_A_LINE = Example(
    _floats([1.2, 1.3, 1]),
    BiasedDual(
        _floats([1.44, 1.56, -1.2], [1.56, 1.69, -1.3], [-1.2, -1.3, 1]),
        _floats(-1, -1, 1),
        C=10.0,
        optimum=18.0,
    ),
    w=_floats(-2),
    b=1.5,
)
_EXAMPLES = (_PAIR, _THREE_POINTS, _TWO_AT_C, _NONE_FREE, _NONE_FREE_ON_A_LINE)


def try_solver(student: Student, problem: BiasedDual) -> None:
    alpha = student.call("solve_balanced_dual", Q=problem.Q, y=problem.y, C=problem.C)
    problem.judge_alpha(student, alpha)


def check_solve_balanced_dual(student: Student) -> None:
    student.forbid("solve_balanced_dual", "sklearn.svm")
    for example in _EXAMPLES:
        try_solver(student, replace(example.problem, other_problems={}))


def try_free(student: Student, alpha: Array, C: float, free: list[int]) -> None:
    reply = student.call("free_support_vectors", alpha=alpha, C=C)
    found = reply.numbers().ravel()
    if np.asarray(reply.value).dtype == bool and found.size == alpha.size:
        found = np.flatnonzero(found)
    should = f"the indices {brief(free)}"
    reply.require(np.isin(found, np.arange(len(alpha))).all(), should)
    extra = alpha[np.setdiff1d(found, free).astype(int)]
    if set(free) <= set(found):
        reply.require((extra < C / 2).all(), should, CAPPED_TAKEN_FOR_FREE)
        reply.require(not extra.size, should, DUST_TAKEN_FOR_FREE)
    reply.require(not set(found) < set(free), should, FREE_VECTOR_DROPPED)
    reply.require(sorted(found) == free, should)


def check_free_support_vectors(student: Student) -> None:
    try_free(student, _floats(0, 0.5, 2, 1.5, 0), 2.0, [1, 3])
    try_free(student, _floats(1e-10, 0.01, 1 - 1e-10, 0.99, -1e-12, 1 + 1e-12), 1.0, [1, 3])
    try_free(student, _floats(0.1, 0, 0.1), 0.1, [])


def try_bias(student: Student, alpha: Array, scores: Array, y: Array, C: float) -> None:
    b = student.call("find_bias", alpha=alpha, scores=scores, y=y, C=C)
    judge_bias_by_margins(b, y * scores, y, C, alpha)


def check_find_bias(student: Student) -> None:
    for alpha, scores, y, C in [
        ([0.25, 0, 0.25], [4, 5.5, 2], [1, 1, -1], 10.0),
        ([0.75, 0.75, 1, 1], [-1, -3, -2, -2.5], [1, -1, -1, 1], 1.0),
        ([0.5, 1e-10, 0.5, 2 - 1e-10, 2], [4, 7, 2, 3, 3], [1, 1, -1, 1, -1], 2.0),
        ([0.1, 0, 0.1], [1.2, 1.4, 0.4], [1, 1, -1], 0.1),
        ([0.1 - 1e-12, 1e-13, 0.1 - 1e-12], [1.2, 1.4, 0.4], [1, 1, -1], 0.1),
        ([0.1, 0, 0.1], [-1.2, -1.4, -0.4], [-1, -1, 1], 0.1),
        ([0.1, 0.1, 0, 0.1, 0.1, 0], [3, 4, 9, 2.5, 3.5, -1], [1, 1, 1, -1, -1, -1], 0.1),
    ]:
        try_bias(student, np.array(alpha, float), np.array(scores, float), np.array(y, float), C)


def try_training(student: Student, example: Example) -> None:
    X, problem = example.X, example.problem
    reply = student.call("train_with_bias", X=X, y=problem.y, C=problem.C)
    alpha, w, b = reply.unpack("alpha", "w", "b")
    problem.judge_alpha(student, alpha)  # before w, which a wrong α would spoil too
    _judge_w(w, example, problem.dual.shortfall(alpha.array(problem.y.shape)))
    if isinstance(b.value, float) and np.isfinite(b.value):
        yours = (w.array((len(X),)), b.value)
        right = (example.w, example.b)
        b = b.illustrated(plots.comparison(X, problem.y, yours, right, "an optimal boundary"))
    problem.judge_solution(student, alpha, b)


def _judge_w(reply: Reply, example: Example, shortfall: float) -> None:
    """w is unique, so it may be off only by as much as the shortfall of α explains."""
    w, length = reply.array(example.w.shape), np.linalg.norm(example.w)
    allowed = example.problem.dual.reach_of_w(shortfall) + W_LEEWAY * length
    if np.linalg.norm(w - example.w) <= allowed:
        return
    should = f"w should be {brief(example.w)}"
    for mistake, lookalike in example.wrong_w.items():
        reply.require(not close(w, lookalike, W_LEEWAY), should, mistake)
    parallel = abs(w @ example.w) > (1 - 1e-6) * np.linalg.norm(w) * length
    raise reply.failure(should, W_RESCALED if parallel else WRONG_W)


def check_train_with_bias(student: Student) -> None:
    student.forbid("train_with_bias", "sklearn.svm")
    for example in _EXAMPLES:
        try_training(student, example)
