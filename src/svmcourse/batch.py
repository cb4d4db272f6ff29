"""`svmcourse grade`: a whole class, from a download to the gradebook and the reports."""

import dataclasses
import json
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from tqdm import tqdm

from svmcourse.authoring.preparation import prepare
from svmcourse.cells import Notebook
from svmcourse.course import Course
from svmcourse.engine.grading import fingerprint
from svmcourse.engine.lesson import Lesson
from svmcourse.engine.results import Result
from svmcourse.engine.workers import Workers, on_cluster, on_this_machine
from svmcourse.files import write_whole
from svmcourse.intake.downloads import SECRET, TIMESTAMP, Submission, collect
from svmcourse.outputs.folder import OutputFolder
from svmcourse.records.gradebook import AssignmentBook


def grade_class(
    course: Course, assignment: str, paths: list[Path], out: Path, jobs: int, scheduler: str | None
) -> OutputFolder:
    with collect(paths, assignment, course.assignments) as download:
        folder = OutputFolder(out, assignment)
        lesson = prepare(course, assignment, register=True)
        jobs = min(jobs, len(download.submissions))
        pool = on_cluster(lesson, scheduler) if scheduler else on_this_machine(lesson, jobs)
        with AssignmentBook.open(course, assignment) as book, pool as workers:
            submissions = list(download.submissions.values())
            results = _results(course, lesson, submissions, workers)
            progress = tqdm(results, "Grading", len(submissions), delay=5, mininterval=1)
            for submission, result, marked in progress:
                _store(course, lesson, book, submission, result, marked)
                folder.add(submission.student, result, book.marks(submission.student))
                folder.graded_now += marked is not None
                download.unused += submission.passed_over(result.file)
            # Grading one late notebook into a class's folder must not drop the class.
            for student in sorted(folder.earlier_students - download.submissions.keys()):
                result = Result.load(course.autograded(student, assignment))
                if result and student in book.lms_ids:
                    folder.add(student, result, book.marks(student))
        folder.finish(download.unused)
    return folder


def _results(
    course: Course, lesson: Lesson, submissions: list[Submission], workers: Workers
) -> Iterator[tuple[Submission, Result, Notebook | None]]:
    """Results as they come. One that is still valid from an earlier run has no new notebook."""
    running: dict[Future[tuple[Result, Notebook]], Submission] = {}

    def finished(keep_running: int) -> Iterator[tuple[Submission, Result, Notebook]]:
        while len(running) > keep_running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), *future.result()

    for submission in submissions:
        uploads, home = submission.uploads(), course.autograded(submission.student, lesson.name)
        earlier = Result.load(home)
        valid = earlier and earlier.fingerprint == fingerprint(lesson, uploads)
        if earlier and valid and (home / f"{lesson.name}.ipynb").exists():
            yield submission, earlier, None
        else:
            running[workers.submit(uploads)] = submission
            yield from finished(3 * workers.count)  # memory does not grow with the class
    yield from finished(0)


def _store(
    course: Course,
    lesson: Lesson,
    book: AssignmentBook,
    submission: Submission,
    result: Result,
    marked: Notebook | None,
) -> None:
    """The result is saved last, so a run that is killed before then does this student again."""
    home = course.autograded(submission.student, lesson.name)
    earlier = Result.load(home)
    if marked:
        if earlier:
            dataclasses.replace(earlier, fingerprint="").save(home)
        write_whole(home / f"{lesson.name}.ipynb", json.dumps(marked))
    if submission.timestamp:
        write_whole(home / TIMESTAMP, f"{submission.timestamp} UTC")
    if submission.secret:
        write_whole(home / SECRET, submission.secret.upload().content)
    result.flagged_late = submission.late
    book.record(submission, result, earlier)
    result.save(home)
