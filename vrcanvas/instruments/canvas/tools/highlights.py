"""What shows on the sheet for one frame only: glows, strokes in progress and playheads."""

from collections.abc import Iterator, Sequence

from vrcanvas.editor.seat import FIRST_TAB
from vrcanvas.engine.drawing import InkArrow, InkBox, InkLine, InkShape, Sticker
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.instruments.canvas.elements import Thing
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.tools import art
from vrcanvas.instruments.canvas.tools.art import ARROW, HALF_WIDTH
from vrcanvas.instruments.canvas.tools.easel import FIGURE_HEIGHT, Easel, note_size
from vrcanvas.instruments.canvas.tools.joins import badge_share

MOST_BEATS = 100


def glows(easel: Easel) -> Iterator[InkShape]:
    """Under what the Inspector shows, the next branch, and whatever a press would act on."""
    focus = easel.focus
    is_selected = focus and any(focus == ("curves", span.curve) for span in easel.spans)
    if focus and not is_selected and (easel.seat.tab == FIRST_TAB or focus.table == "figures"):
        yield from _glow(easel, focus, "focus")
    for curve in (
        easel.roaming.upcoming(easel.seat.performer),
        *(curve for curve, _ in easel.motions.visitors),
    ):
        if curve is not None:
            yield from _glow(easel, Thing("curves", curve), "upcoming")
    if pointed := easel.marks.glow:
        yield from _glow(easel, pointed, "to be erased" if easel.mode == "erase" else "pointed at")


def _glow(easel: Easel, thing: Thing, tint: str) -> Iterator[InkShape]:
    table, key = ("curves", thing.key[1]) if thing.table == "joins" else thing
    record = easel.document.tables[table].get(key)
    if record is None or table in ("windows", "clips"):
        return
    if thing.table == "joins":
        badges = easel.joins.signs[key].badges if key in easel.joins.signs else ()
        for index, badge in enumerate(badges):
            if badge.outgoing == thing.key[0]:
                yield art.disc(record.at(badge_share(record, index))[0], 22, tint)
    elif table == "figures":
        if at := easel.figure_point(record):
            yield InkBox(at, (0.36 * FIGURE_HEIGHT, 0.58 * FIGURE_HEIGHT), tint, corner=12)
    elif table == "notes":
        width, height = note_size(record)
        box = InkBox((width / 2, height / 2), (width / 2 + 6, height / 2 + 4), tint, corner=9)
        yield Sticker((record.x, record.y), (box,))
    else:
        yield InkLine(record.points, 3.4 * HALF_WIDTH, tint)


def marks(easel: Easel, playheads: Sequence[Spot]) -> Iterator[InkShape]:
    """Over everything else."""
    shown, curves = easel.marks, easel.document[CURVES]
    match shown.stroke:
        case ("curve" | "layer" as kind, points):
            yield from art.line(Curve(0, points, 0, 0), kind)
        case ("region", points):
            yield art.outline(points)
        case ("ink", points):
            yield from art.handwriting(points)
        case ("trace", points):
            yield InkLine(points, 2, "trace")
    for node in shown.lit:
        if node.spot.share == 1 and node.spot.curve in curves:
            tip = curves[node.spot.curve].at(1.0)
            yield InkArrow(*tip, 1.75 * ARROW, "note")
            yield InkArrow(*tip, 1.45 * ARROW, "selection")
        else:
            yield art.disc(node.at, 14, "note")
            yield art.disc(node.at, 11.5, "selection")
    for spot, tapped in shown.beats[:MOST_BEATS]:
        at, direction = curves[spot.curve].at(spot.share)
        yield InkBox(at, (2, 15), "region" if tapped else "note", direction)
    for spot in playheads:
        at, direction = curves[spot.curve].at(spot.share)
        yield InkBox(at, (3, 19), "playhead", direction)
    if shown.pose:
        yield art.figure(*shown.pose, "playhead")
