"""Any number of animals of one build, each with its own settings, moved in one call."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.instruments.gait import blend, posing, stepping
from vrcanvas.instruments.gait.blend import Settings
from vrcanvas.instruments.gait.build import RIGID, Build, Tables
from vrcanvas.instruments.gait.following import SPEED
from vrcanvas.instruments.gait.sample import GAITS
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import Clip, concatenate, posed
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.stance import Stance

LONGEST_STEP = 1 / 50  # seconds
STANDING = 0.01  # metres a second
SETTLING = 4  # cycles
FEWEST_FRAMES, MOST_FRAMES = 4, 500_000


@kernel
def _advance(
    rig: Tables,
    samples: Array,
    controls: tuple[Array, Array, Array],
    state: tuple[Array, Array],
    seconds: float,
    out: tuple[Array, Array, Array],
) -> None:
    (wanted, eased, rows), (bodies, feet), count = controls, state, len(rig.parents)
    work, spare = (
        (np.empty((count, 3)), np.empty((count, 4)), np.zeros((2, 9))),
        np.empty(blend.WIDTH),
    )
    for member in range(len(wanted)):
        stepping.ease(wanted[member], eased[member], seconds)
        blend.blend(samples, eased[member, 1], rows[member], spare)
        if bodies[member, stepping.SECONDS] == 0:
            stepping.begin(
                rig,
                eased[member, 1],
                rows[member],
                bodies[member],
                feet[member],
                feet[member, 0, stepping.GROUND],
            )
        stepping.step(rig, eased[member, 1], rows[member], bodies[member], feet[member], seconds)
        animal_out = (out[0][member], out[1][member], out[2][member])
        posing.pose(rig, rows[member], bodies[member], feet[member], seconds, animal_out, work)


@kernel
def _hold_to(wanted: Array, eased: Array, bodies: Array, speed: float) -> None:
    for member in range(len(wanted)):
        if bodies[member, stepping.SECONDS] == 0:
            eased[member, 0, SPEED] = eased[member, 1, SPEED] = 0.0
        most = (
            max(eased[member, 1, SPEED], 0.05) * speed / max(bodies[member, stepping.SPEED], 0.05)
        )
        wanted[member, SPEED] = min(wanted[member, SPEED], most)


class Herd:
    """`poses` has a frame for each animal. Unlike any other clip, it is changed in place."""

    def __init__(self, build: Build, settings: Sequence[Settings]) -> None:
        self.build, count, skeleton = build, len(settings), build.skeleton
        self.wanted = np.array(settings, float)
        self._eased = np.stack([self.wanted] * 2, axis=1)
        self.rows = np.zeros((count, blend.WIDTH))
        self.bodies, self.feet = (
            np.zeros((count, stepping.BODY_WIDTH)),
            np.zeros((count, 4, stepping.FOOT_WIDTH)),
        )
        root, rotations, offsets = (np.repeat(part[None], count, axis=0) for part in skeleton.rest)
        self.poses = Clip("gait", skeleton, 1.0, root, rotations, offsets)
        self._at_rest, legs = posed("gait", skeleton, skeleton.rest), build.tables.legs
        self._aimed = build.tables.kinds != RIGID  # the joints that the gait turns in the world
        self._aimed[legs[legs >= 0]] = True

    def advance(self, samples: Array, seconds: float) -> None:
        """`samples` is a `blend.table`."""
        count, poses = max(math.ceil(seconds / LONGEST_STEP), 1), self.poses
        controls, out = (
            (self.wanted, self._eased, self.rows),
            (poses.root, poses.rotations, poses.offsets),
        )
        for _ in range(count):
            _advance(
                self.build.tables, samples, controls, (self.bodies, self.feet), seconds / count, out
            )
        if (joined := brought_along(poses, self._at_rest, self._aimed)) is not poses:
            poses.rotations[:], poses.offsets[:] = joined.rotations, joined.offsets

    def hold_to(self, speed: float) -> None:
        """Lower the wanted pace of any that would go faster, and start new ones from a stand."""
        _hold_to(self.wanted, self._eased, self.bodies, speed)

    def pose(self, member: int) -> Clip:
        """A copy, which stays as it is."""
        return posed("gait", self.poses.skeleton, self.poses.pose(member))

    def kind(self, member: int) -> str:
        """What it is doing, in a word."""
        _, _, hind, _, fore, *_ = self.footfalls(member)
        if self.bodies[member, stepping.SPEED] < STANDING:
            return "stand"
        return "gallop" if abs(hind - 0.5) > 0.2 else GAITS[fore > 0.37]

    def stance(self, member: int) -> Stance:
        """Of the point on the ground under its pelvis."""
        return Stance(*self.bodies[member, :3].tolist())

    def carry_on(self, member: int, other: "Herd", theirs: int) -> None:
        """From an animal of another herd. One of another build starts its stride anew."""
        self._eased[member], self.bodies[member] = other._eased[theirs], other.bodies[theirs]
        self.feet[member] = other.feet[theirs]
        if other.build is not self.build:
            self.bodies[member, stepping.SECONDS] = 0

    def footfalls(self, member: int) -> tuple[float, ...]:
        """Each leg's phase at landing, and its duty factor."""
        row = self.rows[member]
        return tuple(
            np.column_stack([row[blend.FALLS :][:4] % 1, row[blend.DUTY :][:2].repeat(2)])
            .ravel()
            .tolist()
        )


def cycles(
    build: Build, samples: Array, settings: Settings, count: int, fps: float, in_place: bool
) -> Clip:
    """Straight ahead, in cycles of whole frames. It ends in the pose that it began in."""
    herd = Herd(build, [settings := settings._replace(steer=0.0)])
    herd.advance(samples, 0.0)
    frames = max(round(herd.bodies[0, stepping.SECONDS] * fps), FEWEST_FRAMES)
    if frames * count > MOST_FRAMES:
        raise UserError(f"that would be {frames * count} frames; ask for {MOST_FRAMES} at most")
    herd, poses = Herd(build, [settings._replace(seconds=frames / fps)]), []
    for frame in range(-SETTLING * frames, frames):
        herd.advance(samples, 1 / fps if frame > -SETTLING * frames else 0.0)
        pose = herd.pose(0)
        if frame >= 0:
            poses.append(pose)
    one_cycle, stride = concatenate(poses), herd.bodies[0, stepping.SPEED] * frames / fps
    every = np.arange(count * frames + 1)
    clip = one_cycle[every % frames]
    held_back = every / frames * stride if in_place else 0.0
    ahead = every // frames * stride - held_back - SETTLING * stride
    offsets = clip.offsets[:1] if np.ptp(clip.offsets, axis=0).max() == 0 else clip.offsets
    return replace(
        clip,
        name=herd.kind(0),
        fps=fps,
        root=clip.root - np.outer(ahead, (0, 1, 0)),
        offsets=offsets,
        loops=True,
    )
