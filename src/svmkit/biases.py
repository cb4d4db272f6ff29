"""Judges a bias by the margins that it leads to, since the optimal b is not always unique."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmkit.replies import Array, Reply, brief
from svmkit.verdicts import NOT_FINITE, Mistake, blame

LEEWAY = 0.02  # how far b may lie from an optimal one; the margin is 1 in the same units
CLEAR = 1e-3  # an αᵢ this far from a bound, relative to the largest, is not at that bound
ALIKE = 2e-3  # how closely b must match what a known mistake gives

AVERAGED_AT_C = Mistake(
    "b averaged over points at C",
    "A point whose αᵢ is C may lie anywhere inside the margin, so it does not fix b. "
    "Remember that a solver may return C only up to rounding.",
)
AVERAGED_AT_ZERO = Mistake(
    "b averaged over points at 0",
    "A point whose αᵢ is 0 may lie far outside the margin, so it does not fix b. Solvers leave "
    "dust in place of 0: compare with a threshold above the dust, or tighten the solver.",
)
FROM_SIGNS = Mistake(
    "b taken from signs",
    "The margin condition is about a point's score, a real number, not its predicted label.",
)
BIAS_NEGATED = Mistake("b has the wrong sign", "In this course b is added to the score.")
BIAS_LEFT_AT_ZERO = Mistake(
    "b left at zero", "The dual does not contain b: it has to be found from the KKT conditions."
)
NO_FREE_VECTOR = Mistake(
    "no free support vector",
    "Here every αᵢ is 0 or C, so no point need lie on the margin. Each point still limits b "
    "from one side, and any b within all those limits is right.",
)
WRONG_BIAS = Mistake(
    "b breaks the KKT conditions",
    "α is right. Write down what the KKT conditions say about the margin of each kind of point, "
    "and check which points, labels and scores your b is computed from.",
)


@dataclass(frozen=True)
class _Fit:
    """An optimal α, with the margins that it gives before any bias is added."""

    alpha: Array
    y: Array
    C: float
    unbiased: Array

    @property
    def support(self) -> Array:
        return self.alpha > CLEAR * self.alpha.max()

    @property
    def capped(self) -> Array:
        return self.alpha > (1 - CLEAR) * self.C

    @property
    def free(self) -> Array:
        return self.support & ~self.capped

    def margins(self, b: float) -> Array:
        return self.unbiased + self.y * b

    def allows(self, b: float) -> bool:
        return not (self._falls_short(b, +1) or self._falls_short(b, -1))

    def _falls_short(self, b: float, direction: int) -> bool:
        """Whether b would have to move by more than the leeway in this direction."""
        violates = self.margins(b + direction * LEEWAY) < 1
        gains = self.y == direction
        slack_shrinks = (violates & gains).sum() > (violates & ~gains).sum()
        # Under an inexact α the free points disagree a little, and any of them may be followed.
        return bool(slack_shrinks and (violates == gains)[self.free].all())

    def objection(self, b: float) -> str:
        """The KKT condition that b breaks most, in words."""
        margins = self.margins(b)
        i = int(np.maximum((margins - 1) * self.support, (1 - margins) * ~self.capped).argmax())
        needs = "1" if self.free[i] else "at most 1" if self.capped[i] else "at least 1"
        return (
            f"point {i} has αᵢ = {brief(self.alpha[i] * self.support[i])}, so its margin "
            f"(label times score) should be {needs}, but b = {brief(b)} makes it {margins[i]:.3g}"
        )

    def causes(self, b: float) -> Iterator[Mistake]:
        """The known mistakes that would lead to this b, the most telling first."""

        def balances(margins: Array, chosen: Array) -> bool:
            return bool(abs(self.y @ ((margins - 1) * chosen)) < ALIKE * chosen.sum())

        if self.allows(-b):
            yield BIAS_NEGATED
        if not self.free.any():
            yield NO_FREE_VECTOR
        for floor in (CLEAR * self.alpha.max(), *np.logspace(-4, -12, 9), 0.0, -np.inf):
            above = self.alpha > floor
            if (above == self.support).all() and balances(self.margins(b), above):
                yield AVERAGED_AT_C
            if balances(self.margins(b), above) or balances(self.margins(b), above & ~self.capped):
                yield AVERAGED_AT_ZERO
        if any(
            balances(np.sign(self.unbiased) + self.y * b, chosen)
            for chosen in (self.free, self.support)
        ):
            yield FROM_SIGNS
        yield BIAS_LEFT_AT_ZERO if b == 0 else WRONG_BIAS


def judge_bias(reply: Reply, K: Array, y: Array, C: float, alpha: Array) -> None:
    """Fail unless the reply is an optimal b for `alpha`, which must have been found optimal."""
    fit = _Fit(alpha, y, C, np.einsum("i,ij,j,j->i", y, K, y, alpha))
    reply = replace(reply, label="b")
    with blame({} if fit.free.any() else {NOT_FINITE: NO_FREE_VECTOR}):
        b = reply.number()
    if not fit.allows(b):
        raise reply.failure(fit.objection(b), next(fit.causes(b)))
