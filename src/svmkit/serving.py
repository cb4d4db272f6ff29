"""The student's side of a check: answers a request from the names that their cells defined."""

import io
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from importlib import import_module
from typing import Any

from svmkit.plain import decode, encode
from svmkit.reach import reach

Message = dict[str, Any]

MOST_OUTPUT = 20_000_000  # characters from one call or cell


class EndlessOutput(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""


class _Sink(io.TextIOBase):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            raise EndlessOutput(f"more than {MOST_OUTPUT:,} characters were printed")
        return len(text)


@contextmanager
def silenced() -> Iterator[None]:
    """Drop prints and warnings: they are no fault, and nbgrader gives 0 for any stderr."""
    sink: Any = _Sink()
    with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Message:
    """The exception, with the first and last lines of the student's own that it passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, number) for frame, number in frames if frame.f_globals is namespace]
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    report: Message = {"error": kind, "text": text[:300]}
    if own:
        first, last = traceback.StackSummary.extract([own[0], own[-1]])
        report |= {"line": last.line, "function": last.name}
        if first.line != last.line:
            report["caller"] = first.line
    elif isinstance(error, SyntaxError):
        report["line"] = (error.text or "").strip()
    return report


def serve(namespace: dict[str, Any], request: Message, ask: Callable[[Message], Any]) -> Message:
    """Read, call or inspect one name. `ask` passes the call of a stand-in back to the check."""
    name = request["name"]
    if request["action"] == "reach":
        return {"value": encode(reach(namespace, name, request["stand_ins"]))}
    if name not in namespace:
        return {"missing": name}
    originals = {other: namespace[other] for other in request["stand_ins"] if other in namespace}
    namespace.update({other: partial(_stand_in, ask, other) for other in request["stand_ins"]})
    try:
        with silenced():
            value = namespace[name]
            if through := request.get("through"):
                value = partial(getattr(import_module(through[0]), through[1]), value)
            if request["action"] == "call":
                value = value(*decode(request["arguments"]))
            return {"value": encode(value)}
    except (Exception, SystemExit, EndlessOutput) as error:
        return describe_error(error, namespace)
    finally:
        for other in request["stand_ins"]:
            namespace.pop(other, None)
        namespace.update(originals)


def _stand_in(ask: Callable[[Message], Any], name: str, /, *args: Any, **kwargs: Any) -> Any:
    answer = ask({"stand_in": name, "args": encode(args), "kwargs": encode(kwargs)})
    if "error" in answer:
        raise ValueError(f"`{name}` cannot work with the arguments that it was given")
    return decode(answer["value"])
