"""Phones' faces: the first to be heard is the first performer's, and so on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from vrcanvas.controls import arkit, space
from vrcanvas.controls.space import Turn
from vrcanvas.engine.act import Act
from vrcanvas.engine.face_fit import UNTURNED, FaceFit, FaceSample
from vrcanvas.engine.records import PHONES, PhoneSetup
from vrcanvas.engine.workspace import Workspace
from vrcanvas.kernels import Array

TIMEOUT = 0.5  # seconds of silence after which a face is lost
EASE = 0.3  # seconds over which it comes and goes

FaceLayer = Callable[[Array, Array, Array | None], None]  # changes rotations, offsets and morphs


@dataclass
class LiveFace:
    """What one phone last sent, and how its user has set it up."""

    usual: PhoneSetup  # while the project has none for it
    setup: PhoneSetup
    shapes: Array = field(default_factory=lambda: np.zeros(len(arkit.SHAPES)))
    head: Turn = UNTURNED
    heard: float = 0.0
    lost: bool = False
    share: float = 0.0  # of the way through its easing in
    has_performer: bool | None = None  # as was last told
    moves: str = ""  # of its performer, in words

    @property
    def number(self) -> int:
        """Of its performer, or 0 for nobody."""
        return self.setup.number

    def sample(self) -> FaceSample:
        shapes, setup = self.shapes, self.setup
        if any(setup.gaze_ahead):
            shapes = arkit.with_gaze(shapes, arkit.gaze_of(shapes) - setup.gaze_ahead)
        head = space.multiply(space.inverse(setup.head_ahead), self.head)
        if setup.is_mirrored:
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
            saved = self._workspace.document[PHONES]
            taken = {face.number for face in self.all.values()}
            taken |= {setup.number for setup in saved.values()}
            usual = PhoneSetup(min({*range(1, len(taken) + 2)} - taken))
            self.all[name] = LiveFace(usual, saved.get(name, usual))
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
        setups = self._workspace.document[PHONES] | {n: each.setup for n, each in self.all.items()}
        swapped = {
            other: setup._replace(number=face.number)
            for other, setup in setups.items()
            if number and setup.number == number
        }
        self._set_up("give a face away", swapped | {name: face.setup._replace(number=number)})

    def mirror(self, name: str, is_mirrored: bool) -> None:
        self._set_up(
            "mirror a face", {name: self.all[name].setup._replace(is_mirrored=is_mirrored)}
        )

    def look_ahead(self, name: str) -> None:
        """Take the way that it is looking now as straight ahead."""
        face = self.all[name]
        gaze = tuple(arkit.gaze_of(face.shapes).tolist())
        self._set_up(
            "centre a face", {name: face.setup._replace(head_ahead=face.head, gaze_ahead=gaze)}
        )

    def _set_up(self, label: str, setups: dict[str, PhoneSetup]) -> None:
        self._workspace.project.command(label, [PHONES.change(*item) for item in setups.items()])

    def advance(self, performer_count: int) -> None:
        """Once a frame, before any is laid on a pose."""
        time = self._workspace.time
        step, self._time = (time - self._time) / EASE, time
        for name, face in self.all.items():
            face.setup = self._workspace.document[PHONES].get(name, face.usual)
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

    def showing(self, number: int) -> LiveFace | None:
        """A performer's face, if they have one that shows."""
        return next(
            (face for face in self.all.values() if face.number == number and face.share), None
        )

    def layer(self, number: int, act: Act) -> FaceLayer | None:
        """What lays that face on a pose of an act."""
        if (face := self.showing(number)) is None:
            return None
        fit = self._fit(act)
        face.moves = fit.summary
        return partial(fit.lay, face.sample())
