"""The two kinds of trouble that are explained to a person, and not shown as a traceback."""


class CourseError(Exception):
    """The command cannot go on. The message says why, and what to do."""


class NeedsReview(Exception):
    """One submission cannot be judged. The message is the cause, and the batch goes on."""
