"""The property of tests/harmless.py on many cases. Usage: harmless_changes.py [CASES [FIRST]]"""

import contextlib
import sys
from functools import cache

from collection import ROOT, on_every_core

from svmcourse.authoring.preparation import prepare
from svmcourse.course import Course
from svmcourse.engine.lesson import Lesson

sys.path.append(str(ROOT / "tests"))
from harmless import Case  # noqa: E402
from synthetic import ASSIGNMENTS  # noqa: E402


@cache
def lesson(assignment: str) -> Lesson:
    with contextlib.chdir(ROOT):
        return prepare(Course.here(), assignment)


def faults(job: tuple[str, int]) -> str:
    case = Case(lesson(job[0]), job[1])
    found = list(case.faults())
    return "\n  ".join([f"{job}", *case.story, *found]) if found else ""


if __name__ == "__main__":
    count, first = (*map(int, sys.argv[1:]), *(2000, 0)[len(sys.argv) - 1 :])
    # The project is slow to grade, so it gets fewer cases.
    shares = [1 if "project" in assignment else 11 for assignment in ASSIGNMENTS]
    jobs = [
        (assignment, first + number)
        for assignment, share in zip(ASSIGNMENTS, shares)
        for number in range(count * share // sum(shares))
    ]
    jobs.sort(key=lambda job: (job[1] // 20, job[0]))  # a change of lesson costs a new warm process
    failed = 0
    for report in filter(None, on_every_core(faults, jobs)):
        failed += 1
        print(report, flush=True)
    print(f"{len(jobs)} cases, {failed} failed")
    sys.exit(failed > 0)
