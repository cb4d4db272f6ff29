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
ALIKE = 1e-3  # multipliers this close, relative to the largest, count as equal
SETTLED = 5e-3  # how closely an α must meet another problem's conditions to be its solution

NO_LOWER_BOUND = Mistake(
    "bounds forgotten", "The solver has to be told that no multiplier may be negative."
)
NO_UPPER_BOUND = Mistake("no upper bound", "With a soft margin, C caps every multiplier.")
LOW_UPPER_BOUND = Mistake(
    "upper bound too low",
    "The largest multipliers are held down by a bound that the problem does not have. A hard "
    "margin has no upper bound, and that of a soft margin is C itself.",
)
NO_EQUALITY = Mistake(
    "equality constraint forgotten",
    "The bias adds a constraint: the multipliers of the two classes must have the same sum.",
)
NEVER_MOVED = Mistake(
    "α stayed at zero",
    "The solver found no way down from α = 0. Check the signs: the dual is maximised, so what "
    "you minimise is its negative.",
)
RAN_AWAY = Mistake(
    "α ran away",
    "The solver found a way down that never ends. Check the signs: the dual is maximised, so "
    "what you minimise is its negative. If you take the steps yourself, they may be too long.",
)
ALL_ALIKE = Mistake(
    "the same α for every point",
    "Each point has a multiplier of its own, for the solver to find. Return where the solver "
    "ended, not where it began.",
)
WRONG_FACTOR = Mistake(
    "a factor is wrong in the dual",
    "This α would be best if the two terms of f were weighted differently. Look for a lost or "
    "misplaced ½, in the objective and in its gradient, and do not rescale the result.",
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

    def reach_of_w(self, shortfall: float = OPTIMAL) -> float:
        """How far from the best w the w of a feasible α with this shortfall can lie."""
        return float(np.sqrt(2 * max(shortfall, 0.0) * self.optimum))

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

    def is_held_down(self, alpha: Array) -> bool:
        """Whether `alpha` is the solution under an upper bound below C."""
        top = alpha.max()
        at_top = np.count_nonzero(alpha >= (1 - ALIKE) * top)
        shared = 1 < at_top < len(alpha) and top < (1 - ALIKE) * self.C
        return shared and self._is_settled(alpha, level=1.0, cap=top)

    def is_out_of_scale(self, alpha: Array) -> bool:
        """Whether `alpha` is the solution with another weight on one of the two terms."""
        free = (alpha > ALIKE * alpha.max()) & (alpha < (1 - ALIKE) * self.C)
        if np.count_nonzero(free) < 2:  # one free margin is level with itself
            return False
        level = float(np.mean(self.Q[free] @ alpha))
        return abs(level - 1) > 0.25 and self._is_settled(alpha, level, self.C)

    def is_under_way(self, alpha: Array) -> bool:
        """Whether `alpha` has come far, or has set out the right way in very short steps."""
        shortfall, even_spread = self.shortfall(alpha), np.full_like(alpha, alpha.mean())
        all_too_small = (self.Q @ alpha).max() < 1
        set_out = all_too_small and shortfall < self.shortfall(even_spread)
        return bool(shortfall <= 1 - UNDER_WAY or set_out)

    def _is_settled(self, alpha: Array, level: float, cap: float) -> bool:
        """Whether complementary slackness holds, with the margin at `level` and this bound."""
        if self.y is not None:  # the margins would hang on a bias, which is not known here
            return False
        margins = self.Q @ alpha
        could_grow, could_shrink = alpha < (1 - ALIKE) * cap, alpha > ALIKE * alpha.max()
        return bool(
            np.all(margins[could_grow] >= level * (1 - SETTLED))
            and np.all(margins[could_shrink] <= level * (1 + SETTLED))
        )


def judge_alpha(
    student: Student,
    reply: Reply,
    dual: Dual,
    other_problems: Mapping[Mistake, Dual] | None = None,
    tol: float = OPTIMAL,
    *,
    stiff: bool = False,
) -> bool:
    """Return whether α is optimal. One that stopped early is noted, and any other fails.

    `other_problems` holds the dual that each known mistake would have solved instead.
    On a `stiff` problem a right method may get nowhere in its first steps, so any feasible α
    counts as stopped early. Set easy problems first: they tell whether the method is right.
    """
    alpha = reply.array((len(dual.Q),))
    if dual.is_solved_by(alpha, tol):
        return True
    should, broken = dual.broken_constraint(alpha) or (
        f"the smallest possible f(α), which is {-dual.optimum:.6g}, "
        f"but this α gives {(dual.shortfall(alpha) - 1) * dual.optimum + 0.0:.6g}",
        None,
    )
    reply.require(stiff or np.abs(alpha).max() > 1e-7, should, NEVER_MOVED)
    for cause, other in (other_problems or {}).items():
        reply.require(not other.is_solved_by(alpha, tol), should, cause)
    if broken:
        raise reply.failure(should, broken)
    reply.require(alpha.max() < 1e6 * dual.optimum, should, RAN_AWAY)
    if not stiff:
        reply.require(np.ptp(alpha) > 1e-6 * alpha.max(), should, ALL_ALIKE)
        reply.require(not dual.is_held_down(alpha), should, LOW_UPPER_BOUND)
        reply.require(not dual.is_out_of_scale(alpha), should, WRONG_FACTOR)
        reply.require(dual.is_under_way(alpha), should, WRONG_PROBLEM)
    student.fall_short(reply.failure(should, NOT_CONVERGED, MOST_MARKS))
    return False
