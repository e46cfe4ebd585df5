"""The footfall diagram: a bar for the part of the cycle in which each foot is down."""

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.sample import LEGS

LANE = 1.3  # lines' heights


def draw(ui: Ui, animal: tuple[Herd, int] | None) -> None:
    """`animal` is a herd and one of its members; none while the body is being made."""
    painter, font = Painter(), ui.metrics.font
    whole = ui.reserve(height=len(LEGS) * LANE * font)
    names = fonts.width_of("Right hind") + font
    lanes = whole._replace(x=whole.x + names, width=max(whole.width - names, 1))
    falls = animal[0].footfalls(animal[1]) if animal else (0.0, 0.0) * len(LEGS)
    for index, (leg, lands, duty) in enumerate(zip(LEGS, falls[::2], falls[1::2], strict=True)):
        lane = Rect(lanes.x, lanes.y + index * LANE * font, lanes.width, LANE * font).inset(0, 2)
        ui.list_item("footfall", leg, detail=f"{lands:.2f} {duty:.2f}", rect=lane)
        painter.text(lane._replace(x=whole.x, width=names), leg.capitalize(), theme.QUIET)
        painter.box(lane, theme.WELL, ui.metrics.rounding)
        for start, end in ((lands, min(lands + duty, 1.0)), (0.0, lands + duty - 1)):  # it wraps
            if end > start:
                bar = lane._replace(x=lane.x + start * lane.width, width=(end - start) * lane.width)
                painter.box(bar, theme.LEFT if "left" in leg else theme.RIGHT, ui.metrics.rounding)
    if animal:
        x = lanes.x + float(animal[0].bodies[animal[1], stepping.PHASE]) * lanes.width
        painter.box(Rect(x - 1, lanes.y, 2, lanes.height), theme.WHITE)
