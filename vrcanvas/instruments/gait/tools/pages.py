"""The gait's board: its footfalls, over three pages."""

from functools import partial

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.parameters import (
    BONE_SIZE,
    CYCLE_FRAMES,
    CYCLE_RATE,
    GAIT_VIEW,
    GALLOP,
    JOINT_SIZE,
    LEAD,
    TREADMILL,
    VARIETY,
)
from vrcanvas.instruments.gait.records import hidden_regions
from vrcanvas.instruments.gait.shape import REGIONS
from vrcanvas.instruments.gait.tools import footfalls
from vrcanvas.instruments.gait.tools.shape_page import ShapePage

LABEL = 5.5  # lines' heights, before a row of options
_PAGES = {
    "motion": ("Motion", "gauge-high", "Gallop, timing and herd"),
    "shape": ("Shape", "paw", "The animal"),
    "view": ("Look", "eye", "Skin, rig or lights"),
}
_VIEW_ICONS = {"skin": "horse", "rig": "bone", "lights": "braille"}


class GaitPages:
    """Draws the Gait tab's pages of controls for motion, shape and look."""

    def __init__(self, workspace: Workspace, shape_page: ShapePage, actions: Actions) -> None:
        self._workspace, self._shape_page, self._actions = workspace, shape_page, actions
        self.page = "motion"

    def _turn_to(self, page: str) -> None:
        self.page = page
        if page == "motion":
            self._shape_page.stop_moving_joints()

    def draw(self, ui: Ui, animal: tuple[Herd, int] | None) -> None:
        """`animal` is the chosen one: its herd, and its place in that."""
        ui.heading("Feet on the ground, through one cycle")
        footfalls.draw(ui, animal)
        ui.space()
        ui.toolbar(
            *(
                Button(
                    f"page:{name}",
                    label,
                    hint,
                    partial(self._turn_to, name),
                    name == self.page,
                    icon=icon,
                    kind="tab",
                )
                for name, (label, icon, hint) in _PAGES.items()
            ),
            self._actions.button("samples")._replace(kind="flat"),
        )
        with ui.scrolling(self.page):
            {"motion": self._motion, "shape": self._shape_page.draw, "view": self._view}[self.page](
                ui
            )

    def _options(
        self, ui: Ui, parameter: Parameter, hint: str, icons: dict[str, str] | None = None
    ) -> None:
        hints = dict.fromkeys(parameter.choices, hint)
        if chosen := ui.options(parameter.address, hints, self._workspace.value(parameter), icons):
            self._workspace.set_value(parameter, chosen)

    def _motion(self, ui: Ui) -> None:
        ui.heading("Galloping")
        for parameter, hint in (
            (GALLOP, "The order of the feet. Auto is rotary for cats and dogs"),
            (LEAD, "The foreleg that lands last in a gallop"),
        ):
            ui.label(parameter.label, LABEL * ui.metrics.font, theme.QUIET)
            ui.beside()
            self._options(ui, parameter, hint)
        ui.heading("Cycle")
        ui.parameter(CYCLE_FRAMES, "Set the cycle's length by hand", at_zero="auto")
        ui.parameter(CYCLE_RATE, "Of a cycle, and of tracks in CSV")
        ui.heading("On the stage")
        ui.parameter(TREADMILL, "Scroll the floor, so that the animal stays in view")
        ui.show(self._actions.button("add-herd"))
        ui.beside()
        ui.parameter(VARIETY, "How far the animals differ in weight, age and danger")

    def _view(self, ui: Ui) -> None:
        workspace, hidden = self._workspace, hidden_regions(self._workspace.document)
        ui.heading("Show it as")
        self._options(ui, GAIT_VIEW, "The body, its joints and bones, or point lights", _VIEW_ICONS)
        ui.heading("Rig and lights")
        ui.parameter(JOINT_SIZE)
        ui.parameter(BONE_SIZE)
        with ui.table("regions", (1, 1)):
            for region in REGIONS:
                ui.cell()
                hint = f"Show or hide the {region}"
                if ui.switch(f"region:{region}", region.capitalize(), region not in hidden, hint):
                    workspace.project.set_state("hidden", sorted({*hidden} ^ {region}))
                    if workspace.value(GAIT_VIEW) == "skin":
                        workspace.set_value(GAIT_VIEW, "rig")
