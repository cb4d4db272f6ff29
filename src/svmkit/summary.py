"""The last cell's report: what the file that will be handed in gets, as far as can be known."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill

from svmkit.verdicts import NOT_DONE

Standing = Mapping[str, Sequence]  # by exercise: its mistake or None, and the arguments it changes

HOW_TO_HAND_IN = """\
To hand in:
  1. Choose Kernel > Restart Kernel and Run All Cells.
  2. Save, run this cell once more, and read what it says of the saved file.
  3. Upload this .ipynb file (on JupyterHub: Submit, in the Assignment List)."""


def of_saved_file(
    file: str, saved: Standing, here: Standing, questions: list[str]
) -> Iterator[str]:
    yield f"{file} as it was last saved, run from the top, on the visible checks:\n"
    yield from _table({**here, **saved}, "not done yet")
    if behind := [n for n in saved if saved[n][0] and not here[n][0]]:
        yield fill(
            f"Passing in this kernel, but NOT in the saved file: {', '.join(behind)}. Save, and "
            "run this cell again. If that is no help, a cell was changed or deleted after it ran.",
            88,
        )
    if questions:
        yield f"Written questions not answered yet: {'; '.join(questions)}."
    else:
        yield "No written question is left blank. A person marks those."
    yield f"\n{HOW_TO_HAND_IN}"


def of_kernel(here: Standing, why_not_saved: str) -> Iterator[str]:
    yield fill(
        f"The saved file was not tried, as {why_not_saved}. This list is only about the cells "
        "that have run in this kernel, and cannot tell whether the written questions are answered.",
        88,
    )
    yield ""
    yield from _table(here, "not run in this kernel, or not done yet")
    yield f"\n{HOW_TO_HAND_IN}"


def _table(standing: Standing, missing: str) -> Iterator[str]:
    for name, (mistake, changed) in standing.items():
        padded = name.ljust(max(map(len, standing)))
        if mistake == NOT_DONE.name:
            yield f"○ {padded}  {missing}"
        elif mistake:
            yield f"✗ {padded}  {mistake}"
        elif changed:
            yield f"! {padded}  passes, but changes its argument {' and '.join(changed)} in place"
        else:
            yield f"✓ {padded}  passes"
    passed = sum(not mistake for mistake, _ in standing.values())
    yield f"\n{passed} of {len(standing)} exercises pass."
