"""The reference notebooks: the solved lessons, run, for nbval to run again."""

import hashlib
import json
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from svmcourse.authoring.answers import filled, solutions
from svmcourse.authoring.packing import unix_lines, unpacked, without_kit_cell
from svmcourse.cells import Notebook, describe, text
from svmcourse.errors import CourseError
from svmcourse.files import Files, write_tree

CELL_SECONDS = 300


def solved(source: Notebook, release: Notebook) -> Notebook:
    """The release with the solutions put back, and still no hidden test."""
    return filled(release, solutions(source))


def inputs(notebook: Notebook, beside: Files) -> str:
    """A digest of the cells and files. The kit counts unpacked, since zlibs compress unalike."""
    cells = [(cell["cell_type"], text(cell)) for cell in without_kit_cell(notebook)["cells"]]
    files = sorted((n, unix_lines(n, c)) for n, c in {**beside, **unpacked(notebook)}.items())
    return hashlib.sha256(ascii((cells, files)).encode()).hexdigest()


def is_current(file: Path, notebook: Notebook, beside: Files) -> bool:
    """Whether the file was run from these cells and files. Its outputs are nbval's to check."""
    try:
        stored = json.loads(file.read_bytes())
        recorded = stored["metadata"]["svmcourse_inputs"]
        return inputs(notebook, beside) == recorded == inputs(stored, beside)
    except (OSError, ValueError, KeyError):
        return False


def examples_held(file: Path) -> str:
    """The digest of the lesson for which the example answers last got their results."""
    try:
        return str(json.loads(file.read_bytes())["metadata"]["svmcourse_examples"])
    except (OSError, ValueError, KeyError):
        return ""


def noted(notebook: str, examples: str) -> str:
    node = nbformat.reads(notebook, as_version=4)
    node.metadata.svmcourse_examples = examples
    return str(nbformat.writes(node)) + "\n"


def executed(assignment: str, notebook: Notebook, beside: Files) -> str:
    """Run the notebook among its files. An error, a warning or a failed check stops the build."""
    node = nbformat.reads(json.dumps(notebook), as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder), {**beside, f"{assignment}.ipynb": json.dumps(notebook).encode()})
        client = NotebookClient(
            node,
            timeout=CELL_SECONDS,
            allow_errors=True,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
            resources={"metadata": {"path": folder}},
        )
        client.execute()
    for index, cell in enumerate(node.cells):
        for output in cell.get("outputs", []):
            if trouble := _trouble(output):
                raise CourseError(
                    f"{describe(assignment, cell, index)}: with the solutions in, {trouble}"
                )
            # A widget's id is random, and means nothing once its kernel is gone.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    node.metadata = NotebookNode(notebook["metadata"], svmcourse_inputs=inputs(notebook, beside))
    return str(nbformat.writes(node)) + "\n"


def _trouble(output: NotebookNode) -> str:
    if output.output_type == "error":
        return f"it raises {output.ename}: {output.evalue}"
    return f"it warns:\n{output.text}" if output.get("name") == "stderr" else ""
