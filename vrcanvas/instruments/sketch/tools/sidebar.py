"""What can be done to the chosen sketch, and the tempo of them all."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from vrcanvas.editor.form import Button, Form
from vrcanvas.editor.picker import Picker
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.sketch.marks import ARROWS, Mark
from vrcanvas.instruments.sketch.parameters import SKETCHING
from vrcanvas.motion.conform import obstacle

if TYPE_CHECKING:
    from vrcanvas.instruments.sketch.tools.sketch import SketchTools


def _choose_bone(sketch: SketchTools, key: int, mark: Mark) -> None:
    still, sight = sketch.still, sketch.sight
    assert still and sight
    bones, air = still.bones, sight._replace(flat=False)
    names = {bones.name(bone): bone for bone in air.gaps(bones, mark.points).argsort().tolist()}

    def choose(name: str) -> None:
        sketch.drafting.edit("give an arrow to another bone", {key: replace(mark, joint=name)})

    sketch.show(
        Picker(
            "Which bone? The nearest are first",
            {n: bones.label(n) for n in names},
            mark.joint,
            choose,
        )
    )


def _choose_walk(sketch: SketchTools, key: int, mark: Mark) -> None:
    still, clips = sketch.still, sorted(sketch.workspace.document[CLIPS].items())
    assert still
    keys = {
        act.clip.name: clip_key for clip_key, act in clips if not obstacle(still.act.clip, act.clip)
    }
    labels = {"": "None: only the arrows"} | {name: name for name in keys}

    def choose(name: str) -> None:
        sketch.drafting.edit("choose a walk", {key: replace(mark, walk=keys.get(name))})

    chosen = next((name for name, clip_key in keys.items() if clip_key == mark.walk), "")
    sketch.show(Picker("Which walk?", labels, chosen, choose))


def draw(sketch: SketchTools, form: Form) -> str:
    drafting, key = sketch.drafting, sketch.drafting.chosen or 0
    marks = sketch.scores.marks(sketch.seat.performer)
    mark = marks.get(key) if key in sketch.glyphs else None
    path = next(((k, other) for k, other in marks.items() if other.kind == "path"), None)

    def flip() -> None:
        assert mark
        drafting.edit("flip a sketch", {key: replace(mark, flipped=not mark.flipped)})

    def choose_bone() -> None:
        assert mark
        _choose_bone(sketch, key, mark)

    def choose_walk() -> None:
        assert path
        _choose_walk(sketch, *path)

    flips = bool(mark and (mark.repeats or mark.kind == "path"))
    form.buttons(
        Button(
            "reading",
            "Reading",
            "Read it another way, as a tap on it does",
            partial(drafting.reread, key),
            enabled=bool(mark),
        ),
        Button(
            "flip",
            "Flip",
            "Start the other way. The green head is the one that it goes to first",
            flip,
            enabled=flips,
        ),
        Button(
            "delete-mark", "Delete", "Delete the chosen sketch", sketch.delete, enabled=bool(mark)
        ),
    )
    form.buttons(
        Button(
            "bone",
            "Bone…",
            "Give this arrow to another bone",
            choose_bone,
            enabled=bool(mark and mark.kind in ARROWS),
        ),
        Button(
            "walk",
            "Walk…",
            "Match a palette walk to the path",
            choose_walk,
            bool(path and path[1].walk),
            bool(path),
        ),
    )
    for parameter in SKETCHING:
        form.number(parameter)
    form.buttons(
        Button(
            "on-top",
            "On top",
            "Lay the sketch over what the performer plays, instead of the still pose",
            sketch.toggle_on_top,
            sketch.on_top,
        ),
        sketch.next_performer(),
    )
    return sketch.glyphs[key].meaning if mark else "Sketch on the still copy"
