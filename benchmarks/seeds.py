"""Does a right answer ever lose marks to the course's seed? Usage: seeds.py [ASSIGNMENT...]"""

import sys
from functools import partial

from collection import answers, assignments, module, notebook, on_every_core

import grader_tests
from svmcourse.authoring.answers import run_trusted, solutions
from svmcourse.cells import grade_id, is_exercise
from svmkit.serving import silenced
from svmkit.student import KernelStudent

SEEDS = range(200)


def trials(assignment: str) -> dict[str, dict[str, str]]:
    """The cells of each right answer, the reference among them."""
    source = notebook(assignment)
    exercises = [grade_id(cell) for cell in source["cells"] if is_exercise(cell)]
    reference = {name: solutions(source)[name] for name in exercises}
    right = {answer.name: answer.cells for answer in answers(assignment) if not answer.mistake}
    return {"the reference": reference} | right


def false_failures(assignment: str, seed: int) -> list[str]:
    failures = []
    for name, cells in trials(assignment).items():
        with silenced():
            student = KernelStudent(run_trusted(notebook(assignment), cells))
        judge = grader_tests.judge(module(assignment), student, seed)
        for exercise in cells:
            if (verdict := judge.verdict(exercise)).credit < 1:
                failures.append(f"seed {seed}, {name}, {exercise}:\n{verdict.message}")
    return failures


def main() -> int:
    total = 0
    for assignment in assignments():
        found = [
            f for each in on_every_core(partial(false_failures, assignment), SEEDS) for f in each
        ]
        count = f"{len(trials(assignment))} right answers × {len(SEEDS)} seeds"
        print(f"{assignment}: {count}, {len(found)} false failures", *found, sep="\n", flush=True)
        total += len(found)
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
