"""Runs the checks of one lesson on one student, so that one mistake costs once."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, update_wrapper
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from svmkit import verdicts
from svmkit.student import Student
from svmkit.verdicts import Failure, Verdict

Check = Callable[[Student], None]
AnyCheck = TypeVar("AnyCheck", bound=Callable[..., None])

DEFAULT_SEED = 1995

# Causes that say little, so that a look at the code itself may improve on them.
_VAGUE = (verdicts.UNKNOWN, verdicts.WRONG_SHAPE, verdicts.SHAPES_CLASH, verdicts.RAISED)


def checks_in(module: ModuleType) -> dict[str, Callable[..., None]]:
    """The module's `check_<exercise>` functions by exercise, in the order of their definition."""
    return {
        name.removeprefix("check_"): check
        for name, check in vars(module).items()
        if name.startswith("check_") and getattr(check, "__module__", "") == module.__name__
    }


def builds_on(*exercises: str) -> Callable[[AnyCheck], AnyCheck]:
    """Name what an exercise without a function depends on. A function's code shows it."""

    def attach(check: AnyCheck) -> AnyCheck:
        vars(check)["builds_on"] = exercises
        return check

    return attach


def may_change(*arguments: str) -> Callable[[AnyCheck], AnyCheck]:
    """Name the arguments that the exercise allows a function to change in place."""

    def attach(check: AnyCheck) -> AnyCheck:
        vars(check)["may_change"] = arguments
        return check

    return attach


class Judge:
    """`stand_ins` are right versions of exercises, used in place of a student's wrong ones."""

    def __init__(
        self,
        student: Student,
        checks: Mapping[str, Check],
        stand_ins: Mapping[str, Callable[..., Any]] | None = None,
    ) -> None:
        self._student, self._checks, self._stand_ins = student, checks, stand_ins or {}
        self._verdicts: dict[str, Verdict] = {}

    @classmethod
    def hidden(cls, student: Student, module: ModuleType, seed: int) -> "Judge":
        """For a module of hidden checks, each of which also takes the seed."""
        checks = {
            name: update_wrapper(partial(check, seed=seed), check)
            for name, check in checks_in(module).items()
        }
        return cls(student, checks, getattr(module, "STAND_INS", {}))

    def verdict(self, name: str) -> Verdict:
        if name not in self._verdicts:
            self._verdicts[name] = self._judge(name)
        return self._verdicts[name]

    def _judge(self, name: str) -> Verdict:
        uses = self._student.reach(name)
        used = [*uses["functions"], *getattr(self._checks[name], "builds_on", ())]
        earlier = list(self._checks)[: list(self._checks).index(name)]
        broken = [other for other in earlier if other in used and self.verdict(other).credit < 1]
        listed = " and ".join(f"`{other}`" for other in broken)
        replaceable = all(o in self._stand_ins and o in uses["functions"] for o in broken)
        if broken and replaceable:
            helped = self._run(name, uses, {other: self._stand_ins[other] for other in broken})
            if helped.credit == 1:
                return Verdict(1.0, f"Correct, given a right {listed}: that mistake costs once.")
            # Two slips can cancel, so the student's own functions get their turn.
            return max(helped, self._run(name, uses, {}), key=lambda verdict: verdict.credit)
        verdict = self._run(name, uses, {})
        if not broken or verdict.credit == 1 or verdict.mistake == verdicts.NOT_DONE:
            return verdict
        does = "does" if len(broken) == 1 else "do"
        evidence = f"{verdict.evidence}\nIt builds on {listed}, which {does} not pass yet."
        return replace(verdict, evidence=evidence, mistake=verdicts.EARLIER_EXERCISE)

    def _run(
        self, name: str, uses: dict[str, list[str]], stand_ins: Mapping[str, Callable[..., Any]]
    ) -> Verdict:
        student = self._student
        student.stand_ins, student.shortfalls, student.drawing = stand_ins, [], ""
        try:
            with np.errstate(all="ignore"):  # a wrong answer may hold huge numbers
                self._checks[name](student)
        except Failure as failure:
            student.fall_short(failure)
        finally:
            student.stand_ins = {}
        if not student.shortfalls:
            return Verdict(1.0, drawing=student.drawing)
        worst = min((each.verdict for each in student.shortfalls), key=lambda v: v.credit)
        return replace(_in_view_of_the_code(worst, name, uses), drawing=student.drawing)


def _in_view_of_the_code(verdict: Verdict, name: str, uses: dict[str, list[str]]) -> Verdict:
    """Sharpen a diagnosis by what the function reads and what it ignores."""
    if verdict.mistake in (verdicts.NOT_DONE, verdicts.NO_RETURN, verdicts.LIBRARY_DOES_THE_WORK):
        return verdict
    parameters, unused, vague = uses["parameters"], uses["unused"], verdict.mistake in _VAGUE
    read = [each for each in uses["arrays"] + uses["numbers"] if each in parameters]
    if not read and (unused or vague):
        read = uses["arrays"]
    if not read and unused and vague:
        read = uses["numbers"]
    if read:
        evidence = f"{verdict.evidence}\n`{name}` reads the notebook's own `{'`, `'.join(read)}`."
        return Verdict(0.0, evidence, verdicts.READS_GLOBAL, verdict.picture)
    completed = "\nStopped:" not in verdict.evidence
    if parameters and unused == parameters and completed:
        return replace(verdict, credit=0.0, mistake=verdicts.TYPED_IN)
    if unused and vague and completed:
        evidence = f"{verdict.evidence}\n`{name}` never uses its argument `{'`, `'.join(unused)}`."
        return replace(verdict, evidence=evidence)
    return verdict
