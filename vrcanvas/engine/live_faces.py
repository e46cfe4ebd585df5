"""Phones' faces: the first to be heard is the first performer's, and so on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from vrcanvas.controls import arkit, space
from vrcanvas.controls.space import Turn
from vrcanvas.engine.act import Act
from vrcanvas.engine.face_fit import UNTURNED, FaceFit, FaceSample
from vrcanvas.engine.workspace import Workspace
from vrcanvas.kernels import Array

TIMEOUT = 0.5  # seconds of silence after which a face is lost
EASE = 0.3  # seconds over which it comes and goes

FaceLayer = Callable[[Array, Array, Array | None], None]  # changes rotations, offsets and morphs


@dataclass
class LiveFace:
    """What one phone last sent, and how its user has set it up."""

    number: int  # of its performer, or 0 for nobody
    shapes: Array = field(default_factory=lambda: np.zeros(len(arkit.SHAPES)))
    head: Turn = UNTURNED
    heard: float = 0.0
    lost: bool = False
    is_mirrored: bool = False
    head_ahead: Turn = UNTURNED  # as it is sent when its owner looks straight ahead
    gaze_ahead: Array = field(default_factory=lambda: np.zeros(4))
    share: float = 0.0  # of the way through its easing in
    has_performer: bool | None = None  # as was last told
    moves: str = ""  # of its performer, in words

    def look_ahead(self) -> None:
        """Take the way that it is looking now as straight ahead."""
        self.head_ahead, self.gaze_ahead = self.head, arkit.gaze_of(self.shapes)

    def sample(self) -> FaceSample:
        shapes = self.shapes
        if self.gaze_ahead.any():
            shapes = arkit.with_gaze(shapes, arkit.gaze_of(shapes) - self.gaze_ahead)
        head = space.multiply(space.inverse(self.head_ahead), self.head)
        if self.is_mirrored:
            shapes, head = shapes[arkit.MIRRORED], arkit.mirrored_turn(head)
        return FaceSample(shapes, head, space.eased(self.share))


class LiveFaces:
    """The faces that are being received, and whose each one is."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.all: dict[str, LiveFace] = {}
        self._fits: dict[bytes, FaceFit] = {}  # by skeletons' fingerprints
        self._time = 0.0

    def _named(self, name: str) -> LiveFace | None:
        if name not in self.all and len(self.all) < arkit.MOST_FACES:
            taken = {face.number for face in self.all.values()}
            self.all[name] = LiveFace(min({*range(1, len(taken) + 2)} - taken))
        return self.all.get(name)

    def hear_shape(self, control: str, value: float) -> None:
        name, _, shape = control.partition("/")
        if shape in arkit.ROWS and (face := self._named(name)):
            face.shapes[arkit.ROWS[shape]] = value

    def hear_head(self, tracker: str, turn: Turn) -> None:
        if face := self._named(tracker.partition("/")[0]):
            face.head, face.heard = space.normalised(*turn), self._workspace.time

    def give(self, name: str, number: int) -> None:
        """To a performer, or with 0 to nobody. Any face that they had swaps with it."""
        face = self.all[name]
        for other in self.all.values():
            if number and other.number == number:
                other.number = face.number
        face.number = number

    def advance(self, performer_count: int) -> None:
        """Once a frame, before any is laid on a pose."""
        time = self._workspace.time
        step, self._time = (time - self._time) / EASE, time
        for name, face in self.all.items():
            has_performer = 0 < face.number <= performer_count
            if has_performer != face.has_performer and face.number:
                news = f"drives performer {face.number}."
                if not has_performer:
                    news = "has nobody to drive; add a performer, or choose one on the Gear page."
                self._workspace.tell(f"{name} {news}")
            face.has_performer = has_performer
            if face.lost != (lost := time - face.heard >= TIMEOUT):
                face.lost = lost
                self._workspace.retract(f"{name} is lost")
                if has_performer:
                    self._workspace.tell(f"{name} is {'lost' if lost else 'back'}.", lost)
            shows = has_performer and not lost
            face.share = space.clamp(face.share + (step if shows else -step), 0.0, 1.0)

    def _fit(self, act: Act) -> FaceFit:
        if (key := act.clip.skeleton.fingerprint) not in self._fits:
            if len(self._fits) == arkit.MOST_FACES:
                del self._fits[next(iter(self._fits))]
            self._fits[key] = FaceFit(act)
        return self._fits[key]

    def layer(self, number: int, act: Act) -> FaceLayer | None:
        """What lays a performer's face on a pose of an act, if they have one that shows."""
        for face in self.all.values():
            if face.number == number and face.share:
                fit = self._fit(act)
                face.moves = fit.summary
                return partial(fit.lay, face.sample())
        return None
