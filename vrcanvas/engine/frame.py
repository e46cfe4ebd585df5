"""The frame: all that an audience can see at one moment."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import Eye
from vrcanvas.engine.look import Look
from vrcanvas.engine.poses import Poses
from vrcanvas.engine.screen import Framing, Screen
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Pose
from vrcanvas.motion.stance import Stance

FloorSpot = tuple[float, float]
CENTRE_STAGE: FloorSpot = (0.0, 0.0)


class Camera(NamedTuple):
    """The audience's camera, in the stage's coordinates."""

    placement: Placement = Framing().placement()
    view: float = Framing().view  # degrees, from the picture's bottom to its top
    spot: FloorSpot = CENTRE_STAGE  # that the pool of light is on
    automatic: bool = False  # nobody has set or performed one, so a film may frame itself
    followed: FloorSpot = CENTRE_STAGE  # under the lead, for a screen that follows by itself
    hand_held: Placement = Framing().placement()  # for a screen whose camera is a hand
    key: int | None = None  # if it is one of the shot's


class Output(NamedTuple):
    """What a show's operator has done to the picture on its way to the screens."""

    master: float = 1.0  # the brightness; 0 in a blackout
    blackout: bool = False
    frozen: bool = False
    pattern: str = "off"


class DisplayVolume(NamedTuple):
    """The part of the stage that a volumetric display shows, and the guides that only it shows."""

    placement: Placement = Placement()  # of the middle of its floor, with its width as the scale
    guides: tuple[Wire, ...] = ()  # in the stage's coordinates


class Frame(NamedTuple):
    """One moment of the stage, from which every picture, film, export and stream is made.

    It holds only numbers, words and arrays, and shares nothing that a later step will change, so
    it can be kept, or sent to another process.
    """

    time: float  # seconds, by the transport
    performers: tuple[int, ...]  # their keys. In `poses` they come first, and then the props.
    props: tuple[int, ...]
    poses: Poses
    marks: Mapping[int, Stance]  # by performer
    carried: Mapping[int, Placement] = {}  # the props that have left their marks
    offstage: frozenset[int] = frozenset()  # who are posed but not shown, and their fixed props
    lead: int | None = None  # the performer whom cameras follow
    strings: tuple[Wire, ...] = ()  # and the bars that they hang from
    look: Look = Look()
    camera: Camera = Camera()
    output: Output = Output()
    volume: DisplayVolume = DisplayVolume()
    cameras: Mapping[int, Camera] = {}  # the shot's, by their keys

    def joints_of(self, performer: int) -> Array:
        """Where each of their joints is on the stage, (joints, 3)."""
        return self.poses.places[self.poses.rows(self.performers.index(performer))]

    def place_of(self, performer: int) -> Vector:
        """Where their hips are on the stage."""
        x, y, z = self.poses.places[self.poses.middles[self.performers.index(performer)]].tolist()
        return x, y, z

    def pose_of(self, performer: int, sprung: bool = True) -> tuple[Pose, Array]:
        """Their pose, from their mark and at their own size, and morphs as a clip holds them."""
        index, poses = self.performers.index(performer), self.poses
        back, rows = self.marks[performer].inverse(), poses.rows(index)
        x, y, z = poses.roots[index].tolist()
        turns = poses.rotations if sprung or poses.unsprung is None else poses.unsprung
        rotations = turns[rows].copy()
        rotations[0] = space.multiply(space.about(space.UP, back.heading), rotations[0].tolist())
        root = np.array([*back.then(Stance(x, y))[:2], z])
        morphs = poses.morphs(index)
        if asked := poses.asked_faces.get(index):
            morphs, rotations[asked.eyes] = asked.morphs, asked.eye_rotations
        return Pose(root, rotations, poses.offsets[rows]), morphs

    def seen_by(self, screen: Screen, aspect: float) -> tuple[Eye, FloorSpot]:
        """Where a screen looks from, and the spot that its pool of light is on."""
        camera = self.camera
        if screen.camera == "cues":
            return screen.through(camera.placement, camera.view, aspect), camera.spot
        if screen.camera == "measured":
            return screen.measured(), CENTRE_STAGE
        spot = camera.followed if screen.camera == "following" else CENTRE_STAGE
        placement = camera.hand_held if screen.camera == "hand" else screen.shot.placement(spot)
        return screen.through(placement, screen.shot.view, aspect), spot
