"""The gait's side of the board, in three pages."""

from collections.abc import Callable
from functools import partial

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import GAP, PITCH, Widget
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.parameters import (
    BONE_SIZE,
    CYCLE_FRAMES,
    CYCLE_RATE,
    GAIT_VIEW,
    GALLOP,
    JOINT_SIZE,
    LEAD,
    STEER,
    TREADMILL,
    VARIETY,
)
from vrcanvas.instruments.gait.records import hidden_regions
from vrcanvas.instruments.gait.sample import LEGS
from vrcanvas.instruments.gait.shape import REGIONS
from vrcanvas.instruments.gait.tools.cycles import CycleKeeper
from vrcanvas.instruments.gait.tools.shape_page import ShapePage

NAMES = 120.0  # millimetres for the legs' names, beside the footfalls
_PAGES = {
    "motion": ("Motion", "Footfalls, gallop, timing and herd"),
    "shape": ("Shape", "The animal"),
    "view": ("Look", "Skin, rig or lights"),
}


class GaitPages:
    """Draws the Gait tab's pages of controls for motion, shape and look."""

    def __init__(
        self,
        workspace: Workspace,
        cycles: CycleKeeper,
        shape_page: ShapePage,
        show_samples: Callable[[], None],
    ) -> None:
        self._workspace, self._cycles = workspace, cycles
        self._shape_page, self._show_samples = shape_page, show_samples
        self._page = "motion"

    def _turn_to(self, page: str) -> None:
        self._page = page
        if page == "motion":
            self._shape_page.stop_moving_joints()

    def draw(
        self, ui: Ui, area: Rect, tools: Row, next_performer: Button, add_herd: Button
    ) -> None:
        cycles = self._cycles
        pages = [
            Button(f"page:{name}", label, hint, partial(self._turn_to, name), name == self._page)
            for name, (label, hint) in _PAGES.items()
        ]
        Form(self._workspace, ui, [tools.take(area.width)]).buttons(
            *pages,
            Button("samples", "Samples…", "Your library of gait samples", self._show_samples),
            Button(
                "export-cycle",
                "To file…",
                "Write a cycle to a file",
                cycles.export,
                enabled=cycles.is_ready,
            ),
            Button("reopen", "Reopen…", "Bring back a cycle's settings", cycles.reopen),
        )
        form = Form.down(self._workspace, ui, area)
        if self._page == "motion":
            self._motion(form, next_performer, add_herd)
        elif self._page == "shape":
            self._shape_page.draw(form)
        else:
            self._view(form)

    def draw_footfalls(self, ui: Ui, area: Rect, herd: Herd, animal: int) -> None:
        if self._page != "shape":
            rect = area._replace(height=2 * PITCH - GAP)
            values = tuple(round(value, 2) for value in herd.footfalls(animal))
            ui.panel.overlay.append(
                Widget("footfalls", rect, "\n".join(LEGS), value=NAMES, values=values)
            )
            x = rect.x + NAMES + herd.bodies[animal, stepping.PHASE] * (rect.width - NAMES - 12)
            ui.panel.overlay.append(Widget("playhead", rect._replace(x=round(x), width=0)))

    def _choices(self, form: Form, parameter: Parameter, hint: str, pattern: str = "{}") -> None:
        value, choose = (
            self._workspace.value(parameter),
            partial(self._workspace.set_value, parameter),
        )
        form.buttons(
            *(
                Button(
                    f"{parameter.address}={option}",
                    pattern.format(option).capitalize(),
                    hint,
                    partial(choose, option),
                    option == value,
                )
                for option in parameter.choices
            )
        )

    def _motion(self, form: Form, next_performer: Button, add_herd: Button) -> None:
        form.slot(2)
        self._choices(form, GALLOP, "Auto: rotary for cats and dogs", "{} gallop")
        self._choices(form, LEAD, "The foreleg that lands last in a gallop", "{} lead")
        frames, rate = form.across(2)
        frames.number(CYCLE_FRAMES, "Frames a cycle: automatic")
        self._choices(rate, CYCLE_RATE, "Frames a second, of a cycle and of tracks in CSV")
        steer, rest = form.across(2)
        steer.number(STEER)
        rest.buttons(
            form.switch(TREADMILL, "Scroll the floor, so that the animal stays in view"),
            next_performer,
        )
        variety, herd = form.across(2)
        variety.number(VARIETY)
        herd.buttons(add_herd)

    def _view(self, form: Form) -> None:
        hidden = hidden_regions(self._workspace.document)

        def toggle(region: str) -> None:
            self._workspace.project.set_state("hidden", sorted({*hidden} ^ {region}))
            if self._workspace.value(GAIT_VIEW) == "skin":
                self._workspace.set_value(GAIT_VIEW, "rig")

        form.slot(2)
        self._choices(form, GAIT_VIEW, "The body, its joints and bones, or point lights")
        form.number(JOINT_SIZE)
        form.number(BONE_SIZE)
        regions = [
            Button(
                f"region:{region}",
                region.capitalize(),
                f"Show or hide the {region}",
                partial(toggle, region),
                region not in hidden,
            )
            for region in REGIONS
        ]
        form.buttons(*regions[2:6])
        form.buttons(*regions[:2], regions[6])
