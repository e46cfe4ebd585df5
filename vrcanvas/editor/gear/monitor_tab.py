"""The monitor: who is sending, how fast, what they send, and what has been dropped."""

from collections.abc import Sequence
from typing import NamedTuple

from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.theme import PackedColour
from vrcanvas.editor.ui.widgets import Ui

LINE = 1.35  # lines' heights
LATEST = 8  # controls


class _MonitorLine(NamedTuple):
    icon: str  # one with none says more about the entry above it
    text: str
    detail: str = ""
    tint: PackedColour = theme.GOLD


def _device(icon: str, name: str, what: str, is_lost: bool) -> _MonitorLine:
    if is_lost:
        return _MonitorLine(icon, name, f"{what}, lost", theme.PLAYHEAD)
    return _MonitorLine(icon, name, what, theme.GOOD_HOVER)


def _devices(gear: Gear) -> list[_MonitorLine]:
    trackers, bodies, found = gear.trackers, gear.bodies.all, []
    for name, live in bodies.items():
        if "body" in live.pose.parts:
            drives = f"performer {live.number}" if live.number else "no performer"
            found.append(_device("person", name, f"body, {drives}", live.lost))
    for name, face in gear.bodies.faces.all.items():
        drives = f"performer {face.number}" if face.has_performer else "no performer"
        found.append(_device("face-smile", name, f"face, {drives}", face.lost))
    for name in gear.gloves:
        found.append(_device("hand", name, "glove", gear.gloves.lost_for(name) >= 0))
    for name in sorted(trackers.heard):
        if name.partition("/")[0] not in (*bodies, *gear.bodies.faces.all):
            found.append(_device("location-dot", name, "tracker", not trackers.is_live(name)))
    return found


def _draw_list(ui: Ui, heading: str, entries: Sequence[_MonitorLine], if_none: str) -> None:
    ui.heading(heading)
    if not entries:
        ui.text(if_none, theme.FAINT, "note")
        return
    font, painter = ui.metrics.font, Painter()
    height = round(LINE * font)
    for icon, text, detail, tint in ui.lines(entries, lambda _: "", height):
        rect = ui.reserve(height=height)
        ui.list_item("entry", text, detail=detail)
        painter.text(rect, fonts.with_icon(icon, ""), tint)
        painter.text(rect, detail, theme.QUIET, 1.0)
        room = rect.width - fonts.width_of(detail) - 2 * font
        words = rect._replace(x=rect.x + 1.5 * font, width=room)
        painter.text(words, text, theme.TEXT if icon else theme.QUIET)


def _draw_ports(ui: Ui, gear: Gear) -> None:
    address, ports = gear.listening
    if not ports:
        ui.warning("No port is open; see --osc-port.")
        return
    noun, is_local = "ports" if len(ports) > 1 else "port", address.startswith(("127.", "::1"))
    closed = " Only this machine can send; --listen opens it." if is_local else ""
    ui.note(f"Listening on {address}, {noun} {', '.join(map(str, ports))}.{closed}")


def _draw_traffic(ui: Ui, gear: Gear) -> None:
    sources, rejected, latest = gear.traffic
    senders = []
    for sender, dialects, rate in sources:
        senders += [_MonitorLine("wifi", sender, f"{rate}/s"), _MonitorLine("", dialects)]
    _draw_list(ui, "Senders", senders, "No one is sending.")
    faults = [
        _MonitorLine("triangle-exclamation", fault, f"{count:,} ×", theme.SELECTION)
        for fault, count in sorted(rejected.items(), key=lambda pair: -pair[1])
    ]
    _draw_list(ui, "Rejected", faults, "Nothing.")
    if faults:
        ui.note(f"Last: {latest}")


def draw(ui: Ui, gear: Gear) -> None:
    _draw_ports(ui, gear)
    with ui.scrolling("traffic", width=(ui.width - ui.metrics.font) / 2):
        _draw_traffic(ui, gear)
    ui.beside(ui.metrics.font / 2)
    with ui.scrolling("heard"):
        _draw_list(ui, "Bodies, gloves and trackers", _devices(gear), "None has been heard.")
        lately = sorted(list(gear.readings.items())[-LATEST:])
        controls = [_MonitorLine("sliders", name, f"{value:.2f}") for name, value in lately]
        _draw_list(ui, "Latest controls", controls, "None has been heard.")
