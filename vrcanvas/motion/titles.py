"""Names for clips and characters, as people would read them."""

import functools
from collections.abc import Sequence

MANNEQUIN = "Mannequin"  # the character of a motion that brings no model
MOST_NAMED = 3  # parts, in the name of a motion that is joined from them
LONGEST = 48  # letters in such a name, unless its ends alone have more
_AND, _TO, _SEQUENCE = " + ", " to ", " sequence"


def short(name: str) -> str:
    """Without the armature that exporters put first: "Walk" for "AnimalArmature|Walk"."""
    return name.rpartition("|")[2].strip() or name


@functools.lru_cache(maxsize=4096)
def character(file: str, has_model: bool) -> str:
    """The character in a file of this name: "KayKit Knight" for "KayKit_Knight"."""
    words = " ".join(file.replace("_", " ").split()) if has_model else MANNEQUIN
    return words[:1].upper() + words[1:] or "Character"


def joined(names: Sequence[str]) -> str:
    """For clips that play in turn: "walk + run"; or if they are many, "walk to jump"."""
    parts = [short(name) for name in names]
    whole = _AND.join(parts)
    if len(parts) == 1 or (len(parts) <= MOST_NAMED and len(whole) <= LONGEST):
        return whole
    # The parts may have been joined themselves.
    pieces = [piece for part in whole.split(_AND) for piece in part.split(_TO)]
    first, *others = (piece.removesuffix(_SEQUENCE) for piece in pieces)
    last = next((other for other in reversed(others) if other != first), None)
    return f"{first}{_TO}{last}" if last else f"{first}{_SEQUENCE}"
