"""All that it takes to grade one assignment. It travels to workers and needs no course folder."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import svmkit
from svmcourse.cells import Notebook
from svmcourse.files import read_tree


@dataclass(frozen=True)
class Exercise:
    name: str  # the grade_id of its solution cell
    test: str  # the grade_id of its test cell
    points: float
    module: str  # of grader_tests
    defines: list[str]  # the names by which an answer is recognised in any cell


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int
    confine: bool
    private: list[str] = field(default_factory=list)  # hidden even if they lie among libraries


@dataclass(frozen=True)
class Lesson:
    name: str
    release: Notebook
    exercises: list[Exercise]
    other_lessons: dict[str, list[str]]  # their exercises, to recognise their notebooks
    checks: dict[str, bytes]  # the files of grader_tests
    handouts: dict[str, bytes]  # the files that lie beside the notebook, other than svmkit
    seed: int
    limits: Limits

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever anything on the grader's side could change a mark."""
        own_code = read_tree(Path(svmkit.__file__).parent) | read_tree(
            Path(__file__).parent, "engine/"
        )
        libraries = [version(name) for name in ("numpy", "scipy", "scikit-learn")]
        settings = [self.release, self.exercises, self.seed, self.limits, libraries]
        digest = hashlib.sha256(json.dumps(settings, default=vars).encode())
        digest.update(repr((self.checks, self.handouts, own_code)).encode())
        return digest.hexdigest()
