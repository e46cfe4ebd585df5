"""The Inspector: what can be done to whatever is chosen."""

import math
from collections.abc import Callable

from imgui_bundle import imgui

from vrcanvas.editor.life.sections import LifeSections
from vrcanvas.editor.limbs_page import LimbsPage
from vrcanvas.editor.panels import look
from vrcanvas.editor.panels.face import FaceSliders
from vrcanvas.editor.panels.fixing import FixingSection
from vrcanvas.editor.panels.offsets import OffsetsSection
from vrcanvas.editor.panels.outfit import OutfitSections
from vrcanvas.editor.panels.scene import ICONS
from vrcanvas.editor.panels.springs import SpringsSection
from vrcanvas.editor.seat import Subject
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import RADIUS, labels, operations
from vrcanvas.engine.labels import CAMERA, LIGHT, SceneKey
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.motion import titles

STAGE_TAB = "stage"  # whose own controls can bind a prop
_PLACES = (1 - RADIUS, RADIUS - 1, 0.01)
_TURNS = (-360, 360, 1)


class InspectorPanel:
    """Draws what is chosen in the scene; or else the tab's controls, and the performer's."""

    def __init__(self, context: ToolContext) -> None:
        engine, self._around = context.engine, context.surroundings
        self._seat, self._toolbox, self._placing = context.seat, context.toolbox, context.placing
        self._faults, self._cameras, self._tracks = engine.faults, engine.cameras, engine.tracks
        self._scene, self._filing = engine.scene, context.filing
        self._workspace, self._stage, self._casting, _ = engine.scene
        self._springs = SpringsSection(context)
        self._subject: Subject | None = None  # that was last shown
        self._outfit, self._fixing = OutfitSections(engine.scene), FixingSection(context)
        self._offsets = OffsetsSection(context)
        self._face, self._life = FaceSliders(self._stage), LifeSections(context)

    def draw(self, ui: Ui) -> None:
        subject, prop = self._seat.subject, self._placing.chosen_prop
        performer = self._seat.performer
        if performer not in self._workspace.document[PERFORMERS]:
            performer = None  # one who has been removed is chosen until the stage takes that up
        if subject != self._subject:
            self._subject = subject
            imgui.set_scroll_y(0.0)
        if self._workspace.project.locked:
            self._draw_tab(ui)
            self._life.draw_reactions(ui, performer or 0)
        elif prop is not None:
            self._draw_prop(ui, prop)
        elif subject and subject.kind == LIGHT:
            self._draw_title(ui, LIGHT, LIGHT)
            if not self._toolbox.current.draw_keyable(ui, None):
                look.draw_light(ui)
        elif subject and subject.kind == CAMERA:
            self._draw_title(ui, CAMERA, CAMERA)
            eyes = self._around.floor.inward(self._seat.head.position)
            look.draw_camera(ui, self._workspace, self._cameras, eyes)
        elif subject and subject.kind == "performer" and performer is not None:
            self._draw_title(ui, performer, "performer")
            self._draw_performer(ui, performer)
        else:
            self._draw_tab(ui)
            if performer is not None:
                self._draw_fold(ui, performer)

    def _draw_tab(self, ui: Ui) -> None:
        toolbox = self._toolbox
        self._faults.run(toolbox.current_name, toolbox.current.draw_inspector, ui)

    def _draw_title(self, ui: Ui, key: SceneKey, kind: str) -> None:
        name, tab = labels.name_of(self._scene, key), self._toolbox.tab
        hint = f"Back to the {tab.title} tab's controls"
        if ui.button("inspect-back", "", hint, icon="arrow-left", kind="flat"):
            self._seat.subject = None
        ui.beside()
        ui.title(name, ICONS[kind], "" if name == kind.title() else kind.title())
        self._draw_name(ui, key, name)

    def _draw_name(self, ui: Ui, key: SceneKey, name: str) -> None:
        hint = "Leave it empty for the usual name"
        imgui.push_id(str(key))  # what is half typed must not go to whatever is chosen next
        typed = ui.entry("scene-name", name, hint=hint, label="Name")
        imgui.pop_id()
        if typed is not None:
            operations.set_name(self._scene, key, typed.strip())

    def _draw_mark(self, ui: Ui, key: int) -> None:
        mark = self._placing.marks[key]
        turn = math.degrees(math.remainder(mark.heading, math.tau))
        fields: tuple[tuple[str, str, float, Callable[[float], float]], ...] = (
            ("x", "Across", mark.x, float),
            ("y", "Upstage", mark.y, float),
            ("heading", "Turn", turn, math.radians),
        )
        for field, label, value, stored in fields:
            span, unit = (_TURNS, "°") if field == "heading" else (_PLACES, "m")
            _lead(ui, label)
            shown = round(value, 1 if field == "heading" else 3)
            imgui.push_id(str(key))
            typed = ui.number(f"mark:{field}", label, shown, span, unit)
            imgui.pop_id()
            if typed is not None:
                operations.move_mark(self._workspace, key, mark._replace(**{field: stored(typed)}))

    def _draw_prop(self, ui: Ui, key: int) -> None:
        self._draw_title(ui, key, "prop")
        if not (self._fixing.draw(ui, key) or self._toolbox.current.draw_keyable(ui, key)):
            self._draw_mark(ui, key)
        hint = "Take this prop off the stage"
        if ui.button("remove-prop", "Remove", hint, icon="trash", kind="danger", width=ui.width):
            self._placing.remove(key)
        elif self._seat.tab == STAGE_TAB:
            ui.heading("The stage")
            self._draw_tab(ui)

    def _draw_fold(self, ui: Ui, key: int) -> None:
        name = labels.performer_name(self._scene, key)
        ui.space()
        if ui.section("performer", name, icon=ICONS["performer"]):
            self._draw_name(ui, key, name)
            self._draw_performer(ui, key)

    def _draw_performer(self, ui: Ui, key: int) -> None:
        self._draw_mark(ui, key)
        _lead(ui, "Plays")
        ui.label(self._playing(key))
        if costume := self._casting.costume(key):
            _lead(ui, "Keeps body")
            ui.label(costume.character, max(ui.width - ui.rows_height(1), 1))
            ui.beside()
            hint = "Play each motion in its own body again"
            if ui.button("take-off", "", hint, icon="xmark", kind="flat"):
                operations.set_costume(self._workspace, key, None)
            hint = f"Check or correct which joint is which in {costume.character}"
            if ui.button("kept-limbs", "Limbs…", hint, icon="bone"):
                skeleton = costume.clip.skeleton
                self._toolbox.show(LimbsPage(self._workspace, skeleton, self._filing.save_limbs))
        self._toolbox.current.draw_performer(ui)
        self._life.draw(ui, key)
        self._outfit.draw(ui, key)
        self._offsets.draw(ui, key)
        self._springs.draw(ui, key)
        self._face.draw(ui, key)

    def _playing(self, key: int) -> str:
        if self._tracks.plays_takes(key):
            return "their lanes"
        return self._casting.source_of(key).label or titles.short(
            self._stage.performers[key].act.name
        )


def _lead(ui: Ui, label: str) -> None:
    ui.label(label, round(ui.width * LABEL_SHARE), theme.QUIET)
    ui.beside()
