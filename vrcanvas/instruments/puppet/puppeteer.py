"""Plays a mapping on a doll: the hands and the pose beneath in, a pose out."""

import math
from dataclasses import dataclass, field

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.tracks.doll import Chain, Doll, beyond
from vrcanvas.instruments.puppet import channels
from vrcanvas.instruments.puppet.channels import Playing, Smoothing
from vrcanvas.instruments.puppet.links import AXES, Link, Wiring
from vrcanvas.kernels import Array
from vrcanvas.motion import ik, slots
from vrcanvas.motion.followers import bring_along

AUDIENCE: Vector = (0.0, -5.2, 1.45)  # where a camera starts, from the mark
DOLLY = 3.0  # metres that a camera moves for a whole shift
WATCHING = 0.3  # the half-life of a camera's turning after its performer, in seconds
JOLT = 3.0  # metres a second; a greater change of speed in a frame is a cut, and shakes nothing


@dataclass
class Channel:
    """The running state of one link on one part of a puppet."""

    number: int  # of its link
    link: Link
    joints: Chain = ()
    adds: Array | None = None  # to the morphs
    smoothing: Smoothing = field(default_factory=Smoothing)
    value: Vector = channels.NOTHING
    above: list["Channel"] = field(default_factory=list)  # those that turn its ancestors
    arm: Vector | None = None  # of a loose part, at ease
    motion: tuple[Vector, Vector] | None = None  # a loose part's last place and velocity


def channels_of(doll: Doll, number: int, link: Link) -> list[Channel]:
    """None if the character has no such part."""
    if link.kind == "camera":
        return [Channel(number, link)] if link.target in (("place",), ("aim",)) else []
    for name in link.target:
        if link.kind == "shape" and name.lower() in doll.shapes:
            return [Channel(number, link, adds=doll.shapes[name.lower()])]
        if link.kind != "shape" and (
            chains := doll.targets.get(name) or doll.targets.get(name.lower())
        ):
            if link.kind == "reach" and not doll.limb(chains[0][0]):
                continue
            if link.chain:
                chains = [beyond(doll.clip.skeleton, chain[0]) for chain in chains]
            return [Channel(number, link, chain) for chain in chains]
    return []


