"""Lesson 4's hidden checks."""

from functools import cache

import numpy as np

from grader_tests import generator
from grader_tests.clear_cut import Recipe, Solved, clear_cut, middle_bias
from grader_tests.optimum import solve
from svmkit.biases import CLEAR
from svmkit.checks import bias as visible
from svmkit.replies import Array
from svmkit.student import Student

DUST = 1e-10
RECIPES = (
    Recipe(d=4, n=4, C=40.0),
    Recipe(d=7, n=5, C=5.0),
    Recipe(d=1, n=8, C=10.0),
    Recipe(d=2, n=8, C=1.0, has_free=False),
    Recipe(d=3, n=11, C=0.7, has_free=False),
    Recipe(d=2, n=8, C=8.0, repeats=3),
    Recipe(d=2, n=14, C=25.0, distance=1.5),
    Recipe(d=3, n=24, C=0.7, spread=1.0),
)


def _solve_balanced_dual(Q: Array, y: Array, C: float) -> Array:
    return solve(Q, C, y)[0]


def _free_support_vectors(alpha: Array, C: float) -> Array:
    return np.flatnonzero(np.minimum(alpha, C - alpha) > CLEAR * alpha.max())


def _find_bias(alpha: Array, scores: Array, y: Array, C: float) -> float:
    return middle_bias(alpha, scores, y, C, CLEAR)  # the α may be a student's, with coarse dust


STAND_INS = {
    "solve_balanced_dual": _solve_balanced_dual,
    "free_support_vectors": _free_support_vectors,
    "find_bias": _find_bias,
}


@cache
def problems(seed: int) -> list[Solved]:
    rng = generator(seed, "bias problems")
    return [clear_cut(rng, recipe, lambda A, B: A.T @ B) for recipe in RECIPES]


def _dusty(solved: Solved) -> Array:
    """The optimal α with each entry at a bound moved off it by a known amount."""
    alpha, C = solved.alpha, solved.problem.C
    dusty = np.where(alpha < C / 2, DUST, C - DUST)
    free = _free_support_vectors(alpha, C)
    dusty[free] = alpha[free]
    return dusty


def check_solve_balanced_dual(student: Student, seed: int) -> None:
    visible.check_solve_balanced_dual(student)
    for solved in problems(seed):
        visible.try_solver(student, solved.problem)


def check_free_support_vectors(student: Student, seed: int) -> None:
    visible.check_free_support_vectors(student)
    rng = generator(seed, "free support vectors")
    for n, C in [(6, 0.5), (12, 10.0), (40, 3.0)]:
        shares = rng.permutation(np.resize([0, 1, 0.01, 0.99, rng.uniform(0.1, 0.9), 0], n))
        alpha = shares * C + rng.uniform(-DUST, DUST, n)
        visible.try_free(student, alpha, C, np.flatnonzero(shares % 1).tolist())


def check_find_bias(student: Student, seed: int) -> None:
    visible.check_find_bias(student)
    for solved in problems(seed):
        y, C = solved.problem.y, solved.problem.C
        visible.try_bias(student, _dusty(solved), solved.K @ (solved.alpha * y), y, C)


def check_train_with_bias(student: Student, seed: int) -> None:
    visible.check_train_with_bias(student)
    for solved in problems(seed):
        w = solved.X @ (solved.alpha * solved.problem.y)
        visible.try_training(student, visible.Example(solved.X, solved.problem, w, solved.b))
