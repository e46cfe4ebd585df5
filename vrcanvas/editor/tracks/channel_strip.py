"""The Tracks tab's Inspector: the chosen track's own controls, and how takes are recorded."""

from functools import partial

from vrcanvas.controls.parameters import COUNT_IN, HALF_SPEED, TEMPO
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tracks.actions import kind_of, tools_of
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.records import RIGS, TAKES
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.recorder import LONGEST
from vrcanvas.engine.tracks.track import Track

WEIGHTS = (0.0, 100.0, 5.0)  # per cent
OFFSETS = (-LONGEST, LONGEST, 0.01)  # seconds


class ChannelStrip:
    """Draws the chosen track's set-up, take, weight, offset and part."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._seat_tracks = context.seat, context.seat_tracks
        self._toolbox, self._actions, engine = context.toolbox, context.actions, context.engine
        self._project, self._stage = engine.workspace.project, engine.stage
        self._scene, self._tracks = engine.scene, engine.tracks

    def draw(self, ui: Ui) -> None:
        key, tools = self._seat_tracks.chosen, None
        if key is None:
            ui.title("No tracks yet", "bars-staggered")
            ui.note("Add one in the Timeline, and its controls will be here.")
        else:
            track = self._seat_tracks.shown[key]
            kind, tools = kind_of(self._toolbox, track), tools_of(self._toolbox, track)
            ui.title(track.name, kind.icon, f"{kind.label} track")
            if tools:
                tools.draw_setup(ui)
            else:
                self._draw_part(ui, key, track)
            self._draw_mix(ui, key, track)
        if ui.section("recording", "Recording", icon="stopwatch"):
            ui.parameter(TEMPO, "Of the metronome and the count-in")
            ui.parameter(COUNT_IN, "How long Record waits before it begins", at_zero="None")
            ui.parameter(HALF_SPEED, "Record with everything at half speed")
        if tools:
            tools.draw_options(ui)
        if ui.is_floating and len(self._stage.performers) > 1:  # the Scene is seldom open there
            ui.heading(f"Tracks of {labels.performer_name(self._scene, self._seat.performer)}")
            ui.buttons(self._actions.button("next-performer"))

    def _draw_mix(self, ui: Ui, key: int, track: Track) -> None:
        project = self._project
        if self._tracks.can_arm(track):
            self._draw_take(ui, key, track)
        hint = "How far it replaces the tracks above it"
        weight = ui.slider("weight", "Weight", round(100 * track.weight, 3), WEIGHTS, "%", hint)
        if weight is not None:
            operations.weight_track(project, key, weight / 100, ui.press)
        self._draw_offset(ui, key, track)
        hint = "Add its movement to the tracks above it, instead of replacing theirs"
        if ui.switch("additive", "Additive", track.additive, hint):
            operations.make_additive(project, key, not track.additive)
        up, down, delete = self._actions.buttons("raise", "lower", "delete")
        ui.buttons(
            up._replace(label="Up"), down._replace(label="Down"), delete._replace(label="Delete")
        )

    def _draw_take(self, ui: Ui, key: int, track: Track) -> None:
        takes, names = self._project.document[TAKES], {}
        for number, take in enumerate(self._tracks.mixer.takes.get(key, ()), start=1):
            first, last = takes[take].span
            names[str(take)] = f"Take {number} · {last - first:.1f} s"
        width = max(ui.width - ui.metrics.row - ui.metrics.gap, 1)
        chosen = str(track.take) if str(track.take) in names else "No take yet"
        with ui.disabled(not names):
            picked = ui.choice("take", "", names, chosen, "Choose among its takes", width)
        if picked:
            operations.choose_take(self._project, key, int(picked))
        ui.beside()
        ui.show(self._actions.button("delete-take").as_icon())

    def _draw_offset(self, ui: Ui, key: int, track: Track) -> None:
        def shift(offset: float) -> None:
            operations.shift_track(self._project, key, offset, ui.press)

        def step(name: str, frames: int, icon: str) -> Button:
            do = partial(shift, track.offset + frames / FPS)
            return Button(name, "", f"One frame {name}", do, icon=icon, repeats=True)

        ui.label("Offset", round(ui.width * LABEL_SHARE), theme.QUIET)
        ui.beside()
        ui.show(step("earlier", -1, "minus"))
        ui.beside()
        width, text = max(ui.width - ui.metrics.row - ui.metrics.gap, 1), f"{track.offset:+.2f} s"
        typed = ui.number("offset", "Offset", track.offset, OFFSETS, "s", text=text, width=width)
        if typed is not None:
            shift(typed)
        ui.beside()
        ui.show(step("later", 1, "plus"))

    def _draw_part(self, ui: Ui, key: int, track: Track) -> None:
        rig = self._project.document[RIGS][track.performer]
        names = {part: part.capitalize() for part in rig.parts}
        if part := ui.choice("part", "Plays", names, track.part, "The part of the body it plays"):
            operations.limit_track(self._project, key, part)
