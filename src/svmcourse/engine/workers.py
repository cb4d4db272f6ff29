"""Spreads `engine.grade` over this machine's cores, or over a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

from svmcourse.cells import Notebook
from svmcourse.engine.grading import grade, not_judged
from svmcourse.engine.lesson import Lesson
from svmcourse.engine.results import Result
from svmcourse.errors import CourseError
from svmcourse.uploads import Upload

Graded = tuple[Result, Notebook]

TRIES = 2
LOST = "The process that was grading it died, more than once."


@dataclass(frozen=True)
class Workers:
    submit: Callable[[list[Upload]], Future[Graded]]
    count: int


@contextmanager
def on_this_machine(lesson: Lesson, jobs: int) -> Iterator[Workers]:
    if jobs <= 1:
        yield Workers(partial(_in_this_process, lesson), 1)
        return
    # The cores are shared out among students, so a worker's NumPy keeps to one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    idle: SimpleQueue[_Worker] = SimpleQueue()
    workers = [_Worker(lesson) for _ in range(jobs)]
    for worker in workers:
        idle.put(worker)

    def on_an_idle_worker(uploads: list[Upload]) -> Graded:
        worker = idle.get()
        try:
            return worker.grade(uploads)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(jobs)
    try:
        yield Workers(lambda uploads: threads.submit(on_an_idle_worker, uploads), jobs)
    except BaseException:
        for worker in workers:
            worker.dismissed = True
        for process in multiprocessing.active_children():
            process.kill()
        raise
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.pool.shutdown()


class _Worker:
    """A pool of one, so that its death touches no other submission."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self.dismissed = lesson, False
        self.pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent)

    def grade(self, uploads: list[Upload]) -> Graded:
        for _ in range(TRIES):
            if self.dismissed:
                break
            try:
                return self.pool.submit(grade, self._lesson, uploads).result()
            except BrokenExecutor:
                self.pool = self._new_pool()
        return not_judged(self._lesson, uploads, LOST)


def _in_this_process(lesson: Lesson, uploads: list[Upload]) -> Future[Graded]:
    done: Future[Graded] = Future()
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
        from distributed import Client, KilledWorker
    except ImportError as error:
        advice = 'pip install ".[cluster]" in the checkout'
        raise CourseError(f"--scheduler needs Dask: {advice}.") from error
    try:
        client = Client(scheduler, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler with a worker at {scheduler}: {error}") from error
    count = sum(client.nthreads().values())

    def on_some_worker(uploads: list[Upload]) -> Graded:
        try:
            return client.submit(grade, lesson, uploads, pure=False).result()
        except KilledWorker:
            return not_judged(lesson, uploads, LOST)

    with ThreadPoolExecutor(3 * count) as threads, client:
        yield Workers(lambda uploads: threads.submit(on_some_worker, uploads), count)
