"""Lesson 4's reference solutions give the published results, and agree with scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from svmcourse.authoring.answers import run_trusted

SOURCE = Path(__file__).parents[2] / "source" / "04_bias" / "04_bias.ipynb"
POSITIVE = [(1, -3), (1, 0), (4, 1), (3, 7), (0, -2), (-1, -6), (2, 5), (1, 2), (0, -1), (-1, -4)]
NEGATIVE = [
    (0, 7),
    (1, 5),
    (-4, 4),
    (2, 9),
    (-2, 2),
    (-2, 0),
    (-3, -2),
    (-2, -4),
    (3, 10),
    (-3, -8),
]


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(json.loads(SOURCE.read_bytes()), {})


def test_li_hang_example(lesson):
    X, y = np.array([[3.0, 4, 1], [3, 3, 1]]), np.array([1.0, 1, -1])
    alpha, w, b = lesson["train_with_bias"](X, y, 1e6)
    assert [*alpha, *w, b] == pytest.approx([0.25, 0, 0.25, 0.5, 0.5, -2], abs=1e-6)


@pytest.mark.parametrize(
    ("n", "C", "expected"),
    [(20, 1e3, (3, -1, 0)), (22, 1, (2, -2 / 3, 1 / 3)), (22, 10, (26 / 7, -8 / 7, 1))],
)
def test_points_of_the_first_lessons(lesson, n, C, expected):
    X = np.array([*POSITIVE, *NEGATIVE, (0, 0), (2, 7)], float).T
    y = np.repeat([1.0, -1, 1], [10, 10, 2])
    _, w, b = lesson["train_with_bias"](X[:, :n], y[:n], C)
    assert [*w, b] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["random", "duplicated", "none free"])
def test_agrees_with_svc(lesson, kind, seed):
    rng = np.random.default_rng(seed)
    y = np.resize([1.0, -1], 30)
    X = rng.normal(size=(1 + seed % 5, 30)) + 1 + y / 2
    C = 0.002 if kind == "none free" else 10 ** rng.uniform(-1, 1)
    if kind == "duplicated":  # two of the copies have the other label
        X, y = np.hstack([X, X[:, :10]]), np.concatenate([y, y[:8], -y[8:10]])
    alpha, w, b = lesson["train_with_bias"](X, y, C)
    svc = SVC(kernel="linear", C=C, tol=1e-8).fit(X.T, y)
    assert [*w, b] == pytest.approx([*svc.coef_[0], *svc.intercept_], abs=1e-3)
    if kind == "none free":
        assert lesson["free_support_vectors"](alpha, C).size == 0


def test_penguins_agree_with_svc(lesson):
    X, y = lesson["X_penguins"], lesson["y_penguins"]
    alpha, w, b = lesson["train_with_bias"](X, y, 2.0)
    svc = SVC(kernel="linear", C=2.0, tol=1e-8).fit(X.T, y)
    assert X.shape == (2, 95)
    assert w @ X + b == pytest.approx(svc.decision_function(X.T), abs=0.01)
    assert set(np.flatnonzero(alpha > 1e-6)) == set(svc.support_)


@pytest.mark.parametrize("C", [0.05, 2.0])
def test_squared_slack_minimises_its_primal(lesson, C):
    X, y = lesson["X_penguins"][:, ::3], lesson["y_penguins"][::3]
    alpha, w, b = lesson["train_squared_slack"](X, y, C)
    slack = np.maximum(0, 1 - y * (w @ X + b))
    gradient = [*(w - 2 * C * X @ (y * slack)), 2 * C * y @ slack]
    assert gradient == pytest.approx([0, 0, 0], abs=0.01)
    assert alpha == pytest.approx(2 * C * slack, abs=1e-3)
