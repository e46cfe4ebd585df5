"""The Canvas tab's Inspector: what can be done to the thing that was last touched."""

from collections.abc import Sequence
from functools import partial

from vrcanvas.controls.parameters import BLEND
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.limbs_page import LimbsPage
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.choice import Span
from vrcanvas.engine.operations import rename_clip, set_costume
from vrcanvas.engine.records import CLIPS, COSTUMES
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.elements import METHODS, Join, Thing, join_key
from vrcanvas.instruments.canvas.operations.annotations import change_window, write_note
from vrcanvas.instruments.canvas.operations.curves import (
    change_join,
    detach_curve,
    duplicate_curves,
    reset_join,
    set_chance,
    set_layer_part,
)
from vrcanvas.instruments.canvas.operations.poses import (
    add_pose,
    change_region,
    set_falloff,
    set_rest_pose,
)
from vrcanvas.instruments.canvas.operations.reworking import rework_curve
from vrcanvas.instruments.canvas.parameters import FALLOFF, SPACE_POWER
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, NOTES, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools import deleting, figures, retiming, windows
from vrcanvas.instruments.canvas.tools.blend_pad import BlendPad
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.room_tools import RoomTools
from vrcanvas.instruments.canvas.tools.sheet import Sheet
from vrcanvas.jobs import Lane
from vrcanvas.motion import titles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.layering import PARTS
from vrcanvas.motion.splice import Blend

ASIDE = 70.0  # millimetres on the sheet that a copy goes down by; a detached curve goes half
_REWORKS = {
    "mirrored": ("Mirror", "Swap left and right", "left-right"),
    "reversed": ("Reverse", "Play it backwards", "backward"),
    "looped": ("Loop", "Blend its end into its start, so that it carries on for ever", "infinity"),
}


def _extent(clip: Clip) -> str:
    if clip.frames == 1:
        return "A single pose"
    return f"{clip.duration:.2f} s · {clip.frames} frames · {clip.fps:.5g} fps"


def _draw_last_row(ui: Ui, buttons: Sequence[Button], delete: Button) -> None:
    """Some buttons share what Delete's icon leaves of the row."""
    ui.space()
    gap = ui.metrics.gap
    width = (ui.width - ui.metrics.row) / len(buttons) - gap
    for button in buttons:
        ui.show(button, width)
        ui.beside()
    ui.show(delete.as_icon())


