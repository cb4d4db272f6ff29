"""The hidden checks, one module a lesson. They never go to students.

A lesson's module defines `check_<exercise>(student, seed)` for each exercise. It may also define
`STAND_INS`, right versions of the functions on which later exercises build.
"""

import sys
import zlib
from functools import partial, update_wrapper
from importlib import import_module

import numpy as np

from svmkit.judging import Judge, checks_in
from svmkit.student import KernelStudent, Student

DEFAULT_SEED = 1995


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Random numbers for one purpose, so that a new check leaves the others' problems alone."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def judge(lesson: str, student: Student, seed: int) -> Judge:
    """A judge who holds the student to the lesson's hidden checks."""
    module = import_module(f"{__name__}.{lesson}")
    checks = {
        name: update_wrapper(partial(check, seed=seed), check)
        for name, check in checks_in(module).items()
    }
    return Judge(student, checks, getattr(module, "STAND_INS", {}))


def mark(lesson: str, exercise: str, points: float, seed: int = DEFAULT_SEED) -> float:
    """The hidden region of a test cell, as stock nbgrader runs it in the student's kernel.

    svmcourse's own engine reads this call and does not run it.
    """
    student = KernelStudent(sys._getframe(1).f_globals)
    verdict = judge(lesson, student, seed).verdict(exercise)
    print(verdict.message)
    return float(round(verdict.credit * points, 2))  # a NumPy zero would earn full marks
