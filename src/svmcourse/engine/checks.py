"""Imports the hidden checks that a lesson carries, and not those that happen to be installed."""

import sys
import threading
from importlib import import_module
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader
from types import ModuleType

from svmcourse.engine.lesson import Lesson

PACKAGE = "grader_tests"


class _FromMemory(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """The checks are never written to a worker's disk, where a student might find them."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != PACKAGE or not self.get_filename(name):
            return None
        return spec_from_loader(name, self)

    def get_filename(self, name: str | None = None) -> str:
        stem = str(name).replace(".", "/")
        files = (f"{stem}.py", f"{stem}/__init__.py")
        return next((file for file in files if file.partition("/")[2] in self.files), "")

    def get_data(self, path: str) -> bytes:
        return self.files[path.partition("/")[2]]


_finder = _FromMemory()
_lock = threading.Lock()


def imported(lesson: Lesson, module: str = PACKAGE) -> ModuleType:
    with _lock:
        if _finder.files != lesson.checks:
            _finder.files = lesson.checks
            for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
                del sys.modules[name]
        if _finder not in sys.meta_path:
            sys.meta_path.insert(0, _finder)
        return import_module(module)
