"""An armed track: what its instrument gives in each frame."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.holding import Holding, Thing
from vrcanvas.instruments.puppet.puppeteer import Puppeteer
from vrcanvas.instruments.puppet.walking import Walker
from vrcanvas.kernels import Array
from vrcanvas.motion import slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.stance import Stance
from vrcanvas.stage import scenery
from vrcanvas.stage.performer import Performer
from vrcanvas.stage.scenery import Ground, Prop
from vrcanvas.stage.tracks import mix, reel
from vrcanvas.stage.tracks.reel import Layout, Reel, Sample
from vrcanvas.stage.tracks.track import Rig, Track
from vrcanvas.studio.derived import Memo
from vrcanvas.studio.workspace import Workspace

OPTIONAL = ("jaw", "eyes", "tail", "loose parts", "neck", "head")  # parts that many bodies lack
MOST_PROPS = 12  # that one take can move


class Cue(NamedTuple):
    """What an armed track is given in one frame."""

    track: Track
    time: float  # of its take
    seconds: float  # since the last frame
    beneath: Array  # the mix of the performer's other tracks, as slots
    mark: Stance
    waiting: bool  # for a take to begin, which it must do from a known place
    over: Reel | None = None  # the take that it is punched into
    share: float = 1.0  # its own, against that take's


def punched(rig: Rig, cue: Cue, pose: Array, dials: Array) -> None:
    if cue.over and cue.share < 1:
        old = Track(0, "", "", 0, weight=1 - cue.share)
        mix.Layer(rig, old, cue.over).lay(cue.time, pose, dials)


class LivePuppet:
    def __init__(self, rig: Rig, track: Track) -> None:
        assert track.wiring
        self.rig, self.puppeteer = rig, Puppeteer(rig.doll, track.wiring)
        self.walker, self._holding = Walker(rig.doll), Holding()
        self._props: Mapping[int, Prop] = {}
        self._things: dict[int, Thing] = {}
        self._ground, self._placed = Ground(), False

    def see(self, track: Track, props: Mapping[int, Prop]) -> None:
        if track.wiring and track.wiring is not self.puppeteer.wiring:
            self.puppeteer.rewire(track.wiring)
        if props is not self._props:
            small = [k for k, prop in props.items() if scenery.is_portable(prop.act)]
            self._props, self._ground = props, Ground(p for k, p in props.items() if k not in small)
            self._things = {
                key: Thing(
                    space.standing(*mark),
                    scenery.height(act),
                    scenery.girth(act),
                )
                for key in small[:MOST_PROPS]
                for act, mark in [props[key]]
            }

    def problem(self) -> str | None:
        """What the user should know about how its mapping fits this character."""
        own, anatomy = self.puppeteer, self.rig.act.clip.skeleton.anatomy
        if not own.channels:
            return f"This body has none of the parts of {own.wiring.name}; see Mapping."
        if own.walks and anatomy and anatomy.on_all_fours:
            return (
                f"{own.wiring.name} is made for two legs: an animal's forelegs will hold it back."
            )
        found = {channel.number for channel in own.channels}
        for number, link in enumerate(own.wiring.links):
            if (
                number not in found
                and link.kind != "shape"
                and link.target
                and link.target[0] not in OPTIONAL
            ):
                return (
                    f"This character has no '{link.target[0]}'; choose another part under Mapping."
                )
        return None

    @property
    def layout(self) -> Layout:
        own = self.puppeteer
        props = tuple(self._things) if own.has("hold") else ()
        return Layout(own.joints, own.dials, own.has("camera"), props)

    def play(self, cue: Cue, playing: Playing, carried: Mapping[int, Placement]) -> Sample:
        own, skeleton = self.puppeteer, self.rig.act.clip.skeleton
        pose, dials = own.play(playing, cue.beneath, cue.seconds)
        punched(self.rig, cue, pose, dials)

        def height(x: float, y: float, below: float) -> float:
            return (
                self._ground.height(*cue.mark.then(Stance(x, y))[:2], below) if self._props else 0.0
            )

        if own.walks:
            if cue.waiting or not self._placed:
                start = pose if cue.over else cue.beneath
                x, y, _ = start[0, slots.PLACE].tolist()
                self.walker.stand(Stance(x, y, skeleton.heading(start[:, slots.TURN])))
            pose = self.walker.step(pose, cue.seconds, playing.steer, height, playing.leaps)
        self._placed = True
        used = (playing.grip(channel.link) for channel in own.channels)
        lost = any(held.lost for held in playing.grips.values()) and any(
            playing.grips[name].lost for name in used if name
        )
        sample = Sample(pose, dials, lost)
        if own.has("camera", "hold"):
            world, mark = slots.in_world(skeleton.parents, pose), space.standing(*cue.mark)
            middle = skeleton.anatomy.pelvis if skeleton.anatomy else 0
            subject = mark.outward(space.of_slot(world[middle].tolist()).position)
            camera = own.camera(mark.position, subject, cue.seconds)
            if cue.over and cue.over.layout.camera:
                camera = space.towards(cue.over.camera(cue.time), camera, cue.share, cue.share)
            hands = {
                c.joints[0]: (mark.carrying(space.of_slot(world[c.joints[0]].tolist())), c.value[0])
                for c in own.channels
                if c.link.kind == "hold"
            }
            things = {k: t._replace(place=carried.get(k, t.place)) for k, t in self._things.items()}
            self._holding.step(hands, things, self._ground.height, cue.time, cue.seconds)
            if cue.waiting:
                self._holding.carried = cue.over.props(cue.time) if cue.over else {}
            sample = sample._replace(camera=camera, props=self._holding.carried)
        return sample


def _retargeting(source: Clip, target: Clip) -> Retargeting | None:
    fits = source.skeleton.anatomy and target.skeleton.anatomy and not obstacle(target, source)
    return Retargeting(source.skeleton, target.skeleton) if fits else None


class LiveStage:
    """Whatever else moves the performer: a clip, the canvas, a VMC body, another instrument."""

    def __init__(self, workspace: Workspace, rig: Rig) -> None:
        self.rig, self.layout = rig, reel.whole(rig.act.clip)
        self._retargetings = Memo(workspace, _retargeting, 8)
        self._likes: dict[bytes, Clip] = {}
        self._last = (rig.doll.pose, rig.act.clip.dials[0])

    def play(self, cue: Cue, performer: Performer, lost: bool) -> Sample:
        """It holds its pose while the performer plays a body of another kind."""
        act, own = performer.act, self.rig.act
        clip: Clip | None = act.clip.sampled(np.array([performer.time * act.clip.fps]))
        assert clip
        clip = clip.carried(performer.shift.then(act.origin), -act.centre[2])
        if act.body is not own.body:
            fit = self._retargetings.get(self._likes.setdefault(act.body.key, clip), own.clip)
            self._retargetings.work()
            clip = fit.of(clip) if fit else None
        if clip:
            self._last = (slots.pack(clip)[0], clip.dials[0])
        pose, dials = (part.copy() for part in self._last)
        punched(self.rig, cue, pose, dials)
        return Sample(pose, dials, lost or clip is None)
