"""Lesson 2's solutions give the known results, and its checks hold the right data."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from common import fixed_data
from grader_tests.hard_margin import checks as hidden
from grader_tests.shared.optimum import solve
from hard_margin_kit import checks as visible
from hard_margin_kit.widths import widest_band
from svmcourse.authoring.answers import run_trusted
from svmkit.student import KernelStudent

SOURCE = Path(__file__).parents[2] / "source/02_hard_margin/02_hard_margin.ipynb"


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(json.loads(SOURCE.read_bytes()), {})


def test_the_solution_on_the_twenty_points(lesson):
    alpha, Q = lesson["alpha_star"], lesson["dual_matrix"](lesson["X"], lesson["y"])
    assert lesson["w_star"] == pytest.approx([3, -1], abs=1e-4)
    assert lesson["dual_objective"](alpha, Q) == pytest.approx(-5)
    assert alpha.sum() == pytest.approx(10, abs=1e-3)
    assert list(lesson["support_vectors"](alpha)) == [6, 7, 8, 9, 18, 19]
    assert lesson["n_support"] == 6


def test_two_points_give_a_second_optimum(lesson):
    pair = np.ix_([6, 8], [6, 8])
    assert lesson["solve_dual"](visible.FIXED.Q[pair]) == pytest.approx([1.5, 8.5], abs=1e-3)


def test_the_checks_hold_the_notebooks_points(lesson):
    assert np.array_equal(lesson["X"], fixed_data.X[:, : fixed_data.SEPARABLE])
    assert np.array_equal(lesson["dual_matrix"](lesson["X"], lesson["y"]), visible.FIXED.Q)


@pytest.mark.parametrize("dual", [visible.EASY, visible.NARROW, visible.FIXED])
def test_the_written_out_optima(dual):
    assert solve(dual.Q)[1].optimum == pytest.approx(dual.optimum)


@pytest.mark.parametrize("seed", range(3))
def test_agreement_with_liblinear_on_the_hidden_problems(lesson, seed):
    for problem in hidden.easy_problems(seed) + hidden.stiff_problems(seed):
        X, y = problem.X, problem.y
        w = lesson["primal_weights"](lesson["solve_dual"](lesson["dual_matrix"](X, y)), X, y)
        theirs = LinearSVC(C=1e4, loss="hinge", fit_intercept=False, tol=1e-8, random_state=0)
        assert w == pytest.approx(theirs.fit(X.T, y).coef_[0], abs=1e-3)


def test_the_widest_band_is_that_of_the_dual():
    for problem in hidden.easy_problems(0) + hidden.stiff_problems(0):
        assert widest_band(problem.X, problem.y) == pytest.approx(2 / np.linalg.norm(problem.w))
    assert widest_band(fixed_data.X, fixed_data.y) == pytest.approx(0, abs=1e-9)


def test_a_narrowing_point_that_turns_the_boundary_is_right_too():
    def by_bisection(w, X, y, share):
        way, low, high = -(X * y)[:, np.argmin(y * (w @ X))], 0, 1
        for _ in range(20):
            middle = (low + high) / 2
            width = widest_band(np.column_stack([X, middle * way]), np.append(y, -1))
            low, high = (middle, high) if width < share * widest_band(X, y) else (low, middle)
        return middle * way

    hidden.check_narrowing_point(KernelStudent({"narrowing_point": by_bisection}), seed=0)
