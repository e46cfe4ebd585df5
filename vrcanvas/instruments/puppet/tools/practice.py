"""A drill's puppet: the Legs mapping, or a part of it, walking on a treadmill."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.drills.drill import (
    GHOST_RATE,
    MOUSE,
    STATURE,
    Demonstration,
    Drill,
    DrillFrame,
    Practice,
    stacked,
)
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine import bounds
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.puppet import links
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.grip import Held
from vrcanvas.instruments.puppet.links import Wiring
from vrcanvas.instruments.puppet.puppeteer import Puppeteer
from vrcanvas.instruments.puppet.tools.hands import PuppetHands
from vrcanvas.instruments.puppet.walking import Walker
from vrcanvas.kernels import Array
from vrcanvas.motion import slots

# From beats, a side and an input, to that hand's turn as a rotation vector, and its shift.
DrillGesture = Callable[[float, str, str], tuple[Vector, Vector]]
APART, ROOM = 2.2, (0.6, 0.7, 2.1)  # metres; the hands are shown between the two
HANDS_AT = {"left": (0.8, 0.0, 1.15), "right": (1.35, 0.0, 1.15)}  # from the puppet, as seen
ENLARGED = 2.0  # the hands and their movement, to be read from across a room
# A hand, as the controller in it: from the foot of its handle to its tip.
_HAND = np.array([(0.0, -0.03, -0.1), (0.0, -0.02, 0.0), (0.0, 0.1, 0.0)])
SLATS, SLAT_GAP = 3, 0.3  # of the treadmill; metres


@dataclass(frozen=True, eq=False, kw_only=True)
class PuppetDrill(Drill):
    """Played with the usual Legs mapping and settings, whatever the user has made of theirs."""

    gesture: DrillGesture
    parts: tuple[str, ...]  # whose links are kept. The other joints hold still.
    walks: bool = True
    # A mouse cannot tilt and roll a hand at once. With this many radians to the metre, it rolls one
    # outwards where it would raise it.
    mouse_roll: float = 0.0
    heading: float = math.radians(62)

    def problem(self, rig: Rig) -> str | None:
        anatomy = rig.act.clip.skeleton.anatomy
        if anatomy is None:
            return "No legs were found on this body. If it has any, name them under Limbs."
        if self.walks and anatomy.on_all_fours:
            return "This drill is for two legs, and this body goes on four."
        if any(aspect.part not in rig.doll.targets for aspect in self.aspects):
            return "This drill needs knees, and this body has none."
        return None

    def hands(self, beats: float, side: str, device: str) -> tuple[Vector, Vector]:
        """The gesture, which begins and ends at rest."""
        size = space.eased(beats / 0.8) * space.eased((self.beats - beats) / 0.8)
        spin, shift = self.gesture(beats, side, device)
        return space.scaled(spin, size), space.scaled(shift, size)

    def demonstrate(self, rig: Rig, device: str, tempo: float) -> Demonstration:
        path = files.DATA / "input" / "puppet" / "legs.toml"
        whole = links.parse(files.read_text(path), str(path), "Legs")
        kept = tuple(link for link in whole.links if link.target[0] in self.parts)
        wiring = whole._replace(links=kept, walks=self.walks)
        puppet, frames = TreadmillPuppet(self, rig, wiring, device), []
        for time in self.times(tempo):
            moves = {side: self.hands(time * tempo / self.beat, side, device) for side in SIDES}
            grips = {
                side: Held(space.from_vector(spin), shift, holding=True)
                for side, (spin, shift) in moves.items()
            }
            frames.append(puppet.play(grips, 1 / GHOST_RATE))
        radius, height = bounds.extent_of(rig.act)
        scale = STATURE / max(height, 1.5 * radius)
        return Demonstration(
            device, tempo, stacked(frames), scale, self.heading, APART, ROOM, wiring
        )

    def practice(self, context: ToolContext, rig: Rig, shown: Demonstration) -> Practice:
        assert isinstance(shown.kit, Wiring)
        return PuppetPractice(context, TreadmillPuppet(self, rig, shown.kit, shown.device), shown)


class TreadmillPuppet:
    """The ghost's and the user's are alike. A frame's controls are each hand, and the way gone."""

    def __init__(self, drill: PuppetDrill, rig: Rig, wiring: Wiring, device: str) -> None:
        self._roll = drill.mouse_roll if device == MOUSE else 0.0
        self._drill, self._doll, self.wiring = drill, rig.doll, wiring
        self._puppeteer, self._walker = Puppeteer(rig.doll, wiring), Walker(rig.doll)
        self._ground, self.gone = Ground(), 0.0  # metres forward, at its own size
        self._was: Vector | None = None

    def _rolled(self, held: Held, side: str) -> Held:
        out = self._roll * max(held.shift[2], 0.0) * (1 if side == "left" else -1)
        spin = space.add(space.to_vector(held.turn), space.FORWARD, out)
        return held._replace(turn=space.from_vector(spin), shift=(*held.shift[:2], 0.0))

    def play(self, grips: Mapping[str, Held], seconds: float) -> DrillFrame:
        if self._roll:
            grips = {side: self._rolled(grips[side], side) for side in SIDES}
        pose, _ = self._puppeteer.play(Playing(grips), self._doll.pose, seconds)
        if self._puppeteer.walks:
            pose = self._walker.step(pose, seconds, 0.0, self._ground.height, False)
            root, ease = space.of_slot(pose[0].tolist()), self._doll.world[0]
            back = space.multiply(ease.rotation, space.inverse(root.rotation))
            moved = space.subtract(root.position, self._was or root.position)
            self.gone, self._was = self.gone - space.rotate(back, moved)[1], root.position
            pose[0] = (*ease.rotation, *ease.position[:2], root.position[2])
        hands = [part for side in SIDES for part in (*grips[side].turn, *grips[side].shift)]
        return DrillFrame(pose, self._measure(), np.array([*hands, self.gone]))

    def _measure(self) -> Array:
        """Radians, as the mapping has them: a thigh forward and out, and a shin from upright."""
        angles = {channel.link.target[0]: channel.value for channel in self._puppeteer.channels}
        values = []
        for aspect in self._drill.aspects:
            back, aside, _ = angles.get(f"{aspect.side} thigh", (0.0, 0.0, 0.0))
            if aspect.quantity == "lift":
                values.append(angles[aspect.part][0] + back)
            elif aspect.quantity == "out":
                values.append(-aside if aspect.side == "left" else aside)
            else:
                values.append(-back)
        return np.array(values)


