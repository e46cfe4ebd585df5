"""A marionette, its leg bar or some of its strings in a player's hands."""

from collections.abc import Sequence

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.company.role_player import HeldRole, RolePlayer
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.player_card import MouseStyle
from vrcanvas.engine.tracks.roles import WHOLE_TRACK
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette.live import LiveMarionette
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.parameters import LEVERAGE
from vrcanvas.instruments.marionette.records import LEG_BAR_PART, STRING_PART
from vrcanvas.instruments.marionette.tools.bars import Bars

LONGEST_PULL = 0.6  # of the puppet's size


class MarionettePlayer(RolePlayer):
    """They work bars and pull strings, but cannot cut or tie one: that is the host's to edit."""

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear) -> None:
        super().__init__(workspace, seat, gear)
        self._workspace = workspace
        self._bars: dict[Marionette, Bars] = {}
        self._pulled: set[tuple[Marionette, str]] = set()
        self._heights: dict[str, float] = {}  # by side: where each hand that pulls took hold

    def play(self, roles: Sequence[HeldRole], floor: Placement, seconds: float) -> None:
        before, self._bars, strings = self._bars, {}, []
        for live, part, others in roles:
            if not isinstance(live, LiveMarionette):
                continue
            if part.startswith(STRING_PART):
                strings.append((live.marionette, part.removeprefix(STRING_PART)))
                continue
            bars = before.get(live.marionette) or Bars(self._workspace, self.seat, Desk())
            self._bars[live.marionette], (left, right) = bars, self.seat.pointers.values()
            lost = False
            if part == WHOLE_TRACK:
                lost = bars.by_hand(live.marionette, right, True, False, floor, seconds)
            if LEG_BAR_PART not in others:
                lost |= bars.by_hand(live.marionette, left, False, False, floor, seconds)
            live.lost = lost
        self._pull(strings)

    def _pull(self, strings: list[tuple[Marionette, str]]) -> None:
        """Grip, and raise the hand. The right has each string, but for those called left."""
        lifts = {}
        for side, pointer in self.seat.pointers.items():
            if pointer.gripping and strings:
                height = pointer.hand.grip.position[2]
                lifts[side] = height - self._heights.setdefault(side, height)
            else:
                self._heights.pop(side, None)
        for marionette, name in self._pulled - {*strings}:
            marionette.drawn_in.pop(name, None)
        self._pulled = {*strings}
        has_both = len({"left" in name for _, name in strings}) == 2
        for marionette, name in strings:
            lift = lifts.get("left" if has_both and "left" in name else "right", 0.0)
            longest = LONGEST_PULL * marionette.armature.size
            marionette.drawn_in[name] = space.clamp(lift * self.value(LEVERAGE), 0.0, longest)

    def mouse_style(self, roles: Sequence[HeldRole]) -> MouseStyle:
        return MouseStyle("right", carries=True, rocks=True)
