"""Lesson 8's solutions reach the course's soft-margin optima and agree with other solvers."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import hinge_loss

from grader_tests.hinge_loss import checks as hidden
from grader_tests.shared.optimum import solve
from hinge_loss_kit.data import clouds
from hinge_loss_kit.rivals import dual_optimum
from svmcourse.authoring.answers import run_trusted

SOURCE = Path(__file__).parents[2] / "source"


def read(assignment):
    return json.loads((SOURCE / assignment / f"{assignment}.ipynb").read_bytes())


@pytest.fixture(scope="module")
def lesson():
    return run_trusted(read("08_hinge_loss"), {})


@pytest.mark.parametrize(
    ("C", "w_star", "optimum"),
    [
        (0.01, (0.18, -0.13), 0.18535),
        (0.1, (269 / 425, -107 / 425), 5319 / 4250),
        (1, (13 / 7, -4 / 7), 633 / 98),
    ],
)
def test_true_values_of_the_soft_margin(lesson, C, w_star, optimum):
    data = run_trusted(read("03_soft_margin"), {})
    X, y = data["X"], data["y"]
    lam = 1 / (len(y) * C)
    assert lesson["objective"](np.array(w_star), X, y, lam) / lam == pytest.approx(optimum)
    w = lesson["pegasos"](X, y, lam, np.tile(np.arange(len(y)), 1500))
    assert lesson["objective"](w, X, y, lam) / lam == pytest.approx(optimum, rel=0.01)


@pytest.mark.parametrize("d", [2, 5, 12])
def test_pegasos_closes_on_the_dual_optimum(lesson, d):
    (X, y), lam = clouds(d, 60, seed=d), 0.1
    floor = lam * solve((X * y).T @ (X * y), C=1 / (60 * lam))[1].optimum
    assert dual_optimum(X, y, lam)[1] == pytest.approx(floor, rel=1e-5)
    w = lesson["pegasos"](X, y, lam, np.random.default_rng(d).integers(60, size=20_000))
    assert floor < lesson["objective"](w, X, y, lam) < 1.01 * floor
    assert lesson["hinge_losses"](w, X, y).mean() == pytest.approx(hinge_loss(y, w @ X))


@pytest.mark.parametrize("seed", range(5))
def test_the_subgradient_inequality_holds_at_a_kink(lesson, seed):
    w, X, y = hidden.kink_problem(seed)
    assert np.flatnonzero(y * (w @ X) == 1).tolist() == [0, 1]
    g, height = lesson["subgradient"](w, X, y, 0.25), lesson["objective"](w, X, y, 0.25)
    for move in np.random.default_rng(seed).normal(scale=0.01, size=(100, len(w))):
        assert lesson["objective"](w + move, X, y, 0.25) >= height + g @ move


def test_a_certificate_and_its_w_enclose_the_optimum(lesson):
    w, X, y, lam, height = hidden.nearly_solved(0)[1]
    alpha = lesson["certificate"](w, X, y, lam)
    floor = lam * (alpha.sum() - np.sum((X @ (alpha * y)) ** 2) / 2)
    assert 0.99 * height < floor < dual_optimum(X, y, lam)[1] < height
    assert height == pytest.approx(lesson["objective"](w, X, y, lam))
