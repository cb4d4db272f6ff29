"""Lesson 3's solutions give the known results, and its text and checks hold the right data."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from common import fixed_data
from grader_tests.shared.linear import solved
from grader_tests.shared.optimum import solve
from grader_tests.soft_margin import checks as hidden
from soft_margin_kit import checks as visible
from soft_margin_kit import mistakes
from soft_margin_kit.data import noisy_clouds, two_runs
from svmcourse.authoring.answers import run_trusted
from svmkit.student import KernelStudent
from svmkit.verdicts import Failure

SOURCE = Path(__file__).parents[2] / "source/03_soft_margin/03_soft_margin.ipynb"


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(json.loads(SOURCE.read_bytes()), {})


@pytest.mark.parametrize(
    ("C", "best", "optimum", "width", "violations"),
    [
        (0.01, (0.18, -0.13), 0.18535, 9.0075, 21),
        (0.1, (269 / 425, -107 / 425), 5319 / 4250, 2.9361, 14),
        (1, (13 / 7, -4 / 7), 633 / 98, 1.0293, 7),
        (10, (3, -1), 35, 0.6325, 2),
    ],
)
def test_the_solutions_on_the_22_points(lesson, C, best, optimum, width, violations):
    X, y = lesson["X"], lesson["y"]
    alpha, w = lesson["train"](X, y, C)
    assert w == pytest.approx(best, abs=1e-4)
    assert alpha.sum() - w @ w / 2 == pytest.approx(optimum)
    assert alpha[20] == pytest.approx(C)
    assert lesson["sweep"](X, y, [C]) == ([pytest.approx(width, abs=1e-3)], [violations])


def test_the_checks_hold_the_notebooks_points(lesson):
    signed = lesson["X"] * lesson["y"]
    assert np.array_equal(lesson["X"], fixed_data.X)
    assert np.array_equal(lesson["y"], fixed_data.y)
    assert np.array_equal(signed.T @ signed, fixed_data.Q)


def test_the_first_stored_run_stalled_and_the_second_finished(lesson):
    X, y = lesson["X"], lesson["y"]
    first, second = two_runs().values()
    assert X @ (first * y) == pytest.approx([1.641, -0.509], abs=1e-3)
    assert lesson["duality_gap"](first, X, y, 1) > 0.1
    assert lesson["duality_gap"](second, X, y, 1) == pytest.approx(0, abs=1e-12)


def test_held_out_error_is_lowest_where_the_model_answer_says(lesson):
    seen, held_out = noisy_clouds()
    ws = [lesson["train"](*seen, C)[1] for C in (0.001, 0.01, 0.1, 10)]
    assert np.argmin([lesson["count_violations"](w, *held_out, 1) for w in ws]) == 1
    assert lesson["count_violations"](ws[-1], *seen, 1) == 0


@pytest.mark.parametrize("problem", [visible.SQUARE, *visible.FIXED])
def test_the_written_out_optima(problem):
    assert solved(problem.X, problem.y, problem.dual.C).w == pytest.approx(problem.w, abs=1e-4)
    for dual in [problem.dual, *problem.other_problems.values()]:
        assert solve(dual.Q, dual.C, dual.y)[1].optimum == pytest.approx(dual.optimum)


def test_the_visible_sweep_is_clear_cut():
    assert all(hidden.is_clear_cut(solved(*visible.SWEPT, C)) for C in visible.SWEPT_CS)


@pytest.mark.parametrize("seed", range(3))
def test_agreement_with_liblinear_on_the_hidden_problems(lesson, seed):
    for problem in hidden.trainings(seed):
        X, y, C = problem.X, problem.y, problem.dual.C
        theirs = LinearSVC(C=C, loss="hinge", fit_intercept=False, tol=1e-8, random_state=0)
        assert lesson["train"](X, y, C)[1] == pytest.approx(theirs.fit(X.T, y).coef_[0], abs=1e-3)


def test_the_written_out_panels():
    for each in visible.DRAWN_SOLUTIONS:
        problem = solved(*visible.DRAWN, each.C)
        assert problem.w == pytest.approx(each.w, abs=1e-4)
        assert problem.dual.reach_of_w() < each.reach


@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_after_sabotage_the_best_w_is_zero(lesson, C):
    X_new, y_new = lesson["saboteurs"](lesson["X"], lesson["y"])
    problem = solved(np.hstack([lesson["X"], X_new]), np.append(lesson["y"], y_new), C)
    assert problem.w == pytest.approx([0, 0], abs=1e-4)


def test_restarts_without_a_cap_are_met_in_the_notebook(lesson, monkeypatch):
    def train(X, y, C):
        Q, alpha = np.outer(y, y) * (X.T @ X), np.zeros(len(y))
        while lesson["duality_gap"](alpha, X, y, C) > 1e-6 * alpha.sum():
            options = {"jac": lambda a: Q @ a - 1, "bounds": lesson["Bounds"](0, C)}
            alpha = lesson["minimize"](lambda a: a @ Q @ a / 2 - a.sum(), alpha, **options).x
        return alpha, X @ (alpha * y)

    monkeypatch.setattr("svmkit.student.CALL_SECONDS", 0.5)
    with pytest.raises(Failure) as caught:
        visible.check_train(KernelStudent({"train": train}))
    assert caught.value.verdict.mistake == mistakes.NO_CAP_ON_RUNS
