"""The monitor: who is sending, how fast, what they send, and what has been dropped."""

import math

from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE
from vrcanvas.editor.old_panels import MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.engine.panels import Rect

LINE, LINES = 28.0, 18
INDENT = 14  # millimetres, of the lines under a title
WIDTH = (RIGHT_EDGE - MARGIN) / 2


def _column(ui: Ui, x: float, sections: dict[str, list[str]], page: int) -> None:
    y, room = dialog.row(1).y + 46, LINES // len(sections) - 1
    for title, lines in sections.items():
        if (pages := math.ceil(len(lines) / room)) > 1:
            title += f" ({page % pages + 1} of {pages})"
            lines = lines[page % pages * room :][:room]
        for index, line in enumerate([title, *(lines or ["none"])]):
            ui.show(
                "aside" if index else "label",
                Rect(x + INDENT if index else x, y + index * LINE, WIDTH - 24, LINE),
                line,
            )
        y += (room + 1) * LINE + 8


def draw(ui: Ui, gear: Gear, page: int) -> int:
    """Returns the page of its longer lists to show next."""
    (address, ports), (sources, rejected, latest) = gear.listening, gear.traffic
    noun = "ports" if len(ports) > 1 else "port"
    where = f"Listening on {address}, {noun} {', '.join(map(str, ports))}."
    is_local = address.startswith(("127.", "::1"))
    closed = " Only this machine can send; --listen opens it." if is_local else ""
    ui.show(
        "label",
        Rect(MARGIN, dialog.row(1).y, 2 * WIDTH, 36),
        where + closed if ports else "No port is open; see --osc-port.",
    )
    senders = [f"{rate}/s  {sender}  {dialects}" for sender, dialects, rate in sources]
    faults = [
        f"{count:,} × {fault}"
        for fault, count in sorted(rejected.items(), key=lambda pair: -pair[1])
    ]
    _column(
        ui,
        MARGIN,
        {
            "Senders": senders,
            "Rejected": [*f"Last: {latest}".replace(" /", "\n/", 1).split("\n", 1), *faults]
            if faults
            else [],
        },
        page,
    )

    trackers, bodies = gear.trackers, gear.bodies.all
    whole = [
        f"{name}: body"
        + (f", performer {live.number}" if live.number else ", no performer")
        + (", lost" if live.lost else "")
        for name, live in bodies.items()
        if "body" in live.pose.parts
    ]
    standalone = sorted(name for name in trackers.heard if name.partition("/")[0] not in bodies)
    devices = [
        *whole,
        *(
            f"{name}: glove" + (", lost" if gear.gloves.lost_for(name) >= 0 else "")
            for name in gear.gloves
        ),
        *(name if trackers.is_live(name) else f"{name}: lost" for name in standalone),
    ]
    lately = sorted(list(gear.readings.items())[-8:])
    _column(
        ui,
        MARGIN + WIDTH,
        {
            "Bodies, gloves and trackers": devices,
            "Latest controls": [f"{name}  {value:.2f}" for name, value in lately],
        },
        page,
    )
    if ui.button("more", Row(MARGIN, LAST_ROW).take(130), "More", "Turn the longer lists"):
        return page + 1
    return page
