"""The width of the widest band, found without the dual, for the thinking exercise of lesson 2."""

import numpy as np
from scipy.optimize import nnls

from svmkit.replies import Array


def widest_band(X: Array, y: Array) -> float:
    """It is twice the distance from the origin to the hull of the yᵢxᵢ, and 0 if that holds it."""
    size = np.abs(X).max()
    system = np.vstack([X * y / size, np.ones(len(y))])
    shares = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(y))[0]
    return float(2 * size * np.linalg.norm(system[:-1] @ shares) / shares.sum())
