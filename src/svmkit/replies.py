"""A value that came back from a student, with the means to test it and to explain a failure."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmkit.differences import difference
from svmkit.plain import Opaque
from svmkit.verdicts import (
    NO_RETURN,
    NOT_FINITE,
    UNKNOWN,
    WRONG_SHAPE,
    WRONG_TYPE,
    Failure,
    Mistake,
    Picture,
)

Array = NDArray[Any]
Shape = tuple[int, ...]

LARGEST_SHOWN = 48  # entries; a larger array is described by its shape
WHOLE_RESULT = Mistake(
    "the solver's whole result returned",
    "`minimize` returns a report. The solution is one of its fields.",
    observed=True,
)


def brief(value: Any) -> str:
    """Write a value on one line, as a student would type it."""
    if isinstance(value, np.ndarray):
        if value.size > LARGEST_SHOWN:
            return f"<array of shape {value.shape}>"
        return brief(value.tolist())
    if isinstance(value, list | tuple):
        if len(value) > LARGEST_SHOWN:
            return f"<{type(value).__name__} of {len(value)} items>"
        items = ", ".join(map(brief, value))[:1000]
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, float | np.floating):
        return f"{value + 0.0:.6g}"
    return repr(value.item() if isinstance(value, np.generic) else value)[:200]


def exact(value: Any) -> str:
    """Write a value as code that gives it again."""
    if isinstance(value, np.ndarray):
        if value.size > LARGEST_SHOWN:
            return f"<an array of shape {value.shape}, too large to show>"
        entries = re.sub(r"(\d\.)0\b", r"\1", exact(value.tolist()))
        return f"np.array({entries})" if value.size else f"np.empty({value.shape})"
    if isinstance(value, list | tuple):
        if len(value) > LARGEST_SHOWN:
            return f"<a {type(value).__name__} of {len(value)} items, too large to show>"
        items = ", ".join(map(exact, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{exact(key)}: {exact(each)}" for key, each in value.items()) + "}"
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(value.item() if isinstance(value, np.generic) else value)


def describe_call(name: str, arguments: Mapping[str, Any]) -> str:
    """A call to paste into a cell. It goes by position, as a student may rename the parameters."""
    # No line break may fall inside the comment.
    names = f"# {', '.join(arguments)}".replace(" ", "\N{NO-BREAK SPACE}") if arguments else ""
    return f"Called:    {name}({', '.join(map(exact, arguments.values()))})  {names}".rstrip()


def close(value: ArrayLike, expected: ArrayLike, tol: float = 1e-6) -> bool:
    """Whether the shapes agree, and the entries to `tol` times the largest one (at least 1)."""
    found, wanted = np.asarray(value, float), np.asarray(expected, float)
    if found.shape != wanted.shape:
        return False
    return bool(np.all(np.abs(found - wanted) <= tol * np.abs(wanted).max(initial=1.0)))


class AnyOf:
    """The results of a mistake that comes in several forms."""

    def __init__(self, *forms: ArrayLike) -> None:
        self.forms = forms


@dataclass(frozen=True)
class Reply:
    """Plain data from a student. Each test raises a `Failure` that tells the whole story."""

    value: Any
    story: str  # what was called and what came back
    label: str = "the result"
    picture: Picture | None = field(default=None, compare=False)
    changed: tuple[str, ...] = ()  # the arguments that the call changed in place
    call: tuple[str, Mapping[str, Any]] | None = field(default=None, compare=False)

    def failure(self, should: str, mistake: Mistake = UNKNOWN, credit: float = 0.0) -> Failure:
        return Failure(f"{self.story}\nExpected:  {should}", mistake, credit, self.picture)

    def require(self, holds: object, should: str, mistake: Mistake = UNKNOWN) -> None:
        if not holds:
            raise self.failure(should, mistake)

    def illustrated(self, picture: Picture | None) -> "Reply":
        """The same reply, whose failures come with a picture."""
        return replace(self, picture=picture)

    def unpack(self, *labels: str) -> list["Reply"]:
        """Split a returned tuple into one reply for each label."""
        parts = self.value
        if isinstance(parts, np.ndarray) and parts.ndim > 1:
            parts = list(parts)
        if not isinstance(parts, tuple | list) or len(parts) != len(labels):
            raise self._wrong_type(f"{len(labels)} values, ({', '.join(labels)})")
        return [replace(self, value=part, label=label) for part, label in zip(parts, labels)]

    def numbers(self) -> Array:
        """The value as an array of finite floats, of any shape."""
        try:
            array = np.asarray(self.value)
        except ValueError:  # rows of different lengths
            array = np.asarray(None)
        if array.dtype.kind not in "biuf":
            raise self._wrong_type(f"{self.label} should consist of numbers")
        self.require(np.isfinite(array).all(), f"{self.label} should be finite", NOT_FINITE)
        return array.astype(float)

    def array(self, shape: Shape, shapes: Mapping[Shape, Mistake] | None = None) -> Array:
        """The value in the given shape. Axes of length 1 are free; `shapes` names wrong ones."""
        array = self.numbers()
        if array.squeeze().shape != tuple(size for size in shape if size != 1):
            wanted = f"have shape {shape}" if shape else "be one number"
            should = f"{self.label} should {wanted}, but its shape is {array.shape}"
            raise self.failure(should, (shapes or {}).get(array.squeeze().shape, WRONG_SHAPE))
        return array.reshape(shape)

    def number(self) -> float:
        return float(self.array(()))

    def expect(
        self,
        expected: ArrayLike,
        because: str = "",
        lookalikes: Mapping[Mistake, ArrayLike | AnyOf] | None = None,
        tol: float = 1e-6,
    ) -> None:
        """Require the value `expected`. `lookalikes` holds what each known mistake would give."""
        wanted = np.asarray(expected, float)
        found = self.numbers().squeeze()
        should = f"{self.label} should be {brief(wanted)}" + (f", {because}" if because else "")
        if close(found, wanted.squeeze(), tol):
            return
        cause = next(
            (
                mistake
                for mistake, lookalike in (lookalikes or {}).items()
                for form in (lookalike.forms if isinstance(lookalike, AnyOf) else [lookalike])
                if close(found, np.squeeze(form), tol)
            ),
            UNKNOWN,
        )
        if cause == UNKNOWN or found.shape == wanted.squeeze().shape:
            how = difference(self.array(wanted.shape), wanted, tol)
        else:
            how = f"its shape is {found.shape}, and should be {wanted.shape}"
        failure = self.failure(should, cause)
        failure.verdict = replace(failure.verdict, difference=how, by_resemblance=True)
        raise failure

    def _wrong_type(self, should: str) -> Failure:
        if self.value is None and self.label == "the result":
            return self.failure(should, NO_RETURN)
        whole_result = isinstance(self.value, Opaque) and self.value.type_name == "OptimizeResult"
        return self.failure(should, WHOLE_RESULT if whole_result else WRONG_TYPE)