class Puppeteer:
    """Turns the user's controls into a doll's pose, as a wiring directs."""

    def __init__(self, doll: Doll, wiring: Wiring) -> None:
        self._doll, self._skeleton = doll, doll.clip.skeleton
        self.channels: list[Channel] = []
        self._watched = Smoothing()
        self.rewire(wiring)

    def rewire(self, wiring: Wiring) -> None:
        """What is moving carries on smoothly."""
        doll, skeleton, anatomy = self._doll, self._skeleton, self._skeleton.anatomy
        before = {
            (channel.number, channel.link.kind, channel.joints): channel.smoothing
            for channel in self.channels
        }
        self.wiring, self.walks = wiring, wiring.walks and bool(doll.feet)
        self.channels = [
            channel
            for number, link in enumerate(wiring.links)
            for channel in channels_of(doll, number, link)
        ]
        self._kinds = {channel.link.kind for channel in self.channels}
        owned: set[int] = set()
        for index, channel in enumerate(self.channels):
            channel.smoothing = before.get(
                (channel.number, channel.link.kind, channel.joints), channel.smoothing
            )
            limb = doll.limb(channel.joints[0]) if channel.joints else None
            if channel.link.absolute and channel.joints:
                line = skeleton.line_to(
                    min(channel.joints[0], limb.end) if limb else channel.joints[0]
                )
                line += limb[:2] if limb and channel.joints[0] not in limb.chain else ()
                channel.above = [
                    earlier for earlier in self.channels[:index] if {*earlier.joints} & {*line}
                ]
            owned |= {*limb[:3]} if limb and channel.link.kind == "reach" else set()
            owned |= {*channel.joints} if channel.link.kind != "hold" else set()
        for foot in doll.feet if self.walks else ():
            owned |= {*skeleton.line_to(foot.limb.end), *skeleton.line_to(foot.toe or foot.joint)}
            owned |= {*foot.limb[:2], *skeleton.line_to(anatomy.pelvis if anatomy else 0)}
        loose_feet = {foot.limb for foot in doll.feet}
        followers = anatomy.followers if anatomy else {}
        self._followers = [
            (joint, int(skeleton.point_parents[limb.end]), limb.end - len(skeleton.names))
            for limb, joints in followers.items()
            if limb in loose_feet and owned & {*limb.chain}
            for joint in joints
        ]
        owned |= {joint for joint, _, _ in self._followers}
        # Other loose parts are put in place after each channel, for the next to work from.
        self._is_loose = bool(anatomy and len(anatomy.links) > len(self._followers))
        self.joints = tuple(sorted(joint for joint in owned if joint < len(skeleton.names)))
        self._rows = np.array(self.joints, int)
        adds = [channel.adds for channel in self.channels if channel.adds is not None]
        self.morphs = tuple(np.flatnonzero(np.any(adds, axis=0)).tolist()) if adds else ()

    def has(self, *kinds: str) -> bool:
        return not self._kinds.isdisjoint(kinds)

    def play(self, playing: Playing, beneath: Array, seconds: float) -> tuple[Array, Array]:
        """The pose, as slots, and the morphs."""
        doll, pose = self._doll, beneath.copy()
        pose[self._rows] = doll.pose[self._rows]
        if self._is_loose:
            bring_along(self._skeleton, pose, doll.pose)
        morphs = np.zeros(len(self._skeleton.morphs), np.float32)
        world = slots.in_world(self._skeleton.parents, beneath) if self.has("loose") else beneath
        for channel in self.channels:
            link = channel.link
            spring = link.spring if playing.springs else 0.0
            if link.kind == "loose":
                spring = max(link.spring, 0.05)
                self._shake(channel, world, seconds)
            half_life = link.viscosity + playing.viscosity
            x, y, z = channel.smoothing.step(
                channels.asked(link, playing), half_life, spring, seconds
            )
            for above in channel.above:
                x -= above.value[0]
            channel.value = channels.limited(link, (x, y, z))
            if link.kind == "reach":
                pose = self._reach(pose, channel)
            elif channel.adds is not None:
                morphs += channel.value[0] * channel.adds
            elif link.kind in ("turn", "bend", "loose"):
                before = pose.copy() if self._is_loose else pose
                self._turn(pose, channel)
                if self._is_loose:
                    bring_along(self._skeleton, pose, before)
        if self._followers:
            self._attach_feet(pose)
        return pose, morphs

    def _turn(self, pose: Array, channel: Channel) -> None:
        spin = channel.value
        if channel.link.kind == "bend":
            spin = space.scaled(
                (space.RIGHT, space.FORWARD, space.UP)[AXES.index(channel.link.axis)], spin[0]
            )
        for joint in channel.joints:
            parent = self._skeleton.parents[joint]
            local = (
                space.rotate(space.inverse(self._doll.world[parent].rotation), spin)
                if joint
                else spin
            )
            turn = space.from_vector(space.scaled(local, 1 / len(channel.joints)))
            pose[joint, :4] = space.multiply(turn, pose[joint, :4].tolist())

    def _reach(self, pose: Array, channel: Channel) -> Array:
        """The target goes with the shoulder or the hip, and turns as the body faces."""
        doll, limb = self._doll, self._doll.limb(channel.joints[0])
        assert limb
        clip = slots.unpack(doll.clip, pose[None])
        points = clip.points()[0]
        length = math.dist(*points[list(limb[:2])]) + math.dist(*points[list(limb[1:3])])
        facing = space.about(space.UP, self._skeleton.heading(clip.rotations[0]))
        # A hand that rises from hanging comes forward, or it would fold the arm flat.
        is_leg = limb in [foot.limb for foot in doll.feet]
        bow = 0.0 if is_leg else max(channel.link.rest, 0.0) / 100
        shift = space.rotate(
            facing, space.scaled(space.add(channel.value, space.FORWARD, -bow), length)
        )
        return slots.pack(ik.reach(clip, limb, (points[limb.end] + shift)[None]))[0]

    def _shake(self, channel: Channel, world: Array, seconds: float) -> None:
        """A loose part is left behind as what it hangs from gathers speed."""
        first, doll = channel.joints[0], self._doll
        place = space.of_slot(world[first].tolist()).position
        if seconds <= 0:
            return
        last, was = channel.motion or (place, channels.NOTHING)
        velocity = space.scaled(space.subtract(place, last), 1 / seconds)
        channel.motion, jolt = (place, velocity), space.subtract(velocity, was)
        channel.arm = arm = channel.arm or doll.reach(channel.joints)
        if math.hypot(*jolt) < JOLT:
            felt = space.rotate(space.inverse(doll.turned(world, first)), jolt)
            kick = -channel.link.gain / max(space.dot(arm, arm), 0.01)
            channel.smoothing.speed = space.add(
                channel.smoothing.speed, space.cross(arm, felt), kick
            )

    def _attach_feet(self, pose: Array) -> None:
        """Feet that are not their legs' children, as in IK rigs, are put where those would be."""
        doll, parents = self._doll, self._skeleton.parents
        world = slots.in_world(parents, pose)
        for joint, shin, tip in self._followers:
            offset = self._skeleton.tip_offsets[tip].tolist()
            by = space.multiply(
                doll.turned(world, shin), space.inverse(doll.turned(world, parents[joint]))
            )
            doll.turn(pose, world, joint, by)
            gap = space.subtract(doll.world[joint].position, doll.world[shin].outward(offset))
            gap = space.rotate(space.multiply(by, doll.turned(world, joint)), gap)
            place = space.add(space.of_slot(world[shin].tolist()).outward(offset), gap)
            pose[joint, 4:] = space.of_slot(world[parents[joint]].tolist()).inward(place)

    def camera(self, mark: Vector, subject: Vector, seconds: float) -> Placement:
        """It keeps its subject in view, and the hand moves it and turns it from there."""
        values = {
            channel.link.target: channel.value
            for channel in self.channels
            if channel.link.kind == "camera"
        }
        x, y, z = space.add(
            space.add(mark, AUDIENCE), values.get(("place",), channels.NOTHING), DOLLY
        )
        place = (x, y, max(z, 0.1))
        looking = space.looking(
            space.subtract(self._watched.step(subject, WATCHING, 0, seconds), place)
        )
        turn = space.from_vector(values.get(("aim",), channels.NOTHING))
        return Placement(place, space.multiply(looking, turn))