class PuppetPractice(Practice):
    """Gives a seat's hands to a drill's puppet, and shows them over the ghost's."""

    def __init__(self, context: ToolContext, puppet: TreadmillPuppet, shown: Demonstration) -> None:
        self._puppet, self._shown, self._desk = puppet, shown, context.surroundings.desk
        self._hands = PuppetHands(context.engine.workspace, context.seat, context.gear)
        self._hands.mouse_plays = "opposite"

    def play(self, given: ToolInput, place: Placement) -> DrillFrame:
        hands, sides = self._hands, self._puppet.wiring.grips
        hands.update(given.pointers, self._desk, given.notches, given.seconds, sides, False)
        return self._puppet.play(hands.playing.grips, given.seconds)

    def get_set(self) -> None:
        """Wherever the hands are now is their rest, even if they took hold while pointing."""
        self._hands.rest()

    def press(self, key: str) -> None:
        if key == "h":
            self._hands.rest()

    def wires(
        self, own: DrillFrame, ghost: DrillFrame, place: Placement, ghost_place: Placement
    ) -> list[Wire]:
        wires, heading = [], self._shown.heading
        seen = place.carrying(space.standing(0.0, 0.0, -heading))
        facing = space.about(space.UP, heading + math.pi)  # a hand's ahead is the puppet's
        for index, side in enumerate(SIDES):
            if side in self._puppet.wiring.grips:
                home = seen.carrying(Placement(HANDS_AT[side], facing, ENLARGED))
                for frame, radius, tint in ((ghost, 0.03, "ghost hand"), (own, 0.012, side)):
                    hand = space.of_slot(
                        frame.controls[slots.WIDTH * index :][: slots.WIDTH].tolist()
                    )
                    wires.append(Wire(home.carrying(hand), _HAND, radius, tint, True))
        if self._puppet.wiring.walks:
            wires += self._treadmill(own, place) + self._treadmill(ghost, ghost_place)
        return wires

    def _treadmill(self, frame: DrillFrame, place: Placement) -> list[Wire]:
        """Studs on the floor, which pass under the puppet as it goes."""
        passed = float(frame.controls[-1]) * self._shown.scale % SLAT_GAP
        along = [passed + (slat - SLATS / 2) * SLAT_GAP for slat in range(SLATS)]
        studs = np.array([(x, y, 0.0) for x in (-0.3, 0.3) for y in along])
        return [Wire(place, studs, 0.018, "ghost hand")]
