"""Lesson 5's figures."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common import plots
from svmkit.replies import Array

Data = tuple[Array, Array]  # points and labels
ScoresForGamma = Callable[[float, Array], Array]  # trains with gamma, then scores the points

GRID_STEPS = 60


def _side_by_side(panels: dict[str, tuple[Data, tuple[str, str]]]) -> tuple[Figure, list[Axes]]:
    figure, axes = plots.new_axes(1, len(panels), size=(8.4, 4.9))
    for ax, (title, ((X, y), labels)) in zip(axes, panels.items()):
        plots.frame(ax, X, labels, pad=0.15)
        plots.origin_axes(ax)
        plots.points(ax, X, y)
        ax.set_title(title)
    return figure, axes


def no_line(xor: Data, rings: Data) -> Figure:
    labels = ("$x_1$", "$x_2$")
    figure, _ = _side_by_side({"XOR": (xor, labels), "rings": (rings, labels)})
    plots.legend(figure, columns=2)
    return figure


def new_coordinates(xor: Data, rings: Data) -> Figure:
    (first, second), y = xor
    figure, (left, right) = _side_by_side(
        {
            "XOR": ((np.array([first, first * second]), y), ("$x_1$", "$x_1 x_2$")),
            "rings": ((rings[0] ** 2, rings[1]), ("$x_1^2$", "$x_2^2$")),
        }
    )
    plots.boundary(left, [0, 1], label="a straight boundary")
    plots.boundary(right, [1, 1], -2.0, label="a straight boundary")
    plots.legend(figure, columns=3)
    return figure


def gram_matrices(matrices: dict[float, Array]) -> Figure:
    """One panel for each gamma."""
    figure, axes = plots.new_axes(1, len(matrices), size=(9.0, 3.2))
    for ax, (gamma, K) in zip(axes, matrices.items()):
        image = ax.imshow(K, vmin=0, vmax=1, cmap="Blues")
        ax.set(title=rf"$\gamma$ = {gamma:g}", xlabel="point $j$", ylabel="point $i$")
    figure.colorbar(image, ax=axes, label="$K_{ij}$", shrink=0.8)
    return figure


def quadratic_boundaries(panels: dict[str, tuple[Data, plots.Scores]]) -> Figure:
    labels = ("$x_1$", "$x_2$")
    figure, axes = _side_by_side({title: (data, labels) for title, (data, _) in panels.items()})
    for ax, (_, scores) in zip(axes, panels.values()):
        plots.regions(ax, scores, steps=GRID_STEPS)
    plots.legend(figure, columns=4)
    return figure


def _one_gamma(
    ax: Axes, scores_for: ScoresForGamma, gamma: float, training: Data, held_out: Data
) -> None:
    title = [rf"$\gamma$ = {gamma:.3g}"]

    def scores(grid: Array) -> Array:
        """Score the grid and both data sets in one call, since each call trains again."""
        found = np.ravel(scores_for(gamma, np.hstack([training[0], held_out[0], grid])))
        if not np.isfinite(found).all():
            title.append("the scores are not finite")
            return np.zeros(grid.shape[1])
        seen, unseen, on_grid = np.split(found, np.cumsum([len(training[1]), len(held_out[1])]))
        right = np.mean(seen * training[1] > 0), np.mean(unseen * held_out[1] > 0)
        title.append(f"training {right[0]:.0%}, new points {right[1]:.0%}")
        return on_grid

    plots.frame(ax, training[0])
    plots.regions(ax, scores, margins=False, steps=GRID_STEPS)
    plots.points(ax, *training, size=16)
    ax.set_title("\n".join(title), fontsize="medium")


def effect_of_gamma(
    scores_for: ScoresForGamma, gammas: Sequence[float], training: Data, held_out: Data
) -> Figure:
    """One panel for each gamma, titled with the share of each data set that is classified right."""
    size = (9.6, 4.1) if len(gammas) > 1 else (5.0, 5.2)
    figure, axes = plots.new_axes(1, len(gammas), size)
    # Fixed margins spare the slider a second pass over the figure.
    figure.set_layout_engine(None)
    figure.subplots_adjust(left=0.07, right=0.98, bottom=0.18, top=0.89, wspace=0.25)
    for ax, gamma in zip(np.atleast_1d(axes), gammas):
        _one_gamma(ax, scores_for, gamma, training, held_out)
    plots.legend(figure, columns=3)
    return figure
