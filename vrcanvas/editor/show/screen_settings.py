"""The controls for where one screen is, and what it sees. Each returns the screen as it is left."""

from vrcanvas.controls import parameters
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.screen import MOST_MONITORS, Box, Framing, Screen

_MONITORS = {"0": "An ordinary window"} | {
    str(n): f"Monitor {n}" for n in range(1, MOST_MONITORS + 1)
}
_LOOKS = {"": "As cued", "shadow": "Always shadows", "green": "Always green", "blue": "Always blue"}
_CAMERAS = {
    "cues": "The camera that the cues set",
    "fixed": "Its own, which stays still",
    "following": "Its own, which keeps to the chosen performer",
    "hand": "In your other hand, or as a Camera track plays it",
    "measured": "As if the screen were a window, seen from one seat",
}
_UNUSED = {"cues": Framing._fields, "hand": Framing._fields[:-1], "measured": ("aim", "view")}
_EDGES = ("Left", "Top", "Right", "Bottom")
_LEAST = 0.05  # of the whole, between opposite edges
_SIZES = (("Width", 0.2, 20), ("Height", 0.2, 12), ("Its foot", -2, 6))
_MEASURED = {"height": "Eye's height", "across": "Screen across", "upstage": "Screen upstage"}


def _draw_box(ui: Ui, field: str, box: Box) -> Box:
    """An edge stops short of the one opposite."""
    edges = list(box)
    with ui.table(field, (1, 1)):
        for index in (0, 2, 1, 3):
            ui.cell()
            percent = ui.slider(
                f"{field}:{index}", _EDGES[index], 100 * box[index], (0, 100, 0.5), "%"
            )
            if percent is not None and index < 2:
                edges[index] = round(max(min(percent / 100, box[index + 2] - _LEAST), 0), 5)
            elif percent is not None:
                edges[index] = round(min(max(percent / 100, box[index - 2] + _LEAST), 1), 5)
    return edges[0], edges[1], edges[2], edges[3]


def draw_place(ui: Ui, screen: Screen) -> Screen:
    with ui.table("output", (1, 1)):
        ui.cell()
        hint = "Monitors are numbered from left to right"
        if monitor := ui.choice("monitor", "", _MONITORS, str(screen.monitor), hint):
            screen = screen._replace(monitor=int(monitor))
        ui.cell()
        if (look := ui.choice("look", "Backdrop", _LOOKS, screen.backdrop)) is not None:
            screen = screen._replace(backdrop=look)
        ui.cell()
        if ui.switch("flip", "Rear projection", screen.flip, "Flip it left to right"):
            screen = screen._replace(flip=not screen.flip)
        ui.cell()
        if ui.switch("ndi", "NDI", screen.ndi, "Send it as an NDI source too"):
            screen = screen._replace(ndi=not screen.ndi)
    ui.heading("The area of its monitor that it fills")
    area = _draw_box(ui, "area", screen.area)
    ui.heading("The part of its camera's picture that it shows")
    return screen._replace(area=area, part=_draw_box(ui, "part", screen.part))


def draw_camera(ui: Ui, screen: Screen) -> Screen:
    if camera := ui.options("camera", _CAMERAS, screen.camera):
        screen = screen._replace(camera=camera)
    ui.note(f"{_CAMERAS[screen.camera]}.")
    is_measured = screen.camera == "measured"
    with ui.table("shot", (1, 1)):
        for field, parameter, value in zip(
            Framing._fields, parameters.SHOT, screen.shot, strict=True
        ):
            if parameter.range is None or field in _UNUSED.get(screen.camera, ()):
                continue
            label, span = parameter.label, parameter.range
            if is_measured and field != "around":
                label, span = _MEASURED.get(field, label), (*span[:2], 0.01)
            ui.cell()
            if (new := ui.slider(f"shot:{field}", label, value, span, parameter.unit)) is not None:
                screen = screen._replace(shot=screen.shot._replace(**{field: new}))
        return _draw_measures(ui, screen) if is_measured else screen


def _draw_measures(ui: Ui, screen: Screen) -> Screen:
    ui.cell()
    if (seat := ui.slider("seat", "Eye to the right", screen.seat, (-8, 8, 0.01), "m")) is not None:
        screen = screen._replace(seat=seat)
    size = list(screen.size)
    for index, (label, low, high) in enumerate(_SIZES):
        ui.cell()
        if (
            new := ui.slider(f"size:{index}", label, size[index], (low, high, 0.01), "m")
        ) is not None:
            size[index] = new
    return screen._replace(size=(size[0], size[1], size[2]))
