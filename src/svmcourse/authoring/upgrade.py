"""`svmcourse upgrade`: brings in this release's files, and overwrites none that was edited."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy.exc import DatabaseError

from svmcourse import format1
from svmcourse.authoring.preparation import FOR_PEOPLE
from svmcourse.authoring.template import digest, shipped_files, write_record
from svmcourse.course import FORMAT, Course
from svmcourse.errors import CourseError
from svmcourse.files import Files, write_whole
from svmcourse.kits import HIDDEN, SHARED, installed_course

CONFIG = "nbgrader_config.py"  # the instructor's from the start: its settings move marks
KEPT_ASIDE = "upgrade"  # the folder for our versions of edited files


@dataclass
class _Part:
    """A lesson's files, or the rest. A lesson's are replaced together, as they fit together."""

    name: str
    to_write: list[str] = field(default_factory=list)
    to_remove: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)  # by the instructor, and changed by us too
    held_back: str = ""
    has_marks: bool = False


def upgrade(course: Course, dry_run: bool, with_marks: bool) -> Iterator[str]:
    root, new = course.root, shipped_files()
    if root.resolve() == installed_course().resolve():
        yield "This is the checkout that svmcourse runs from, so git keeps it up to date."
        return
    is_format1 = course.record["format"] == 1
    old = dict(format1.shipped()["files"] if is_format1 else course.record.get("shipped", {}))
    parts = _compare(root, old, new)
    for part in parts.values():
        _decide(course, part, old, with_marks)
    _keep_what_is_needed(course, parts, new, with_marks)

    for part in (part for part in parts.values() if not part.held_back and not dry_run):
        for name in part.to_write + part.to_remove if with_marks else []:
            if _moves_marks(name) and (root / name).exists():
                write_whole(root / KEPT_ASIDE / "replaced" / name, (root / name).read_bytes())
        for name in part.to_write:
            write_whole(root / name, new[name])
        for name in part.to_remove:
            _remove(root, name)
    if not dry_run:
        waiting = {n for p in parts.values() if p.held_back for n in p.to_write + p.to_remove}
        waiting.update(name for part in parts.values() for name in part.edited)
        for name in (n for part in parts.values() if part.edited for n in part.edited if n in new):
            write_whole(root / KEPT_ASIDE / name, new[name])
        current = {name: digest(name, new[name]) for name in new.keys() - waiting}
        write_record(root, current | {name: old[name] for name in waiting & old.keys()})
    yield from _report(list(parts.values()), new, dry_run)


def _compare(root: Path, old: dict[str, str], new: Files) -> dict[str, _Part]:
    lessons = {name.split("/")[1] for name in (*old, *new) if re.match("source/.+/", name)}
    parts = {name: _Part(name) for name in ("", *sorted(lessons))}
    for name in sorted((old.keys() | new.keys()) - {CONFIG}):
        file, part = root / name, parts[_lesson_of(name, lessons)]
        present = digest(name, file.read_bytes()) if file.is_file() else None
        wanted = digest(name, new[name]) if name in new else None
        is_generated = name.startswith("notebooks/")
        if present == wanted or (wanted == old.get(name) and (present or is_generated)):
            continue
        if present in (None, old.get(name)) or is_generated:
            (part.to_write if wanted else part.to_remove).append(name)
        else:
            part.edited.append(name)
    return parts


def _lesson_of(file: str, lessons: set[str]) -> str:
    names = {PurePosixPath(part).stem for part in file.split("/")[1:]}
    return next((name for name in lessons if names & {name, name.partition("_")[2]}), "")


def _moves_marks(file: str) -> bool:
    graded = file.startswith(("source/", f"{HIDDEN}/", f"{SHARED}/"))
    return graded and PurePosixPath(file).name not in FOR_PEOPLE


def _decide(course: Course, part: _Part, old: dict[str, str], with_marks: bool) -> None:
    if not part.name:
        return
    part.has_marks = _has_marks(course, part.name)
    was_shipped = any(name.startswith(f"source/{part.name}/") for name in old)
    namesake = f"{HIDDEN}/{part.name.partition('_')[2]}.py"
    if was_shipped and not (course.source / part.name).exists():
        part.held_back = "you removed it. To get it back, make its folder in source/"
    elif (course.root / namesake).exists() and namesake not in old:
        part.held_back = f"your own {namesake} has the name of its checks"
    elif any(map(_moves_marks, part.edited)):
        part.held_back = "you edited it, and its files only work together"
    elif part.has_marks and not with_marks:
        part.held_back = (
            "it has marks, which new checks could move. Upgrade it next term, or with --with-marks"
        )


def _keep_what_is_needed(
    course: Course, parts: dict[str, _Part], new: Files, with_marks: bool
) -> None:
    """Shared code stays for the lessons that stay."""
    shared = parts[""]
    going = {name for part in parts.values() if not part.held_back for name in part.to_remove}
    modules = {f"{HIDDEN}/{file.name}" for file in course.grader_tests.glob("*.py")}
    if modules - going - new.keys():  # checks of format 1, which import the helpers beside them
        kept = [name for name in shared.to_remove if name.startswith(f"{HIDDEN}/")]
        shared.to_remove = [name for name in shared.to_remove if name not in kept]
        parts["helpers"] = _Part("", to_remove=kept, held_back="in use")
    replaced = [n for n in shared.to_write if _moves_marks(n) and (course.root / n).exists()]
    marked = [name for name in course.assignments if not with_marks and _has_marks(course, name)]
    uses_shared = [name for name in marked if any((course.source / name).glob("*_kit"))]
    if uses_shared and replaced:
        reason = f"{uses_shared[0]} has marks. Upgrade next term, or with --with-marks"
    elif stuck := [name for name in shared.edited if _moves_marks(name)]:
        reason = f"it depends on {stuck[0]}, which you edited"
    else:
        return
    shared.to_write = [name for name in shared.to_write if name not in replaced]
    parts["code"] = _Part("The code that lessons share", to_write=replaced, held_back=reason)
    for part in parts.values():
        part.held_back = part.held_back or (reason if part.name else "")


def _has_marks(course: Course, assignment: str) -> bool:
    file = course.db_url.removeprefix("sqlite:///").partition("?")[0]
    if course.db_url.startswith("sqlite") and not Path(file).exists():
        return False
    try:
        with Gradebook(course.db_url, course.coursedir.course_id) as gradebook:
            return bool(gradebook.find_assignment(assignment).num_submissions)
    except MissingEntry:
        return False
    except DatabaseError as error:
        raise CourseError(f"The gradebook cannot be read: {error.orig}") from error


def _remove(root: Path, name: str) -> None:
    (root / name).unlink()
    with suppress(OSError):  # up to the first folder that still holds something
        for folder in PurePosixPath(name).parents[:-1]:
            (root / folder).rmdir()


def _report(parts: list[_Part], new: Files, dry_run: bool) -> Iterator[str]:
    changed = False
    for part in parts:
        name = part.name or "Shared code and docs"
        if part.held_back and part.name and (part.to_write or part.to_remove or part.edited):
            yield f"{name}: left as it is, since {part.held_back}."
        elif not part.held_back and (part.to_write or part.to_remove):
            changed = True
            counts = f"{len(part.to_write)} files written, {len(part.to_remove)} removed"
            yield f"{name}: {'would be upgraded' if dry_run else 'upgraded'} ({counts})."
            if part.has_marks:
                yield (
                    "  It has marks: grade its download again. Any new exercise raises the "
                    f"maximum, and is 0 for old hand-outs. Old files go to {KEPT_ASIDE}/replaced/."
                )
        for file in part.edited:
            ours = (
                f"ours is in {KEPT_ASIDE}/{file}"
                if file in new
                else "this release keeps that in the lesson's two folders (docs/writing-lessons.md)"
            )
            yield f"  You edited {file}, so it stays; {ours}."
    if any(part.edited for part in parts):
        yield (
            "What you edited keeps working. To take our version instead, move your file out of "
            "the course, run `svmcourse upgrade` again, and make your edits anew."
        )
    if dry_run:
        yield "Nothing was written."
    else:
        next_step = "Run `svmcourse build`." if changed else "No file was replaced."
        yield f"The course has format {FORMAT}. {next_step}"
