"""The handle through which a check calls a student's functions and reads their variables."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svmkit import verdicts
from svmkit.limits import TimeIsUp, time_limit
from svmkit.plain import decode, encode
from svmkit.replies import Reply, brief, describe_call
from svmkit.serving import Message, serve
from svmkit.verdicts import Failure, Mistake

CALL_SECONDS = 15.0
LARGEST_DRAWING = 2**20

_PNG = re.compile(r"iVBORw0KGg[A-Za-z0-9+/]*={0,2}")

_CAUSES = {
    "Timeout": verdicts.TOO_SLOW,
    "MemoryError": verdicts.TOO_BIG,
    "EndlessOutput": verdicts.ENDLESS_OUTPUT,
    "SystemExit": verdicts.EXITED,
    "EOFError": verdicts.ASKED_FOR_INPUT,
}
_SHAPE_WORDS = ("broadcast", "mismatch", "not aligned", "out of bounds", "did not match", "reshape")


def timeout(seconds: float) -> Message:
    return {"error": "Timeout", "text": f"still running after {seconds:g} s"}


def explain_error(response: Message) -> tuple[str, Mistake]:
    """An error from a student's code in words, and its likely cause."""
    kind, text = str(response["error"])[:80], str(response.get("text", ""))[:300]
    mistake = _CAUSES.get(kind, verdicts.RAISED)
    if kind in ("ValueError", "IndexError") and any(word in text for word in _SHAPE_WORDS):
        mistake = verdicts.SHAPES_CLASH
    lines = [f"{kind}: {text}".removesuffix(": ")]
    for key, label in (("line", "Your line:"), ("caller", "Called by:")):
        if response.get(key):
            lines.append(f"{label} {str(response[key])[:200]}")
    return "\n".join(lines), mistake


class Student(ABC):
    """Only plain data passes through this handle, wherever the student's code runs."""

    def __init__(self) -> None:
        self.stand_ins: Mapping[str, Callable[..., Any]] = {}
        self.shortfalls: list[Failure] = []
        self.drawing = ""

    @abstractmethod
    def request(self, request: Message, seconds: float | None) -> Message:
        """Have `svmkit.serving.serve` answer within the time limit."""

    def call(self, name: str, /, *, seconds: float | None = None, **arguments: Any) -> Reply:
        """Call a function. Arguments go by position: their names are for the message."""
        called = describe_call(name, arguments)
        value = self._fetch("call", name, called, list(arguments.values()), seconds)
        return Reply(value, f"{called}\nReturned:  {brief(value)}")

    def call_through(
        self,
        go_between: Callable[..., Any],
        name: str,
        /,
        *,
        seconds: float | None = None,
        **arguments: Any,
    ) -> Reply:
        """Have `go_between(their_function, *arguments)` run beside the student's code.

        It is for what is not plain data, such as axes or a class, and returns what is. It has to be
        a module-level function of the kit, and what it returns is no more trusted than the student.
        """
        called, where = describe_call(name, arguments), [go_between.__module__, go_between.__name__]
        value = self._fetch("call", name, called, list(arguments.values()), seconds, where)
        return Reply(value, called)

    def show(self, png: object) -> None:
        """Keep what the student drew, in base64, for their feedback."""
        if isinstance(png, str) and len(png) < LARGEST_DRAWING and _PNG.fullmatch(png):
            self.drawing = png

    def read(self, name: str) -> Reply:
        value = self._fetch("read", name, f"Read:      {name}")
        return Reply(value, f"Found:     {name} = {brief(value)}", f"`{name}`")

    def reach(self, name: str) -> dict[str, list[str]]:
        """What the function uses, as `svmkit.reach.reach` lists it."""
        request = {"action": "reach", "name": name, "stand_ins": list(self.stand_ins)}
        found = self.request(request, None).get("value")
        keys = ("functions", "arrays", "numbers", "libraries", "keywords", "parameters", "unused")
        lists = found if isinstance(found, dict) else {}
        return {
            key: [str(item) for item in lists[key]] if isinstance(lists.get(key), list) else []
            for key in keys
        }

    def forbid(self, name: str, *libraries: str) -> None:
        """Fail if the function hands its work to a module such as `sklearn.svm`."""
        for used in self.reach(name)["libraries"]:
            for library in libraries:
                if f"{used}.".startswith(f"{library}."):
                    raise Failure(f"`{name}` uses {library}.", verdicts.LIBRARY_DOES_THE_WORK)

    def fall_short(self, failure: Failure) -> None:
        """Note a failure that earns part of the marks, and let the check look for a worse one."""
        self.shortfalls.append(failure)

    def answer_stand_in(self, question: Message) -> Message:
        try:
            function = self.stand_ins[question["stand_in"]]
            args = [np.asarray(a) if isinstance(a, list) else a for a in decode(question["args"])]
            return {"value": encode(function(*args, **decode(question["kwargs"])))}
        except Exception:  # the arguments are the student's, and may be anything
            return {"error": True}

    def _fetch(
        self,
        action: str,
        name: str,
        story: str,
        args: Any = (),
        seconds: float | None = None,
        through: list[str] | None = None,
    ) -> Any:
        request = {"action": action, "name": name, "arguments": encode(args), "through": through}
        response = self.request(request | {"stand_ins": list(self.stand_ins)}, seconds)
        if "value" in response:
            return response["value"]
        if "error" not in response:
            raise Failure(f"`{name}` is not defined.", verdicts.NOT_DONE)
        if response["error"] == "NotImplementedError":
            blank = str(response.get("function") or name)[:80]
            raise Failure(f"`{blank}` still raises NotImplementedError.", verdicts.NOT_DONE)
        error, mistake = explain_error(response)
        opening = f"The cell that defines `{name}` failed." if response.get("in_cell") else story
        raise Failure(f"{opening}\nStopped:   {error}", mistake)


def decoded(response: Message) -> Message:
    """The response with its value, if it has one, turned back into data."""
    return {"value": decode(response["value"])} if "value" in response else response


class KernelStudent(Student):
    """A student whose code lives in this process, as it does in their own notebook."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__()
        self._namespace = namespace

    def request(self, request: Message, seconds: float | None) -> Message:
        limit = seconds or CALL_SECONDS
        try:
            with time_limit(limit):
                return decoded(serve(self._namespace, request, self.answer_stand_in))
        except TimeIsUp:
            return timeout(limit)
