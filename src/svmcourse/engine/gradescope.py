"""What `run_autograder` runs on Gradescope: one submission in, results.json out."""

import json
import pickle
import sys
from pathlib import Path
from typing import Any

from svmcourse.engine.grading import grade
from svmcourse.engine.results import Result
from svmcourse.files import write_whole
from svmcourse.uploads import may_hold_notebook, walk

LESSON_FILE = "lesson.pickle"  # from the instructor's own zip, never from a student


def report(result: Result) -> dict[str, Any]:
    notes = "\n".join(result.notes)
    if not result.judged:
        # Gradescope insists on a score, so the text has to say what it means.
        advice = "NOT GRADED, so this 0 is not your mark. Hand in again, or tell your instructor."
        return {"score": 0, "output": f"{advice}\n{notes}", "output_format": "text", "tests": []}
    tests = [
        {
            "name": outcome.name,
            "score": outcome.score,
            "max_score": outcome.max_score,
            "output": outcome.message,
            "output_format": "text",
            "visibility": "visible",
        }
        for outcome in result.outcomes
    ]
    score = sum(outcome.score or 0 for outcome in result.outcomes)
    return {"score": score, "output": notes, "output_format": "text", "tests": tests}


def main(root: Path) -> None:
    lesson = pickle.loads((root / "source" / LESSON_FILE).read_bytes())
    entries = [entry for entry in walk(root / "submission") if may_hold_notebook(str(entry.path))]
    result, _ = grade(lesson, [entry.upload() for entry in entries])
    write_whole(root / "results" / "results.json", json.dumps(report(result)))
    for warning in result.warnings:  # only instructors see this output
        print(warning)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
