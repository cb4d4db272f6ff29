"""What the benchmarks share: the lessons of this checkout, and their collections of answers."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

from svmcourse.authoring.answers import Answer, load_answers
from svmcourse.cells import Notebook

ROOT = Path(__file__).parent.parent
T, U = TypeVar("T"), TypeVar("U")


def assignments() -> list[str]:
    """Those named on the command line, or all."""
    every = sorted(file.stem for file in ROOT.glob("examples/answers/*.toml"))
    return [name for name in every if name in sys.argv] or every


@cache
def notebook(assignment: str, folder: str = "source") -> Notebook:
    return json.loads((ROOT / folder / assignment / f"{assignment}.ipynb").read_bytes())


@cache
def answers(assignment: str) -> list[Answer]:
    return load_answers(ROOT / "examples" / "answers" / f"{assignment}.toml")


def module(assignment: str) -> str:
    return assignment.partition("_")[2]


def on_every_core(work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        yield from pool.map(work, items)
