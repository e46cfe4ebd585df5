"""Sources that are played live on a track, such as a puppet or a marionette."""

from collections.abc import Callable, Iterable
from typing import Any

from vrcanvas.controls.space import Placement
from vrcanvas.document.tables import Change, Table
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.source import Source
from vrcanvas.engine.tracks.live import LiveTrack
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import RiggingRows
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance


class TrackSource(Source):
    """The base of those sources. What their armed tracks play is layered, and recorded, as takes.

    A track's `source` is the name of one.
    """

    rests_unchosen = True  # its tracks play it
    setups: Table[int, Any]  # how each of its tracks is played, by the track's key

    def __init__(self) -> None:
        super().__init__()
        self.armed: dict[int, LiveTrack] = {}  # of its own tracks

    def arm(self, track: int, rig: Rig) -> LiveTrack:
        raise NotImplementedError

    def parts_of(self, track: int) -> dict[str, str]:
        """The labels of those that can be given to another player, by their names."""
        return {}

    def refitted(self, track: int, rig: Rig) -> list[Change]:
        """The changes to a track's setup, for its performer to become another character."""
        return []

    def simulate(self, others_of: Callable[[int], Array], seconds: float) -> None:
        """Before its armed tracks are asked to play. `others_of` mixes what lies under one."""

    def strings_of(self, rows: RiggingRows, joints: Array, to_stage: Placement) -> Iterable[Wire]:
        """What one of its takes' rigging shows, on joints that are slots as seen from the mark."""
        return ()

    def expect(self, scenes: list[tuple[dict[int, Stance], dict[int, Prop]]]) -> None:
        """Get ready for cues. Each scene has its armed tracks with their marks, and its props."""

    def can_play(self, choice: SourceChoice) -> bool:
        return False  # it is armed, and not chosen
