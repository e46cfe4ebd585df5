"""What the user is told."""

from typing import NamedTuple


class Notice(NamedTuple):
    """A short message for the user."""

    text: str
    is_error: bool = False
