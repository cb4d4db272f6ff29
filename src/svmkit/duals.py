"""Judges an α by feasibility and by its dual value, since the optimal α is not unique."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from svmkit.replies import Array, Reply, brief
from svmkit.student import Student
from svmkit.verdicts import MOST_MARKS, Mistake

FEASIBLE = 1e-5  # how far a constraint may be broken, relative to the largest α
OPTIMAL = 1e-3  # how far the dual value may fall short, relative to the optimum
UNDER_WAY = 0.5  # the share of the optimum that a solver must reach to count as stopped early

NO_LOWER_BOUND = Mistake(
    "bounds forgotten", "The solver has to be told that no multiplier may be negative."
)
NO_UPPER_BOUND = Mistake("no upper bound", "With a soft margin, C caps every multiplier.")
NO_EQUALITY = Mistake(
    "equality constraint forgotten",
    "The bias adds a constraint: the multipliers of the two classes must have the same sum.",
)
NEVER_MOVED = Mistake(
    "α stayed at zero",
    "The solver found no way down from α = 0. Check the signs: the dual is maximised, so what "
    "you minimise is its negative.",
)
WRONG_PROBLEM = Mistake(
    "another problem was solved",
    "This α is allowed but far from the best. Compare your objective, its gradient and your "
    "constraints with the lesson's, term by term.",
)
NOT_CONVERGED = Mistake(
    "right method, not converged",
    "The solver was on its way but stopped early, whatever it reported. Give it the gradient, "
    "more iterations or a tighter tolerance, or run it again from its last result.",
)


@dataclass(frozen=True)
class Dual:
    """A dual problem whose best value is known. `y` is given if Σ αᵢyᵢ = 0 is a constraint."""

    Q: Array
    optimum: float  # of the dual as it is maximised, so positive
    C: float = np.inf
    y: Array | None = None

    def shortfall(self, alpha: Array) -> float:
        """How far the dual value at `alpha` lies below the optimum, as a share of it."""
        margins = self.Q @ alpha
        return 1 - float(alpha @ (1 - margins / 2)) / self.optimum

    def broken_constraint(self, alpha: Array) -> tuple[str, Mistake] | None:
        slack = FEASIBLE * min(self.C, np.abs(alpha).max()) + 1e-8
        if alpha.min() < -slack:
            return f"every αᵢ ≥ 0, but one is {brief(alpha.min())}", NO_LOWER_BOUND
        if alpha.max() > self.C + slack:
            return f"every αᵢ ≤ C = {self.C:g}, but one is {brief(alpha.max())}", NO_UPPER_BOUND
        if self.y is not None and abs(alpha @ self.y) > slack * len(alpha):
            return f"Σ αᵢyᵢ = 0, but the sum is {brief(alpha @ self.y)}", NO_EQUALITY
        return None

    def is_solved_by(self, alpha: Array, tol: float = OPTIMAL) -> bool:
        return self.broken_constraint(alpha) is None and self.shortfall(alpha) <= tol


def judge_alpha(
    student: Student,
    reply: Reply,
    dual: Dual,
    other_problems: Mapping[Mistake, Dual] | None = None,
    tol: float = OPTIMAL,
) -> bool:
    """Return whether α is optimal. One that stopped early is noted, and any other fails.

    `other_problems` holds the dual that each known mistake would have solved instead.
    """
    alpha = reply.array((len(dual.Q),))
    if dual.is_solved_by(alpha, tol):
        return True
    shortfall = dual.shortfall(alpha)
    should, mistake = dual.broken_constraint(alpha) or (
        f"the smallest possible f(α), which is {-dual.optimum:.6g}, "
        f"but this α gives {(shortfall - 1) * dual.optimum + 0.0:.6g}",
        NOT_CONVERGED if shortfall <= 1 - UNDER_WAY else WRONG_PROBLEM,
    )
    reply.require(np.abs(alpha).max() > 1e-7, should, NEVER_MOVED)
    for cause, other in (other_problems or {}).items():
        reply.require(not other.is_solved_by(alpha, tol), should, cause)
    reply.require(mistake == NOT_CONVERGED, should, mistake)
    student.fall_short(reply.failure(should, NOT_CONVERGED, MOST_MARKS))
    return False
