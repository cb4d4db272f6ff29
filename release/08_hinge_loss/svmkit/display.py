"""Puts a figure in a notebook, with a text alternative and perhaps a slider."""

import html
import io
from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from svmkit.plots import new_axes
from svmkit.verdicts import Picture


def png(figure: Figure) -> bytes:
    """The figure on white, which reads in a dark theme as well as in a light one."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90, facecolor="white", metadata={"Software": None})
    return image.getvalue()


def picture_png(picture: Picture) -> bytes:
    figure, ax = new_axes()
    picture(ax)
    return png(figure)


def show(figure: Figure, description: str) -> None:
    """Show a figure. The description tells a reader who cannot see it what it shows."""
    _show_image(png(figure), description)
    _caption(description)


def show_picture(picture: Picture, description: str) -> None:
    _show_image(picture_png(picture), description)


def slider(
    draw: Callable[[Any], Figure],
    label: str,
    values: Sequence[float],
    start: float,
    description: str,
) -> None:
    """Show `draw(start)`, and draw it again whenever the slider moves to another value."""
    from ipywidgets import SelectionSlider  # slow to import, and not needed for grading

    control = SelectionSlider(
        options=[(f"{value:.3g}", value) for value in values],
        value=min(values, key=lambda value: abs(value - start)),
        description=label,
        continuous_update=False,
        layout={"width": "32em"},
    )
    still = {"text/plain": f"[In JupyterLab, a slider for {label} appears here.]"}
    display(control._repr_mimebundle_() | still, raw=True)
    # An ordinary output, not a part of the widget, so it is saved with the notebook.
    image = _show_image(png(draw(control.value)), description, display_id=True).display_id
    control.observe(
        lambda move: _show_image(png(draw(move.new)), description, display_id=image, update=True),
        names="value",
    )
    _caption(description)


def _show_image(image: bytes, description: str, **options: Any) -> Any:
    bundle = {"image/png": image, "text/plain": f"[Figure: {description}]"}
    return display(bundle, metadata={"image/png": {"alt": description}}, raw=True, **options)


def _caption(description: str) -> None:
    # JupyterLab drops an image's alt text, so the description also stands below the figure.
    caption = f'<p style="max-width: 46em"><em>{html.escape(description)}</em></p>'
    display({"text/html": caption, "text/plain": description}, raw=True)
