"""Lesson 10's reference class is a scikit-learn classifier, and the project is marked fairly."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import grader_tests
from grader_tests.project.checks import trial
from project_kit.data import diamonds, read_stones
from svmcourse.authoring.answers import filled, run_trusted
from svmcourse.authoring.preparation import prepare
from svmkit.student import KernelStudent

from conftest import graded
from synthetic import ROOT, source

PROJECT = "10_project"
LOOKUP = """
class Lookup:
    def fit(self, X, y):
        self.fallback = make_pipeline(StandardScaler(), SVM()).fit(X, y)
        return self

    def predict(self, X):
        return [table.get(tuple(row), guess) for row, guess in zip(X, self.fallback.predict(X))]

def fit_model(X, y):
    return Lookup().fit(X, y)
"""


@pytest.fixture(scope="module")
def solved():
    return run_trusted(source(PROJECT), {})


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_passes_check_estimator(solved, monkeypatch):
    monkeypatch.setitem(sys.modules, solved["__name__"], SimpleNamespace(**solved))  # for pickle
    check_estimator(solved["SVM"]())


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 4.0}])
@pytest.mark.parametrize("settings", [{}, {"kernel": "linear", "C": 0.3}, {"C": 20, "gamma": 0.1}])
def test_predicts_as_svc_does(solved, settings, class_weight, classes):
    shares = [0.7, 0.3] if classes == 2 else [0.6, 0.25, 0.15]
    X, y = make_classification(
        400, 5, n_informative=3, n_classes=classes, weights=shares, random_state=0
    )
    ours, theirs = (
        kind(class_weight=class_weight, **settings).fit(X[:100], y[:100]).predict(X[100:])
        for kind in (solved["SVM"], SVC)
    )
    assert np.sum(ours != theirs) <= (0 if classes == 2 else 1)  # a vote can hang on the tolerance


def test_the_figures_in_the_model_report(solved):
    X, y, X_test, y_test = diamonds()
    guesses = solved["fit_model"](X, y).predict(X_test)
    recalls = [np.mean(guesses[y_test == grade] == grade) for grade in ("SI2", "VS1", "IF")]
    assert recalls == pytest.approx([0.93, 0.85, 0.89], abs=0.01)


def test_no_stone_of_the_grader_can_be_looked_up():
    hidden, _ = read_stones(ROOT / "grader_tests/project/diamonds.csv")
    X, _, X_test, _ = diamonds()
    public, drawn = {*map(tuple, X), *map(tuple, X_test)}, trial(0)
    assert public.isdisjoint(map(tuple, hidden))
    assert {*public, *map(tuple, hidden), *map(tuple, drawn.X)}.isdisjoint(map(tuple, drawn.X_new))
    assert len({tuple(trial(seed).codes) for seed in range(3)}) > 1


def test_a_model_that_knows_every_stone_gains_nothing():
    hidden, grades = read_stones(ROOT / "grader_tests/project/diamonds.csv")
    codes = np.unique(grades, return_inverse=True)[1]
    names = run_trusted(source(PROJECT), {"fit_model": LOOKUP})
    names["table"] = dict(zip(map(tuple, hidden), codes))
    student = KernelStudent(names)
    verdict = grader_tests.judge("project", student, seed=0).verdict("fit_model")
    assert (verdict.credit, verdict.mistake.name) == (0, "settings not tuned")


@pytest.mark.parametrize("blank", ["SVM", "solve_capped_dual"])
def test_a_part_left_blank_costs_once(checkout, blank):
    lesson = prepare(checkout, PROJECT)
    cells = {name: code for name, code in lesson.solutions.items() if name != blank}
    outcomes = graded(lesson, filled(lesson.release, cells)).outcomes
    assert {each.name for each in outcomes if each.score != each.max_score} == {blank}


@pytest.mark.parametrize("junk", [None, "text", 7, [[1], [1, 2]], {}, np.nan, np.zeros((5, 2))])
def test_a_class_that_predicts_junk_earns_nothing(solved, junk):
    class Junk(solved["SVM"]):
        def predict(self, X):
            return junk

    verdict = grader_tests.judge("project", KernelStudent(solved | {"SVM": Junk}), 0).verdict("SVM")
    assert verdict.credit == 0 and "SVM" in verdict.message
