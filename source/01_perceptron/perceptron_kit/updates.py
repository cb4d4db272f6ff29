"""What the thinking exercise of lesson 1 measures, for points in the plane."""

import numpy as np
from numpy.typing import ArrayLike


def count_updates(X: ArrayLike, y: ArrayLike, most: int = 100_000, strict: bool = True) -> int:
    """How many updates the lesson's perceptron makes on these points. It stops counting at `most`.

    A +1 point on the boundary is a mistake only if `strict`.
    """
    # Points are complex numbers here, and there are no epochs: this is no model for your own.
    pulls = [complex(*point) for point in (np.asarray(X, float) * y).T]
    tie_is_wrong = [strict or label < 0 for label in np.ravel(y)]
    total, updates, visits, calm = 0j, 0, 0, 0
    while calm < len(pulls) and updates < most:
        place = visits % len(pulls)
        agreement = (total * pulls[place].conjugate()).real
        visits, calm = visits + 1, calm + 1
        if agreement < 0 or (agreement == 0 and tie_is_wrong[place]):
            total, updates, calm = total + pulls[place], updates + 1, 0
    return updates


def is_separable(X: ArrayLike, y: ArrayLike) -> bool:
    """Whether the points yᵢxᵢ leave more than half of the directions from the origin free."""
    across, up = np.asarray(X, float) * y
    angles = np.sort(np.arctan2(up, across))
    widest_gap = np.diff(angles, append=angles[0] + 2 * np.pi).max()
    return bool(np.hypot(across, up).all() and widest_gap > np.pi + 1e-12)
