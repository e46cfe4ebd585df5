"""Sources that play one clip after another, each performer with a playhead of their own."""

import math
from collections.abc import Iterable

from vrcanvas.controls.parameters import LOOP, STAY
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.records import act_of
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Beneath, Level, Source, TimeStep


class PlayheadSource(Source):
    """The base of those sources. It runs the playheads that they put in `stage.performers`."""

    drives = False
    rests_unchosen = True

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._workspace, self._stage, self._casting, self._transport = scene

    def advance(self, step: TimeStep) -> None:
        if not (step.played and self.performers):
            return
        stage, loops = self._stage, self._workspace.value(LOOP)
        has_the_floor = stage.open_floor and len(stage.performers) == 1
        turns_back = self._workspace.value(STAY) and not has_the_floor
        for key in self.performers:
            if key in stage.dragged:  # they would run out of the hand
                continue
            playhead = stage.performers[key]
            playhead.run(step.played, loops)
            if turns_back and key not in stage.driven:
                playhead.turn_back(step.played)

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        for key in self.performers:
            playhead = self._stage.performers[key]
            yield key, ClipLayer(playhead.act, playhead.time, playhead.shift)

    def seek(self, time: float, longest: float = math.inf) -> None:
        loops = self._workspace.value(LOOP)
        for key in self.performers:
            playhead = self._stage.performers[key]
            if not (playhead.waits or playhead.queue) and playhead.act.clip.duration <= longest:
                playhead.seek(time, loops)


class StandIns(PlayheadSource):
    """A performer's clip or costume shows until their own source has something to give."""

    name = "stand-ins"
    level = Level.STAND_IN

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._playheads: dict[int, Playhead] = {}
        self._layers: dict[int, ClipLayer] = {}  # most are covered, and so hold still

    def sync(self) -> None:
        casting, before, self._playheads = self._casting, self._playheads, {}
        for key, choice in casting.choices.items():
            if isinstance(casting.source_of(key), PlayheadSource):
                continue
            act = casting.costume(key) or act_of(self._workspace.document, choice.clip)
            is_same = key in before and before[key].act is act
            self._playheads[key] = before[key] if is_same else Playhead(act, waits=True)
        self.performers = list(self._playheads)
        self._stage.performers |= self._playheads
        self._layers = {
            key: ClipLayer(head.act, head.time) for key, head in self._playheads.items()
        }

    def advance(self, step: TimeStep) -> None:
        for key in self._playheads.keys() - self._stage.driven:
            playhead = self._playheads[key]
            playhead.time = (playhead.time + step.played) % (playhead.act.clip.duration or 1.0)
            self._layers[key] = ClipLayer(playhead.act, playhead.time)

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        return self._layers.items()
