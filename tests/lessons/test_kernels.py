"""Lesson 5's reference solutions give the published results, and agree with scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import pairwise
from sklearn.svm import SVC

from kernels_kit.data import readings
from svmcourse.authoring.answers import run_trusted

SOURCE = Path(__file__).parents[2] / "source" / "05_kernels" / "05_kernels.ipynb"


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(json.loads(SOURCE.read_bytes()), {})


def test_xor(lesson):
    X, y, kernel = lesson["X_xor"], lesson["y_xor"], lesson["polynomial_kernel"]
    alpha, b = lesson["train_kernel"](kernel(X, X, 2, 1), y, 1e6)
    assert [*alpha, b] == pytest.approx([1 / 8] * 4 + [0], abs=1e-6)
    points = np.random.default_rng(0).normal(size=(2, 9))
    scores = lesson["decision_function"](alpha, b, y, kernel(X, points, 2, 1))
    assert scores == pytest.approx(points.prod(axis=0), abs=1e-5)


def test_li_hang_example(lesson):
    X = np.array([[3.0, 4, 1], [3, 3, 1]])
    alpha, b = lesson["train_kernel"](X.T @ X, np.array([1.0, 1, -1]), 1e6)
    assert [*alpha, b] == pytest.approx([0.25, 0, 0.25, -2], abs=1e-6)


def test_kernels_agree_with_scikit_learn(lesson):
    A, B = np.split(np.random.default_rng(0).normal(size=(4, 9)), [3], axis=1)
    assert lesson["rbf_kernel"](A, B, 0.7) == pytest.approx(pairwise.rbf_kernel(A.T, B.T, 0.7))
    cubic = pairwise.polynomial_kernel(A.T, B.T, degree=3, gamma=1, coef0=0.5)
    assert lesson["polynomial_kernel"](A, B, 3, 0.5) == pytest.approx(cubic)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["random", "duplicated", "none free"])
def test_agrees_with_svc(lesson, kind, seed):
    rng = np.random.default_rng(seed)
    y, gamma = np.resize([1.0, -1], 30), 10 ** rng.uniform(-1.5, 0.5)
    X, X_new = np.split(rng.normal(size=(1 + seed % 5, 60)) + np.tile(y, 2) / 2, 2, axis=1)
    C = 0.02 if kind == "none free" else 10 ** rng.uniform(-0.5, 1.5)
    if kind == "duplicated":  # two of the copies have the other label
        X, y = np.hstack([X, X[:, :10]]), np.concatenate([y, y[:8], -y[8:10]])
    svc = SVC(C=C, gamma=gamma, tol=1e-8).fit(X.T, y)
    scores = lesson["rbf_scores"](X, y, C, gamma, X_new)
    assert scores == pytest.approx(svc.decision_function(X_new.T), abs=1e-3)
    if kind == "none free":
        assert np.abs(svc.dual_coef_) == pytest.approx(C)


def test_a_middling_gamma_does_best_on_new_points(lesson):
    def accuracy(gamma):
        X, y = lesson["X_rings"], lesson["y_rings"]
        scores = lesson["rbf_scores"](X, y, 10.0, gamma, lesson["X_held_out"])
        return np.mean(scores * lesson["y_held_out"] > 0)

    assert accuracy(0.3) > max(accuracy(0.01), accuracy(30)) + 0.05


def test_only_the_clock_kernel_carries_the_evening_past_midnight(lesson):
    (hours, y), late = readings(), np.array([[0.5]])
    clock = lesson["clock_kernel"]
    alpha, b = lesson["train_kernel"](clock(hours, hours, 24), y, 10.0)
    assert lesson["decision_function"](alpha, b, y, clock(hours, late, 24)) > 0
    assert lesson["rbf_scores"](hours, y, 10.0, 0.07, late) < 0
