"""What the first-run tour has a new user do."""

from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.tour import TourStep
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.shots.records import LANES
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.canvas.tools.canvas import CanvasTools


def tour_steps(context: ToolContext) -> list[TourStep]:
    seat, document, canvas = (
        context.seat,
        context.engine.workspace.document,
        context.toolbox.of(CanvasTools),
    )

    project = context.engine.workspace.project

    def joins() -> int:
        starts = {curve.start for curve in document[CURVES].values()}
        return sum(curve.end in starts for curve in document[CURVES].values())

    def is_scrubbing() -> bool:
        hover = canvas.easel.marks.hover
        return bool(hover and 0.2 < hover.share < 0.8)

    def is_playing_a_puppet() -> bool:
        moved = any(
            pointer.gripping or (pointer.down and not pointer.on_panel)
            for pointer in seat.pointers.values()
        )
        return moved and bool(context.seat_tracks.in_hand)

    return [
        TourStep(
            "Click a motion in the Library, then drag a line on the sheet. The line is the motion.",
            lambda: len(document[CURVES]),
            ("tab:clips", "clip:walk"),
            "Point at a motion in the Library, on your left, and pull the trigger. "
            "Then hold the trigger and draw on the sheet.",
        ),
        TourStep(
            "Move along your line, without pressing. The performer follows you, frame by frame.",
            is_scrubbing,
            ("tab:clips",),
        ),
        TourStep(
            "Choose another motion, and draw on from the first line's arrowhead.",
            joins,
            ("tab:clips", "clip:jump"),
        ),
        TourStep(
            "Drag along both lines. They play as one motion.",
            lambda: len(canvas.easel.spans) > 1,
            ("tab:clips",),
        ),
        TourStep(
            "Press To library to keep it. Every other instrument can then use it.",
            lambda: project.undo_label == "add to the library",
            ("keep",),
        ),
        TourStep(
            "Now be a puppeteer: open Shot, press Add, then A track to play live, and choose Arms.",
            lambda: len(document[LANES]),
            ("tab:shot", "add", "add-track", "pick:puppet:Arms"),
        ),
        TourStep(
            "Drag on the stage, and the arms follow.",
            is_playing_a_puppet,
            ("tab:shot",),
            "Grip, and move your hands. The panels get out of your way until you let go.",
        ),
        TourStep(
            "Press Record, perform after the count, and press Stop.",
            lambda: len(document[TAKES]),
            ("tab:shot", "record"),
        ),
        TourStep(
            "That is the tour. Open Guide, Sketch, Gait or Show. The bottom line always says "
            "what to do, and Ctrl+K finds any command.",
            lambda: seat.tab != SHOT_TAB and context.toolbox.current is not canvas,
            ("tab:guide",),
            "That is the tour. Open Guide, Sketch, Gait or Show. Raise your other hand and look "
            "at it, to call a panel or to see your buttons.",
        ),
    ]
