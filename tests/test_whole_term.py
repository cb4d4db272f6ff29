"""benchmarks/whole_term.py runs the same term with 200 students."""

import pytest
from synthetic_term import Canvas, Moodle, run_term


@pytest.mark.parametrize("lms", [Canvas, Moodle])
def test_a_term_goes_from_downloads_to_sheets_and_feedback(course, lms):
    def svmcourse(command, *arguments):
        course.svmcourse(command, *arguments, *["--jobs", 1] * (command == "grade"))

    run_term(svmcourse, course.root, lms(4))
