"""An armed marionette: what leads it, if anything does, and what it gives its track."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.engine import sockets
from vrcanvas.engine.props.hands import REACH, Grasp, GraspKind
from vrcanvas.engine.props.keeper import PropKeeper
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.tracks.live import ArmedLane, LiveInput, LiveTrack, punched
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import NO_RIGGING, Layout, LiveSample
from vrcanvas.instruments.marionette import kept_strings
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.world import World
from vrcanvas.kernels import Array
from vrcanvas.motion import slots

RESET = 2.0  # seconds
HAND_REACH = 1.5 * REACH  # a hand on a string is harder to aim
MUZZLE = 0.15  # of an animal's size: from its head's joint to its mouth


@dataclass
class SharedWorld:
    """The physics that all armed marionettes hang in, and the props that they can move in it."""

    keeper: PropKeeper
    world: World | None = None


class LiveMarionette(LiveTrack):
    """An armed marionette track, which turns the simulated puppet into a pose each frame."""

    def __init__(self, rig: Rig, marionette: Marionette, shared: SharedWorld) -> None:
        super().__init__(rig)
        self.marionette, self._shared = marionette, shared
        self.lost = False  # a hand that had its bar
        self._reset_age = RESET
        self._awaited: Array | None = None  # the pose of a take that it is to be punched into
        self._punched_in = False

    @property
    def grips(self) -> set[str]:
        return set(SIDES)

    def excludes(self, other: ArmedLane) -> bool:
        """Marionettes of several performers can hang together, and take turns with the hands."""
        if isinstance(other, LiveMarionette):
            return other.rig is self.rig
        return super().excludes(other)

    @property
    def layout(self) -> Layout:
        joints = tuple(range(len(self.rig.act.clip.skeleton.names)))
        return Layout(
            joints, props=self._shared.keeper.small, rigging=kept_strings.width(self.marionette)
        )

    def _use_hand(self, side: str) -> None:
        """It takes a prop, or lets go of one. An animal has only its mouth, for either side."""
        skeleton, armature = self.rig.act.clip.skeleton, self.marionette.armature
        parts = sockets.joints_of_parts(skeleton)
        if skeleton.anatomy and not skeleton.anatomy.on_all_fours:
            self.grasps.append(Grasp(parts[f"{side} hand"], GraspKind.TOGGLE, HAND_REACH))
            return
        named = (joint for joint, name in enumerate(skeleton.names) if "head" in name.lower())
        if (head := parts.get(sockets.HEAD, next(named, None))) is not None:
            self.grasps.append(Grasp(head, GraspKind.TOGGLE, HAND_REACH + MUZZLE * armature.size))

    def reset(self, ground: Ground) -> None:
        """The bars go level where they are, and the puppet is eased into hanging under them."""
        marionette, self._reset_age = self.marionette, 0.0
        (x, y, _), (_, _, z, w) = marionette.bar.place[:2]
        height = marionette.bar.home.position[2] + ground.height(
            *marionette.mark.outward((x, y, 0.0))[:2]
        )
        marionette.bar.glide(Placement((x, y, height), space.normalised(0, 0, z, w)), RESET / 2)
        marionette.leg_bar.glide(marionette.leg_bar.home, RESET / 2)

    def _carrying(self, pose: Array) -> Placement:
        """From standing at ease on the mark to where a pose stands."""
        skeleton = self.rig.act.clip.skeleton
        pelvis = skeleton.anatomy.pelvis if skeleton.anatomy else 0
        hips = space.of_slot(slots.in_world(skeleton.parents, pose)[pelvis].tolist()).position
        turn = space.about(space.UP, skeleton.heading(pose[:, slots.TURN]))
        ease = space.rotate(turn, self.rig.doll.world[pelvis].position)
        return Placement(space.scaled(space.subtract(hips, ease), self.marionette.scale), turn)

    def lead(
        self, world: World, beneath: Callable[[], Array], following: float, seconds: float
    ) -> tuple[Array, float] | None:
        marionette = self.marionette
        self._reset_age += seconds
        marionette.led, marionette.slacks = Placement(), None
        if following:
            pose = beneath()
            marionette.led, goals = self._carrying(pose), marionette.lead(pose)
            marionette.let_out(world, goals, following)
            return goals, following
        if self._awaited is not None:  # it takes over from the old take, where that stands
            (x, y, _), turn, _ = self._carrying(self._awaited)
            marionette.bar.ask(Placement((x, y, 0.0), turn).carrying(marionette.bar.home), math.inf)
            return marionette.lead(self._awaited), 1.0
        if self._reset_age >= RESET:
            return None
        under = marionette.bar.asked.carrying(
            Placement(space.scaled(marionette.bar.home.position, -1))
        )
        under = under._replace(position=space.scaled(under.position, 1 / marionette.scale))
        root, pose = under.carrying(self.rig.doll.world[0]), self.rig.doll.pose.copy()
        pose[0] = (*root.rotation, *root.position)
        return marionette.lead(pose), math.sin(math.pi * self._reset_age / RESET) ** 0.5

    def play(self, given: LiveInput, beneath: Beneath) -> LiveSample:
        while self.marionette.hands_used:
            self._use_hand(self.marionette.hands_used.pop())
        world = self._shared.world
        morphs, rigging = self.rig.act.clip.morphs[0].copy(), NO_RIGGING
        if world and self.marionette.key in world.strung:
            pose = self.marionette.pose(world)
            if given.is_recorded:
                joints = slots.in_world(self.rig.act.clip.skeleton.parents, pose)
                rigging = kept_strings.row_of(self.marionette, world, joints)
        else:
            pose = self.rig.doll.pose.copy()
        spot = pose[0, 4:6].copy()
        punched(self.rig, given, pose, morphs)
        self._awaited = pose if given.over and given.waiting else None
        self._punched_in = not given.waiting and (self._punched_in or given.share == 1)
        if self._punched_in:  # the rest of the old take comes to it, and not it to that
            pose[0, 4:6] = spot
        return LiveSample(pose, morphs, self.lost, rigging=rigging)
