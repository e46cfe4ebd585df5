"""A few words that say what a sketch does, to name its clip by."""

from collections.abc import Mapping

from vrcanvas.instruments.sketch.glyphs import Glyph
from vrcanvas.instruments.sketch.marks import ARROWS, Mark
from vrcanvas.motion import titles

MOST_LETTERS = 40
MOST_PARTS = 2


def summary(marks: Mapping[int, Mark], glyphs: Mapping[int, Glyph], beneath: str = "") -> str:
    """Such as "thigh swing on a path". `beneath` is the name of a motion that it lies on."""
    shown = {key: marks[key] for key in glyphs if key in marks}
    arrows = {key: mark for key, mark in shown.items() if mark.kind in ARROWS}
    route = next(("loop" if m.repeats else "path" for m in shown.values() if m.kind == "path"), "")
    parts = list(dict.fromkeys(glyphs[key].subject.lower() for key in arrows))
    if len(parts) > 1:
        parts = list(dict.fromkeys(p.removeprefix("left ").removeprefix("right ") for p in parts))
    verbs = {_verb(mark) for mark in arrows.values()}
    words = [titles.short(beneath)] if beneath else []
    if arrows:
        verb = verbs.pop() if len(verbs) == 1 else "sketch"
        words.append(f"{' and '.join(parts[:MOST_PARTS])} {verb}")
    if len(" with ".join(words)) > MOST_LETTERS:  # what was sketched matters most
        words = words[-1:]
    if not words:
        return f"sketched {route}" if route else "sketch"
    return " with ".join(words) + (f" on a {route}" if route else "")


def _verb(arrow: Mark) -> str:
    return "swing" if arrow.repeats else "turn" if arrow.kind == "turn" else "reach"
