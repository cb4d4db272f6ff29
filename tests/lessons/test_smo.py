"""Lesson 7's reference solutions reproduce published results and agree with LIBSVM."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.metrics import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from smo_kit.data import digits
from svmcourse.authoring.answers import run_trusted

SOURCE = Path(__file__).parents[2] / "source/07_smo/07_smo.ipynb"


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(json.loads(SOURCE.read_bytes()), {})


def test_li_hang_example_7_2(lesson):
    X, y = np.array([[3.0, 4, 1], [3, 3, 1]]), np.array([1, 1, -1])
    alpha, b = lesson["smo"](X.T @ X, y, 1e6)
    assert alpha == pytest.approx([0.25, 0, 0.25])
    assert X @ (alpha * y) == pytest.approx([0.5, 0.5])
    assert b == pytest.approx(-2)


def test_xor(lesson):
    X, y = np.array([[1.0, -1, 1, -1], [1, -1, -1, 1]]), np.array([1, 1, -1, -1])
    alpha, b = lesson["smo"]((X.T @ X + 1) ** 2, y, 1e6, tol=1e-9)
    assert alpha == pytest.approx([1 / 8] * 4)
    assert b == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("kind", ["ordinary", "duplicated points", "no free support vector"])
def test_agrees_with_svc(lesson, kind, kernel, seed):
    rng = np.random.default_rng(seed)
    y = np.resize([1.0, -1.0], 60)
    rows = rng.normal(size=(60, 2 + seed)) + 0.5 * y[:, None]
    if kind == "duplicated points":
        rows[40:] = rows[rng.integers(40, size=20)]  # some with the opposite label
    C = 2.0**-10 if kind == "no free support vector" else 3.0
    K = pairwise_kernels(rows, metric=kernel)
    alpha, b = lesson["smo"](K, y, C, tol=1e-7)
    svc = SVC(kernel="precomputed", C=C, tol=1e-7).fit(K, y)
    assert ((alpha > 0) & (alpha < C)).any() == (kind != "no free support vector")
    assert alpha.sum() == pytest.approx(np.abs(svc.dual_coef_).sum(), rel=1e-4)
    assert K @ (alpha * y) + b == pytest.approx(svc.decision_function(K), abs=1e-3)


def test_digits_agree_with_scikit_learn(lesson):
    X, labels, X_new, truth = digits()
    K, K_new = (pairwise_kernels(X.T, Z.T, metric="rbf", gamma=0.001) for Z in (X, X_new))
    guesses = lesson["one_vs_rest"](K, labels, K_new, 10.0)
    machines = OneVsRestClassifier(SVC(kernel="precomputed", C=10.0)).fit(K, labels)
    assert np.array_equal(guesses, machines.predict(K_new.T))
    assert np.sum(guesses == truth) == 592


def test_leaving_out_moves_no_further_than_a_linear_programme_must(lesson):
    K, y, C, lower, upper = (lesson[name] for name in ("K", "y", "C", "lower", "upper"))
    beta = y * lesson["smo"](K, y, C)[0]
    for k in np.argsort(beta)[::12]:
        others = np.arange(len(y)) != k
        room = np.append((upper - beta)[others], (beta - lower)[others])  # to rise, and to fall
        signs = np.repeat([[1, -1]], others.sum(), axis=1)
        least = linprog(np.abs(signs[0]), A_eq=signs, b_eq=[beta[k]], bounds=np.c_[0 * room, room])
        moved = np.abs(lesson["leave_out"](k, beta, lower, upper) - beta)[others].sum()
        assert moved == pytest.approx(least.fun)
