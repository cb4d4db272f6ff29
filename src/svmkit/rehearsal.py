"""The process in which `check.summary()` tries the saved file on the visible checks."""

import json
import os
import sys
from pathlib import Path

from svmkit import saved
from svmkit.judging import visible_checks
from svmkit.limits import TimeIsUp, time_limit
from svmkit.plan import Plan
from svmkit.replay import Ended, Replayed
from svmkit.serving import Message
from svmkit.shell import Shell
from svmkit.student import CALL_SECONDS, KernelStudent, timeout
from svmkit.summary import standing
from svmkit.walk import Walk


class _InThisProcess(Replayed):
    def __init__(self, plan: Plan, endless: list[str]) -> None:
        super().__init__(plan)
        self._shell = Shell.create()
        self._no_names = dict(self._shell.user_ns)
        self._kernel = KernelStudent(self._shell.user_ns)
        self._kernel.endless.update(endless)

    def begin(self) -> None:
        self._shell.user_ns.clear()
        self._shell.user_ns.update(self._no_names)
        self._shell.last_value = None

    def exchange(self, request: Message, seconds: float | None) -> Message:
        if request["action"] != "run":
            return self._kernel.request(request, seconds)
        try:
            with time_limit(CALL_SECONDS):
                return self._shell.answer(request, self.answer_stand_in)
        except TimeIsUp:
            raise Ended(timeout(CALL_SECONDS)) from None


def main() -> None:
    task, answer = json.loads(sys.stdin.read()), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    checks = visible_checks(task["kit"])
    plan = Plan(task["prelude"], *saved.program(saved.read(Path(task["file"])), checks))
    walk = Walk(_InThisProcess(plan, task["endless"]), checks, {})
    verdicts = {name: walk.confirm(name, verdict) for name, verdict in walk.verdicts().items()}
    found = {
        name: standing(verdict, walk.best(name).changed, walk.lacking(name))
        for name, verdict in verdicts.items()
    }
    with answer:
        json.dump(found, answer)
    os._exit(0)  # a student's thread may still be running


if __name__ == "__main__":
    main()
