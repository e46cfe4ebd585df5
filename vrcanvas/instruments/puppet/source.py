"""The puppet as a source."""

from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Source
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.instruments.puppet.live import LivePuppet
from vrcanvas.instruments.puppet.records import SOURCE, WIRINGS


class Puppets(TrackSource):
    """Arms puppet tracks, and keeps each up with edits to its mapping."""

    name = SOURCE
    setups = WIRINGS

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._document, self._stage = scene.workspace.document, scene.stage

    def arm(self, track: int, rig: Rig) -> LivePuppet:
        return LivePuppet(rig, self._document[WIRINGS][track], self._stage)

    def sync(self) -> None:
        for track, live in self.armed.items():
            assert isinstance(live, LivePuppet)
            wiring = self._document[WIRINGS].get(track)
            if wiring and wiring is not live.puppeteer.wiring:
                live.puppeteer.rewire(wiring)


def sources(scene: Scene) -> list[Source]:
    return [Puppets(scene)]
