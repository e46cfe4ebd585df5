"""Lines for whoever is at the terminal."""

import sys
from pathlib import Path


def say(message: str) -> None:
    """One line on stderr."""
    print("vrcanvas:", " ".join(message.splitlines()), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {message}")


def warn_about(path: Path, warnings: list[str]) -> None:
    """A line for each of a file's warnings."""
    for warning in warnings:
        warn(f"{path}: {warning}")
