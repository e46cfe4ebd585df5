"""The Edit tab: what can be done to the thing that was last touched."""

from functools import partial

from vrcanvas.controls.parameters import BLEND
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.limbs_page import LimbsPage
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine.choice import Span
from vrcanvas.engine.operations import rename_clip, set_costume
from vrcanvas.engine.records import CLIPS, COSTUMES
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.elements import METHODS, Join, Thing, join_key
from vrcanvas.instruments.canvas.operations.annotations import change_window
from vrcanvas.instruments.canvas.operations.curves import (
    change_join,
    detach_curve,
    duplicate_curves,
    erase,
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
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools import figures, retiming, windows
from vrcanvas.instruments.canvas.tools.blend_pad import BlendPad
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.room_tools import RoomTools
from vrcanvas.instruments.canvas.tools.sheet import Sheet
from vrcanvas.jobs import Lane
from vrcanvas.motion.layering import PARTS
from vrcanvas.motion.splice import Blend

ASIDE = 70.0  # millimetres on the panel that a copy goes down by; a detached curve goes half
_REWORKS = {
    "mirrored": ("Mirror", "Swap left and right"),
    "reversed": ("Reverse", "Play it backwards"),
    "looped": ("Make loop", "Blend its end into its start, so that it carries on for ever"),
}


class Inspector:
    """Draws the Edit tab. It has a page for each kind of thing, which returns its title."""

    def __init__(self, easel: Easel, sheet: Sheet, room_tools: RoomTools, filing: Filing) -> None:
        self._easel, self._sheet, self._room_tools = easel, sheet, room_tools
        self._pad, self._filing = BlendPad(), filing

    def draw(self, form: Form) -> str:
        easel = self._easel
        if self._sheet.tapping:
            return self._tapping(form, self._sheet.tapping)
        if easel.focus is None and easel.mode == "layer":
            self._parts(form, easel.part, None)
            return "Part of the body to layer"
        thing = easel.focus or (Thing("clips", easel.palette.brush) if easel.brush else None)
        if thing is None:
            return ""
        pages = {
            "clips": self._clip,
            "curves": self._curve,
            "joins": self._join,
            "figures": self._figure,
            "regions": self._region,
            "windows": self._window,
        }
        return pages.get(thing.table, self._scribble)(form, thing)

    def _delete(self, thing: Thing) -> Button:
        delete = partial(erase, self._easel.motions, [thing], self._easel.key_lift)
        return Button("delete", "Delete", "Undo brings it back", delete)

    def _reworks(self, form: Form, thing: Thing) -> None:
        more = ", as a new clip" if thing.table == "clips" else ""
        form.buttons(
            *(
                Button(how, label, hint + more, partial(self._rework, thing, how))
                for how, (label, hint) in _REWORKS.items()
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
        easel.workspace.start(jobs.rework, act, [], how, blend, then=done, lane=Lane.QUICK)

    def _clip(self, form: Form, thing: Thing) -> str:
        easel, workspace, key = self._easel, self._easel.workspace, thing.key
        act, performer = easel.document[CLIPS][key], easel.seat.performer

        def rename() -> None:
            renamed = partial(rename_clip, workspace, key)
            easel.show(TextPage(workspace, "Rename", act.name, renamed))

        def limbs() -> None:
            easel.show(LimbsPage(workspace, act.clip.skeleton, self._filing.save_limbs))

        self._reworks(form, thing)
        delete = partial(easel.palette.delete, key)
        form.buttons(
            Button("rename", "Rename…", "Give this clip another name", rename),
            Button("delete", "Delete", "Take it off the palette; its curves keep it", delete),
        )
        if key in easel.document[CLIPS] and performer:
            worn = easel.document[COSTUMES].get(performer) == key
            wear = partial(set_costume, workspace, performer, None if worn else key)
            hint = "The chosen performer plays every motion in this body"
            form.buttons(Button("wear", "Keep this body", hint, wear, worn))
            form.buttons(Button("limbs", "Limbs…", "Check or correct which joint is which", limbs))
        return f"Clip: {act.name}"

    def _curve(self, form: Form, thing: Thing) -> str:
        easel, key = self._easel, thing.key
        curve, name = easel.document[CURVES][key], easel.motions.plain(key).clip.name
        selected = [span.curve for span in easel.spans]
        together = list(dict.fromkeys(selected)) if key in selected else [key]
        chance, zoom = easel.graph.chances(curve.start), easel.viewport.zoom

        def duplicate() -> None:
            copies = duplicate_curves(easel.motions, together, (0.0, ASIDE / zoom))
            easel.attend(Thing("curves", copies[0]))

        def detach() -> None:
            detach_curve(easel.motions, key, (0.0, ASIDE / 2 / zoom), zoom)

        def retime(kind: type[retiming.Tapping]) -> None:
            self._sheet.tapping = kind(easel, key)

        self._reworks(form, thing)
        form.buttons(
            Button(
                "tap",
                "Tap beats",
                "Retime it by tapping when each beat should land",
                partial(retime, retiming.Tapping),
            ),
            Button(
                "nudge",
                "Move beat",
                "Make one beat earlier or later, frame by frame",
                partial(retime, retiming.Nudging),
            ),
            Button(
                "pace",
                retiming.PACE.label,
                retiming.PACE.summary,
                partial(self._sheet.choose, "pace"),
                easel.mode == "pace",
            ),
        )
        form.buttons(
            Button("duplicate", "Duplicate", "Copy it, with the rest of the selection", duplicate),
            Button("detach", "Detach", "Break its joins", detach),
            self._delete(thing),
        )
        if key not in easel.document[CURVES]:
            return ""
        if curve.layer:
            self._parts(form, curve.layer.part, thing)
            return f"Layer: {name}"
        form.buttons(
            Button(
                "roam-here",
                "Roam from here",
                "Let the performer walk the graph alone",
                partial(easel.roam_from, key),
            )
        )
        if len(chance) > 1:
            text = f"Taken {chance[key]:.0%} of the time"
            wanted = form.slider("chance", text, round(chance[key], 2), (0, 1, 0.05))
            if wanted is not None:
                set_chance(easel.motions, key, wanted, form.ui.press)
        return f"Curve: {name}"

    def _parts(self, form: Form, chosen: str, layer: Thing | None) -> None:
        def choose(part: str) -> None:
            self._easel.part = part
            if layer:
                set_layer_part(self._easel.motions, layer.key, part)

        options = {part: f"Play the {part} only" for part in PARTS}
        form.options("part", options, chosen, choose, across=2)

    def _tapping(self, form: Form, tapping: retiming.Tapping) -> str:
        def done() -> None:
            tapping.finish()
            self._sheet.cancel()

        if nudging := tapping if isinstance(tapping, retiming.Nudging) else None:
            form.buttons(
                Button("earlier", "← Earlier", "By one frame", partial(nudging.nudge, -1)),
                Button("later", "Later →", "By one frame", partial(nudging.nudge, 1)),
            )
        form.buttons(
            Button("tap-done", "Done", "Keep the beats as they now are", done),
            Button("tap-cancel", "Cancel", "Leave the timing as it was", self._sheet.cancel),
        )
        return nudging.text if nudging else "Tapping beats"

    def _join(self, form: Form, thing: Thing) -> str:
        easel, (outgoing, incoming) = self._easel, thing.key
        motions, group = easel.motions, form.ui.press
        join = easel.document[JOINS].get(join_key(outgoing, incoming), Join())
        seconds = motions.blend(outgoing, incoming).seconds

        def play() -> None:
            easel.select((Span(outgoing, 0.0, 1.0), Span(incoming, 0.0, 1.0)))
            easel.transport.playing = True

        if shape := self._pad.draw(form.ui, form.slot(4), join.shape):
            change_join(motions, outgoing, incoming, group, shape=shape)
        assert BLEND.range
        new = form.slider("join-length", f"Blend over {seconds:.2f} s", seconds, BLEND.range)
        if new is not None:
            change_join(motions, outgoing, incoming, group, seconds=new)
        form.buttons(
            Button("join-play", "Play it", "Select both curves", play),
            Button(
                "join-reset",
                "Reset",
                "Go back to the usual blend",
                partial(reset_join, motions, outgoing, incoming),
                enabled=join != Join(),
            ),
        )
        return easel.joins.describe(outgoing, incoming)

    def _figure(self, form: Form, thing: Thing) -> str:
        easel, project = self._easel, self._easel.workspace.project
        figure = easel.document[FIGURES][thing.key]
        resting = easel.document.state.get("rest") == thing.key

        def pose() -> None:
            self._room_tools.choose("body")
            easel.seat.tab = "stage"

        def copy() -> None:
            add_pose(project, figure.act, figures.free_point(easel))

        if pin := figure.pin:
            assert FALLOFF.range
            new = form.slider("falloff", f"Falloff {pin.falloff:.2f} s", pin.falloff, FALLOFF.range)
            if new is not None:
                set_falloff(project, thing.key, new, form.ui.press)
        form.buttons(
            Button("pose-on-stage", "Pose on stage", "Change it by its joints", pose),
            Button(
                "hang",
                "Hang in room",
                "Hang a copy among the poses in the room",
                self._room_tools.hang,
            ),
        )
        form.buttons(
            Button(
                "rest",
                "Rest pose",
                "Come back to this pose between motions that carry on",
                partial(set_rest_pose, project, None if resting else thing.key),
                resting,
            )
        )
        form.buttons(
            Button("duplicate", "Duplicate", "Put a copy on the canvas", copy), self._delete(thing)
        )
        return f"{'Key' if figure.pin else 'Pose'}: {figure.act.clip.name}"

    def _region(self, form: Form, thing: Thing) -> str:
        region = self._easel.document[REGIONS][thing.key]
        count = len(self._easel.fields.members(thing.key))
        change = partial(change_region, self._easel.project, thing.key, form.ui.press)
        hints = ("Nearer poses count for more", "Smoother, and goes beyond the poses at the edges")

        def choose(method: str) -> None:
            change(method=method)

        form.options("method", dict(zip(METHODS, hints, strict=True)), region.method, choose, 1)
        assert SPACE_POWER.range
        if region.method == METHODS[0]:
            new = form.slider("power", f"Power {region.power:g}", region.power, SPACE_POWER.range)
            if new is not None:
                change(power=new)
        walk = partial(change, walks=not region.walks)
        form.buttons(
            Button(
                "walks",
                "Feet carry it along",
                "In a performance, the lower foot holds the floor",
                walk,
                region.walks,
            )
        )
        form.buttons(self._delete(thing))
        return "Region of 1 pose" if count == 1 else f"Region of {count} poses"

    def _window(self, form: Form, thing: Thing) -> str:
        easel, window = self._easel, self._easel.document[WINDOWS][thing.key]
        spans, pinned = easel.spans, window.curve is not None
        changed = window._replace(curve=spans[0].curve if spans and not pinned else None)
        hint = "Keep showing the selected curve, whatever the stage plays"
        form.buttons(
            Button(
                "pin",
                "Pin to the selected curve",
                hint,
                partial(change_window, easel.project, thing.key, changed, "pin"),
                pinned,
                pinned or bool(spans),
            )
        )
        form.buttons(
            Button("clone", "Clone", "Open another like it", partial(windows.add, easel, window)),
            self._delete(thing)._replace(label="Close"),
        )
        return "Viewing window"

    def _scribble(self, form: Form, thing: Thing) -> str:
        form.buttons(self._delete(thing))
        return "Note" if thing.table == "notes" else "Ink"
