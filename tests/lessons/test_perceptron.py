"""Lesson 1's solutions give the course's true values, and its checks rest on true claims."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

from grader_tests.perceptron import checks as hidden
from perceptron_kit.figures import replay
from svmcourse.authoring.answers import run_trusted

SOURCE = Path(__file__).parents[2] / "source/01_perceptron/01_perceptron.ipynb"


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(json.loads(SOURCE.read_bytes()), {})


def library_perceptron(X, y, max_epochs):
    """scikit-learn's, which updates when y·score ≤ 0."""
    model = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=max_epochs)
    return model.fit(X.T, y).coef_[0]


def has_positive_margin(X, y):
    return linprog(np.zeros(len(X)), -(X * y).T, -np.ones(len(y)), bounds=(None, None)).success


def test_true_values(lesson):
    X, y = lesson["X"], lesson["y"]
    w, epochs, converged = lesson["perceptron"](X, y)
    assert (w.tolist(), epochs, converged) == ([14, -5], 4, True)
    assert library_perceptron(X, y, 10).tolist() == [6, -2]
    assert lesson["geometric_margin"](np.array([3, -1]), X, y) == pytest.approx(10**-0.5)
    assert lesson["mistake_bound"](np.array([3, -1]), X, y) == pytest.approx(1090)


def test_the_replay_finds_every_update(lesson):
    X, y = lesson["X"], lesson["y"]
    updates = replay(lesson["perceptron"], X, y, 4)
    assert len(updates) == 18
    for step in updates:
        assert np.array_equal(step.after - step.before, y[step.point] * X[:, step.point])


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(lesson, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(4, 30)), rng.choice([1, -1], 30)
    y[0] = -1  # the two rules differ only at a score of 0 for a +1 point
    assert lesson["perceptron"](X, y, 7)[0] == pytest.approx(library_perceptron(X, y, 7))


@pytest.mark.parametrize("seed", range(5))
def test_hidden_problems_are_what_they_claim(seed):
    for (w, X, y), shape in zip(hidden.separable_problems(seed), hidden.SHAPES):
        assert X.shape == shape
        assert hidden.geometric_margin(w, X, y) > 0
        assert hidden.mistake_bound(w, X, y) <= hidden.MOST_UPDATES
    for X, y, ends in hidden.traced_problems(seed):
        assert (2 * library_perceptron(X, y, 100)).tolist() in ends.tolist()
    for X, y, cap, possible in hidden.inseparable_problems(seed):
        assert not has_positive_margin(X, y)
        assert (2 * library_perceptron(X, y, cap)).tolist() in possible.tolist()
