"""Takes in signals, and gives the hands that the tools see and the controls that mappings read."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from vrcanvas.controls import arkit, fingers, setup, space
from vrcanvas.controls.parameters import STEADY
from vrcanvas.controls.setup import Setup
from vrcanvas.controls.signals import BodyPose, Fingers, Reading, Signal, Tracker
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Controls, Hand
from vrcanvas.editor.gear import hands
from vrcanvas.editor.gear.gloves import Gloves
from vrcanvas.editor.gear.trackers import Trackers
from vrcanvas.editor.messages import Listening, Traffic
from vrcanvas.editor.records import MAPPINGS
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.panels import Panel
from vrcanvas.engine.tracks.roles import GEAR
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane
from vrcanvas.motion.builtin import avatar

MOST_READINGS = 1024
_OF_A_FACE = f"{arkit.DIALECT} "  # how the names of phones' signals begin
MOUSE_KEEPS = 1.5  # seconds for which a mouse that has stirred stays the right hand
COORDINATES = ("x", "y", "z", "yaw", "pitch", "roll")


def coordinates(place: Placement) -> tuple[float, ...]:
    """Metres, and degrees: to the left, upwards, and clockwise as seen from behind."""
    ahead, right, up = (
        space.rotate(place.rotation, axis) for axis in (space.FORWARD, space.RIGHT, space.UP)
    )
    angles = (
        space.yaw_of(ahead),
        math.asin(space.clamp(ahead[2], -1, 1)),
        math.atan2(-right[2], up[2]),
    )
    return (*place.position, *map(math.degrees, angles))


def _of_hand(hand: Hand, curls: tuple[float, ...]) -> dict[str, float]:
    buttons = (hand.trigger, hand.squeeze, hand.primary, hand.secondary, *hand.stick)
    values = dict(zip(hands.INTENTS, map(float, buttons), strict=True)) if hand.tracked else {}
    values |= zip(COORDINATES, coordinates(hand.grip), strict=True) if hand.tracked else ()
    return values | dict(zip(fingers.NAMES, curls, strict=False))


class Gear:
    """Gathers the user's trackers, gloves and controls, and makes hands from them."""

    def __init__(self, workspace: Workspace, bodies: Bodies) -> None:
        self._workspace = workspace
        self.setup = Setup()
        self.trackers, self.bodies = Trackers(workspace), bodies
        self.gloves = Gloves(workspace)
        self.readings: dict[str, float] = {}  # the least lately heard first
        self.peaks: dict[str, float] = {}  # the highest of each that was heard in this frame
        self.hands = {
            side: hands.GearHand(side, self.trackers, self.gloves, self.readings) for side in SIDES
        }
        self.listening, self.traffic = Listening("", []), Traffic([], {}, "")
        self.last_loss = 0.0  # when packets were last lost
        self.devices = self.controls = Controls(0.0)  # as they came, and with the gear's hands
        self.watched = False  # its page is open
        self.watcher: Callable[[], None] = lambda: None  # that page's work in each frame
        self.calibrating = False  # then the gear's hands press nothing
        self.taken: set[str] = set()  # buttons that play reactions, and so do nothing else
        self.lent: set[str] = set()  # which of GAMEPAD and GEAR has a role of its own
        self.lent_hands = {side: Hand() for side in SIDES}  # the trackers', while they have
        self._mouse_at = -math.inf
        self._risen: set[str] = set()

    def start_project(self) -> None:
        """The last project's mappings are gone."""
        for hand in self.hands.values():
            hand.mapped.clear()

    def begin_frame(self) -> None:
        self.peaks, self._risen = {}, set()

    def pressed(self, control: str) -> bool:
        """Whether a button went down in this frame, unless the user has mapped it to something."""
        mappings = self._workspace.document[MAPPINGS].values()
        is_free = control not in self.taken and all(each.control != control for each in mappings)
        return control in self._risen and is_free

    def change(self, changed: Setup) -> None:
        self.setup = changed
        self._workspace.start(setup.write, changed.to_text(), writes=True, lane=Lane.QUICK)

    def hear_traffic(self, traffic: Traffic) -> None:
        if traffic.lost > self.traffic.lost:
            self.last_loss = self._workspace.time
        self.traffic = traffic

    def hear(self, signal: Signal) -> None:
        match signal:
            case Tracker(name) if name in self.bodies.all:
                self.bodies.lose(name)
            case Tracker(name, _, rotation):
                self.trackers.hear(signal)
                if rotation and name.startswith(_OF_A_FACE):
                    self.bodies.faces.hear_head(name, rotation)
            case Fingers():
                self.gloves.hear(signal)
            case BodyPose():
                self.bodies.hear(signal)
                self._hear_hands(signal)
            case Reading(name, value):
                if name.startswith(_OF_A_FACE):
                    self.bodies.faces.hear_shape(name, value)
                if value > 0.5 >= self.readings.get(name, 0.0):
                    self._risen.add(name)
                if self.readings.pop(name, None) is None and len(self.readings) == MOST_READINGS:
                    del self.readings[next(iter(self.readings))]
                self.readings[name] = value
                self.peaks[name] = max(value, self.peaks.get(name, value))
            case _:
                self.bodies.voice.hear(signal)

    def _hear_hands(self, pose: BodyPose) -> None:
        """Worked out once, so that they can be chosen, and after that only if they have been."""
        used = [name for hand_setup in self.setup.hands.values() for name in hand_setup[:2]]
        for mapping in self._workspace.document[MAPPINGS].values():
            used.append(mapping.control.rpartition("/")[0])
        for side in SIDES:
            name, whole = f"{pose.name}/{side}", "body" in pose.parts
            known = name in (self.gloves if side in pose.parts else self.trackers.heard)
            if (whole or side in pose.parts) and (name in used or self.watched or not known):
                skeleton = avatar.skeleton()
                points = skeleton.points(
                    np.array([pose.hips]), pose.rotations[None], skeleton.offsets[None]
                )
                wrist, glove = hands.from_body(name, side, points[0, avatar.hand_points(side)])
                if whole:
                    self.hear(Tracker(name, wrist.position, wrist.rotation))
                if side in pose.parts:
                    self.hear(glove)

    def make_hands(
        self, controls: Controls, standing: Placement | None, panel: Panel | None
    ) -> None:
        """`standing` is the user's place in the room at a desk, and None in a headset.

        A real surface stands for the `panel`.
        """
        mouse, time = controls.right, controls.time
        if (
            standing
            and mouse.tracked
            and (mouse != self.devices.right or mouse.trigger or mouse.squeeze)
        ):
            self._mouse_at = time
        self.devices, made = controls, {}
        for side, gear_hand in self.hands.items():
            device = controls.hand(side)
            if controls.in_vr and self._workspace.value(STEADY):
                device = gear_hand.steadied(device, time)
            hand = gear_hand.update(device, self.setup, standing, panel, time)
            if GEAR in self.lent and (hand is None or hand.in_air):
                self.lent_hands[side], hand = hand or Hand(), None
            is_mouse = standing and side == "right" and device.tracked
            yields = is_mouse and (time - self._mouse_at < MOUSE_KEEPS or (hand and hand.lost))
            made[side] = (
                device if hand is None or yields or (self.calibrating and hand.in_air) else hand
            )
        self.controls = controls._replace(left=made["left"], right=made["right"])
        if self.watched:
            self.watcher()

    def with_mapped_buttons(self) -> Controls:
        """The last word on this frame's hands."""
        controls, left, right = self.controls, self.hands["left"].mapped, self.hands["right"].mapped
        if not (left or right):
            return controls
        return controls._replace(
            left=hands.with_buttons(controls.left, left),
            right=hands.with_buttons(controls.right, right),
        )

    def _hand_values(self, side: str) -> dict[str, float]:
        gear_hand, hand = self.hands[side], self.controls.hand(side)
        is_mouse = not (self.controls.in_vr or hand.in_air)
        return _of_hand(
            Hand() if is_mouse else hand,
            () if gear_hand.points is None else gear_hand.gestures.curls,
        )

    def read(self, control: str) -> float | None:
        if control in self.readings:
            return self.readings[control]
        owner, _, part = control.rpartition("/")
        if owner in SIDES:
            return self._hand_values(owner).get(part)
        if part in fingers.NAMES and owner in self.gloves:
            return dict(self.gloves.curls(owner))[part]
        if part in COORDINATES and (followed := self.trackers.follow(owner, self.setup)):
            return coordinates(followed.place)[COORDINATES.index(part)]
        return None

    def everything(self) -> Iterator[tuple[str, float]]:
        """Each control that there is, and its value, unsteadied."""
        for side in SIDES:
            yield from (
                (f"{side}/{name}", value) for name, value in self._hand_values(side).items()
            )
        yield from self.readings.items()
        for name in self.gloves:
            yield from ((f"{name}/{finger}", curl) for finger, curl in self.gloves.curls(name))
        for name in self.trackers.heard:
            values = zip(
                COORDINATES, coordinates(self.trackers.calibrated(name, self.setup)), strict=True
            )
            yield from ((f"{name}/{part}", value) for part, value in values)
