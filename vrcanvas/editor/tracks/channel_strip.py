"""The chosen track's own controls."""

from functools import partial

from vrcanvas.document.history import Project
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.old_dialog import RIGHT_EDGE
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.toolbox import Toolbox
from vrcanvas.editor.tracks.actions import track_tools
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.records import RIGS, TAKES
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.tracks.track import Track

WEIGHT_STEPS = 20


class ChannelStrip:
    """Draws the controls of one track: its take, weight, offset and part."""

    def __init__(self, project: Project, mixer: Mixer, toolbox: Toolbox, actions: Actions) -> None:
        self._project, self._mixer = project, mixer
        self._toolbox, self._actions = toolbox, actions

    def _choose_take(self, key: int, track: Track) -> None:
        spans = {take: self._project.document[TAKES][take].span for take in self._mixer.takes[key]}
        labels = {
            str(take): f"Take {number} · {last - first:.1f} s"
            for number, (take, (first, last)) in enumerate(spans.items(), start=1)
        }

        def chosen(take: str) -> None:
            operations.choose_take(self._project, key, int(take))

        self._toolbox.show(Picker("Which take?", labels, str(track.take), chosen))

    def _choose_part(self, key: int, track: Track) -> None:
        rig = self._project.document[RIGS][track.performer]
        labels = {part: part.capitalize() for part in rig.parts}
        chosen = partial(operations.limit_track, self._project, key)
        self._toolbox.show(Picker("Which part?", labels, track.part, chosen))

    def draw_levels(self, ui: Ui, row: Row, key: int, track: Track) -> None:
        takes = self._mixer.takes.get(key, [])
        project, text = self._project, "No take"
        if track.take in takes:
            text = f"Take {takes.index(track.take) + 1} of {len(takes)}"
        if ui.button("take", row.take(140), text, "Choose among its takes", enabled=len(takes) > 1):
            self._choose_take(key, track)
        share = ui.slider("weight", row.take(190), f"Weight {track.weight:.0%}", track.weight)
        if share is not None:
            weight = round(share * WEIGHT_STEPS) / WEIGHT_STEPS
            operations.weight_track(project, key, weight, ui.press)
        earlier = ui.button("earlier", row.take(), "−", "One frame earlier", repeats=True)
        offset = f"{track.offset:+.2f} s"
        if ui.button("offset", row.take(118), offset, "Its offset; press to clear it"):
            operations.shift_track(project, key, 0.0)
        later = ui.button("later", row.take(), "+", "One frame later", repeats=True)
        if later != earlier:
            frames = 1 if later else -1
            operations.shift_track(project, key, track.offset + frames / FPS, ui.press)
        hint = "Add its movement to the tracks before it, instead of replacing theirs"
        if ui.button("additive", row.until(RIGHT_EDGE), "Additive", hint, on=track.additive):
            operations.make_additive(project, key, not track.additive)

    def draw_setup(self, ui: Ui, row: Row, key: int, track: Track) -> None:
        by_source = {tools.source_name: tools for tools in track_tools(self._toolbox)}
        rect = row.take(118)
        if track.source in by_source:
            by_source[track.source].draw_setup(ui, rect, key)
        elif ui.button("part", rect, track.part.capitalize(), "The part of the body it plays"):
            self._choose_part(key, track)
        hint = "Move it down the list, so that it has the say over the next track"
        is_last = key == next(reversed(self._mixer.of(track.performer)))
        if ui.button("lower", row.take(), "↓", hint, enabled=not is_last):
            operations.move_track(self._project, self._mixer, key, 1)
        self._actions.buttons(ui, row, {"delete": 78, "latch": 70, "rest": 62})
