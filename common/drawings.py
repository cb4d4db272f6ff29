"""Judges a drawing by its geometry: where its points, lines and arrows are, and how they differ."""

import colorsys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from common import drawing_mistakes as slips
from common import easel
from common.mistakes import ROWS_FOR_POINTS
from common.sketches import Look, Sketch, Stroke
from svmkit import verdicts
from svmkit.replies import Array, Reply, brief
from svmkit.student import Student
from svmkit.verdicts import MOST_MARKS, Failure, Mistake

HALF_MARKS = 0.5
AT_THE_ORIGIN = 0.2  # room for the width of an arrow's shaft
SAME_WAY = np.cos(np.radians(3))
LONG = 5  # a shorter stroke may be any kind of ornament


class _GivenAxes:
    """Stands for the first argument, which is made beside the student's code."""

    def __repr__(self) -> str:
        return "ax"


@dataclass(frozen=True)
class Drawing:
    """One panel that a student drew. A wrong geometry fails, and a lesser fault keeps marks."""

    student: Student
    reply: Reply
    sketch: Sketch
    which: str = ""

    def about(self, which: str) -> "Drawing":
        """The same panel, whose failures say which of several it is."""
        return replace(self, which=f"{which}, ")

    def failure(self, found: str, should: str, mistake: Mistake, credit: float = 0.0) -> Failure:
        told = replace(self.reply, story=f"{self.reply.story}\nDrawn:     {self.which}{found}")
        return told.failure(should, mistake, credit)

    def note(self, found: str, should: str, mistake: Mistake, credit: float) -> None:
        self.student.fall_short(self.failure(found, should, mistake, credit))

    def require_points(self, X: Array) -> None:
        shown = self.sketch.shows(X)
        if not shown.all():
            cause = slips.POINTS_MISSING
            if self.sketch.shows(X[::-1]).all():
                cause = slips.COORDINATES_SWAPPED
            elif not shown.any() and self.sketch.shows(X[:, :2].T).any():
                cause = ROWS_FOR_POINTS
            found = f"{shown.sum()} of the {len(shown)} points"
            raise self.failure(found, f"a mark at {_pair(X[:, shown.argmin()])} too", cause)
        joins = [
            line
            for line in self.sketch.lines()
            if all(np.hypot(*(X.T - end).T).min() < 1e-3 for end in line.ends)
        ]
        if len(joins) > 2:
            self.note("lines from point to point", "marks alone", slips.POINTS_JOINED, HALF_MARKS)

    def require_classes(self, X: Array, y: Array) -> None:
        """Something about the marks has to be the same within each class, and differ between."""
        looks = [self.sketch.looks_at(point) for point in X.T]
        traits: list[Callable[[Look], object]] = [
            lambda look: look.shape,
            lambda look: look.size,
            lambda look: look.face,
            lambda look: look.edge,
            lambda look: _hue(look.face),
        ]
        for trait in traits:
            seen = [tuple(map(trait, marks)) for marks in looks]
            if len(set(seen)) == len(set(zip(seen, y))) == len(set(y)):
                return
        should = "one look for class +1, and another for class −1"
        if len(set(looks)) == 1:
            raise self.failure("points that all look the same", should, slips.ONE_COLOUR)
        raise self.failure("looks that do not follow y", should, slips.CLASSES_MIXED)

    def require_standing_out(self, X: Array, y: Array, support: Array) -> None:
        looks = [self.sketch.looks_at(point) for point in X.T]
        others = [i for i in range(len(y)) if i not in support]
        should = f"the points {brief(np.sort(support))} should stand out, and no others"
        if len(set(zip(looks, y))) == len(set(y)):
            raise self.failure("no point that stands out", should, slips.NONE_STAND_OUT)
        for i in support:
            for j in others:
                if looks[i] == looks[j]:
                    found = f"point {i} just like point {j}"
                    raise self.failure(found, should, slips.WRONG_ONES_STAND_OUT)
                if y[i] == y[j] and _is_fainter(looks[i], looks[j]):
                    found = f"point {j} more boldly than point {i}"
                    raise self.failure(found, should, slips.WRONG_ONES_STAND_OUT)
        self.require_classes(X[:, others], y[others])

    def require_none_fainter(self, X: Array, y: Array, support: Array, clear: Array) -> None:
        """Where marking the support vectors is optional, it may not be done the wrong way round."""
        for i, j in product(support, clear):
            looks = self.sketch.looks_at(X[:, i]), self.sketch.looks_at(X[:, j])
            if y[i] == y[j] and _is_fainter(*looks):
                found, should = f"point {j} more boldly than point {i}", "support vectors in bold"
                self.note(found, should, slips.WRONG_ONES_STAND_OUT, HALF_MARKS)

    def require_coordinate_axes(self) -> None:
        should = "the lines x₁ = 0 and x₂ = 0, dashed"
        axes = [[s for s in self.sketch.strokes if s.lies_on(normal)] for normal in np.eye(2)]
        if not all(axes):
            found = "only one coordinate axis" if any(axes) else "no coordinate axis"
            self.note(found, should, slips.AXES_MISSING, HALF_MARKS)
        elif not all(any(stroke.dashes for stroke in axis) for axis in axes):
            self.note("a solid coordinate axis", should, slips.AXES_SOLID, MOST_MARKS)

    def require_boundary(self, w: Array) -> list[Stroke]:
        """Return the strokes that show it. Where there is no line, the rim of a shade will do."""
        lines = [line for line in self.sketch.lines() if _could_be_meant(line, w)]
        candidates = [line for line in lines if not _is_shaft(line, w)] or self.sketch.rims()
        if right := [line for line in candidates if line.lies_on(w)]:
            return right
        should = f"the line {_equation(w, 0)}"
        lookalikes = {
            slips.SLOPE_SIGN_LOST: [w[0], -w[1]],
            slips.SLOPE_INVERTED: [w[1], w[0]],
            slips.ALONG_W: [w[1], -w[0]],
        }
        for mistake, normal in lookalikes.items():
            if alike := [line for line in lines if line.lies_on(normal)]:
                raise self.failure(_described(alike), should, mistake)
        cause = slips.BOUNDARY_MISPLACED if lines else slips.BOUNDARY_MISSING
        if len(lines) == 2 and all(line.lies_on(w, 1) or line.lies_on(w, -1) for line in lines):
            cause = slips.BOUNDARY_MISSING
        raise self.failure(_described(lines), should, cause)

    def require_supporting_lines(self, w: Array, boundary: list[Stroke]) -> None:
        lines = [
            line
            for line in self.sketch.lines()
            if _could_be_meant(line, w) and not line.lies_on(w) and not _runs_along(line, w)
        ]
        candidates = lines or self.sketch.rims()
        sides = [[line for line in candidates if line.lies_on(w, value)] for value in (1, -1)]
        should = f"the lines {_equation(w, 1)} and {_equation(w, -1)}"
        if not all(sides):
            raise self.failure(_described(lines), should, _why_not_supporting(lines, w))
        styles = {line.style for side in sides for line in side if not line.is_rim}
        if all(line.style in styles for line in boundary):
            should = "a boundary that looks different from the other two"
            self.note("three lines in one style", should, slips.ONE_STYLE, MOST_MARKS)

    def require_no_rival(self, w: Array, values: Sequence[float]) -> None:
        """No other long line may pass for one of the lines w·x = value."""
        lines = self.sketch.lines()
        meant = [line for line in lines if any(line.lies_on(w, value) for value in values)]
        styles = {line.style for line in meant}
        rivals = [
            line
            for line in lines
            if line not in meant and line.length > LONG and not line.is_upright_or_level
            if line.style in styles or not (line.is_normal_to(w) or _runs_along(line, w))
            if not _is_shaft(line, w)
        ]
        if rivals:
            should = "no other line that could be taken for the boundary or its margin"
            self.note(f"also {_described(rivals)}", should, slips.STRAY_LINES, HALF_MARKS)

    def require_arrow(self, w: Array) -> None:
        """It may have any length, and be put together from a line and a head."""
        arrows, should = self.sketch.arrows, f"an arrow from (0, 0) towards {_pair(w)}"
        if any(_leads_along(tail, tip, w) for tail, tip in arrows):
            return
        shafts = [stroke for stroke in self.sketch.strokes if _is_shaft(stroke, w)]
        if any(self._has_head(shaft) for shaft in shafts):
            return
        if len(arrows):
            tail, tip = arrows[0]
            backwards = _leads_along(tip, tail, w) or _leads_along(tail, tip, -w)
            cause = slips.ARROW_REVERSED if backwards else slips.ARROW_MISPLACED
            self.note(f"an arrow from {_pair(tail)} to {_pair(tip)}", should, cause, HALF_MARKS)
        elif shafts:
            self.note("a line with no head", should, slips.ARROW_MISSING, MOST_MARKS)
        else:
            self.note("no arrow", should, slips.ARROW_MISSING, HALF_MARKS)

    def _has_head(self, shaft: Stroke) -> bool:
        tip = max(shaft.ends, key=np.linalg.norm)
        barbs = [end for other in self.sketch.strokes if other is not shaft for end in other.ends]
        marks = [at for at, look in zip(self.sketch.places, self.sketch.looks) if look.size]
        return any(np.hypot(*(place - tip)) < shaft.length / 4 for place in [*barbs, *marks])


