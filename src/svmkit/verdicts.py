"""What a check concludes, and the mistakes that any exercise can meet."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

Picture = Callable[[Any], object]  # draws on the matplotlib axes that it is given

MOST_MARKS = 0.75  # the share earned by the right method, stopped too early


@dataclass(frozen=True)
class Mistake:
    """A likely cause: a short name for the class report, and a hint for the student."""

    name: str
    hint: str
    observed: bool = False  # its name says what the result shows, and not how that came about


NOT_DONE = Mistake("not done yet", "Write your code in the exercise's cell, then run that cell.")
UNKNOWN = Mistake(
    "unrecognised mistake",
    "Work this example by hand from the lesson's formula, and compare each step with your code.",
)
WRONG_TYPE = Mistake("wrong type", "Compare what you return with the exercise's description.")
NO_RETURN = Mistake("nothing returned", "The function ends without reaching a `return`.")
WRONG_SHAPE = Mistake("wrong shape", "Print the `.shape` of each array on the way to the result.")
NOT_FINITE = Mistake("nan or infinity", "Look for a division by zero or a value that overflows.")
RAISED = Mistake("exception", "Make the same call in a new cell to see the whole traceback.")
SHAPES_CLASH = Mistake(
    "shapes do not fit",
    "Print the shapes on that line, and compare them with those that the exercise states.",
)
# For checks of format 1. A course of today has its own, in common/.
ROWS_FOR_POINTS = Mistake(
    "rows taken for points", "X has shape (d, n): in this course a point is a column, not a row."
)
TOO_SLOW = Mistake(
    "did not finish",
    "Look for a loop whose stopping condition is never met. If it does end, it is only too slow: "
    "look for work that is repeated, or for a loop that NumPy could do at once.",
)
TOO_BIG = Mistake("out of memory", "Look for an array far larger than the data.")
ENDLESS_OUTPUT = Mistake("endless printing", "Look for a `print` inside a loop that never ends.")
EXITED = Mistake("Python was stopped", "Remove any call to `exit`, and use `return` instead.")
ASKED_FOR_INPUT = Mistake("asks for input", "Nobody can type during a check: remove `input()`.")
TYPED_IN = Mistake(
    "answer typed in",
    "The result does not depend on the arguments. Compute it from them, so that it is right "
    "for any data.",
)
READS_GLOBAL = Mistake(
    "reads a notebook variable",
    "Use the arguments, also inside helper functions, so that it works on any data.",
)
LIBRARY_DOES_THE_WORK = Mistake(
    "a library does the work", "This exercise asks you to write that part yourself."
)
EARLIER_EXERCISE = Mistake("follows from an earlier exercise", "Mend that one first.")


@dataclass(frozen=True)
class Verdict:
    """A share of an exercise's marks, from 0 to 1, and the reason for it."""

    credit: float
    evidence: str = ""
    mistake: Mistake | None = None
    picture: Picture | None = None
    drawing: str = ""  # what the student's function drew: a PNG, in base64
    difference: str = ""  # between the result and the right one, in words
    by_resemblance: bool = False  # the mistake is named only for the value that came back
    where: str = ""  # the places of a slip, in words
    lines: tuple[str, ...] = ()  # the text of the suspect lines, likeliest first
    slip: str = ""  # its kind, if one small edit would make the answer right

    @property
    def message(self) -> str:
        if self.mistake is None:
            return self.evidence or "Correct."
        label = "Status" if self.mistake == NOT_DONE else "Likely cause"
        cause = f"{label}: {self.mistake.name}. {self.mistake.hint}"
        if self.mistake == UNKNOWN:
            cause = f"What to try: {self.mistake.hint}"
        if self.where and self.mistake in (UNKNOWN, RAISED):  # the place says more
            cause = ""
        differs = self.difference and f"Differs:   {self.difference}"
        return "\n".join(filter(None, [self.evidence, differs, cause, self.where]))


class Failure(Exception):
    """Ends a check at the first thing that is wrong."""

    def __init__(
        self,
        evidence: str,
        mistake: Mistake = UNKNOWN,
        credit: float = 0.0,
        picture: Picture | None = None,
    ) -> None:
        super().__init__(evidence)
        self.verdict = Verdict(credit, evidence, mistake, picture)


@contextmanager
def blame(causes: Mapping[Any, Mistake]) -> Iterator[None]:
    """Inside the block, give a more exact cause to a general mistake, or to an error's wording.

    For example `{TOO_SLOW: NO_EPOCH_CAP, "ZeroDivisionError": COUNT_FROM_ONE}`.
    """
    try:
        yield
    except Failure as failure:
        found = failure.verdict
        for sign, cause in causes.items():
            if sign in found.evidence if isinstance(sign, str) else sign == found.mistake:
                failure.verdict = replace(found, mistake=cause)
        raise
