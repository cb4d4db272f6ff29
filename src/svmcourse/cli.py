"""The `svmcourse` command: arguments only. Each command imports what it needs when it runs."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from svmcourse.errors import CourseError

if TYPE_CHECKING:
    from svmcourse.course import Course

Options = argparse.Namespace


def _course() -> "Course":
    from svmcourse.course import Course

    return Course.here()


def _chosen(course: "Course", options: Options, or_ordinary: bool = True) -> list[str]:
    named = [course.find(name, or_ordinary) for name in options.assignments]
    return named or course.assignments + course.ordinary_assignments * or_ordinary


def _init(options: Options) -> Iterable[str]:
    from svmcourse.authoring.template import copy_course

    copy_course(options.dir)
    yield f"The course is in {options.dir}. Go there and run `svmcourse build`."


def _build(options: Options) -> Iterable[str]:
    from svmcourse.authoring.build import build

    course = _course()
    return build(course, _chosen(course, options), options.check, options.quick)


def _grade(options: Options) -> Iterable[str]:
    from svmcourse.batch import grade_class
    from svmcourse.outputs.console import summary

    course = _course()
    name = course.find(options.assignment)
    return summary(
        grade_class(course, name, options.paths, options.out, options.jobs, options.scheduler)
    )


def _export(options: Options) -> Iterable[str]:
    from svmcourse.outputs.export import export

    course = _course()
    choices = options.column, options.out_of, options.unmarked_as_zero
    return export(course, course.find(options.assignment), options.into, options.out, *choices)


def _feedback(options: Options) -> Iterable[str]:
    from svmcourse.outputs.feedback_zip import write_feedback_zip

    course = _course()
    return write_feedback_zip(course, course.find(options.assignment), options.out)


def _term(options: Options) -> Iterable[str]:
    from svmcourse.outputs.term import write_term

    return write_term(_course(), options.out)


def _bundle(options: Options) -> Iterable[str]:
    from svmcourse.authoring.bundle import write_bundle

    course = _course()
    write_bundle(course, _chosen(course, options), options.out)
    yield f"Wrote {options.out}"


def _site(options: Options) -> Iterable[str]:
    from svmcourse.authoring.site import write_site

    course = _course()
    write_site(course, _chosen(course, options, or_ordinary=False), options.out, options.solutions)
    yield f"Open {options.out / 'index.html'}"


def _gradescope(options: Options) -> Iterable[str]:
    from svmcourse.authoring.gradescope import write_autograder

    course = _course()
    name = course.find(options.assignment)
    out = options.out or Path(f"{name}-gradescope.zip")
    points = write_autograder(course, name, out)
    yield f"Wrote {out}. Set the autograder's points to {points:g} in Gradescope."


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise argparse.ArgumentTypeError("must be above 0")
        return value

    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="svmcourse",
        description="Build and grade the SVM course. Run it in the course's folder.",
    )
    parser.add_argument("--version", action="version", version=version("svmcourse"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Options], Iterable[str]], purpose: str) -> Callable[..., object]:
        subparser = commands.add_parser(run.__name__[1:], help=purpose, description=purpose)
        subparser.set_defaults(run=run)
        return subparser.add_argument

    some = {"nargs": "*", "metavar": "ASSIGNMENT", "help": "all, if none is named"}
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

    add = command(_init, "make a writable copy of the course")
    add("dir", type=Path, metavar="DIR")

    add = command(_build, "make release/ and notebooks/ from source/")
    add("assignments", **some)
    add("--check", action="store_true", help="write nothing; fail on drift, a leak or a slip")
    add("--quick", action="store_true", help="leave the example answers for a later build")

    add = command(_grade, "grade a class and write its feedback")
    add("assignment", metavar="ASSIGNMENT")
    add("paths", type=Path, nargs="+", metavar="PATH", help="a notebook, a folder or an LMS zip")
    add("--out", type=Path, required=True, metavar="DIR", help="for marks, feedback and report")
    add("--jobs", type=_positive(int), default=cores, metavar="N", help="default: every core")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")

    add = command(_export, "enter the marks in a Canvas or Moodle grade sheet")
    add("assignment", metavar="ASSIGNMENT")
    add("--into", type=Path, required=True, metavar="SHEET.csv", help="as the LMS exported it")
    add("--out", type=Path, required=True, metavar="FILE", help="the filled copy")
    add("--column", metavar="TITLE", help="the Canvas column, if its title is not the assignment's")
    add("--out-of", type=_positive(float), metavar="N", help="default: the sheet's maximum")
    add("--unmarked-as-zero", action="store_true", help="do not wait for the written answers")

    add = command(_feedback, "write the feedback as a zip that Canvas or Moodle takes back")
    add("assignment", metavar="ASSIGNMENT")
    add("--out", type=Path, required=True, metavar="FILE.zip")

    add = command(_term, "show everyone's marks and total, and what is missing or unmarked")
    add("--out", type=Path, required=True, metavar="DIR", help="for term.csv and term.html")

    add = command(_bundle, "write the zip that students get")
    add("assignments", **some)
    add("--out", type=Path, default=Path("svmcourse-student.zip"), metavar="FILE")

    add = command(_site, "write the course as static pages")
    add("assignments", **some)
    add("--out", type=Path, default=Path("site"), metavar="DIR")
    add("--solutions", action="store_true", help="show the solutions")

    add = command(_gradescope, "write a Gradescope autograder")
    add("assignment", metavar="ASSIGNMENT")
    add("--out", type=Path, metavar="FILE", help="default: ASSIGNMENT-gradescope.zip")
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # jsonschema would spend two seconds on this optional grammar, which notebooks never need.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        for line in options.run(options):
            print(line, flush=True)
    except (CourseError, OSError) as error:
        print(f"svmcourse: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("svmcourse: interrupted. The same command carries on from here.", file=sys.stderr)
        return 130
    return 0
