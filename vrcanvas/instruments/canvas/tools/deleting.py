"""Deleting things from the canvas, and saying what went."""

from collections import Counter
from collections.abc import Iterable, Sequence

from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.operations.curves import erase
from vrcanvas.instruments.canvas.records import FIGURES, NOTES
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.motion import titles

NOUNS = {
    "curves": "curve",
    "figures": "pose",
    "notes": "note",
    "inks": "ink line",
    "regions": "region",
    "windows": "viewing window",
}
QUOTED = 30  # letters of a note, at most

Deleted = tuple[str, str]  # a noun, and the thing's name if it has one


def _described(easel: Easel, thing: Thing) -> Deleted:
    noun, document = NOUNS[thing.table], easel.document
    if thing.table == "curves":
        name = titles.short(easel.motions.plain(thing.key).name)
        return "layer" if thing.key in easel.graph.layers else noun, name
    if thing.table == "figures":
        figure = document[FIGURES][thing.key]
        return "key" if figure.pin else noun, figure.act.name
    if thing.table == "notes":
        text = document[NOTES][thing.key].text
        return noun, f"'{text}'" if len(text) <= QUOTED else f"'{text[:QUOTED]}…'"
    return noun, ""


def quietly(easel: Easel, things: Iterable[Thing], group: object = None) -> list[Deleted]:
    """Returns what went, for `report`."""
    things = [thing for thing in things if thing.key in easel.document.tables[thing.table]]
    gone = [_described(easel, thing) for thing in dict.fromkeys(things)]
    erase(easel.motions, things, easel.key_lift, group)
    return gone


def report(easel: Easel, gone: Sequence[Deleted]) -> None:
    if len(gone) == 1:
        easel.workspace.tell(f"Deleted the {' '.join(gone[0]).strip()}. Undo brings it back.")
    elif gone:
        counts = Counter(noun for noun, _ in gone).items()
        *others, last = (f"{count} {noun}{'s' if count > 1 else ''}" for noun, count in counts)
        listed = f"{', '.join(others)} and {last}" if others else last
        easel.workspace.tell(f"Deleted {listed}. Undo brings them back.")


def delete(easel: Easel, things: Iterable[Thing]) -> None:
    report(easel, quietly(easel, things))
