"""The figures of lesson 2."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from common import plots
from svmkit.replies import Array


def _plane(ax: Axes, X: Array, y: Array, support: ArrayLike | None = None) -> None:
    plots.frame(ax, X, pad=0.08)
    plots.origin_axes(ax)
    plots.points(ax, X, y, support)


def _close_up(ax: Axes) -> None:
    ax.set(xlim=(-2.5, 3.5), ylim=(-2.8, 3.2), title="close to the origin")


def separators(X: Array, y: Array) -> Figure:
    """Two boundaries that both separate the points."""
    figure, axes = plots.new_axes(1, 2, size=(8.4, 4.7))
    for ax in axes:
        _plane(ax, X, y)
        plots.boundary(ax, (14, -5), label="one separator")
        plots.boundary(ax, (16, -5), label="another", color=plots.BLUE, linestyle="-.")
    axes[0].set(title="all 20 points")
    axes[1].set(xlim=(-0.5, 6.5), ylim=(4, 11), title="the top, enlarged")
    plots.legend(figure, columns=4)
    return figure


def street() -> Figure:
    """A sketch of the margin: the boundary, its two supporting hyperplanes and its width."""
    X = np.array([[1.5, 0, 2.4, 1.4, -1.5, -2.3, -0.6], [-0.5, 1, 1, 2, 0.5, -0.9, -2]])
    y, w = np.repeat([1, -1], [4, 3]), np.ones(2)
    figure, ax = plots.new_axes(size=(7.0, 4.2))
    _plane(ax, X, y)
    plots.boundary(ax, w, margins=True)
    plots.arrow(ax, w)
    span = {"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (1.9, -0.9), (0.9, -1.9), arrowprops=span)
    ax.text(1.53, -1.03, "width", ha="center", va="center", rotation=45)
    plots.legend(figure)
    return figure


def matrix(Q: ArrayLike) -> Figure:
    figure, ax = plots.new_axes(size=(5.6, 4.4))
    entries = np.asarray(Q, float)
    largest, ticks = np.abs(entries).max(), range(0, len(entries), 2)
    image = ax.imshow(entries, cmap="PuOr_r", vmin=-largest, vmax=largest)
    ax.set(xlabel="point $j$", ylabel="point $i$", xticks=ticks, yticks=ticks)
    figure.colorbar(image, label="$Q_{ij}$")
    return figure


def bowl(objective: Callable[[Array, Array], float], Q: Array, alpha: ArrayLike) -> Figure:
    """The contours of an objective in two multipliers, and where a solver ended."""
    figure, ax = plots.new_axes(size=(7.6, 4.0))
    first, second = np.linspace(-0.6, 2.6, 41), np.linspace(-1.2, 1.2, 31)
    heights = [[np.squeeze(objective(np.array([a, b]), Q)) for a in first] for b in second]
    levels = [-0.6, -0.5, -0.3, 0, 0.5, 1.5, 3]
    contours = ax.contour(first, second, heights, levels, colors=plots.GREY, linestyles="-")
    ax.clabel(contours, fontsize=8)
    ax.plot([], [], color=plots.GREY, label="contours of $f$")
    ax.fill_between([0, first[-1]], 0, second[-1], color=plots.BLUE, alpha=0.12, label="allowed")
    ax.plot(*np.linalg.solve(Q, np.ones(2)), "kx", markersize=8, label="lowest point of all")
    ax.plot(*np.ravel(alpha), "*", color=plots.BLUE, markersize=15, label="your solution")
    ax.set(aspect="equal", xlabel=r"$\alpha_0$", ylabel=r"$\alpha_1$")
    plots.legend(figure)
    return figure


def solution(X: Array, y: Array, w: ArrayLike, support: Iterable[int]) -> Figure:
    figure, axes = plots.new_axes(1, 2, size=(8.4, 5.0))
    for ax in axes:
        _plane(ax, X, y, np.ravel(list(support)))
        plots.boundary(ax, w, margins=True)
        plots.arrow(ax, w)
    axes[0].set(title="all 20 points")
    _close_up(axes[1])
    plots.legend(figure, columns=4)
    return figure


def slackness(alpha: ArrayLike, margins: ArrayLike, y: Array) -> Figure:
    """Each point's multiplier against its margin."""
    figure, ax = plots.new_axes(size=(7.0, 3.6))
    for (label, (colour, marker)), size in zip(plots.CLASS_STYLES.items(), (110, 22)):
        chosen, name = y == label, f"class {label:+}".replace("-", "−")
        where = np.ravel(margins)[chosen], np.ravel(alpha)[chosen]
        ax.scatter(*where, size, colour, marker=marker, edgecolors="white", label=name, zorder=3)
    ax.axvline(1, color=plots.GREY, linestyle="--", linewidth=1, label="on the margin")
    ax.set(xlabel=r"margin $y_i\,w^\top x_i$", ylabel=r"multiplier $\alpha_i$")
    ax.set_xlim(left=0)
    plots.legend(figure)
    return figure


def multipliers(alphas: Mapping[str, ArrayLike]) -> Figure:
    """Two sets of multipliers, side by side."""
    figure, ax = plots.new_axes(size=(7.6, 3.4))
    styles = [(-0.2, plots.BLUE, ""), (0.2, "#e0a030", "///")]
    for (label, alpha), (shift, colour, hatch) in zip(alphas.items(), styles):
        index = np.arange(np.size(alpha))
        ax.bar(index + shift, np.ravel(alpha), 0.4, color=colour, hatch=hatch, label=label)
    ax.set(xlabel="point $i$", ylabel=r"multiplier $\alpha_i$", xticks=index)
    plots.legend(figure, columns=2)
    return figure
