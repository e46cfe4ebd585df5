"""Viewing windows on the sheet: moving, resizing and orbiting them, and what each shows."""

from vrcanvas.controls.space import clamp
from vrcanvas.engine.cast import Showing
from vrcanvas.engine.overlay import WindowFrame
from vrcanvas.engine.panels import WINDOW_BAR, Rect
from vrcanvas.instruments.canvas.elements import Thing, Window
from vrcanvas.instruments.canvas.operations.annotations import (
    change_window,
    close_window,
    open_window,
)
from vrcanvas.instruments.canvas.records import CURVES, WINDOWS
from vrcanvas.instruments.canvas.tools.easel import Easel, Gesture
from vrcanvas.motion.stance import Stance

CORNER, SMALLEST = 48.0, 150.0  # millimetres
HINTS = {  # each is given the `Verbs`
    "move": "{0.drag} to move the window. {0.click} for Clone, Pin and Close.",
    "resize": "{0.drag} to resize the window.",
    "orbit": "{0.drag} to orbit this window's camera. {0.scroll} to bring it nearer.",
    "close": "Close this window.",
}


def _within(window: Window, sheet: Rect) -> Window:
    width = clamp(window.width, SMALLEST, sheet.width)
    height = clamp(window.height, SMALLEST, sheet.height)
    x = clamp(window.x, sheet.x, sheet.x + sheet.width - width)
    y = clamp(window.y, sheet.y, sheet.y + sheet.height - height)
    return window._replace(x=x, y=y, width=width, height=height)


def shown(easel: Easel) -> list[tuple[int, Window]]:
    """From the lowest, each kept on the paper, which may have been larger when it was put there."""
    sheet = easel.viewport.sheet
    return [
        (key, _within(window, sheet)) for key, window in sorted(easel.document[WINDOWS].items())
    ]


def frames(easel: Easel) -> list[WindowFrame]:
    found = []
    for key, window in shown(easel):
        title, detail = "", ""
        if seen := showing(easel, window):
            clip = seen.act.clip
            title = clip.name if window.curve is None else f"Pinned: {clip.name}"
            detail = f"{round(seen.time * clip.fps) + 1} / {clip.frames}"
        found.append(WindowFrame(Rect(*window[:4]), title, detail, easel.focus == ("windows", key)))
    return found


def add(easel: Easel, like: Window | None = None) -> None:
    """A new window, or a clone beside another."""
    sheet, windows = easel.viewport.sheet, easel.document[WINDOWS]
    like = like or Window(0.0, 0.0)
    right, bottom = sheet.x + sheet.width - like.width - 6, sheet.y + sheet.height - like.height - 6
    corners = [(right, sheet.y + 6), (right - like.width - 6, sheet.y + 6), (right, bottom)]
    corners += [(sheet.x + 6, bottom), (sheet.x + 6, sheet.y + 6)]
    taken = {window[:2] for window in windows.values()}
    x, y = next((corner for corner in corners if corner not in taken), corners[0])
    if key := open_window(easel.workspace, _within(like._replace(x=x, y=y), sheet)):
        easel.attend(Thing("windows", key))


def under(easel: Easel) -> tuple[int, str] | None:
    """The window under the hand, and what a press there does."""
    x, y = easel.viewport.to_sheet(easel.at)
    for key, window in reversed(shown(easel)):
        if Rect(*window[:4]).holds((x, y)):
            right, bottom = window.x + window.width - x, window.y + window.height - y
            if y - window.y < WINDOW_BAR:
                return key, "close" if right < WINDOW_BAR else "move"
            return key, "resize" if max(right, bottom) < CORNER else "orbit"
    return None


def zoom(easel: Easel, key: int, notches: float) -> None:
    window = easel.document[WINDOWS][key]
    nearer = window._replace(distance=clamp(window.distance * 0.88**notches, 0.6, 8.0))
    change_window(easel.project, key, nearer, "zoom", ("zoom", key))


def press(easel: Easel, key: int, action: str) -> Gesture:
    window, sheet = dict(shown(easel))[key], easel.viewport.sheet
    if action == "close":
        close_window(easel.project, key)
        easel.workspace.tell("Closed the viewing window. Undo brings it back.")
        return
    start = easel.viewport.to_sheet(easel.at)
    for at in easel.drag():
        x, y = easel.viewport.to_sheet(at)
        dx, dy = x - start[0], y - start[1]
        if action == "move":
            moved = window._replace(x=window.x + dx, y=window.y + dy)
        elif action == "resize":
            width = min(window.width + dx, sheet.x + sheet.width - window.x)
            height = min(window.height + dy, sheet.y + sheet.height - window.y)
            moved = window._replace(width=width, height=height)
        else:
            pitch = clamp(window.pitch - dy / 120, -1.5, 0.1)
            moved = window._replace(yaw=window.yaw - dx / 60, pitch=pitch)
        if easel.dragged:
            change_window(easel.project, key, _within(moved, sheet), action, easel.group)
        yield
    easel.attend(Thing("windows", key), opening=not easel.dragged)


def showing(easel: Easel, window: Window) -> Showing | None:
    """A pinned window loops its curve, and scrubs with it."""
    stage, hover = easel.stage, easel.marks.hover
    if window.curve is None or window.curve not in easel.document[CURVES]:
        return stage.shown.get(easel.seat.performer or 0)
    act = easel.motions.played(window.curve)
    time = easel.transport.played % (act.clip.duration or 1.0)
    if hover and hover.curve == window.curve:
        time = hover.share * act.clip.duration
    return Showing(act, min(time, act.clip.duration), Stance(heading=0.7))
