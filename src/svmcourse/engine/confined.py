"""The confined form of the student handle: their cells run in a process of their own."""

import time

from svmcourse.cells import analyse
from svmcourse.engine.lesson import Lesson
from svmcourse.engine.plan import Step
from svmcourse.engine.sandbox.process import Ended, StudentProcess
from svmcourse.errors import NeedsReview
from svmkit.serving import Message
from svmkit.student import Student, explain_error

CALLS_PER_NOTEBOOK = 20  # a whole notebook may take as long as this many calls at their limit
LEAST_NOTEBOOK_SECONDS = 120


class ConfinedStudent(Student):
    """When the process dies or is ended, a new one replays the cells that did no harm."""

    def __init__(self, lesson: Lesson, steps: list[Step]) -> None:
        super().__init__()
        self._lesson, self._steps = lesson, steps
        self._process: StudentProcess | None = None
        self._fatal: set[Step] = set()
        self._errors: dict[Step, Message] = {}
        self._commands: set[int] = set()
        self._budget = max(CALLS_PER_NOTEBOOK * lesson.limits.seconds, LEAST_NOTEBOOK_SECONDS)
        self._deadline = time.monotonic() + self._budget
        self.gaps: list[str] = []

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def request(self, request: Message, seconds: float | None) -> Message:
        while not self._process:
            self._start()
        try:
            response = self._ask(request, seconds)
        except Ended as ended:
            return ended.response
        if "missing" in response:
            for step, error in self._errors.items():
                if request["name"] in analyse(step.code).binds:
                    return error | {"in_cell": True}
        return response

    @property
    def notes(self) -> list[str]:
        """What went wrong in the student's cells, whether or not it cost marks."""
        stopped = [
            f"Cell {step.number} stopped: {explain_error(error)[0]}".replace("\n", ". ")
            for step, error in self._errors.items()
            if step.number and error["error"] != "NotImplementedError"
        ]
        skipped = "Cell {} has a shell or install command, which was skipped."
        return stopped + [skipped.format(number) for number in sorted(self._commands)]

    def _start(self) -> None:
        self._process = StudentProcess(self._lesson)
        self.gaps = self._process.gaps
        waiting = self._steps
        while waiting:
            if not all(map(self._run, waiting)):
                return
            # A cell that was moved above what it needs gets another turn.
            early = [s for s in waiting if self._errors.get(s, {}).get("error") == "NameError"]
            waiting = early if len(early) < len(waiting) else []

    def _run(self, step: Step) -> bool:
        """Run a cell, and return whether the process lives."""
        fatal = step in self._fatal
        code = analyse(step.code).definitions if fatal else step.code
        try:
            report = self._ask({"action": "run", "code": code}, None)
        except Ended as ended:
            self._errors.setdefault(step, ended.response)
            self._fatal.add(step)
            if fatal:
                self._steps = [other for other in self._steps if other != step]
            return False
        if report.get("skipped_command"):
            self._commands.add(step.number)
        if "error" in report:
            self._errors.setdefault(step, report)
        elif not fatal:
            self._errors.pop(step, None)
        return True

    def _ask(self, request: Message, seconds: float | None) -> Message:
        assert self._process
        if time.monotonic() > self._deadline:
            raise NeedsReview(f"The notebook was still running after {self._budget:g} s.")
        try:
            limit = seconds or self._lesson.limits.seconds
            return self._process.ask(request, limit, self.answer_stand_in)
        except Ended:
            self.close()
            raise