class Sitting:
    """Has one function draw several examples. The feedback shows the first, or the one at fault."""

    def __init__(self, student: Student, name: str, kit: str, whole_figure: bool = False) -> None:
        student.forbid(name, "common", f"{kit}.figures")
        self._student, self._name, self._whole_figure = student, name, whole_figure

    @contextmanager
    def example(self, **arguments: Any) -> Iterator[list[Drawing]]:
        """Give the panels that the function draws from these arguments, for the block to judge."""
        student = self._student
        is_first, faults = student.keeps_drawings and not student.drawing, len(student.shortfalls)
        try:
            drawings = self._draw(arguments, picture=is_first)
        except Failure as failure:
            if self._wants_rows(failure, arguments):
                failure.verdict = replace(failure.verdict, mistake=ROWS_FOR_POINTS)
            raise
        try:
            yield drawings
        except Failure:
            self._show_instead(arguments, not is_first)
            raise
        self._show_instead(arguments, not is_first and faults == 0 < len(student.shortfalls))

    @contextmanager
    def special_case(self, mistake: Mistake) -> Iterator[None]:
        """Whatever fails in the block has this cause, and costs only a part of the marks."""
        try:
            yield
        except Failure as failure:
            failure.verdict = replace(failure.verdict, mistake=mistake, credit=MOST_MARKS)
            self._student.fall_short(failure)

    def _draw(self, arguments: dict[str, Any], picture: bool) -> list[Drawing]:
        read: Callable[..., Any] = easel.panels_and_picture if picture else easel.panels
        if not self._whole_figure:
            read = easel.sketch_and_picture if picture else easel.sketch
            arguments = {"ax": _GivenAxes(), **arguments}
        reply = self._student.call_through(read, self._name, **arguments)
        try:
            sketches = [Sketch.of(panel) for panel in reply.value["panels"]]
            self._student.show(reply.value.get("png"))
        except (TypeError, KeyError, ValueError, IndexError, OverflowError):
            raise reply.failure("a drawing that can be read", verdicts.WRONG_TYPE) from None
        is_blank = all(sketch.is_blank for sketch in sketches)
        reply.require(not is_blank, "a drawing, but there is nothing to see", slips.NOTHING_DRAWN)
        return [Drawing(self._student, reply, sketch) for sketch in sketches]

    def _show_instead(self, arguments: dict[str, Any], wanted: bool) -> None:
        if wanted and self._student.keeps_drawings:
            with suppress(Failure):
                self._draw(arguments, picture=True)

    def _wants_rows(self, failure: Failure, arguments: dict[str, Any]) -> bool:
        """Whether a function that stopped with an error draws the points once they are rows."""
        stopped = failure.verdict.mistake in (verdicts.RAISED, verdicts.SHAPES_CLASH)
        if stopped and "X" in arguments:
            with suppress(Failure):
                X = arguments["X"]
                return bool(self._draw(arguments | {"X": X.T}, False)[0].sketch.shows(X).all())
        return False


