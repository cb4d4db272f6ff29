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
    seeds = range(first, first + count // len(ASSIGNMENTS))
    jobs = [(assignment, seed) for assignment in ASSIGNMENTS for seed in seeds]
    failed = 0
    for report in filter(None, on_every_core(faults, jobs)):
        failed += 1
        print(report, flush=True)
    print(f"{len(jobs)} cases, {failed} failed")
    sys.exit(failed > 0)
