"""Lesson 9's reference solutions agree with scikit-learn, and its text with its results."""

import numpy as np
import pytest
from sklearn.metrics import pairwise_kernels
from sklearn.svm import SVR, OneClassSVM

from regression_kit.data import co2, rbf, screening
from svmcourse.authoring.answers import run_trusted

from synthetic import source


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(source("09_regression"), {})


def test_the_examples_worked_in_the_text(lesson):
    beta, b = lesson["train_svr"](np.outer([0.0, 2], [0, 2]), np.array([1.0, 5]), 100.0, 0.75)
    assert [*beta, b] == pytest.approx([-0.625, 0.625, 1.75], abs=1e-5)
    alpha, rho = lesson["train_one_class"](np.diag([1.0, 3]), 0.4)
    assert [*alpha, rho] == pytest.approx([0.6, 0.2, 0.6], abs=1e-5)


@pytest.mark.parametrize(("C", "epsilon"), [(0.3, 0.1), (1.0, 0.0), (10.0, 0.3)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_agrees_with_svr(lesson, kernel, C, epsilon):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(25, 3))
    t, K = 4 + np.sin(2 * rows[:, 0]) + rows[:, 1], pairwise_kernels(rows, metric=kernel)
    beta, b = lesson["train_svr"](K, t, C, epsilon)
    theirs = SVR(kernel=kernel, gamma=1 / 3, C=C, epsilon=epsilon, tol=1e-8).fit(rows, t)
    assert K @ beta + b == pytest.approx(theirs.predict(rows), abs=1e-3)


def test_agrees_with_svr_on_the_readings(lesson):
    years, ppm, later, _ = co2()
    beta, b = lesson["train_svr"](rbf(years, years, 10.0), ppm, 5.0, 0.8)
    theirs = SVR(gamma=10.0, C=5.0, epsilon=0.8, tol=1e-8).fit(years[:, None], ppm)
    assert beta[theirs.support_] == pytest.approx(theirs.dual_coef_[0], abs=0.01)
    guess = beta @ rbf(years, later, 10.0) + b
    assert guess == pytest.approx(theirs.predict(later[:, None]), abs=0.01)


@pytest.mark.parametrize("nu", [0.01, 0.1, 0.5, 0.93])
def test_agrees_with_one_class_svm_and_nu_bounds_both_shares(lesson, nu):
    known, _, malignant = screening()
    known = known[:, :40]
    K = rbf(known, known, 0.03)
    alpha, rho = lesson["train_one_class"](K, nu)
    theirs = OneClassSVM(gamma=0.03, nu=nu, tol=1e-8).fit(known.T)
    scores = alpha @ rbf(known, malignant, 0.03) - rho
    assert scores == pytest.approx(theirs.decision_function(malignant.T), abs=1e-3)
    assert np.mean(K @ alpha - rho < -1e-4) <= nu <= np.mean(alpha > 1e-8)
