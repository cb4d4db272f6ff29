"""Grades one submission. Every way of grading, from formgrader to a cluster, calls `grade`."""

import base64
import hashlib
from contextlib import closing
from dataclasses import replace

from svmcourse.cells import Notebook, analyse, grade_id, is_written
from svmcourse.engine.checks import imported
from svmcourse.engine.confined import ConfinedStudent
from svmcourse.engine.lesson import Exercise, Lesson
from svmcourse.engine.marked_notebook import marked_notebook
from svmcourse.engine.plan import answers_alone, as_in_the_notebook
from svmcourse.engine.reading import choose
from svmcourse.engine.repair import Work
from svmcourse.engine.results import Outcome, Result
from svmcourse.errors import NeedsReview
from svmcourse.uploads import Upload
from svmkit.judging import Judge
from svmkit.verdicts import EARLIER_EXERCISE, NOT_DONE, Picture, Verdict

MOST_NOTES = 12
UNPROTECTED = "Not protected on this system: students' code can {}."
DISTURBED = "Judged without your added cells, because one of them changes what this answer uses."


def fingerprint(lesson: Lesson, uploads: list[Upload]) -> str:
    digest = hashlib.sha256(lesson.fingerprint.encode())
    for upload in uploads:
        digest.update(ascii((upload.name, upload.problem, len(upload.content))).encode())
        digest.update(upload.content)
    return digest.hexdigest()


def grade(lesson: Lesson, uploads: list[Upload]) -> tuple[Result, Notebook]:
    """The result, and the notebook that formgrader shows."""
    result, work = Result(fingerprint(lesson, uploads), [], []), Work([])
    questions = [grade_id(cell) for cell in lesson.release["cells"] if is_written(cell)]
    result.written = dict.fromkeys(questions)
    try:
        upload, work = choose(lesson, uploads)
        result.file, result.notes = upload.name, work.notes
        # Prose in an unexpected place may be the missing answer, so nobody gets a 0 unseen.
        stray = any(cell.role == "own" and not cell.is_code for cell in work.cells)
        result.written = {q: text or (None if stray else "") for q, text in work.written.items()}
        result.other_code = [c.text for c in work.cells if c.role == "own" and c.is_code]
        verdicts = _verdicts(lesson, work, result)
        result.outcomes = [_outcome(each, verdicts[each.name], work) for each in lesson.exercises]
    except Exception as error:  # a fault in a check must not end the batch, or pass for a 0
        cause = str(error)
        if not isinstance(error, NeedsReview):
            cause, result.fingerprint = f"The grader failed on this notebook: {error!r}", ""
        result.notes.insert(0, cause)
        result.outcomes = [
            Outcome(each.name, each.test, None, each.points, f"Not judged. {cause}")
            for each in lesson.exercises
        ]
    if len(result.notes) > MOST_NOTES:
        result.notes[MOST_NOTES:] = [f"There are {len(result.notes) - MOST_NOTES} more notes."]
    return result, marked_notebook(lesson, work, result)


def _verdicts(lesson: Lesson, work: Work, result: Result) -> dict[str, Verdict]:
    whole, alone = as_in_the_notebook(lesson, work), answers_alone(lesson, work)
    with closing(ConfinedStudent(lesson, whole)) as student:
        verdicts = _judge(lesson, student, lesson.exercises)
        result.notes += student.notes
        result.warnings = [UNPROTECTED.format(gap) for gap in student.gaps]
    failed = [e for e in lesson.exercises if verdicts[e.name].credit < 1 and e.name in work.answers]
    if failed and alone != whole:
        with closing(ConfinedStudent(lesson, alone)) as student:
            for name, verdict in _judge(lesson, student, failed).items():
                if verdict.credit > verdicts[name].credit:
                    evidence = f"{verdict.evidence or 'Correct.'}\n{DISTURBED}"
                    verdicts[name] = replace(verdict, evidence=evidence)
    return verdicts


def _judge(lesson: Lesson, student: ConfinedStudent, todo: list[Exercise]) -> dict[str, Verdict]:
    modules = {exercise.module for exercise in todo}
    judges = {name: Judge.hidden(student, imported(lesson, name), lesson.seed) for name in modules}
    return {exercise.name: judges[exercise.module].verdict(exercise.name) for exercise in todo}


def _outcome(exercise: Exercise, verdict: Verdict, work: Work) -> Outcome:
    versions = [
        cell.text
        for cell in work.cells
        if cell is work.answers.get(exercise.name)
        or (cell.is_code and cell.role != "given" and exercise.name in analyse(cell.text).binds)
    ]
    return Outcome(
        exercise.name,
        exercise.test,
        float(round(verdict.credit * exercise.points, 2)),
        exercise.points,
        verdict.message,
        verdict.mistake.name if verdict.mistake else "",
        "\n\n\n".join(dict.fromkeys(versions)),
        _drawn(verdict.picture) if verdict.picture else "",
        attempted=verdict.mistake != NOT_DONE,
        knock_on=verdict.mistake == EARLIER_EXERCISE,
        drawing=verdict.drawing,
    )


def _drawn(picture: Picture) -> str:
    from svmkit.display import picture_png  # slow to import, and most results have no picture

    return base64.b64encode(picture_png(picture)).decode()