def _could_be_meant(line: Stroke, w: Array) -> bool:
    """Upright and level lines are a grid or a frame, unless the boundary runs that way."""
    return line.is_normal_to(w) or not line.is_upright_or_level


def _runs_along(line: Stroke, w: Array) -> bool:
    return line.is_normal_to([-w[1], w[0]])


def _leads_along(tail: Array, tip: Array, w: Array) -> bool:
    step = tip - tail
    cosine = step @ w / max(np.linalg.norm(step) * np.linalg.norm(w), 1e-300)
    return bool(np.linalg.norm(tail) <= AT_THE_ORIGIN and cosine >= SAME_WAY)


def _is_shaft(line: Stroke, w: Array) -> bool:
    return _leads_along(line.ends[0], line.ends[1], w) or _leads_along(
        line.ends[1], line.ends[0], w
    )


def _why_not_supporting(lines: list[Stroke], w: Array) -> Mistake:
    length = float(np.linalg.norm(w))
    if all(line.lies_on(w, 1) or line.lies_on(w, -1) for line in lines):
        return slips.ONE_LINE_MISSING if lines else slips.LINES_MISSING
    lookalikes = {
        slips.DISTANCE_OF_ONE: [length],
        slips.SHIFTED_VERTICALLY: [w[1], w[1] / length],
        slips.BAND_OUT_OF_SCALE: [2, 0.5, 1 / length, length**2],
    }
    for mistake, values in lookalikes.items():
        for value in values:
            if all(line.lies_on(w, value) or line.lies_on(w, -value) for line in lines):
                return mistake
    return slips.LINES_MISPLACED


