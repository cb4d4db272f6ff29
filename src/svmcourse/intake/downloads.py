"""Sorts notebooks, folders and LMS zips into one submission for each student."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path, PurePosixPath

from nbgrader.utils import parse_utc

from svmcourse.errors import CourseError
from svmcourse.intake.names import Owner, blackboard_title, lms_owner, safe_id
from svmcourse.uploads import (
    MOST_NOTEBOOKS,
    ZIP_ERRORS,
    Entry,
    Upload,
    may_hold_notebook,
    members,
    walk,
)

MOST_FILES = 50_000
LARGEST_DOWNLOAD = 2 * 2**30  # unpacked

NOT_A_NOTEBOOK = "not a notebook to grade"

# nbgrader's exchange puts these beside a notebook, and needs both to return the feedback.
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"

Unused = list[tuple[str, str]]  # a file, and why it was not used


@dataclass
class Submission:
    student: str
    files: list[tuple[Entry, int]]  # those that may hold the notebook, each with its order
    lms_id: str | None = None
    late: bool = False
    timestamp: datetime | None = None
    secret: Entry | None = None

    def uploads(self) -> list[Upload]:
        if len(self.files) > MOST_NOTEBOOKS:
            limit = f"there are {len(self.files)} notebooks, over the limit of {MOST_NOTEBOOKS}"
            return [Upload(self.student, problem=limit)]
        return [entry.upload(order) for entry, order in self.files]

    def passed_over(self, graded: str) -> Unused:
        why = "another of the student's files was graded" if graded else "it needs review"
        names = [str(entry.path) for entry, _ in self.files]
        return [(name, why) for name in names if not f"{graded}/".startswith(f"{name}/")]


@dataclass
class Download:
    submissions: dict[str, Submission] = field(default_factory=dict)
    unused: Unused = field(default_factory=list)

    def add(self, files: list[tuple[Entry, Owner]]) -> None:
        """Make a submission of one student's files. It replaces one from an earlier path."""
        stamps = [entry for entry, _ in files if entry.path.name == TIMESTAMP]
        secret = next((entry for entry, _ in files if entry.path.name == SECRET), None)
        notebooks = [(e, owner) for e, owner in files if may_hold_notebook(str(e.path))]
        latest = max((owner for _, owner in notebooks or files), key=lambda o: (o.attempt, o.order))
        chosen = [(e, owner.order) for e, owner in notebooks if owner.attempt == latest.attempt]
        for entry, owner in files:
            if entry not in (*stamps, secret) and (entry, owner.order) not in chosen:
                earlier = owner.attempt < latest.attempt
                self.unused.append(
                    (str(entry.path), "an earlier attempt" if earlier else NOT_A_NOTEBOOK)
                )
        if replaced := self.submissions.get(latest.student):
            self.unused += [(str(e.path), "a later path replaces it") for e, _ in replaced.files]
        submission = Submission(latest.student, chosen, latest.lms_id, latest.late, secret=secret)
        for stamp in stamps:
            with suppress(ValueError, OverflowError):
                submission.timestamp = parse_utc(stamp.upload().content.decode().strip())
            if not submission.timestamp:
                self.unused.append((str(stamp.path), "it holds no date, so lateness is not known"))
        self.submissions[latest.student] = submission


@contextmanager
def collect(paths: list[Path], assignment: str, assignments: list[str]) -> Iterator[Download]:
    download, others = Download(), set(assignments) - {assignment}
    with ExitStack() as open_zips:
        for path in paths:
            entries = _within_limits(path, _entries(path, others, open_zips))
            by_student: dict[str, list[tuple[Entry, Owner]]] = {}
            for entry, owner in zip(entries, _owners(path, entries, assignment, others)):
                if isinstance(owner, str):
                    download.unused.append((str(entry.path), owner))
                else:
                    by_student.setdefault(owner.student, []).append((entry, owner))
            for files in by_student.values():
                download.add(files)
        if not download.submissions:
            raise CourseError(f"No submission was found in {', '.join(map(str, paths))}.")
        yield download


def in_folder(folder: Path, student: str) -> Submission:
    """The submission in a folder that is known to be this student's."""
    download = Download()
    download.add([(entry, Owner(student)) for entry in _within_limits(folder, walk(folder))])
    return download.submissions[student]


def _entries(path: Path, others: set[str], open_zips: ExitStack) -> Iterator[Entry]:
    if path.is_dir():
        yield from walk(path, others)
    elif not path.is_file():
        raise CourseError(f"There is no file or folder {path}.")
    elif path.suffix.lower() != ".zip":
        yield Entry(PurePosixPath(path.name), path.stat().st_size, path.read_bytes)
    else:
        try:
            archive = open_zips.enter_context(zipfile.ZipFile(path))
        except ZIP_ERRORS as error:
            raise CourseError(f"{path} is not a whole zip ({error}). Download it again.") from error
        yield from members(archive)


def _within_limits(path: Path, entries: Iterator[Entry]) -> list[Entry]:
    found = list(islice(entries, MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise CourseError(f"{path} is over the limit of {MOST_FILES:,} files. Grade it in parts.")
    if sum(entry.size for entry in found) > LARGEST_DOWNLOAD:
        limit = f"{LARGEST_DOWNLOAD // 2**30} GB unpacked"
        raise CourseError(f"{path} is over the limit of {limit}. Grade it in parts.")
    return found


def _owners(
    root: Path, entries: list[Entry], assignment: str, others: set[str]
) -> Iterator[Owner | str]:
    """For each entry its owner, or the reason why it has none."""
    title = blackboard_title([entry.path.name for entry in entries], assignment)
    above = (root if root.is_dir() else root.parent).absolute().parts
    stems = Counter(_stem(e.path).casefold() for e in entries if may_hold_notebook(str(e.path)))
    as_handed_out = re.compile(rf"({re.escape(assignment)}|untitled)(\W*(copy)?\W*\d*\W*)", re.I)
    named = [lms_owner(entry.path.parts, title) for entry in entries]
    # Canvas gives each file a number of its own. Names that share one only look like Canvas's.
    uses = Counter(owner for owner in named if owner and owner.order)
    for entry, owner in zip(entries, named):
        parts, stem = entry.path.parts, _stem(entry.path)
        whole = parts if root.suffix.lower() == ".zip" else above + parts
        submitted = [
            b
            for a, b, c in zip(whole, whole[1:], whole[2:-1])
            if (a, c) == ("submitted", assignment)
        ]
        if ".." in parts or entry.path.is_absolute():
            yield "its path points outside the download"
        elif "__MACOSX" in parts or entry.path.name.startswith("._"):
            yield NOT_A_NOTEBOOK
        elif submitted:
            yield Owner(safe_id(submitted[0]))
        elif owner and uses[owner] <= 1:
            yield owner
        elif assignment in parts[1:-1]:
            yield Owner(safe_id(parts[parts.index(assignment, 1) - 1]))
        elif others.intersection(parts[:-1]):
            yield "it belongs to another assignment"
        elif not may_hold_notebook(str(entry.path)):
            yield NOT_A_NOTEBOOK
        elif len(parts) > 1 and as_handed_out.fullmatch(stem):
            yield Owner(safe_id(parts[-2]))
        elif stems[stem.casefold()] > 1:  # perhaps two people, in two sections
            yield Owner(safe_id("_".join((*parts[:-1], stem))))
        else:
            yield Owner(safe_id(stem))


def _stem(path: PurePosixPath) -> str:
    return re.sub(r"\.ipynb.*|\.zip$", "", path.name, flags=re.IGNORECASE)
