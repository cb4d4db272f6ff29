"""`svmcourse grade`: a whole class, from a download to the gradebook and the reports."""

from contextlib import ExitStack
from pathlib import Path

from svmcourse.authoring.preparation import prepare
from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.intake.downloads import collect
from svmcourse.outputs.console import Run
from svmcourse.outputs.folder import OutputFolder
from svmcourse.records.attempts import receive, remarks, unused_files
from svmcourse.records.database import Records
from svmcourse.records.gradebook import AssignmentBook
from svmcourse.records.grader import Grader
from svmcourse.records.people import People
from svmcourse.records.safety import guarded


def grade_class(
    course: Course,
    assignment: str,
    paths: list[Path],
    out: Path,
    jobs: int,
    scheduler: str | None,
    force: bool = False,
) -> Run:
    """With no paths, it grades the class from what is stored. `force` ignores earlier results."""
    with guarded(course), Records.open(course) as records, ExitStack() as stack:
        people = People(records.db)
        download = stack.enter_context(
            collect(paths, assignment, course.assignments, lambda name: bool(people.called(name)))
        )
        if not paths and assignment not in records.assignments:
            raise CourseError(f"Nothing has been handed in for {assignment}. Give a PATH.")
        lesson = prepare(course, assignment, register=True)
        book = AssignmentBook(records, assignment)
        run = Run(OutputFolder(out, book, lesson), before=book.entries())
        jobs = min(jobs, len(download.submissions) + len(run.before))
        grader = Grader(book, lesson, stack, jobs, scheduler)
        grader.refuse_another_lesson(download.submissions)
        arrivals = receive(book, download.submissions)
        asked = {arrival.student for arrival in arrivals} if paths else set(run.before)
        run.folder.start(asked)
        for entry in grader.bring_up_to_date(asked if force else set()):
            run.graded.add(entry.student)
            run.folder.add(entry)
        run.after = grader.finish()
        run.folder.finish(run.after, download.unused + unused_files(arrivals, run.after))
        run.remarks = [*remarks(book, arrivals), *grader.remarks()]
    return run
