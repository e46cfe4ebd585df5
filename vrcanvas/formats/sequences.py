"""The names of a numbered sequence of pictures."""

import re
from pathlib import Path

_NUMBER = re.compile(r"#+|%0?([0-9]?)d")  # where a pattern has its frame numbers


def is_pattern(path: Path) -> bool:
    return bool(_NUMBER.search(path.name))


def as_pattern(path: Path) -> Path:
    """a_####.png for a.png."""
    return path if is_pattern(path) else path.with_stem(f"{path.stem}_####")


def numbered(pattern: Path, number: int) -> Path:
    def digits(found: re.Match[str]) -> str:
        return str(number).zfill(len(found[0]) if "#" in found[0] else int(found[1] or 0))

    return pattern.with_name(_NUMBER.sub(digits, pattern.name))
