"""What the benchmarks share: the lessons of this checkout, and their collections of answers."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

from svmcourse.authoring.answers import Answer, answers_file, load_answers
from svmcourse.cells import Notebook
from svmcourse.kits import use_course

ROOT = Path(__file__).parent.parent
use_course(ROOT)
T, U = TypeVar("T"), TypeVar("U")


def assignments() -> list[str]:
    """Those named on the command line, or all."""
    every = sorted(folder.name for folder in ROOT.glob("source/*"))
    return [name for name in every if name in sys.argv] or every


@cache
def notebook(assignment: str, folder: str = "source") -> Notebook:
    return json.loads((ROOT / folder / assignment / f"{assignment}.ipynb").read_bytes())


@cache
def answers(assignment: str) -> list[Answer]:
    file = answers_file(ROOT, assignment)
    return load_answers(file, assignment) if file else []


def module(assignment: str) -> str:
    return assignment.partition("_")[2]


def on_every_core(work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        yield from pool.map(work, items)