def _is_fainter(marks: tuple[Look, ...], others: tuple[Look, ...]) -> bool:
    """Whether a point has less of something that catches the eye, and more of nothing."""

    def boldness(looks: tuple[Look, ...], with_colour: bool) -> Array:
        darkness = max(3 - sum(look.face) for look in looks) if with_colour else 0
        ring = max(look.width * max(0, sum(look.face) - sum(look.edge)) for look in looks)
        return np.array([len(looks), looks[-1].size, darkness, ring])

    hues = {_hue(look.face) for look in (*marks, *others)} - {None}
    more = boldness(marks, len(hues) < 2) - boldness(others, len(hues) < 2)
    is_reshaped = not {look.shape for look in marks} <= {look.shape for look in others}
    is_recoloured = len(hues) > 1 and len(marks) == len(others) and abs(more[1]) < 0.05
    return bool(more.min() < -0.05 and more.max() < 0.05 and not is_reshaped and not is_recoloured)


def _hue(colour: tuple[float, ...]) -> int | None:
    """Which of six hues a colour is nearest to. A grey has none."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*np.clip(np.nan_to_num(colour), 0, 1))
    return round(6 * hue) % 6 if saturation > 0.05 else None


def _pair(point: Array) -> str:
    return brief(tuple(np.round(point, 2)))


def _equation(normal: Array, value: float) -> str:
    if abs(normal[1]) < 1e-6 * abs(normal[0]):
        return f"x₁ = {round(value / normal[0], 2) + 0.0:.3g}"
    slope, height = (round(part / normal[1], 3) + 0.0 for part in (-normal[0], value))
    if not slope:
        return f"x₂ = {height:.3g}"
    return f"x₂ = {slope:.3g} x₁" + (
        f" {'+-'[int(height < 0)]} {abs(height):.3g}" if height else ""
    )


def _described(lines: list[Stroke]) -> str:
    equations = list(dict.fromkeys(_equation(line.normal, line.offset) for line in lines))
    return " and ".join(equations[:3]) or "no such line"
