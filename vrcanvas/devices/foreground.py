"""On Windows, only the process whose window is in front can let another's come before it."""

import ctypes
import sys

_ANY_PROCESS = -1


def give_way() -> None:
    """Or a file dialog might open behind our window."""
    if sys.platform == "win32":
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
