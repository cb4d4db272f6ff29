"""The figures of lesson 1."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from common import plots
from common.plots import BLUE, GREY
from svmkit.replies import Array
from svmkit.serving import silenced

ORANGE = "#d9820b"
MOST_EPOCHS_REPLAYED = 8


@dataclass(frozen=True)
class Update:
    """A change of w, and the visit that caused it."""

    epoch: int
    point: int
    before: Array
    after: Array


def replay(perceptron: Callable[..., Any], X: Array, y: Array, epochs: int) -> list[Update]:
    """The updates of a run. One epoch over its first k visits ends at the w after visit k."""
    visits = np.tile(np.arange(len(y)), min(int(epochs) + 1, MOST_EPOCHS_REPLAYED))
    updates, before = [], np.zeros(len(X))
    for k, point in enumerate(visits):
        with silenced():
            w = perceptron(X[:, visits[: k + 1]], y[visits[: k + 1]], 1)[0]
        after = np.nan_to_num(np.ravel(w).astype(float))
        if not np.allclose(after, before):
            updates.append(Update(k // len(y) + 1, int(point), before, after))
        before = after
    return updates


def _plane(ax: Axes, X: Array, y: Array) -> None:
    plots.frame(ax, X, ("x₁", "x₂"))
    ax.locator_params(nbins=5)  # ticks and typeset labels are most of the time of a redraw
    plots.origin_axes(ax)
    plots.points(ax, X, y)


def _ring(ax: Axes, X: Array, label: str, colour: str = "black") -> None:
    ax.scatter(X[0], X[1], s=170, facecolors="none", edgecolors=colour, linewidths=1.5, label=label)


def _ring_mistakes(ax: Axes, X: Array, y: Array, predicted: ArrayLike) -> int:
    wrong = np.ravel(predicted) != y
    if wrong.any():
        _ring(ax, X[:, wrong], "misclassified")
    return int(wrong.sum())


def data(X: Array, y: Array) -> Figure:
    figure, ax = plots.new_axes()
    _plane(ax, X, y)
    plots.legend(figure)
    return figure


def classifier(w: ArrayLike, X: Array, y: Array, predicted: ArrayLike) -> Figure:
    """The boundary and the arrow of w, with a ring round each wrong prediction."""
    figure, ax = plots.new_axes()
    _plane(ax, X, y)
    plots.boundary(ax, w)
    plots.arrow(ax, w)
    ax.set_title(f"{_ring_mistakes(ax, X, y, predicted)} of {len(y)} points misclassified")
    plots.legend(figure)
    return figure


def separator(unit: ArrayLike, X: Array, y: Array) -> Figure:
    """The boundary and its unit vector, as a whole and close up."""
    figure, (whole, near) = plots.new_axes(1, 2, (8.4, 4.7))
    for ax, title in [(whole, "All the data"), (near, "Near the origin")]:
        _plane(ax, X, y)
        plots.boundary(ax, unit)
        plots.arrow(ax, unit, "unit vector of w")
        ax.set_title(title)
    near.set(xlim=(-2.5, 2.5), ylim=(-2.5, 2.5))
    plots.legend(figure, columns=4)
    return figure


def update(
    updates: Sequence[Update], number: int, X: Array, y: Array, predict: Callable[..., Any]
) -> Figure:
    """Update `number`, counted from 1: what it does to the boundary, and what it does to w."""
    step = updates[number - 1]
    figure, (plane, weights) = plots.new_axes(1, 2, (8.4, 4.9))
    # A fixed layout holds still as the slider moves, and is drawn in half the time.
    figure.set_layout_engine(None)
    figure.subplots_adjust(left=0.08, right=0.98, bottom=0.22, top=0.93, wspace=0.28)
    _plane(plane, X, y)
    plots.boundary(plane, step.before, color=GREY, linestyle=":", label="boundary before")
    plots.boundary(plane, step.after, label="boundary after")
    _ring(plane, X[:, [step.point]], "point visited", ORANGE)
    wrong = np.sum(np.ravel(predict(step.after, X)) != y)
    plane.set_title(f"Epoch {step.epoch}, point {step.point}: {wrong} now misclassified", y=1)

    path = np.column_stack([np.zeros(2), *(each.after for each in updates)])
    plots.frame(weights, path, ("w₁", "w₂"))
    weights.locator_params(nbins=5)
    plots.origin_axes(weights)
    plots.arrow(weights, step.before, "w before", GREY)
    plots.arrow(weights, step.after, "w after")
    weights.plot(*np.column_stack([step.before, step.after]), "--", color=ORANGE, label="update")
    weights.set_title(f"Update {number} of {len(updates)}", y=1)
    figure.legend(loc="lower center", ncols=4, frameon=False)
    return figure


def capped_runs(runs: Mapping[str, tuple[Array, Array, ArrayLike, ArrayLike]]) -> Figure:
    """One panel for each titled (X, y, w, predictions)."""
    figure, axes = plots.new_axes(1, len(runs), (8.4, 4.7))
    for ax, (title, (X, y, w, predicted)) in zip(axes, runs.items()):
        _plane(ax, X, y)
        plots.boundary(ax, w, label="boundary at the cap")
        _ring_mistakes(ax, X, y, predicted)
        pointer = {"arrowstyle": "->", "shrinkB": 7}
        ax.annotate(
            "extra circle", X[:, -1], (0.04, 0.93), textcoords=ax.transAxes, arrowprops=pointer
        )
        ax.set_title(title)
    plots.legend(figure, columns=4)
    return figure


def margin_by_direction(degrees: Array, margins: ArrayLike) -> Figure:
    values = np.ravel(margins)
    figure, ax = plots.new_axes(size=(7.6, 3.6))
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.plot(degrees, values, color=BLUE, label="margin")
    ax.fill_between(degrees, values, where=values > 0, color=BLUE, alpha=0.2, label="separators")
    ax.plot(degrees[values.argmax()], values.max(), "D", color=ORANGE, label="largest margin")
    ax.set(xlabel="angle of w from the x₁ axis (degrees)", ylabel="geometric margin")
    plots.legend(figure)
    return figure


def rivals(
    separators: Mapping[str, Array], X: Array, y: Array, margin: Callable[..., Any]
) -> Figure:
    """Each separator with the empty band that its margin leaves on either side."""
    figure, axes = plots.new_axes(1, len(separators), (8.4, 4.7))
    for ax, (name, w) in zip(axes, separators.items()):
        _plane(ax, X, y)
        plots.boundary(ax, w)
        gamma = np.asarray(margin(w, X, y)).item()
        across = w / np.hypot(*w)
        along = np.array([-across[1], across[0]]) * 3 * np.abs(X).max()
        corners = [a * along + b * gamma * across for a, b in [(1, 1), (1, -1), (-1, -1), (-1, 1)]]
        ax.fill(*np.transpose(corners), color=BLUE, alpha=0.15, linewidth=0, label="margin")
        ax.set_title(f"{name}: margin {gamma:.2f}")
    plots.legend(figure, columns=4)
    return figure
