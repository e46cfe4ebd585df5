"""An armed puppet track: its limbs, its walk, its props and its camera in each frame."""

from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.engine import scenery
from vrcanvas.engine.scenery import Ground, Prop
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks.live import ArmedLane, LiveInput, LiveTrack, punched
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Layout, LiveSample
from vrcanvas.instruments.puppet import sharing
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.holding import Holding
from vrcanvas.instruments.puppet.links import Link, Wiring
from vrcanvas.instruments.puppet.puppeteer import Puppeteer
from vrcanvas.instruments.puppet.walking import Assistance, Walker
from vrcanvas.motion import naming, slots
from vrcanvas.motion.stance import Stance

# Parts that many bodies lack.
OPTIONAL: tuple[str, ...] = ("jaw", "eyes", "tail", "loose parts", "neck", "head")
OPTIONAL += tuple(role for role in naming.LIMB_ROLES if not role.endswith(("thigh", "upper arm")))


class LivePuppet(LiveTrack):
    """An armed puppet track, which turns the hands into a pose, props and camera each frame."""

    def __init__(self, rig: Rig, wiring: Wiring, stage: Stage) -> None:
        super().__init__(rig)
        self._stage, self.puppeteer = stage, Puppeteer(rig.doll, wiring)
        self.playing = Playing({})  # what its seat's hands are doing
        self.played_by: int | None = None  # the seat that last gave it those
        self.walker, self._holding = Walker(rig.doll), Holding()
        self._props: Mapping[int, Prop] = {}
        self._ground, self._placed = Ground(), False
        self._scenery: list[Prop] = []
        self._underfoot: tuple[object, Ground] = (None, self._ground)
        self._see_props()

    @property
    def grips(self) -> set[str]:
        return set(self.puppeteer.wiring.grips)

    @property
    def links(self) -> list[Link]:
        """Those of its mapping that this body has a part for."""
        return [channel.link for channel in self.puppeteer.channels]

    def excludes(self, other: ArmedLane) -> bool:
        """Puppets can share a hand, unless both must have one control, or play the same parts."""
        if not (super().excludes(other) and isinstance(other, LivePuppet)):
            return super().excludes(other)
        if self.layout == other.layout or not (self.links and other.links):
            return True
        return bool(sharing.fixed_needs(self.links) & sharing.fixed_needs(other.links))

    @property
    def plays_itself(self) -> bool:
        return not any(link.control for link in self.puppeteer.wiring.links)

    def _see_props(self) -> None:
        if (props := self._stage.props) is self._props:
            return
        small = [key for key, prop in props.items() if scenery.is_portable(prop.act)]
        self._props = props
        self._scenery = [prop for key, prop in props.items() if key not in small]
        self._ground = Ground(self._scenery)

    def problem(self) -> str | None:
        """What the user should know about how its mapping fits this character."""
        puppeteer, anatomy = self.puppeteer, self.rig.act.clip.skeleton.anatomy
        if not puppeteer.channels:
            return f"This body has none of the parts of {puppeteer.wiring.name}; see Mapping."
        if puppeteer.walks and anatomy and anatomy.on_all_fours:
            return (
                f"{puppeteer.wiring.name} is made for two legs: "
                "an animal's forelegs will hold it back."
            )
        found = {channel.number for channel in puppeteer.channels}
        for number, link in enumerate(puppeteer.wiring.links):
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
        puppeteer = self.puppeteer
        props = self._stage.keeper.small if puppeteer.has("hold") else ()
        return Layout(puppeteer.joints, puppeteer.morphs, puppeteer.has("camera"), props)

    def play(self, given: LiveInput, beneath: Beneath) -> LiveSample:
        self._see_props()
        playing = self.playing
        puppeteer, skeleton = self.puppeteer, self.rig.act.clip.skeleton
        pose, morphs = puppeteer.play(playing, given.beneath, given.seconds)
        punched(self.rig, given, pose, morphs)

        scale = self._stage.outfitter.scale(given.track.owner)
        if (seen := (self._ground, given.mark, scale)) != self._underfoot[0]:
            self._underfoot = (seen, Ground(self._scenery, about=given.mark, scale=scale))

        def height(x: float, y: float, below: float) -> float:
            return (
                self._underfoot[1].height(*given.mark.then(Stance(x, y))[:2], below)
                if self._props
                else 0.0
            )

        if puppeteer.walks:
            if given.waiting or not self._placed:
                start = pose if given.over else given.beneath
                x, y, _ = start[0, slots.PLACE].tolist()
                self.walker.stand(Stance(x, y, skeleton.heading(start[:, slots.TURN])))
            assistance = Assistance(playing.sure_feet, playing.balance)
            pose = self.walker.step(
                pose, given.seconds, playing.steer, height, playing.leaps, assistance
            )
        self._placed = True
        used = (playing.grip(channel.link) for channel in puppeteer.channels)
        lost = any(held.lost for held in playing.grips.values()) and any(
            playing.grips[name].lost for name in used if name
        )
        sample = LiveSample(pose, morphs, lost)
        if puppeteer.has("hold"):
            holds = (channel for channel in puppeteer.channels if channel.link.kind == "hold")
            self.grasps = self._holding.grasps({hold.joints[0]: hold.value[0] for hold in holds})
        if puppeteer.has("camera"):
            world, mark = slots.in_world(skeleton.parents, pose), space.standing(*given.mark)
            world[:, slots.PLACE] *= scale
            middle = skeleton.anatomy.pelvis if skeleton.anatomy else 0
            subject = mark.outward(space.of_slot(world[middle].tolist()).position)
            camera = puppeteer.camera(mark.position, subject, given.seconds)
            if given.over and given.over.layout.camera:
                camera = space.towards(
                    given.over.camera(given.time), camera, given.share, given.share
                )
            sample = sample._replace(camera=camera)
        return sample
