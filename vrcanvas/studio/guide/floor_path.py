"""A path that is drawn on the floor, and then walked."""

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.instruments.guide.recipe import BODY, Step
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.graph.following import follow
from vrcanvas.motion.stance import Stance
from vrcanvas.stage.stage import RADIUS
from vrcanvas.studio.guide.guided import Guided
from vrcanvas.studio.guide.sequence import Sequence
from vrcanvas.studio.instrument import Instrument, Scene
from vrcanvas.studio.stagecraft.reaching import Wire, arrow, floor_spot

SPACING = 0.05  # metres


class FloorPath:
    """Its points are in the performers' coordinates."""

    def __init__(self, instrument: Instrument) -> None:
        self._instrument, self._workspace = instrument, instrument.workspace
        self.drawing = False
        self.points: list[tuple[float, float]] = []
        self._job: int | None = None
        self._walk: Clip | None = None

    @property
    def pending(self) -> bool:
        """The character waits, since the walk is planned from where they will stand."""
        return self.drawing or self._job is not None

    def cancel(self) -> None:
        if self.drawing:
            self.drawing, self.points = False, []

    def feel(self, scene: Scene, guided: Guided, mark: Stance, sequence: Sequence | None) -> None:
        pointer, aim = scene.pointer, scene.floor.relative(scene.pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if pointer.hand.tracked else None
        if spot and np.hypot(*np.subtract(spot, self._instrument.stage.scroll)) > 1.5 * RADIUS:
            spot = None
        if spot and (self.drawing or (scene.free and not pointer.on_panel)):
            pointer.reach = (
                float(np.linalg.norm(np.subtract((*spot, 0), aim.position))) * scene.floor.scale
            )
            self._instrument.wires.append(Wire(scene.floor, np.array([(*spot, 0)]), 0.04, "handle"))
            if pointer.pressed:
                self._workspace.forget(self._job)
                self.drawing, self.points, self._job, self._walk = True, [spot], None, None
                guided.ensemble.voices[BODY].queue.clear()
                if guided.ensemble.body.move.anchored:
                    guided.ensemble.rest_after(BODY, guided.ensemble.voices[BODY].action)
            elif (
                self.drawing
                and pointer.down
                and np.hypot(*np.subtract(spot, self.points[-1])) > SPACING
            ):
                self.points.append(spot)
        if self.drawing and not pointer.down:
            self.drawing = False
            self._plan(guided, mark, sequence)

    def _plan(self, guided: Guided, mark: Stance, sequence: Sequence | None) -> None:
        voice, back = guided.ensemble.voices[BODY], mark.then(guided.ensemble.body.ending).inverse()
        seen = tuple(back.then(Stance(x, y))[:2] for x, y in self.points)

        def walk(clip: Clip | None = None) -> None:
            self._job, self._walk = None, clip
            if clip:
                voice.queue, guided.ensemble.repeating = [clip], False
            if clip and sequence:
                sequence.append(Step(path=seen), voice.player.ending)

        work = (voice.graph, np.array(seen), Stance())
        self._job = self._workspace.start(follow, *work, then=walk, otherwise=walk)

    def draw(self, guided: Guided, floor: Placement, head: Placement) -> None:
        voice = guided.ensemble.voices[BODY]
        if not (self.pending or self._walk in (*voice.queue, voice.player.move.clip)):
            self.points = []
        if len(self.points) > 1:
            line = np.pad(self.points, ((0, 0), (0, 1)))
            self._instrument.wires += arrow(floor, line, 0.018, "guide", head.position)
