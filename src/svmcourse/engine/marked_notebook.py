"""The notebook in autograded/: the release with the student's work and the checks' messages.

It holds no hidden test, and nothing of the student's that a browser would run or fetch.
"""

import re

from svmcourse.cells import Cell, Notebook, grade_id
from svmcourse.engine.lesson import Lesson
from svmcourse.engine.repair import Work
from svmcourse.engine.results import Result

_MARKUP = re.compile(r"<[A-Za-z/!?]|\][(\[:]|!\[|&#?\w+;|```|~~~")
_HARMLESS_TEX = """alpha beta gamma delta epsilon varepsilon eta theta lambda mu nu xi pi rho sigma
    tau phi varphi omega Delta Sigma Phi frac tfrac dfrac sqrt sum prod max min exp log lim infty
    cdot cdots dots ldots times pm le leq ge geq ne neq approx sim ll gg in to rightarrow
    Rightarrow iff implies top nabla partial lVert rVert Vert lvert rvert left right langle rangle
    quad qquad text mathbf mathrm mathbb mathsf boldsymbol operatorname hat bar tilde vec star
    ast"""


def inert(markdown: str) -> str:
    """Prose and common mathematics as they are. Anything else is shown as it was typed."""
    commands = set(re.findall(r"\\([A-Za-z]+)", markdown))
    if not _MARKUP.search(markdown) and commands <= set(_HARMLESS_TEX.split()):
        return markdown
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", markdown)))
    return f"{fence}\n{markdown}\n{fence}"


def marked_notebook(lesson: Lesson, work: Work, result: Result) -> Notebook:
    sources = {outcome.name: outcome.code for outcome in result.outcomes}
    sources |= {question: inert(answer or "") for question, answer in result.written.items()}
    outcomes = {outcome.test: outcome for outcome in result.outcomes}
    added: dict[int, list[Cell]] = {}
    for cell in work.cells:
        if cell.role == "own":
            own = _cell(f"own-{cell.number}", cell.is_code, cell.text)
            added.setdefault(cell.place, []).append(own)

    cells = [_cell("notes", False, "\n\n".join(result.notes))] if result.notes else []
    cells += added.get(-1, [])
    for index, given in enumerate(lesson.release["cells"]):
        shown = given | {"source": sources.get(grade_id(given)) or given["source"]}
        if outcome := outcomes.get(grade_id(given)):
            shown["outputs"] = [
                {"output_type": "stream", "name": "stdout", "text": outcome.message}
            ]
        cells += [shown, *added.get(index, [])]
    return lesson.release | {"cells": cells}


def _cell(name: str, is_code: bool, source: str) -> Cell:
    cell: Cell = {"id": f"svmcourse-{name}", "metadata": {}}
    if is_code:
        return cell | {
            "cell_type": "code",
            "source": source,
            "outputs": [],
            "execution_count": None,
        }
    return cell | {"cell_type": "markdown", "source": inert(source)}
