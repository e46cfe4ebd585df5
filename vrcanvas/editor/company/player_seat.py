"""One player, on the host."""

import math
from collections.abc import Mapping

from vrcanvas.controls import player_input, space
from vrcanvas.controls.player_input import PlayerInput
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Controls
from vrcanvas.editor.company.role_player import HeldRole, RolePlayer
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.seat import Seat
from vrcanvas.engine import mouth_fit
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.face_fit import FaceSample
from vrcanvas.engine.player_card import Colleague, MouseStyle
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.live import LiveTrack
from vrcanvas.engine.tracks.player_talk import PlayerTalk
from vrcanvas.engine.tracks.roles import WHOLE_TRACK
from vrcanvas.kernels import Array
from vrcanvas.show.tracking import Presence

RolePlayers = Mapping[str, type[RolePlayer]]  # by the name of their tracks' source
LET_GO = 1.0  # seconds of silence, after which their hands no longer hold what they held
_SILENT = PlayerTalk()


def colleague(name: str, controls: Controls, floor: Placement) -> Colleague | None:
    """None unless they are in a headset, and so have a place."""
    if not (controls.in_vr and controls.head):
        return None
    hands = (floor.inward(hand.grip.position) for hand in controls[2:4] if hand.tracked)
    return Colleague(name, floor.inward(controls.head.position), tuple(hands))


class PlayerSeat:
    """Passes their hands, mouth and face to their roles, and to nothing else."""

    def __init__(self, name: str, engine: Engine, kinds: RolePlayers) -> None:
        self.name, self._engine, self._tracks = name, engine, engine.tracks
        self._workspace, self._kinds = engine.workspace, kinds
        self._seat = Seat(engine.tracks.seats.of(name), engine.scene)
        self._gear = Gear(engine.workspace, engine.bodies)
        self._players: dict[str, RolePlayer] = {}
        self.controls, self.floor = Controls(0.0), Placement()
        self.roles: dict[int, list[HeldRole]] = {}  # by track
        self.buzzes = dict.fromkeys(SIDES, (0, 0.0))
        self._delay, self._talk = 0.0, _SILENT
        self._heard = self._spoke = -math.inf
        self._presence, self._watched = Presence(), set[int]()  # and the tracks that it is for

    @property
    def number(self) -> int:
        return self._seat.number

    def hear(self, given: PlayerInput) -> None:
        now, before = self._workspace.time, self._heard
        self.move(*player_input.controls_of(given.row, now))
        self._delay, self._talk = given.delay, self._talk_of(given.talk, min(now - before, 1.0))

    def move(self, controls: Controls, floor: Placement) -> None:
        self.controls, self.floor, self._heard = controls, floor, self._workspace.time

    def _talk_of(self, talk: Array, seconds: float) -> PlayerTalk:
        visemes, share, face = None, 0.0, None
        if talk[player_input.IS_HEARD] > 0:
            visemes, now = talk[player_input.VISEMES].clip(0, 1), self._workspace.time
            self._spoke = now if visemes.sum() > mouth_fit.SPEAKING else self._spoke
            share = mouth_fit.next_share(self._talk.share, now - self._spoke, seconds)
        turn = talk[player_input.HEAD_TURN].tolist()
        if (weight := float(talk[player_input.FACE_WEIGHT])) > 0 and math.hypot(*turn) > 0.5:
            shapes = talk[player_input.SHAPES].clip(0, 1)
            face = FaceSample(shapes, space.normalised(*turn), min(weight, 1.0))
        return PlayerTalk(visemes, share, face)

    def _fall_silent(self) -> None:
        """Their hands stay where they were. Soon they let go, and their mouth shuts at once."""
        is_long = self._workspace.time - self._heard > LET_GO
        left, right = (hand._replace(lost=hand.tracked) for hand in self.controls[2:4])
        self.controls = self.controls._replace(left=left, right=right)
        if is_long:
            self.controls = Controls(self._workspace.time)
        if (visemes := self._talk.visemes) is not None:
            self._talk = self._talk._replace(visemes=0 * visemes)

    def step(self, held: dict[int, list[HeldRole]], seconds: float) -> None:
        """`held` are their roles, by track."""
        seat, now = self._seat, self._workspace.time
        if is_silent := self._heard < now:
            self._fall_silent()
        seat.in_vr, seat.in_air, seat.buzzes = self.controls.in_vr, True, []
        self._gear.controls = self.controls
        for side, pointer in seat.pointers.items():
            pointer.update(self.controls.hand(side), (), now, True, False)
        if any(pointer.gripped for pointer in seat.pointers.values()):
            self._tracks.rearm(self.number)
        before, self.roles = self.roles, held
        if self.roles and self.roles.keys() != self._watched:
            self._presence, self._watched = Presence(), set(self.roles)
        missing = self.name if is_silent else self._presence.missing(self.controls)
        self._tracks.seats.missing[self.number] = missing.replace("The ", f"{self.name}'s ", 1)
        self._give_talk(before)
        for name, kind in self._kinds.items():
            if (own := self._of_source(name)) and name not in self._players:
                self._players[name] = kind(self._workspace, seat, self._gear)
            if player := self._players.get(name):
                self._engine.faults.run(name, player.play, own, self.floor, seconds)
        for side, strength, _ in seat.buzzes:
            self.buzzes[side] = (self.buzzes[side][0] + 1, strength)

    def _of_source(self, name: str) -> list[HeldRole]:
        lanes = self._workspace.document[LANES]
        return [
            role for key, held in self.roles.items() if lanes[key].source == name for role in held
        ]

    def _give_talk(self, before: Mapping[int, list[HeldRole]]) -> None:
        """To the role that has a head, or else their first."""
        for role in (role for held in before.values() for role in held if role.part == WHOLE_TRACK):
            role.live.talk, role.live.delay = _SILENT, 0.0
        whole = [
            role.live for held in self.roles.values() for role in held if role.part == WHOLE_TRACK
        ]
        for live in whole:
            live.delay = self._delay
        if whole and self._talk is not _SILENT:
            max(whole, key=_has_a_head).talk = self._talk

    @property
    def mouse_style(self) -> MouseStyle:
        played = ((player, self._of_source(name)) for name, player in self._players.items())
        return next((player.mouse_style(held) for player, held in played if held), MouseStyle())

    def leave(self) -> None:
        """What they held is let go."""
        before, self.roles = self.roles, {}
        self._give_talk(before)
        for player in self._players.values():
            player.play([], self.floor, 0.0)
        self._tracks.seats.missing.pop(self.number, None)


def _has_a_head(live: LiveTrack) -> bool:
    anatomy = live.rig.act.clip.skeleton.anatomy
    return anatomy is not None and anatomy.head in live.layout.joints
