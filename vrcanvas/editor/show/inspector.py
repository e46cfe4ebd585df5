"""The Show tab's Inspector: the stage that a cue would capture, and the show's own settings."""

from vrcanvas.controls import parameters
from vrcanvas.editor.panels import look
from vrcanvas.editor.show.cue_words import CueWords
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.show import Show
from vrcanvas.show.wording import timing


class ShowInspector:
    """Draws cast, light, camera, volume and guards; or under the lock, what the next GO does."""

    def __init__(
        self, context: ToolContext, show: Show, capture: StageCapture, words: CueWords
    ) -> None:
        self._seat, self._around, self._actions = (
            context.seat,
            context.surroundings,
            context.actions,
        )
        self._scene, self._cameras = context.engine.scene, context.engine.cameras
        self._workspace, self._stage = context.engine.workspace, context.engine.stage
        self._show, self._capture, self._words = show, capture, words

    def draw(self, ui: Ui) -> None:
        if self._show.locked:
            self._draw_standby(ui)
            return
        ui.title(self._show.venue, "masks-theater", "Venue")
        ui.buttons(*self._actions.buttons("screens", "players"))
        ui.space()
        if ui.section("cast", "Cast and scenery", icon="users"):
            self._draw_cast(ui)
        if ui.section("light", "Light", icon="lightbulb"):
            look.draw_light(ui)
        if ui.section("camera", "Camera", icon="video"):
            eyes = self._around.floor.inward(self._seat.head.position)
            look.draw_camera(ui, self._workspace, self._cameras, eyes)
        if ui.section("volume", "Display volume", icon="cube"):
            self._draw_volume(ui)
        if ui.section("guards", "Guards and sound", icon="shield-halved"):
            ui.parameter(parameters.PANIC_TIME, "In which picture and sound fade out")
            ui.parameter(parameters.DOUBLE_GO, "A second GO within this time is ignored")
            ui.parameter(parameters.LOUDNESS, "Of every cue's sounds")

    def _draw_standby(self, ui: Ui) -> None:
        self._words.refresh()
        if (cue := self._show.runner.conductor.standby) is None:
            ui.empty("lock", "The show is locked, and no cue stands by.")
            return
        ui.title(f"Cue {cue.title}", "list-ol", "Standing by")
        if times := timing(cue):
            ui.note(times.capitalize())
        with ui.table("lines", (1.5 * ui.metrics.font, 1)):
            for line in self._words.of(cue).lines:
                line.draw(ui)

    def _draw_volume(self, ui: Ui) -> None:
        for parameter in parameters.VOLUME:
            ui.parameter(parameter, "The part of the stage that a volumetric display shows")
        ui.parameter(parameters.VOLUME_FOLLOWS, "Keep the chosen performer in it")
        ui.buttons(self._actions.button("move-volume"))

    def _draw_cast(self, ui: Ui) -> None:
        stage, props = self._stage, self._workspace.project.owned(PROPS.name)
        placed, names = self._workspace.document[PROPS], labels.performer_names(self._scene)
        for key in ui.lines([*stage.performers, *sorted(props)], "on:{}".format):
            if key in props:
                name, is_on = self._show.wording.prop_name(key, props[key]), key in placed
            else:  # a cue knows them by their number, unless they have been given a name
                name, is_on = f"{stage.number(key)} · {names[key]}", key not in stage.offstage
            if ui.switch(f"on:{key}", name, is_on, "On stage or off, until Reset"):
                self._toggle(key)

    def _toggle(self, key: int) -> None:
        project = self._workspace.project
        cast, scenery = dict(self._capture.cast().marks), dict(self._capture.scenery().marks)
        marks = project.owned(PERFORMERS.name)
        marks |= {prop_key: prop.mark for prop_key, prop in project.owned(PROPS.name).items()}
        group = cast if key in self._stage.performers else scenery
        if group.pop(key, None) is None:
            group[key] = marks[key]
        self._show.runner.set_cast(cast, scenery)
