"""A clip made ready for the stage. Preparing one is slow, so it is done in a job."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.engine import body as bodies
from vrcanvas.engine.body import Body
from vrcanvas.engine.terrain import Terrain, terrain_of
from vrcanvas.motion import floors, kinematics, titles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.stance import Stance


class ClipSummary(NamedTuple):
    """What a list of clips says of one."""

    name: str
    file: str  # that its skeleton came from, without the extension; empty if none
    model: str | None  # its key
    seconds: float


class Moment(NamedTuple):
    """Where in a longer motion a single pose comes from."""

    clip: Clip
    frames: tuple[int, int]  # the first and the last of the stretch that it is in
    time: float  # seconds of the clip
    origin: Stance  # the clip's own, as seen from the performer's mark
    floor: float


@dataclass(frozen=True, eq=False)
class Act:
    """A clip with the body that shows it and its placing, ready for the stage."""

    clip: Clip
    body: Body
    # The point of the clip's floor that goes on a performer's mark, and the way the clip faces.
    # Both only place it on the stage; the clip itself, and so every export, is untouched.
    centre: tuple[float, float, float]
    heading: float
    terrain: Terrain | None = None  # of a prop
    grounded: bool = False  # it was performed on the scenery, and so is not raised onto it
    taken_from: Moment | None = None  # of a live pose, so that its next steps can be foreseen

    @property
    def name(self) -> str:
        """Its clip's. Asking for it does not decode a stored act, so lists of clips use this."""
        return self.clip.name

    @property
    def summary(self) -> ClipSummary:
        """As with `name`, asking for it does not decode a stored act."""
        clip, model = self.clip, self.clip.skeleton.model
        key = model.key if model else None
        return ClipSummary(clip.name, clip.skeleton.space.file, key, clip.duration)

    @property
    def character(self) -> str:
        """What its body is called."""
        skeleton = self.clip.skeleton
        return titles.character(skeleton.space.file, skeleton.model is not None)

    @property
    def is_prepared(self) -> bool:
        """Whether its fields can be read at once. A stored act's are worked out at first use."""
        return True

    @property
    def origin(self) -> Stance:
        """Where the clip's own origin is, as seen from a performer's mark."""
        return Stance(*self.centre[:2], self.heading).inverse()

    def moment(self, time: float, shift: Stance) -> Moment | None:
        """For a pose that is made from it at a time, with its feet left as they are."""
        if self.taken_from:
            return self.taken_from._replace(origin=shift.then(self.taken_from.origin))
        frames, origin = (0, self.clip.frames - 1), shift.then(self.origin)
        return Moment(self.clip, frames, time, origin, self.centre[2]) if frames[1] else None

    def stance(self, time: float) -> Stance:
        """Where the character is at a time, as seen from the mark."""
        frame = min(round(time * self.clip.fps), self.clip.frames - 1)
        return self.origin.then(self.clip.stance(frame))


def prepare(clip: Clip, floor: float | None = None) -> Act:
    """Whatever is made in the studio gives the height of the `floor` that it was shown on.

    The clip keeps that. A file's floor is guessed, from where the soles usually come down to.
    """
    clip = clip if floor is None else replace(clip, floor=float(floor))
    skeleton, body = clip.skeleton, bodies.body_of(clip.skeleton)
    sample = clip.spread(48)
    points = sample.points()
    settled = points[min(1, len(points) - 1) :]  # captures often begin with a bad frame

    transforms = kinematics.world_transforms(
        skeleton.parents, sample.offsets, sample.root, sample.rotations
    )
    flesh = bodies.probe(body, *transforms)
    bearing = np.ones(len(body.probes), bool)
    if anatomy := skeleton.anatomy:  # a large head may go under the floor in a cartwheel
        legs = [
            joint
            for limb in anatomy.feet
            for joint in (*limb.chain, *anatomy.followers.get(limb, ()))
        ]
        bearing = on_legs if (on_legs := np.isin(body.probes[:, 0], legs)).any() else bearing
    soles = float(np.percentile(flesh[:, bearing, 2].min(axis=1), 25))
    height = float(np.ptp(flesh[0], axis=0).max())
    terrain = terrain_of(skeleton)
    ground = flesh[0, :, :2] if terrain else settled.mean(axis=1)[:, :2]
    x, y = (ground.min(axis=0) + ground.max(axis=0)) / 2
    if clip.floor is not None:
        floor = clip.floor
    elif skeleton.model and anatomy:
        floor = floors.level(clip)
    else:
        floor = soles if soles < 0.05 * height else 0.0
    heading = 0.0
    if clip.placed:
        return Act(clip, body, (0.0, 0.0, 0.0), heading, grounded=True)
    if skeleton.anatomy:
        heading = float(np.angle(np.exp(1j * skeleton.anatomy.heading(settled[:6])).sum()))
    return Act(clip, body, (float(x), float(y), floor), heading, terrain)


def on_the_mark(clip: Clip) -> Act:
    """For a motion whose own origin is the performer's mark."""
    act = prepare(clip)
    return replace(act, centre=(0.0, 0.0, act.centre[2]), heading=0.0)


def stick_figure(skeleton: Skeleton) -> list[tuple[int, int, float, int]]:
    """Two points, a radius as a share of the height, and 0 for the centre, 1 left or 2 right."""
    anatomy, parents = skeleton.anatomy, skeleton.point_parents.tolist()
    if anatomy is None:
        bones = [(parent, point, 0.018, 0) for point, parent in enumerate(parents)]
        return bones[1:80] or [(0, 0, 0.06, 0)]
    top = (*anatomy.trunk, *anatomy.neck[:-1])[-1]
    bones = [(a, b, 0.04, 0) for a, b in pairwise(anatomy.trunk)]
    bones.append((anatomy.trunk[-1], top, 0.022, 0))
    for index, limb in enumerate(anatomy.legs + anatomy.arms):
        line = (parents[limb.chain[0]], *limb[:3], limb.chain[-1])
        sides = (0, *[1 + index % 2] * 3)
        bones += [(a, b, 0.024, side) for (a, b), side in zip(pairwise(line), sides, strict=True)]
    return [*bones, (top, top, 0.062, 0)]
