"""What the user is told."""

from typing import NamedTuple

MOST_LOGGED = 200


class Notice(NamedTuple):
    """A short message for the user."""

    text: str
    is_error: bool = False


class LoggedNotice(NamedTuple):
    """A notice that has been given, and when it last was."""

    notice: Notice
    time: float  # by the workspace's
    times: int = 1


class NoticeLog:
    """The latest notices, newest first, so that they can be read again."""

    def __init__(self) -> None:
        self.entries: list[LoggedNotice] = []  # replaced at each change
        self.unread_errors: set[Notice] = set()

    def add(self, notice: Notice, time: float) -> None:
        """One that is given again moves to the top, so that it cannot crowd the others out."""
        before = sum(entry.times for entry in self.entries if entry.notice == notice)
        others = [entry for entry in self.entries if entry.notice != notice]
        if len(others) == MOST_LOGGED:
            self.unread_errors.discard(others.pop().notice)
        self.entries = [LoggedNotice(notice, time, before + 1), *others]
        if notice.is_error:
            self.unread_errors.add(notice)

    def clear(self) -> None:
        self.entries, self.unread_errors = [], set()