class CanvasInspector:
    """Draws it. It has a page for each kind of thing on the canvas."""

    def __init__(self, easel: Easel, sheet: Sheet, room_tools: RoomTools, filing: Filing) -> None:
        self._easel, self._sheet, self._room_tools = easel, sheet, room_tools
        self._pad, self._filing = BlendPad(), filing

    def draw(self, ui: Ui) -> None:
        easel = self._easel
        thing = easel.focus or (Thing("clips", easel.palette.brush) if easel.brush else None)
        pages = {
            "clips": self._clip,
            "curves": self._curve,
            "joins": self._join,
            "figures": self._figure,
            "regions": self._region,
            "windows": self._window,
            "notes": self._note,
            "inks": self._ink,
        }
        if self._sheet.tapping:
            self._tapping(ui, self._sheet.tapping)
        elif easel.focus is None and easel.mode == "layer":
            ui.title("Part of the body to layer", "layer-group")
            self._parts(ui, easel.part, None)
            ui.note("Then draw from a spot on a curve, to play the library's clip over it.")
        elif thing:
            pages[thing.table](ui, thing)

    def _delete(self, thing: Thing) -> Button:
        delete = partial(deleting.delete, self._easel, [thing])
        hint = f"Delete this {deleting.NOUNS[thing.table]}; Undo brings it back"
        return Button("delete", "Delete", hint, delete, icon="trash", kind="danger")

    def _reworks(self, ui: Ui, thing: Thing) -> None:
        more = ", as a new clip" if thing.table == "clips" else ""
        ui.buttons(
            *(
                Button(how, label, hint + more, partial(self._rework, thing, how), icon=icon)
                for how, (label, hint, icon) in _REWORKS.items()
            )
        )

    def _rework(self, thing: Thing, how: str) -> None:
        easel = self._easel
        if thing.table == "curves":
            rework_curve(easel.motions, thing.key, how, easel.viewport.zoom)
            return

        def done(made: jobs.Reworked) -> None:
            easel.palette.add(made.act, "change a motion")

        act, blend = easel.document[CLIPS][thing.key], Blend(easel.workspace.value(BLEND))
        label = f"Reworking {act.name}"
        easel.workspace.start(
            jobs.rework, act, [], how, blend, then=done, lane=Lane.QUICK, label=label
        )

    def _clip(self, ui: Ui, thing: Thing) -> None:
        easel, workspace, key = self._easel, self._easel.workspace, thing.key
        act, performer = easel.document[CLIPS][key], easel.seat.performer
        clip = act.clip

        def limbs() -> None:
            easel.show(LimbsPage(workspace, clip.skeleton, self._filing.save_limbs))

        ui.title(titles.short(act.name), "film", "Clip")
        ui.note(_extent(clip))
        name = ui.entry("rename", act.name, hint="Rename this clip", label="Name")
        if name is not None:
            rename_clip(workspace, key, name.strip())
        ui.heading("Make a copy")
        self._reworks(ui, thing)
        ui.heading(f"Its body: {act.character}")
        if performer:
            worn = easel.document[COSTUMES].get(performer) == key
            hint = "The chosen performer plays every motion in this body"
            if ui.switch("wear", "Keep this body", worn, hint):
                set_costume(workspace, performer, None if worn else key)
        hint = "Check or correct which joint is which"
        checking = Button("limbs", "Limbs…", hint, limbs, icon="bone")
        hint = "Take it out of the library; its curves keep it"
        delete = partial(easel.palette.delete, key)
        ui.buttons(checking, Button("delete", "Delete", hint, delete, icon="trash", kind="danger"))

    def _curve(self, ui: Ui, thing: Thing) -> None:
        easel, key = self._easel, thing.key
        curve, clip = easel.document[CURVES][key], easel.motions.plain(key).clip
        selected, zoom = [span.curve for span in easel.spans], easel.viewport.zoom
        together = list(dict.fromkeys(selected)) if key in selected else [key]

        def duplicate() -> None:
            copies = duplicate_curves(easel.motions, together, (0.0, ASIDE / zoom))
            easel.attend(Thing("curves", copies[0]))

        icon, kind = ("layer-group", "Layer") if curve.layer else ("bezier-curve", "Curve")
        ui.title(titles.short(clip.name), icon, kind)
        ui.note(_extent(clip))
        self._reworks(ui, thing)
        if curve.layer:
            ui.heading("Part of the body")
            self._parts(ui, curve.layer.part, thing)
        else:
            self._roaming(ui, key)
        self._timing(ui, key)
        detach = partial(detach_curve, easel.motions, key, (0.0, ASIDE / 2 / zoom), zoom)
        copying = "Copy it, with the rest of the selection"
        buttons = (
            Button("duplicate", "Duplicate", copying, duplicate, icon="clone"),
            Button("detach", "Detach", "Break its joins", detach, icon="link-slash"),
        )
        _draw_last_row(ui, buttons, self._delete(thing))

    def _roaming(self, ui: Ui, key: int) -> None:
        easel = self._easel
        ui.heading("Roaming")
        roam, hint = partial(easel.roam_from, key), "Let the performer walk the graph alone"
        ui.buttons(Button("roam-here", "Roam from here", hint, roam, icon="shuffle"))
        if len(chances := easel.graph.chances(easel.graph.curves[key].start)) > 1:
            share, hint = round(100 * chances[key]), "How often a roaming performer goes this way"
            if (new := ui.slider("chance", "Taken", share, (0, 100, 5), "%", hint)) is not None:
                set_chance(easel.motions, key, new / 100, ui.press)

    def _timing(self, ui: Ui, key: int) -> None:
        def retime(kind: type[retiming.Tapping]) -> None:
            self._sheet.tapping = kind(self._easel, key)

        tap, nudge = partial(retime, retiming.Tapping), partial(retime, retiming.Nudging)
        pace, is_pacing = partial(self._sheet.choose, "pace"), self._easel.mode == "pace"
        tapping = "Retime it by tapping when each beat should land"
        nudging = "Make one beat earlier or later, frame by frame"
        ui.heading("Timing")
        ui.tools(
            Button("tap", "Tap beats", tapping, tap, icon="drum"),
            Button("nudge", "Move beat", nudging, nudge, icon="arrows-left-right"),
            Button("pace", "Pace", retiming.PACE.summary, pace, is_pacing, icon="gauge"),
        )

    def _parts(self, ui: Ui, chosen: str, layer: Thing | None) -> None:
        if part := ui.options("part", {part: f"Play the {part} only" for part in PARTS}, chosen):
            self._easel.part = part
            if layer:
                set_layer_part(self._easel.motions, layer.key, part)

    def _tapping(self, ui: Ui, tapping: retiming.Tapping) -> None:
        def done() -> None:
            tapping.finish()
            self._sheet.cancel()

        nudging = tapping if isinstance(tapping, retiming.Nudging) else None
        ui.title("Moving a beat" if nudging else "Tapping beats", "drum")
        if nudging:
            ui.note(nudging.text)
            earlier, later = partial(nudging.nudge, -1), partial(nudging.nudge, 1)
            ui.buttons(
                Button("earlier", "Earlier", "By one frame", earlier, icon="arrow-left"),
                Button("later", "Later", "By one frame", later, icon="arrow-right"),
            )
        else:
            ui.note("The motion waits at each beat. Tap the sheet when it should land.")
        ui.buttons(
            Button("tap-done", "Done", "Keep the beats as they now are", done, kind="primary"),
            Button("tap-cancel", "Cancel", "Leave the timing as it was", self._sheet.cancel),
        )

    def _join(self, ui: Ui, thing: Thing) -> None:
        easel, (outgoing, incoming) = self._easel, thing.key
        motions, group = easel.motions, ui.press
        join = easel.document[JOINS].get(join_key(outgoing, incoming), Join())
        seconds = motions.blend(outgoing, incoming).seconds

        def play() -> None:
            easel.select((Span(outgoing, 0.0, 1.0), Span(incoming, 0.0, 1.0)))
            easel.transport.playing = True

        names = (titles.short(motions.plain(key).name) for key in thing.key)
        ui.title(" → ".join(names), "link", "Join")
        ui.note(easel.joins.describe(outgoing, incoming))
        if shape := self._pad.draw(ui, join.shape):
            change_join(motions, outgoing, incoming, group, shape=shape)
        assert BLEND.range
        new = ui.slider("join-length", "Blend over", seconds, BLEND.range, "s")
        if new is not None:
            change_join(motions, outgoing, incoming, group, seconds=new)
        ui.buttons(
            Button("join-play", "Play it", "Select both curves", play, icon="play"),
            Button(
                "join-reset",
                "Reset",
                "Go back to the usual blend",
                partial(reset_join, motions, outgoing, incoming),
                enabled=join != Join(),
                icon="rotate-left",
            ),
        )

    def _figure(self, ui: Ui, thing: Thing) -> None:
        easel, project = self._easel, self._easel.workspace.project
        figure = easel.document[FIGURES][thing.key]
        resting = easel.document.state.get("rest") == thing.key

        def pose() -> None:
            self._room_tools.choose("body")
            easel.seat.tab = "stage"

        def copy() -> None:
            add_pose(project, figure.act, figures.free_point(easel))

        ui.title(titles.short(figure.act.name), "person-walking", "Key" if figure.pin else "Pose")
        if pin := figure.pin:
            assert FALLOFF.range
            if (
                new := ui.slider("falloff", "Falloff", pin.falloff, FALLOFF.range, "s")
            ) is not None:
                set_falloff(project, thing.key, new, ui.press)
        hanging = "Hang a copy among the poses in the room"
        ui.buttons(
            Button(
                "pose-on-stage",
                "Pose on stage",
                "Change it by its joints",
                pose,
                icon="child-reaching",
            ),
            Button("hang", "Hang in room", hanging, self._room_tools.hang, icon="cubes"),
        )
        hint = "Come back to this pose between motions that carry on"
        if ui.switch("rest", "Rest pose", resting, hint):
            set_rest_pose(project, None if resting else thing.key)
        duplicate = Button("duplicate", "Duplicate", "Put a copy on the canvas", copy, icon="clone")
        ui.buttons(duplicate, self._delete(thing))

    def _region(self, ui: Ui, thing: Thing) -> None:
        region = self._easel.document[REGIONS][thing.key]
        count = len(self._easel.fields.members(thing.key))
        change = partial(change_region, self._easel.project, thing.key)
        hints = ("Nearer poses count for more", "Smoother, and goes beyond the poses at the edges")
        ui.title("Region of 1 pose" if count == 1 else f"Region of {count} poses", "draw-polygon")
        ui.heading("Blending")
        if method := ui.options("method", dict(zip(METHODS, hints, strict=True)), region.method):
            change(ui.press, method=method)
        assert SPACE_POWER.range
        if region.method == METHODS[0]:
            new = ui.slider("power", "Power", region.power, SPACE_POWER.range)
            if new is not None:
                change(ui.press, power=new)
        hint = "In a performance, the lower foot holds the floor"
        if ui.switch("walks", "Feet carry it along", region.walks, hint):
            change(ui.press, walks=not region.walks)
        ui.buttons(self._delete(thing))

    def _window(self, ui: Ui, thing: Thing) -> None:
        easel, window = self._easel, self._easel.document[WINDOWS][thing.key]
        spans, pinned = easel.spans, window.curve is not None
        changed = window._replace(curve=spans[0].curve if spans and not pinned else None)
        hint = "Keep showing the selected curve, whatever the stage plays"
        pin, can_pin = (
            partial(change_window, easel.project, thing.key, changed, "pin"),
            pinned or bool(spans),
        )
        ui.title("Viewing window", "window-restore")
        ui.buttons(
            Button("pin", "Pin to the selected curve", hint, pin, pinned, can_pin, "thumbtack")
        )
        ui.buttons(
            Button(
                "clone",
                "Clone",
                "Open another like it",
                partial(windows.add, easel, window),
                icon="clone",
            ),
            self._delete(thing)._replace(label="Close", icon="xmark"),
        )

    def _note(self, ui: Ui, thing: Thing) -> None:
        note = self._easel.document[NOTES][thing.key]
        ui.title("Note", "note-sticky")
        if text := (ui.entry("note-text", note.text, hint="Change what it says") or "").strip():
            write_note(self._easel.project, thing.key, note._replace(text=text))
        ui.buttons(self._delete(thing))

    def _ink(self, ui: Ui, thing: Thing) -> None:
        ui.title("Ink", "signature")
        ui.note("It lies under the curves, and changes nothing.")
        ui.buttons(self._delete(thing))
