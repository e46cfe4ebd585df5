"""Every edit that is the marionette's."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.records import PROPS, RIGS
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.operations import add_track
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette import scaling, stringing, usual
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.marionette.source import Marionettes, armature_for
from vrcanvas.instruments.marionette.stringing import LONGEST, SHORTEST, String, Stringing
from vrcanvas.motion import naming

AT_ONCE = 0.15  # of a puppet's size


def add_marionette(
    mixer: Mixer,
    performer: int,
    name: str = "Marionette",
    then: Callable[[int], object] = lambda _: None,
) -> None:
    """A track that hangs a performer on the usual strings. `then` is given its key."""
    track = ShotLane(performer, name, Marionettes.name, 0)
    add_track(mixer, track, lambda rig: usual.strings_of(armature_for(rig)), then)


class Restringing:
    """Makes undoable edits to the strings of one marionette track."""

    def __init__(self, workspace: Workspace, track: int) -> None:
        self._workspace, self._track, document = workspace, track, workspace.document
        self._armature = armature_for(document[RIGS][document[LANES][track].owner])

    @property
    def strings(self) -> Stringing:
        """As they are on the stage. They are kept at the character's own size."""
        strings = self._workspace.document[STRINGINGS].get(self._track, ())
        return scaling.of_strings(strings, self._scale)

    @property
    def _scale(self) -> float:
        return scaling.of_track(self._workspace.document, self._track)

    def named(self, name: str | None) -> String | None:
        return next((string for string in self.strings if string.name == name), None)

    def _put(self, label: str, strings: Stringing, group: object = None) -> None:
        if strings != self.strings:
            kept = scaling.to_keep(strings, self._scale)
            self._workspace.project.command(label, [STRINGINGS.change(self._track, kept)], group)

    def _edit(self, name: str, label: str, group: object = None, **fields: Any) -> None:
        if "length" in fields:
            fields["length"] = space.clamp(float(fields["length"]), SHORTEST, LONGEST)
        edited = (
            string._replace(**fields) if string.name == name else string for string in self.strings
        )
        self._put(label, tuple(edited), group)

    def pin(self, name: str, point: Vector) -> None:
        """Run it through a ring in the air, at a point that is measured from the mark."""
        self._edit(name, "pin a string", pin=point)

    def unpin(self, name: str) -> None:
        self._edit(name, "unpin a string", pin=None)

    def give_to_finger(self, name: str, finger: str) -> None:
        """Such as "left/ring"; with "", no finger carries it."""
        self._edit(name, "give a string to a finger", finger=finger)

    def lengthen(self, name: str, metres: float, group: object = None) -> None:
        if string := self.named(name):
            self._edit(name, "change a string's length", group, length=string.length + metres)

    def jerk(self, name: str, way: float) -> None:
        self.lengthen(name, way * AT_ONCE * self._armature.size * self._scale)

    def cut(self, name: str) -> None:
        self._put("cut a string", tuple(string for string in self.strings if string.name != name))
        self._workspace.tell(f"Cut the {name} string. Undo brings it back.")

    def tie(
        self, name: str, top: str, frame: Placement, point: Vector, length: float, prop: int = 0
    ) -> None:
        self._edit(
            name,
            "tie a string",
            top=top,
            point=frame.inward(point),
            length=length,
            prop=prop,
            pin=None,
        )

    def add(self, marionette: Marionette, index: int, centre: Vector) -> str | None:
        """From the middle of a piece to the bar over it. Returns its name."""
        if len(self.strings) == stringing.MOST_STRINGS:
            self._workspace.tell(
                f"A marionette has {stringing.MOST_STRINGS} strings at most.", True
            )
            return None
        piece, bar = marionette.armature.pieces[index], marionette.frames()["bar"]
        joint = marionette.armature.clip.skeleton.names[piece.joint]
        x, y, _ = bar.inward(centre)
        at = tuple((np.mean(piece.ends, axis=0) - piece.origin).tolist())
        name = files.unused(naming.spoken(joint), {string.name for string in self.strings})
        length = space.clamp(math.dist(bar.outward((x, y, 0.0)), centre), SHORTEST, LONGEST)
        self._put(
            "add a string", (*self.strings, String(name, joint, at, "bar", (x, y, 0.0), length))
        )
        return name

    def restore(self) -> None:
        strings = scaling.of_strings(usual.strings_of(self._armature), self._scale)
        if strings != self.strings:
            self._put("restring a marionette", strings)
            self._workspace.tell("It has the usual strings again. Undo brings yours back.")

    def adopt(self, path: str, given: Any) -> None:
        """Take on a file's strings, less those that have nothing here to be tied to."""
        workspace, joints = self._workspace, self._armature.clip.skeleton.names
        try:
            strings = stringing.from_list(given)
        except ValueError as error:
            workspace.tell(f"{path}: {error}", True)
            return
        props = workspace.document[PROPS]
        fitting = tuple(
            string
            for string in strings
            if string.joint in joints and (string.top != "prop" or string.prop in props)
        )
        if left_out := ", ".join(string.name for string in strings if string not in fitting):
            text = f"Left out, as their joints or props are not here: {left_out}."
            workspace.tell(text, not fitting)
        if (fitting or not strings) and self._track in workspace.document[LANES]:
            self._put("restring a marionette", fitting)
