"""The data of lesson 6.

"Breast Cancer Wisconsin (Diagnostic)" by W. Wolberg, O. Mangasarian, N. Street and W. Street
(UCI Machine Learning Repository, 1995), as scikit-learn ships it.
"""

import numpy as np
from sklearn.datasets import load_breast_cancer

from svmkit.replies import Array

TEST_CASES = {1: 89, -1: 53}  # a quarter of each class


def wdbc() -> tuple[Array, Array, Array, Array]:
    """X and y of 427 cases, and of 142 test cases. Both are shuffled. Benign is +1."""
    rows, benign = load_breast_cancer(return_X_y=True)
    order = np.random.RandomState(1).permutation(len(benign))
    X, y = rows[order].T, 2.0 * benign[order] - 1
    test = np.zeros(len(y), bool)
    for label, size in TEST_CASES.items():
        test[np.flatnonzero(y == label)[:size]] = True
    return X[:, ~test], y[~test], X[:, test], y[test]


def coin_flips(X: Array, seed: int) -> tuple[Array, Array, Array, Array]:
    """X and y of 40 cases, and of the others as a test set, with labels dealt at random."""
    shuffled = X[:, np.random.RandomState(seed).permutation(X.shape[1])]
    y = np.resize([1.0, -1.0], X.shape[1])
    return shuffled[:, :40], y[:40], shuffled[:, 40:], y[40:]
