"""The hands on the chosen performer's marionette, and the marks that show what they are at."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED
from vrcanvas.controls.space import Placement
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette.live import LiveMarionette
from vrcanvas.instruments.marionette.loft import Loft
from vrcanvas.instruments.marionette.rigging import CORD, Rigging
from vrcanvas.instruments.marionette.tools.bars import Bars
from vrcanvas.instruments.marionette.tools.handling import Handling
from vrcanvas.instruments.marionette.tools.restringing import Restringing
from vrcanvas.kernels import Array

CURL = 0.3  # of a puppet's size: what a whole curl of a finger draws its string in by
STICK_REEL = 12.0  # notches a second
STICK_SLACK = 0.3  # of its travel, within which a stick reels nothing


class Marionettes:
    """Steps the armed marionettes, and passes the user's input to the one being played."""

    def __init__(self, workspace: Workspace, stage: Stage, mixer: Mixer, gear: Gear) -> None:
        self._workspace, self._stage, self._mixer, self._gear = workspace, stage, mixer, gear
        self.loft, self.bars = Loft(workspace, stage), Bars(workspace)
        self.handling = Handling(workspace, self.loft)
        self.lives: dict[int, LiveMarionette] = {}  # by track
        self.played: int | None = None  # the track that has the hands
        self.rigging = Rigging()

    @property
    def live(self) -> LiveMarionette | None:
        return self.lives.get(self.played or 0)

    def edits(self, track: int) -> Restringing:
        return Restringing(self._workspace, self._mixer, track)

    def rest(self) -> None:
        self.handling.cancel()
        if self.live:
            self.live.reset(self._stage.ground)

    def see(self, lives: dict[int, LiveMarionette]) -> None:
        before, self.lives = self.live, lives
        self.played = next(
            (key for key in lives if key in self._mixer.shown), next(iter(lives), None)
        )
        if self.live is not before:
            self.bars.let_go()

    def feel(
        self,
        pointers: Mapping[str, Pointer],
        camera: Placement,
        floor: Placement,
        notches: float,
        seconds: float,
    ) -> None:
        workspace, live = self._workspace, self.live
        self.handling.begin_frame(live.marionette if live else None)
        if live is None or self.played is None:
            return
        marionette, edits, live.lost = live.marionette, self.edits(self.played), False
        main = "left" if workspace.value(LEFT_HANDED) else "right"
        for string in marionette.strings:
            curl = self._gear.read(string.finger) if string.finger else None
            marionette.shortened[string.name] = (
                space.clamp(curl or 0.0, 0, 1) * CURL * marionette.armature.size
            )
        for side, pointer in pointers.items():
            in_air = workspace.in_vr or pointer.hand.in_air
            scrolled = pointer.hand.stick[1] * STICK_REEL * seconds if in_air else notches
            if in_air and abs(pointer.hand.stick[1]) <= STICK_SLACK:
                scrolled = 0.0
            busy = not self.bars.holds(side) and self.handling.update(
                edits, pointer, floor, scrolled, in_air
            )
            if in_air:
                lost = self.bars.by_hand(
                    marionette, pointer, side == main, not busy, floor, seconds
                )
                live.lost = live.lost or lost
            elif side == "right":
                self.bars.by_mouse(marionette, pointer, camera, not busy, notches, floor, seconds)
        self.bars.by_keys(marionette, seconds)

    def step(self, beneath: Callable[[int], Array], seconds: float) -> None:
        self.loft.step(self.lives, beneath, seconds)
        if self.lives or self.rigging.wires:
            self.rigging = Rigging(
                (live.marionette for live in self.lives.values()), self.loft.world
            )

    def marks(self, floor: Placement) -> Iterator[Wire]:
        """What the hands are at."""
        live, world, handling = self.live, self.loft.world, self.handling
        if live is None or world is None or (marionette := live.marionette).key not in world.strung:
            return
        for _, name, index in [
            *handling.hovers.values(),
            *([handling.gesture.target] if handling.gesture else []),
        ]:
            names = [tie.name for tie in world.ties[marionette.key]]
            if index is not None:
                piece = marionette.armature.pieces[index]
                ends, frame = (
                    np.subtract(piece.ends, piece.origin),
                    floor.carrying(world.piece(marionette.key, index)),
                )
                yield Wire(
                    frame,
                    ends,
                    1.25 * max(piece.radius, 0.03 * marionette.armature.size),
                    "lit",
                    True,
                )
            elif name in names:
                rope = world.ropes[world.strung[marionette.key].strings][names.index(name)]
                yield Wire(floor, rope, 2.5 * CORD * marionette.armature.size, "chosen", True)
        if handling.knot:
            yield Wire(floor, np.array([handling.knot[2]]), 0.05, "chosen")
