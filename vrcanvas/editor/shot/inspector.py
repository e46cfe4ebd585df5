"""The Shot tab's Inspector: whatever is chosen, then its lane, then the shot itself."""

from vrcanvas.controls.parameters import COUNT_IN, HALF_SPEED, TEMPO
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.shot import fields, wording
from vrcanvas.editor.shot.adding import Adding
from vrcanvas.editor.shot.bench import POSE, Bench
from vrcanvas.editor.shot.pose_inspector import PoseInspector
from vrcanvas.editor.shot.strip_inspector import StripInspector
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tracks.kinds import kind_of, tools_of
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import delivery, labels, stock_cast
from vrcanvas.engine.records import CLIPS, RIGS
from vrcanvas.engine.shots import things
from vrcanvas.engine.shots.curves import WEIGHT, Trait
from vrcanvas.engine.shots.lanes import AIMS, CAMERA, LIGHT, PROP, ShotLane
from vrcanvas.engine.shots.operations import keys, lanes, recasting, shots
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.engine.shots.operations.keys import KeyEditing
from vrcanvas.engine.shots.records import CHANNELS, RATES
from vrcanvas.errors import UserError
from vrcanvas.formats import characters
from vrcanvas.motion import titles

SCALES = (-4.0, 4.0, 0.05)
LENSES, SIZES = (12.0, 200.0, 1.0), (0.05, 5.0, 0.05)


