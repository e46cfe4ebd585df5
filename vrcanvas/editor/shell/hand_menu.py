"""The small menu beside the other hand, which calls panels back."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED
from vrcanvas.controls.space import RIGHT, Placement
from vrcanvas.editor import arrangement as names
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace

LOOKED_AT = math.cos(math.radians(17))
REACH = 0.65  # metres from the eyes, within which a hand counts as raised
DWELL = 0.25  # seconds for which it is looked at
LEFT_AT = 0.22  # metres that the hand goes from there before the menu closes
DISTANCE, SCALE = 0.45, 0.62  # its targets are then 35 mm, and its text 24 mm per metre
ASIDE = math.radians(25)  # from the hand, towards the other one
_PANELS = (
    names.BOARD,
    names.LIBRARY,
    names.INSPECTOR,
    names.SCENE,
    names.TIMELINE,
    names.MONITOR,
    names.CONTROLS,
    names.ACTIVITY,
    names.VERSIONS,
)


class HandMenu:
    """It opens when that hand is raised and looked at, and holds still until the hand has gone."""

    def __init__(self, workspace: Workspace, seat: Seat, actions: Actions) -> None:
        self._workspace, self._seat, self._actions = workspace, seat, actions
        self.place: Placement | None = None  # while it is open
        self._opened_at = (0.0, 0.0, 0.0)  # where the hand was
        self._looked_since = math.inf

    def follow(self, is_performing: bool) -> None:
        seat, now, is_left_handed = (
            self._seat,
            self._workspace.time,
            self._workspace.value(LEFT_HANDED),
        )
        pointer, head = seat.pointers["right" if is_left_handed else "left"], seat.head
        hand = pointer.hand.grip.position
        if not (seat.in_vr and pointer.hand.tracked) or pointer.gripping or is_performing:
            self.place, self._looked_since = None, math.inf
            return
        if self.place:
            if math.dist(hand, self._opened_at) > LEFT_AT:
                self.place, self._looked_since = None, math.inf
            return
        way = space.subtract(hand, head.position)
        is_raised = math.hypot(*way) < REACH and not (pointer.down or pointer.near)
        is_looked_at = is_raised and space.dot(space.unit(way), head.forward) > LOOKED_AT
        self._looked_since = min(self._looked_since, now) if is_looked_at else math.inf
        if now - self._looked_since >= DWELL:
            aside = space.about(space.UP, ASIDE if is_left_handed else -ASIDE)
            towards = space.multiply(space.looking(way), aside)
            position = space.add(head.position, space.rotate(towards, space.FORWARD), DISTANCE)
            facing = space.looking(space.subtract(position, head.position))
            turn = space.multiply(facing, space.about(RIGHT, math.pi / 2))
            self.place, self._opened_at = Placement(position, turn, SCALE), hand
            seat.buzz(pointer.side, 0.2)

    def draw(self, ui: Ui) -> None:
        listed = (*(f"panel:{name}" for name in _PANELS), "recentre", "search", "menu")
        with ui.table("panels", (1, 1)):
            for button in self._actions.buttons(*listed):
                ui.cell()
                ui.show(button._replace(name=f"hand:{button.name}"), ui.width)
