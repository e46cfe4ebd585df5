"""The controls of one link of a mapping."""

from collections.abc import Callable
from functools import partial

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.puppet.links import AXES, POSED, RANGES, Link
from vrcanvas.instruments.puppet.tools.link_names import SCALARS, WHOLES, control_of, part_among

LABEL_WIDTH = 4.0  # lines' heights
_TURNING = ("turn", "bend", "loose")
# Each number's label and hint, and the kinds that have no use for it.
_RESPONSE = {
    "gain": ("Gain", "At 1, a joint turns as far as the hand does", ()),
    "viscosity": ("Viscosity", "More is more graceful, and lags more", ("loose",)),
    "spring": ("Spring", "How much it overshoots, while Springs is on", ("hold",)),
}
_LIMITS = {
    "rest": ("At rest", "Where it is before the hand has moved", ("hold", "camera", "loose")),
    "low": ("Lowest", "It goes no farther one way", ("hold",)),
    "high": ("Highest", "It goes no farther the other way", ("hold",)),
    "side": ("Sideways", "Its limit on the other axes, either way", ("bend", "shape", "hold")),
}
_UNITS = {"gain": "×", "viscosity": "s", "spring": ""}  # the others are degrees or per cent
_SWITCHES = {  # each one's hint, and the kinds that have it; with none, all do
    "mirror": ("Reverse it from side to side", ()),
    "chain": ("Share it among the joints beyond, as for a tail", _TURNING),
    "absolute": ("Measure it from the vertical, not from the bone before", ("bend",)),
}


class LinkForm:
    """Draws what plays a link, what it plays, and how."""

    def __init__(
        self,
        workspace: Workspace,
        gear: Gear,
        doll: Doll,
        change: Callable[..., None],
        show: Callable[[Dialog], None],
    ) -> None:
        """`change` is given an undo group, and the link's new fields by their names."""
        self._workspace, self._gear, self._doll = workspace, gear, doll
        self._change, self._show = change, show

    def draw(self, ui: Ui, link: Link) -> None:
        part = part_among(self._doll, link.kind, link.target) or "Choose a part…"
        if link.kind != "loose":
            choose = partial(self._choose_control, link)
            _draw_labelled(
                ui, "Control", Button("control", control_of(link), "Choose what plays it", choose)
            )
        choose = partial(self.choose_part, link)
        _draw_labelled(ui, "Plays", Button("target", part, "Choose what it plays", choose))
        if link.kind == "bend":
            axes = dict.fromkeys(AXES, "The axis that it bends about")
            if axis := ui.options("axis", axes, link.axis):
                self._change(None, axis=axis)
        self._draw_switches(ui, link)
        self._draw_numbers(ui, link, _RESPONSE)
        if link.kind != "hold" and ui.section("limits", "Limits", icon="arrows-left-right"):
            self._draw_numbers(ui, link, _LIMITS)

    def _draw_switches(self, ui: Ui, link: Link) -> None:
        with ui.table("switches", (0.9, 0.85, 1)):
            for name, (hint, kinds) in _SWITCHES.items():
                if not kinds or link.kind in kinds:
                    ui.cell()
                    if ui.switch(name, name.title(), getattr(link, name), hint):
                        self._change(None, **{name: not getattr(link, name)})

    def _draw_numbers(
        self, ui: Ui, link: Link, numbers: dict[str, tuple[str, str, tuple[str, ...]]]
    ) -> None:
        extent = "°" if link.kind in _TURNING or link.target == ("aim",) else "%"
        for name, (label, hint, useless) in numbers.items():
            if link.kind not in useless:
                value, unit = getattr(link, name), _UNITS.get(name, extent)
                if (new := ui.slider(name, label, value, RANGES[name], unit, hint)) is not None:
                    self._change(ui.press, **{name: new})

    def _choose_control(self, link: Link) -> None:
        def chosen(name: str) -> None:
            self._change(None, control=(name,))

        readings = {name: name for name in self._gear.readings}
        controls = WHOLES if link.kind in POSED else SCALARS | readings
        self._show(Picker("What plays it?", controls, next(iter(link.control), ""), chosen))

    def choose_part(self, link: Link) -> None:
        def chosen(name: str) -> None:
            self._change(None, target=(name,))

        doll, kind = self._doll, link.kind
        names = {"shape": doll.shapes, "camera": ("place", "aim")}.get(kind, doll.targets)
        if labels := {name: name for name in names if part_among(doll, kind, (name,))}:
            now = part_among(doll, kind, link.target) or ""
            self._show(Picker("Which part?", labels, now, chosen))
        else:
            self._workspace.tell("This character has nothing that such a link can play.")


def _draw_labelled(ui: Ui, label: str, button: Button) -> None:
    ui.label(label, LABEL_WIDTH * ui.metrics.font, theme.QUIET)
    ui.beside()
    ui.show(button, max(ui.width, 1))
