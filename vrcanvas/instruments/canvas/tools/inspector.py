"""The Edit tab: what can be done to the thing that was last touched."""

from dataclasses import replace
from functools import partial

from vrcanvas.controls.parameters import BLEND
from vrcanvas.document.tables import Change
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.limbs_page import LimbsPage
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine.choice import Span
from vrcanvas.engine.figure import Figure
from vrcanvas.engine.records import CLIPS, COSTUMES
from vrcanvas.instruments.canvas.elements import METHODS, Join, join_key
from vrcanvas.instruments.canvas.parameters import FALLOFF, SPACE_POWER
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, JOINS, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools import editing, figures, retiming, windows
from vrcanvas.instruments.canvas.tools.blend_pad import BlendPad
from vrcanvas.instruments.canvas.tools.easel import Easel, Thing
from vrcanvas.instruments.canvas.tools.room_tools import RoomTools
from vrcanvas.instruments.canvas.tools.sheet import Sheet
from vrcanvas.motion.layering import PARTS

_REWORKS = {
    "mirrored": ("Mirror", "Swap left and right"),
    "reversed": ("Reverse", "Play it backwards"),
    "looped": ("Make loop", "Blend its end into its start, so that it carries on for ever"),
}


class Inspector:
    """Each page returns its title."""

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

    def _set(self, form: Form, label: str, thing: Thing, record: object) -> None:
        self._easel.workspace.project.command(label, [Change(*thing, record)], form.ui.press)

    def _delete(self, thing: Thing) -> Button:
        return Button(
            "delete", "Delete", "Undo brings it back", partial(editing.erase, self._easel, [thing])
        )

    def _reworks(self, form: Form, thing: Thing) -> None:
        more = ", as a new clip" if thing.table == "clips" else ""
        hints = {how: hint + more for how, (_, hint) in _REWORKS.items()}
        rework = partial(editing.rework, self._easel, thing)
        form.buttons(
            *(Button(how, _REWORKS[how][0], hints[how], partial(rework, how)) for how in hints)
        )

    def _clip(self, form: Form, thing: Thing) -> str:
        easel, name = self._easel, self._easel.document[CLIPS][thing.key].clip.name
        page = partial(
            TextPage, easel.workspace, "Rename", name, partial(easel.palette.rename, thing.key)
        )
        self._reworks(form, thing)
        form.buttons(
            Button("rename", "Rename…", "Give this clip another name", lambda: easel.show(page())),
            Button(
                "delete",
                "Delete",
                "Take it off the palette; its curves keep it",
                partial(easel.palette.delete, thing.key),
            ),
        )
        if (act := easel.document[CLIPS].get(thing.key)) and (
            performer := self._easel.seat.performer
        ):
            worn = easel.document[COSTUMES].get(performer) == thing.key
            wear = partial(
                self._set,
                form,
                "change a costume",
                Thing("costumes", performer),
                None if worn else thing.key,
            )
            limbs = partial(LimbsPage, easel.workspace, act.clip.skeleton, self._filing.save_limbs)
            form.buttons(
                Button(
                    "wear",
                    "Keep this body",
                    "The chosen performer plays every motion in this body",
                    wear,
                    worn,
                )
            )
            form.buttons(
                Button(
                    "limbs",
                    "Limbs…",
                    "Check or correct which joint is which",
                    lambda: easel.show(limbs()),
                )
            )
        return f"Clip: {name}"

    def _curve(self, form: Form, thing: Thing) -> str:
        easel, key = self._easel, thing.key
        curve, name = easel.document[CURVES][key], easel.motions.plain(key).clip.name
        selected = [span.curve for span in easel.spans]
        together = list(dict.fromkeys(selected)) if key in selected else [key]
        chance = easel.graph.chances(curve.start)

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
            Button(
                "duplicate",
                "Duplicate",
                "Copy it, with the rest of the selection",
                partial(editing.duplicate, easel, together),
            ),
            Button("detach", "Detach", "Break its joins", partial(editing.detach, easel, key)),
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
            if (
                wanted := form.slider("chance", text, round(chance[key], 2), (0, 1, 0.05))
            ) is not None:
                self._share_out(form, key, wanted)
        return f"Curve: {name}"

    def _share_out(self, form: Form, key: int, wanted: float) -> None:
        """The other branches share what is left, in the proportions that they had."""
        curves = self._easel.document[CURVES]
        others = self._easel.graph.chances(curves[key].start)
        rest = 1 - others.pop(key)
        shares = {
            k: (c / rest if rest > 1e-9 else 1 / len(others)) * (1 - wanted)
            for k, c in others.items()
        }
        for branch, share in (shares | {key: wanted}).items():
            # Kept about 1, so that a branch drawn later gets an even share.
            changed = replace(curves[branch], chance=share * (len(others) + 1))
            self._set(form, "set a chance", Thing("curves", branch), changed)

    def _parts(self, form: Form, chosen: str, layer: Thing | None) -> None:
        def choose(part: str) -> None:
            self._easel.part = part
            if layer and (curve := self._easel.document[CURVES][layer.key]).layer:
                self._set(
                    form,
                    "change a layer",
                    layer,
                    replace(curve, layer=curve.layer._replace(part=part)),
                )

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
        record = Thing("joins", join_key(outgoing, incoming))
        join, seconds = (
            easel.document[JOINS].get(record.key, Join()),
            easel.motions.blend(*thing.key).seconds,
        )

        def play() -> None:
            easel.select((Span(outgoing, 0.0, 1.0), Span(incoming, 0.0, 1.0)))
            easel.transport.playing = True

        if shape := self._pad.draw(form.ui, form.slot(4), join.shape):
            self._set(form, "sketch a blend", record, join._replace(shape=shape))
        assert BLEND.range
        if (
            new := form.slider("join-length", f"Blend over {seconds:.2f} s", seconds, BLEND.range)
        ) is not None:
            self._set(form, "set a blend's length", record, join._replace(seconds=new))
        form.buttons(
            Button("join-play", "Play it", "Select both curves", play),
            Button(
                "join-reset",
                "Reset",
                "Go back to the usual blend",
                partial(self._set, form, "reset a blend", record, None),
                enabled=join != Join(),
            ),
        )
        return easel.joins.describe(outgoing, incoming)

    def _figure(self, form: Form, thing: Thing) -> str:
        easel, project = self._easel, self._easel.workspace.project
        figure, resting = (
            easel.document[FIGURES][thing.key],
            easel.document.state.get("rest") == thing.key,
        )

        def pose() -> None:
            self._room_tools.choose("body")
            easel.seat.tab = "stage"

        def copy() -> None:
            self._set(
                form,
                "duplicate",
                Thing("figures", project.new_id()),
                Figure(figure.act, figures.free_point(easel)),
            )

        if pin := figure.pin:
            assert FALLOFF.range
            if (
                new := form.slider(
                    "falloff", f"Falloff {pin.falloff:.2f} s", pin.falloff, FALLOFF.range
                )
            ) is not None:
                self._set(
                    form, "set a falloff", thing, replace(figure, pin=pin._replace(falloff=new))
                )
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
                partial(project.set_state, "rest", None if resting else thing.key),
                resting,
            )
        )
        form.buttons(
            Button("duplicate", "Duplicate", "Put a copy on the canvas", copy), self._delete(thing)
        )
        return f"{'Key' if figure.pin else 'Pose'}: {figure.act.clip.name}"

    def _region(self, form: Form, thing: Thing) -> str:
        region, count = (
            self._easel.document[REGIONS][thing.key],
            len(self._easel.fields.members(thing.key)),
        )
        hints = ("Nearer poses count for more", "Smoother, and goes beyond the poses at the edges")

        def choose(method: str) -> None:
            self._set(form, "change a region", thing, replace(region, method=method))

        form.options("method", dict(zip(METHODS, hints, strict=True)), region.method, choose, 1)
        assert SPACE_POWER.range
        if region.method == METHODS[0]:
            new = form.slider("power", f"Power {region.power:g}", region.power, SPACE_POWER.range)
            if new is not None:
                self._set(form, "change a region", thing, replace(region, power=new))
        walk = partial(
            self._set, form, "change a region", thing, replace(region, walks=not region.walks)
        )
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
                partial(self._set, form, "pin a window", thing, changed),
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
