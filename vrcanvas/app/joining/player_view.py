"""What a player sees besides the stage: their monitor, their roles, their light and the others."""

import math
from collections.abc import Sequence

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import SIDES, Controls, Hand
from vrcanvas.editor import desk
from vrcanvas.editor.company import colleagues
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import CanvasPicture, Caption, FloorRing, Overlay, ShownHand
from vrcanvas.engine.panels import Panel, PanelMesh, PanelsPicture, PanelTexture, Rect
from vrcanvas.engine.player_card import PlayerCard
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.viewpoint import Viewpoint
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array

MONITOR = Rect(0.0, 0.0, 640.0, 360.0)  # millimetres
# In metres, at a desk and in a headset: how far away the stage is; where the middle of the monitor
# is, from the eyes; and where the first line of words is, and each further one.
STAGE = {False: 8.5, True: 4.2}
MONITOR_AT = {False: (0.83, 2.4, 0.44), True: (0.85, 1.3, -0.25)}
WORDS_AT = {False: (0.0, 2.4, -0.4), True: (0.0, 1.4, -0.85)}
LINE = 0.055
LIGHT_RADIUS, FOLLOWING = 0.03, 0.5  # metres; and seconds in which a desk's view half catches up
LIGHTS = {"standby": ("brass", "Stand by"), "go": ("best", "GO")}
DESK_KEYS = "Drag, right-drag and wheel play · Q E triggers · A D steer · Z X leg bar · C rest"
BEZEL, BEZEL_COLOUR = 6.0, (150, 144, 136, 255)  # millimetres
_UPRIGHT = space.about(space.RIGHT, math.pi / 2)
_AUDIENCES_VIEW = Screen("", "")


def _quad(rect: Rect, colour: tuple[int, ...], texture: PanelTexture) -> tuple[Array, Array]:
    """Its vertices and their clips, as a `PanelMesh` has them. Only a monitor has a picture."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    within = np.abs(corners - (0, 1)) * (texture == PanelTexture.MONITOR)
    spots = np.hstack([rect[:2] + corners * rect[2:], within]).astype(np.float32)
    vertices = np.hstack([spots.view(np.uint8), np.full((4, 4), colour, np.uint8)])
    clip = (rect.x, rect.y, rect.right, rect.bottom, texture)
    return vertices, np.full((4, 5), clip, np.float32)


def _monitor_mesh() -> PanelMesh:
    bezel = _quad(MONITOR.inset(-BEZEL, -BEZEL), BEZEL_COLOUR, PanelTexture.GLYPHS)
    picture = _quad(MONITOR, (255, 255, 255, 255), PanelTexture.MONITOR)
    vertices, clips = (np.vstack(parts) for parts in zip(bezel, picture, strict=True))
    triangles = np.array([0, 2, 1, 0, 3, 2, 4, 6, 5, 4, 7, 6], np.uint32)
    return PanelMesh(vertices, clips, {(0, False): triangles})


class PlayerView:
    """Makes a player's overlay in each frame."""

    def __init__(self) -> None:
        self.floor = Placement()  # the stage's, in their room
        self._eyes: Placement | None = None  # in a headset: where they first stood, level
        self._mesh, self._glyphs = _monitor_mesh(), np.zeros((1, 1), np.uint8)
        self._scroll, self._time = (0.0, 0.0), 0.0

    def recentre(self) -> None:
        self._eyes = None

    def follow(self, controls: Controls, card: PlayerCard, frame: Frame | None) -> None:
        """In a headset they stand in a row before the stage. A desk's view follows their puppet."""
        seconds, self._time = controls.time - self._time, controls.time
        if controls.in_vr and controls.head and not self._eyes:
            heading = space.about(space.UP, space.yaw_of(controls.head.forward))
            self._eyes = Placement(controls.head.position, heading)
        if controls.in_vr:
            x, y, _ = (eyes := self._eyes or Placement()).position
            stood = Placement((x, y, 0.0), eyes.rotation)
            self._scroll, self.floor = (
                (0.0, 0.0),
                stood.carrying(Placement((-card.spot, STAGE[True], 0.0))),
            )
            return
        self.floor = Placement((0.0, STAGE[False], 0.0))
        if frame and card.performer in frame.performers:
            share, (x, y, _) = 1 - 0.5 ** (seconds / FOLLOWING), frame.place_of(card.performer)
            across, upstage = self._scroll
            self._scroll = (across + share * (x - across), upstage + share * (y - upstage))

    def overlay(
        self, controls: Controls, card: PlayerCard, frame: Frame, news: Sequence[str]
    ) -> Overlay:
        """`news` are lines about the link and their devices."""
        in_vr = controls.in_vr
        eyes = (self._eyes or Placement()) if in_vr else desk.ROOM_CAMERA
        others = card.colleagues if in_vr else ()
        wires, captions = (
            colleagues.wires(others, self.floor),
            colleagues.captions(others, self.floor),
        )
        lines = [f"You play {card.role}" if card.role else "You have no role just now"]
        lines += [card.doing, card.next_role and f"Next, {card.next_role}", *news]
        lines += [DESK_KEYS] if card.role and not in_vr else []
        for number, line in enumerate(filter(None, lines)):
            captions.append(Caption(line, _below(eyes, in_vr, number)))
        if card.light:
            tint, word = LIGHTS[card.light]
            wires.append(
                Wire(Placement(), np.array([_below(eyes, in_vr, -2.2)]), LIGHT_RADIUS, tint)
            )
            captions.append(Caption(word, _below(eyes, in_vr, -1)))
        ring = FloorRing()
        if card.performer in frame.performers:
            ring = FloorRing(*frame.place_of(card.performer)[:2], 0.45, 0.9)
        hands = {side: controls.hand(side) if in_vr else Hand() for side in SIDES}
        return Overlay(
            Viewpoint((controls.head or eyes) if in_vr else eyes, desk.ROOM_VIEW, in_vr),
            self.floor,
            self._scroll,
            self._panels(eyes, in_vr),
            CanvasPicture((0.0, 0.0), 1.0, 1.0, {}),
            _AUDIENCES_VIEW,
            {side: ShownHand(hand, None, False, True, False) for side, hand in hands.items()},
            hidden=frame.offstage,
            rings=(ring, FloorRing()),
            wires=wires,
            labels=captions,
        )

    def _panels(self, eyes: Placement, in_vr: bool) -> PanelsPicture:
        facing = space.about(space.UP, space.yaw_of(MONITOR_AT[in_vr]) if in_vr else 0.0)
        place = eyes.carrying(Placement(MONITOR_AT[in_vr], space.multiply(facing, _UPRIGHT)))
        panel = Panel("monitor", place, MONITOR.centre, MONITOR)
        return PanelsPicture([panel], self._mesh, self._glyphs, {}, None, MONITOR)


def _below(eyes: Placement, in_vr: bool, lines: float) -> Vector:
    return eyes.outward(space.add(WORDS_AT[in_vr], space.UP, -lines * LINE))
