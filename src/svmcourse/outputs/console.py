"""What `svmcourse grade` prints when it is done."""

from collections.abc import Iterator

from svmcourse.outputs.folder import OutputFolder, is_handout
from svmcourse.outputs.pages import number

MOST_LINES = 40


def summary(folder: OutputFolder) -> Iterator[str]:
    """A small class is listed whole, and of a large one only those who need review."""
    review = [row for row in folder.rows if row.status != "graded"]
    listed = folder.rows if len(folder.rows) <= MOST_LINES else review
    width = max((len(row.student) for row in listed), default=0)
    for row in listed:
        score = f"{number(row.auto_score):>5} / {number(row.auto_max)}" + "  late" * row.late
        cause = f"needs review: {_printable(row.note)}"
        yield f"  {row.student:{width}}  {score if row.status == 'graded' else cause}"
    unused = [(name, reason) for name, reason in folder.unused[:MOST_LINES] if not is_handout(name)]
    for name, reason in unused:
        yield f"Not used: {_printable(name)} ({reason})"
    if len(folder.unused) > len(unused):
        yield f"The report lists all {len(folder.unused)} files that were not used."
    yield from sorted(folder.warnings)
    yield (
        f"{folder.assignment}: {folder.graded_now} graded, "
        f"{len(folder.rows) - folder.graded_now} unchanged; {len(review)} to review."
    )
    yield f"Marks:    {folder.path / 'grades.csv'}"
    yield f"Feedback: {folder.path / 'feedback'}"
    yield f"Report:   {folder.path / 'report.html'}"


def _printable(text: str) -> str:
    """A student's file name must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
