"""What grading found out about one submission."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from svmcourse.files import write_whole

RESULT_FILE = "result.json"  # beside the notebook in autograded/


@dataclass
class Outcome:
    """The result of one exercise. The score is None if the submission could not be judged."""

    name: str
    test: str
    score: float | None
    max_score: float
    message: str
    mistake: str = ""
    code: str = ""
    picture: str = ""  # a PNG, in base64
    attempted: bool = True
    knock_on: bool = False  # it fails because an earlier exercise does
    lines: list[str] = field(default_factory=list)  # the suspect ones, likeliest first
    slip: str = ""  # its kind, if one small edit would make the answer right
    drawing: str = ""  # what a drawing exercise drew: a PNG, in base64


@dataclass
class Result:
    fingerprint: str  # of the lesson and the submission; empty if the result must not be reused
    outcomes: list[Outcome]
    notes: list[str]
    file: str = ""  # the one that was graded
    written: dict[str, str | None] = field(default_factory=dict)  # None: a person must look
    other_code: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # for the instructor alone
    flagged_late: bool = False  # by the LMS
    # The pictures that written answers show as `attachment:NAME`: {NAME: {MIME type: base64}}.
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    other_prose: list[str] = field(default_factory=list)  # that stands under no question
    added_cell_ids: list[str] = field(default_factory=list)
    not_handed_out: list[str] = field(default_factory=list)  # exercises that their copy lacked
    other_lesson: str = ""  # the assignment that the notebook belongs to, if not to this one

    @property
    def judged(self) -> bool:
        return all(outcome.score is not None for outcome in self.outcomes)

    @property
    def answers(self) -> dict[str, str | None]:
        """What the student wrote, by the cell that holds its marks."""
        return {outcome.test: outcome.code for outcome in self.outcomes} | self.written

    def save(self, folder: Path) -> None:
        write_whole(folder / RESULT_FILE, json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> "Result | None":
        """The saved result. It can be made again, so one that can't be read counts as none."""
        try:
            saved = json.loads((folder / RESULT_FILE).read_bytes())
            return cls(**saved | {"outcomes": [Outcome(**each) for each in saved["outcomes"]]})
        except (OSError, ValueError, TypeError, KeyError):
            return None
