"""Tells from a file's path in a download whose it is."""

import hashlib
import os
import re
from dataclasses import dataclass

from dateutil.parser import parse

from svmcourse.errors import CourseError

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_.*")
_BLACKBOARD = re.compile(r".+_attempt_(?P<time>\d{4}(?:-\d\d){5}).*")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.*?) ?- "
    r"(?P<day>\w+\.? \d+, \d{4}|\d+ \w+\.?,? \d{4}) "
    r"(?P<time>\d{1,2}[:_]?\d\d)\s?(?P<half>[AP]M)?.*",
    re.IGNORECASE,
)
# No number of Canvas's starts with 0, so `name_7_02_hard_margin.ipynb` is not taken for one.
_CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+|[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_.+|(?:text|link)\.html)"
)


@dataclass(frozen=True)
class Owner:
    student: str
    lms_id: str | None = None
    late: bool = False
    attempt: str = ""  # sorts by time
    order: int = 0  # of the files within an attempt


def safe_id(name: str) -> str:
    """A student id that is harmless as a file name, in a page and in a spreadsheet."""
    safe = re.sub(r"^\W+|[^\w .,@+()-]|[ .]+$", "_", name)[:60]
    if safe == name and name:
        return name
    return f"{safe}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:6]}"


def lms_owner(parts: tuple[str, ...], title: str) -> Owner | None:
    """`title` is the assignment's, with which Blackboard starts every name."""
    for part in parts:
        if found := _MOODLE.fullmatch(part):
            return Owner(_named(found), found["id"])
        if found := _BLACKBOARD.fullmatch(part):
            before = part.partition("_attempt_")[0]
            known = title and before.startswith(title)
            username = before.removeprefix(title) if known else before.rpartition("_")[2]
            return Owner(safe_id(username), attempt=found["time"])
        if found := _BRIGHTSPACE.fullmatch(part):
            return Owner(_named(found), found["id"], attempt=_brightspace_time(found))
    if found := _CANVAS.fullmatch(parts[-1]):
        lms_id = found["id"] if found["id"].isdigit() else None
        return Owner(_named(found), lms_id, bool(found["late"]), order=int(found["upload"] or 0))
    return None


def blackboard_title(names: list[str], assignment: str) -> str:
    """Titles and usernames may both hold underscores. The title is what all names share."""
    heads = {name.partition("_attempt_")[0] for name in names if _BLACKBOARD.fullmatch(name)}
    if all(head.startswith(f"{assignment}_") for head in heads):
        return f"{assignment}_"
    shared = os.path.commonprefix(list(heads))
    return shared[: shared.rfind("_") + 1]


def _named(found: re.Match[str]) -> str:
    """The number keeps two students of one name apart."""
    name = re.sub(r"\W+", "_", found["name"] or "").strip("_")[:40]
    return f"{name}_{found['id']}" if name else found["id"]


def _brightspace_time(found: re.Match[str]) -> str:
    digits = re.sub(r"\D", "", found["time"])
    try:
        return parse(
            f"{found['day']} {digits[:-2]}:{digits[-2:]} {found['half'] or ''}"
        ).isoformat()
    except ValueError as error:
        raise CourseError(f"The date in {found[0]!r} cannot be read: {error}") from error