class ShotInspector:
    """Draws it for one seat."""

    def __init__(
        self, context: ToolContext, bench: Bench, adder: Adding, posing: PoseInspector
    ) -> None:
        self._bench, self._toolbox, self._actions = bench, context.toolbox, context.actions
        self._strips, self._posing = StripInspector(context, bench, adder), posing

    def draw(self, ui: Ui) -> None:
        bench = self._bench
        bench.check()
        key, lane = bench.lane, bench.lane_record
        tools = tools_of(self._toolbox, lane) if lane else None
        if bench.marker is not None:
            self._draw_marker(ui, bench.marker)
        elif bench.strips:
            self._strips.draw(ui)
        elif bench.camera and lane:
            ui.title(lane.name, "video", "Camera")
            self.draw_thing(ui, bench.camera, CAMERA)
        elif bench.mode == POSE:
            self._posing.draw(ui)
        elif not (key and lane):
            ui.title("No lanes yet" if bench.mixer.lanes else "Nothing in the shot yet", "film")
            ui.note(
                "Press Add in the Timeline, or drag a clip from the library onto a performer's row."
            )
        if bench.keys:
            self._draw_keys(ui)
        is_main = not (
            bench.strips or bench.camera or bench.mode == POSE or bench.marker is not None
        )
        if key and lane and is_main:
            kind = kind_of(self._toolbox, lane)
            ui.title(lane.name, kind.icon, kind.label)
            if tools:
                tools.draw_setup(ui)
            self._draw_lane(ui, key, lane, has_parts=tools is None)
            if bench.strip:
                ui.space()
                self._strips.draw(ui)
        elif key and lane and ui.section("lane", f"Lane: {lane.name}", icon="bars"):
            self._draw_lane(ui, key, lane, has_parts=tools is None)
        if ui.section("shot", bench.mixer.shot.name, icon="film"):
            self._draw_shot(ui)
        if ui.section("recording", "Recording", icon="stopwatch"):
            ui.parameter(TEMPO, "Of the metronome and the count-in")
            ui.parameter(COUNT_IN, "How long Record waits before it begins", at_zero="None")
            ui.parameter(HALF_SPEED, "Record with everything at half speed")
        if tools:
            tools.draw_options(ui)

    def _draw_marker(self, ui: Ui, index: int) -> None:
        bench, marker = self._bench, self._bench.mixer.shot.markers[index]
        ui.title(marker.name, "location-pin", "Marker")
        if name := ui.entry("marker-name", marker.name, label="Name"):
            shots.change_marker(bench.project, index, marker._replace(name=name.strip()))
        if (time := bench.time_field(ui, "marker-time", "At", marker.time)) is not None:
            shots.change_marker(bench.project, index, marker._replace(time=max(time, 0.0)))
        ui.buttons(self._actions.button("delete"))

    def _draw_keys(self, ui: Ui) -> None:
        bench, first = self._bench, min(self._bench.keys, key=lambda address: address.time)
        ui.heading("The chosen key" if len(bench.keys) == 1 else "The chosen keys")
        if (time := bench.time_field(ui, "key-time", "At", first.time)) is not None:
            bench.keys = KeyEditing(bench.mixer, bench.keys, "move keys").shift(time - first.time)
        elif len(bench.keys) == 1:
            channel = bench.workspace.document[CHANNELS][first.channel]
            fields.lead(ui, wording.measure_of(channel.trait).label)
            value = next(key.value for key in channel.keys if key.time == first.time)
            typed = fields.number(ui, channel.trait, value, name="key-value")
            if typed is not None:
                KeyEditing(bench.mixer, bench.keys, "change a key").apply(
                    lambda _, key: key._replace(value=typed)
                )
        else:
            fields.lead(ui, "Scale by")
            if (factor := ui.number("key-scale", "The scale", 1.0, SCALES, "×")) is not None:
                keys.scale_keys(bench.mixer, bench.keys, factor)
        ui.buttons(
            *self._actions.buttons("ease:smooth", "ease:flat", "ease:linear", "ease:stepped")
        )

    def draw_thing(self, ui: Ui, owner: int, kind: str) -> None:
        """A camera, a prop or the light: its values at the playhead."""
        bench, changed = self._bench, dict[Trait, float]()
        values = thing_edits.values_of(bench.mixer, owner, kind, bench.now)
        if kind != LIGHT:
            changed |= fields.three(
                ui, "Place", {trait: values.get(trait, 0.0) for trait in things.PLACE}
            )
            changed |= fields.three(
                ui, "Turn", {trait: values.get(trait, 0.0) for trait in things.TURNS}
            )
        lamps = {trait: wording.measure_of(trait).span for trait in values if trait != WEIGHT}
        sliders = {CAMERA: {things.FOCAL: LENSES}, PROP: {things.SIZE: SIZES}, LIGHT: lamps}
        for trait, span in sliders[kind].items():
            if (
                value := fields.slider(ui, trait, values.get(trait, things.USUAL_FOCAL), span)
            ) is not None:
                changed[trait] = value
        if changed:
            thing_edits.set_thing(
                bench.mixer, owner, kind, changed, bench.now, ease=bench.ease, group=ui.press
            )
        is_keyed = thing_edits.is_keyed(bench.mixer, owner, kind)
        ui.note(
            "Each change is keyed at the playhead."
            if is_keyed
            else "Press Key, and from then on each change is keyed."
        )
        names = (
            ("set-key", "look-through", "add:look", "cut-to") if kind == CAMERA else ("set-key",)
        )
        short = {"add:look": "Aim at…", "cut-to": "Cut to it"}
        ui.buttons(
            *(b._replace(label=short.get(b.name, b.label)) for b in self._actions.buttons(*names))
        )
        if kind != LIGHT:
            ui.buttons(self._actions.button("hand-held"))

    def _draw_weight(self, ui: Ui, key: int, lane: ShotLane) -> None:
        bench, curves = self._bench, self._bench.mixer.curves(key)
        is_keyed, weight = WEIGHT in curves.columns, curves.weight(bench.now, lane.weight)

        def put_key(value: float) -> None:
            bench.stop_at(bench.now)
            keys.set_values(
                bench.mixer, key, {WEIGHT: value}, bench.now, ease=bench.ease, group=ui.press
            )

        hint = "Key its weight at the playhead. From then on each change is keyed"
        if ui.button("key-weight", "", hint, icon="key", on=is_keyed):
            put_key(weight)
        ui.beside()
        new = fields.slider(
            ui, WEIGHT, weight, (0.0, 100.0, 5.0), "How far it replaces the lanes above it"
        )
        if new is not None and is_keyed:
            put_key(new)
        elif new is not None:
            lanes.weight_lane(bench.project, key, new, ui.press)

    def _draw_lane(self, ui: Ui, key: int, lane: ShotLane, has_parts: bool) -> None:
        bench, project = self._bench, self._bench.project
        if (name := ui.entry("lane-name", lane.name, label="Name")) is not None:
            lanes.rename_lane(project, key, name)
        up, down, delete = self._actions.buttons("raise", "lower", "delete-lane")
        if not lane.is_a_performers:
            ui.buttons(
                delete._replace(label="Delete camera" if lane.source == CAMERA else delete.label)
            )
            return
        if has_parts and lane.source != AIMS:
            parts = {
                part: part.capitalize() for part in bench.workspace.document[RIGS][lane.owner].parts
            }
            if part := ui.choice(
                "part", "Plays", parts, lane.part, "The part of the body that it plays"
            ):
                lanes.limit_lane(project, key, part)
        self._draw_weight(ui, key, lane)
        hint = "Add its movement to the lanes above it, instead of replacing theirs"
        if lane.source != AIMS and ui.switch("additive", "Additive", lane.additive, hint):
            lanes.make_additive(project, key, not lane.additive)
        ui.buttons(
            up._replace(label="Up"), down._replace(label="Down"), delete._replace(label="Delete")
        )

    def _draw_shot(self, ui: Ui) -> None:
        bench, shot, project = self._bench, self._bench.mixer.shot, self._bench.project
        if name := ui.entry("shot-name", shot.name, label="Name"):
            shots.rename_shot(project, name)
        fields.lead(ui, "Frames a second")
        text = f"{shot.fps:.5g}" if shot.fps else "As played"
        if rate := ui.number("shot-rate", "The rate", bench.mixer.fps, (*RATES, 0.001), text=text):
            shots.set_rate(project, delivery.exact_rate(rate))
        last = shot.last or bench.tracks.whole_length
        with bench.telling():
            if (time := bench.time_field(ui, "shot-first", "Begins", shot.first)) is not None:
                if 0 < last <= time:
                    raise UserError("a shot must end after it begins")
                shots.set_range(project, time, shot.last)
            if (time := bench.time_field(ui, "shot-last", "Ends", last)) is not None:
                shots.set_range(project, shot.first, time)
            if ui.switch("shot-open", "End with the last strip", shot.last is None):
                shots.set_range(
                    project,
                    shot.first,
                    None if shot.last else max(bench.mixer.on_frame(last), shot.first + 1),
                )
        if shot.sound:
            ui.buttons(
                Button(
                    "no-sound",
                    "Remove the sound",
                    "",
                    lambda: shots.set_sound(project, None),
                    icon="music",
                )
            )
        if (performer := bench.seat.performer) is not None:
            name = labels.performer_name(bench.scene, performer)
            if ui.switch("present", f"{name} is in this shot", performer not in shot.absent):
                shots.set_absent(project, performer, performer not in shot.absent)

    def pick_character(self) -> None:
        """One clip stands for each of the library's characters: an idle, if it has one."""
        bench, performer, found = self._bench, self._bench.seat.performer or 0, dict[str, int]()
        clips = bench.workspace.document[CLIPS].items()
        for key, act in sorted(
            clips, key=lambda item: ("idle" not in item[1].name.lower(), item[0])
        ):
            summary = act.summary
            found.setdefault(titles.character(summary.file, summary.model is not None), key)

        def picked(name: str) -> None:
            if name not in found:
                stock_cast.change_into(bench.mixer, performer, name)
            elif found[name] in bench.workspace.document[CLIPS]:
                recasting.recast(bench.mixer, performer, found[name])

        names = {name: name for name in (*found, *characters.BUILT_IN)}
        self._toolbox.show(Picker("Which character?", names, "", picked))
