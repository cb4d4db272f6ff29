"""Spreads `engine.grade` over this machine's cores, or over a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from svmcourse.cells import Notebook
from svmcourse.engine.grading import grade
from svmcourse.engine.lesson import Lesson
from svmcourse.engine.results import Result
from svmcourse.errors import CourseError
from svmcourse.uploads import Upload


@dataclass(frozen=True)
class Workers:
    submit: Callable[[list[Upload]], "Future[tuple[Result, Notebook]]"]
    count: int


@contextmanager
def on_this_machine(lesson: Lesson, jobs: int) -> Iterator[Workers]:
    if jobs <= 1:
        yield Workers(partial(_in_this_process, lesson), 1)
        return
    # The cores are shared out among students, so a worker's NumPy keeps to one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield Workers(lambda uploads: pool.submit(grade, lesson, uploads), jobs)
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _in_this_process(lesson: Lesson, uploads: list[Upload]) -> "Future[tuple[Result, Notebook]]":
    done: Future[tuple[Result, Notebook]] = Future()
    done.set_result(grade(lesson, uploads))
    return done


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def on_cluster(lesson: Lesson, scheduler: str) -> Iterator[Workers]:
    """Dask runs a task again on another worker if its worker is lost."""
    try:
        from distributed import Client
    except ImportError as error:
        advice = 'pip install ".[cluster]" in the checkout'
        raise CourseError(f"--scheduler needs Dask: {advice}.") from error
    try:
        client = Client(scheduler, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler with a worker at {scheduler}: {error}") from error
    with client:
        executor = client.get_executor(pure=False)
        yield Workers(partial(executor.submit, grade, lesson), sum(client.nthreads().values()))
