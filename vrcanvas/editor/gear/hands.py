"""A tracker and a glove, made into a hand."""

import math
from collections.abc import Mapping

import numpy as np

from vrcanvas.controls import fingers, space
from vrcanvas.controls.filters import OneEuro
from vrcanvas.controls.gestures import Gestures
from vrcanvas.controls.setup import HandSetup, Setup
from vrcanvas.controls.signals import Fingers, dialect_of
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import TIP, Hand
from vrcanvas.editor.gear.gloves import Gloves
from vrcanvas.editor.gear.trackers import Trackers
from vrcanvas.editor.pointer import tip_of
from vrcanvas.engine.panels import Panel
from vrcanvas.kernels import Array

INTENTS = ("trigger", "squeeze", "primary", "secondary", "stick-x", "stick-y")
HEADSET = "headset"  # the dialect of the hands that a VR runtime tracks
AT_EASE = {"left": (-0.18, 0.22, 1.2), "right": (0.18, 0.22, 1.2)}  # from where the user stands
LET_GO = 1.0  # seconds after which a lost hand's buttons come up
# A real surface stops the finger, so it counts as reached this many metres early.
SURFACE_GIVE, SURFACE_NEAR = 0.005, 0.045


def on_surface(tip: Vector, corners: tuple[Vector, ...]) -> Vector | None:
    """Shares across and down a real surface, and metres above it, if the tip is that near."""
    across, down = (space.subtract(corner, corners[0]) for corner in corners[1:])
    normal, offset = space.cross(down, across), space.subtract(tip, corners[0])
    area = max(space.dot(normal, normal), 1e-12)
    u = space.dot(space.cross(down, offset), normal) / area
    v = space.dot(space.cross(offset, across), normal) / area
    height = space.dot(offset, normal) / math.sqrt(area)
    return (
        (u, v, height - SURFACE_GIVE)
        if 0 <= u <= 1 and 0 <= v <= 1 and abs(height) < SURFACE_NEAR
        else None
    )


