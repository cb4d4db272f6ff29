"""The `check` of a lesson's notebook."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from textwrap import fill
from typing import Any

from svmkit.display import show_picture
from svmkit.judging import Check, Judge, checks_in
from svmkit.limits import time_limit
from svmkit.student import KernelStudent, Student
from svmkit.verdicts import NOT_DONE, Verdict

HOW_TO_HAND_IN = """\
To hand in:
  1. Answer the written questions: a person marks those.
  2. Choose Kernel > Restart Kernel and Run All Cells, and read this list once more.
  3. Save, then upload this .ipynb file (on JupyterHub: Submit, in the Assignment List)."""


DEMO_SECONDS = 60


def visible_checks(kit: str | None) -> dict[str, Check]:
    if not kit:
        return {}
    # A lesson of format 1 has no kit of its own, and names a module of svmkit.
    return checks_in(
        import_module(f"{kit}.checks" if kit.endswith("_kit") else f"svmkit.checks.{kit}")
    )


class Checker:
    """Runs a lesson's visible checks on the names in `namespace`, the notebook's `globals()`."""

    def __init__(self, namespace: dict[str, Any], lesson: str | None = None) -> None:
        self._student, self._namespace, self._kit = KernelStudent(namespace), namespace, lesson
        self._checks: dict[str, Check] = visible_checks(lesson)
        self._hints_given: Counter[str] = Counter()

    def __call__(self, exercise: str, given: dict[str, Any] | None = None, expect: Any = 0) -> None:
        """Check one exercise. One that svmkit does not know brings its own worked example."""
        if given is not None:

            def worked_example(student: Student) -> None:
                student.call(exercise, **given).expect(expect)

            self._checks[exercise] = worked_example
        if exercise not in self._checks:
            raise LookupError(f"{exercise!r} has no visible check: pass `given` and `expect`")
        # The hidden check repeats this one, and a failure here would forfeit its partial credit.
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            return
        verdict = self._judge().verdict(exercise)
        if verdict.credit == 1:
            print(f"✓ {exercise} passes.")
            return
        # nbgrader's Validate button reports what goes to stderr, and Run All carries on.
        if verdict.mistake == NOT_DONE:
            print(f"○ {exercise} is not done yet: {verdict.evidence}", file=sys.stderr)
            return
        # JupyterLab would break a long line in the middle of a word or a number.
        lines = [fill(line, 88, subsequent_indent=" " * 11) for line in verdict.message.split("\n")]
        print("\n".join([f"✗ {exercise} does not pass yet.", *lines]), file=sys.stderr)
        if verdict.picture:
            show_picture(verdict.picture, "Your result on this example, beside what should hold.")

    def ready(self, *exercises: str) -> bool:
        """Whether these exercises work well enough for a cell to build on. If not, it says so."""
        judge = self._judge()
        waiting = [name for name in exercises if judge.verdict(name).credit == 0]
        if waiting:
            print(f"This cell is waiting for: {', '.join(waiting)}. Run it again afterwards.")
        return not waiting

    def demo(self, *exercises: str) -> Callable[[Callable[[], object]], Any]:
        """Run the function below at once, if these exercises work. Its names stay its own."""

        def run(function: Callable[[], object]) -> Any:
            if self.ready(*exercises):
                with time_limit(DEMO_SECONDS):
                    function()
            return self._namespace.get(function.__name__)

        return run

    def hint(self, exercise: str) -> None:
        """Show the hints so far for an exercise, and one more."""
        hints = import_module(f"{self._kit}.hints").HINTS[exercise]
        self._hints_given[exercise] += 1
        for number, hint in enumerate(hints[: self._hints_given[exercise]], 1):
            print(fill(f"Hint {number} of {len(hints)}: {hint}", 88))

    def summary(self) -> None:
        """List what passes and what is left, and say how to hand in."""
        judge = self._judge()
        found = {name: judge.verdict(name) for name in self._checks}
        for name, verdict in found.items():
            print(_summary_line(name.ljust(max(map(len, found))), verdict))
        passed = sum(verdict.credit == 1 for verdict in found.values())
        print(f"\n{passed} of {len(found)} exercises pass.\n\n{HOW_TO_HAND_IN}")

    def _judge(self) -> Judge:
        return Judge(self._student, self._checks)


def _summary_line(name: str, verdict: Verdict) -> str:
    if verdict.mistake is None:
        return f"✓ {name}  passes"
    return f"{'○' if verdict.mistake == NOT_DONE else '✗'} {name}  {verdict.mistake.name}"