class GearHand:
    """Makes the left or the right hand from its tracker and its glove."""

    def __init__(
        self,
        side: str,
        trackers: Trackers,
        gloves: Gloves,
        readings: Mapping[str, float],
    ) -> None:
        self.side, self._trackers, self._gloves, self._readings = side, trackers, gloves, readings
        self.mapped: dict[str, float | None] = {}  # intents that mappings give
        self.gestures = Gestures()
        self.points: Array | None = None  # of its glove, in the wrist's frame
        self.tip: Vector | None = None  # in the stage's coordinates, which surfaces are in
        self._steady = OneEuro()

    def tracker(self, hand_setup: HandSetup) -> str:
        return hand_setup.tracker or f"{HEADSET}/{self.side}"

    def _posed(self, wrist: Placement, lost: bool) -> Hand:
        if self.points is None:
            return Hand(True, wrist, wrist, in_air=True, lost=lost)
        # The ray leaves where a straight index finger would end, so that a pinch does not move it.
        x, y, z = fingers.OPEN[self.side][fingers.TIPS[1]].tolist()
        aim = Placement(wrist.outward((x, y - TIP, z)), wrist.rotation)
        points = self.points @ fingers.axes(wrist) + wrist.position
        return Hand(
            True, aim, wrist, in_air=True, lost=lost, fingers=points, curls=self.gestures.curls
        )

    def update(
        self,
        device: Hand,
        setup: Setup,
        standing: Placement | None,
        panel: Panel | None,
        time: float,
    ) -> Hand | None:
        """None if it has no gear. `standing` is the user's place in the room, at a desk."""
        hand_setup, trackers = setup.hands[self.side], self._trackers
        name, by_headset = self.tracker(hand_setup), not hand_setup.tracker
        glove = self._gloves.get(hand_setup.glove or name)
        followed = trackers.follow(name, setup, quietly=by_headset)
        gone = followed is None or (
            followed.lost_since is not None and time - followed.lost_since > LET_GO
        )
        self.points = (
            None
            if glove is None or (by_headset and gone and not hand_setup.glove)
            else glove.points
        )
        self.tip = None
        if glove and hand_setup.glove and hand_setup.glove != name:
            self._gloves.report(hand_setup.glove)
            if self._gloves.lost_for(hand_setup.glove) > LET_GO:  # the tracker carries on alone
                self.points, hand_setup = None, hand_setup._replace(glove="")
        if self.points is not None:
            self.gestures.update(self.points, hand_setup.span)
        if by_headset and device.tracked and standing is None:
            if self.points is None:
                return None
            # Fingers round a controller are shown and can be mapped, but its buttons press.
            behind = device.aim.carrying(Placement((0.0, -0.16, -0.02)))
            posed = self._posed(followed.place if followed and not gone else behind, False)
            held = device._replace(fingers=posed.fingers, curls=posed.curls)
            return self._pressed(held, hand_setup, name) if hand_setup.glove else held
        if followed is None or (by_headset and gone):
            return None

        turned, position = followed.place.rotation, AT_EASE[self.side]
        if trackers.heard[name].has_position:
            wrist = Placement(followed.place.position, space.multiply(turned, hand_setup.turn))
        else:  # a phone, which is held straight but knows no north
            wrist = Placement(position, space.multiply(hand_setup.turn, turned))
        lost = followed.lost_since is not None
        self.tip = tip_of(self._posed(wrist, lost))
        if standing:
            wrist = standing.carrying(
                wrist._replace(position=space.add(wrist.position, hand_setup.shift))
            )
        hand = self._posed(wrist, lost)
        if panel and setup.surface and (spot := on_surface(self.tip, setup.surface)):
            there = panel.to_room(
                panel.rect.x + spot[0] * panel.rect.width,
                panel.rect.y + spot[1] * panel.rect.height,
                1000 * spot[2] / panel.placement.scale,
            )
            hand = self._posed(
                wrist._replace(
                    position=space.add(wrist.position, space.subtract(there, tip_of(hand)))
                ),
                lost,
            )
        return hand if gone else self._pressed(hand, hand_setup, name)

    def _pressed(self, hand: Hand, hand_setup: HandSetup, tracker: str) -> Hand:
        """With its gesture, and the buttons of its tracker and its glove."""
        names = [name for name in (tracker, hand_setup.glove) if name]
        names += [f"{dialect_of(name)}/{self.side}" for name in names]
        values = {self.gestures.button or "": 1.0} if self.points is not None else {}
        for intent in INTENTS:
            sent = (self._readings.get(f"{name}/{intent}", 0.0) for name in names)
            values[intent] = max((values.get(intent, 0.0), *sent), key=abs)
        return with_buttons(hand, values)

    def steadied(self, hand: Hand, time: float) -> Hand:
        if not hand.tracked:
            self._steady = OneEuro()
            return hand
        return hand._replace(aim=self._steady.step(time, hand.aim))


def with_buttons(hand: Hand, values: Mapping[str, float | None]) -> Hand:
    trigger, squeeze, primary, secondary, x, y = (
        space.clamp(values.get(name) or 0.0, -1, 1) for name in INTENTS
    )
    return hand._replace(
        trigger=max(hand.trigger, trigger),
        squeeze=max(hand.squeeze, squeeze),
        primary=hand.primary or primary > 0.5,
        secondary=hand.secondary or secondary > 0.5,
        stick=(x, y) if x or y else hand.stick,
    )


def from_body(name: str, side: str, points: Array) -> tuple[Placement, Fingers]:
    """A VMC body's hand, from its 25 points. It is turned to face ahead, as its wearer does."""
    wrist, local = fingers.about_the_wrist(points * (-1, -1, 1), side)
    roots = np.array(fingers.KNUCKLES[1:]) - 1
    local[roots] = fingers.OPEN[side][roots]
    return wrist, Fingers(name, side, local)
