"""Everyone who plays besides the host, and what each of them is told."""

from collections.abc import Iterator

from vrcanvas.controls.player_input import PlayerInput, PlayerNews
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Controls
from vrcanvas.editor.company.player_seat import PlayerSeat, RolePlayers, colleague
from vrcanvas.editor.company.role_player import HeldRole
from vrcanvas.editor.company.stand_in_hands import StandInHands
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.messages import LinkState
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.player_card import Colleague, PlayerCard
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks import roles
from vrcanvas.engine.tracks.live import LiveTrack
from vrcanvas.engine.tracks.roles import GAMEPAD, GEAR, HOSTS_NAME, ROLES
from vrcanvas.show.show import Show

APART = 0.9  # metres between players, who stand in a row before the stage
GO_LIGHT = 2.0  # seconds
# For the host's own gear: the stage, as one who faces it has it.
_AHEAD = Placement((0.0, 3.0, 0.0))


class Company:
    """Keeps a seat for each player who is connected, and for the host's gear if that is cast."""

    def __init__(self, engine: Engine, show: Show, kinds: RolePlayers) -> None:
        self._engine, self._workspace, self._show = engine, engine.workspace, show
        self._kinds = kinds
        self.link = LinkState()  # for showing only; a recording must not hold its code
        self.players: dict[str, PlayerSeat] = {}  # who are connected, by name
        self.colleagues: list[Colleague] = []  # who have a place, the host among them
        self._local: dict[str, PlayerSeat] = {}
        self._pad = StandInHands()
        self._held: tuple[object, dict[int, dict[int, list[HeldRole]]]] = (None, {})
        self._cards: dict[str, PlayerCard] = {}
        self._told: object = None  # the roles that those were made for
        self._turn = 0  # of the player whose words were last worked out
        self._went: dict[str, tuple[str, float]] = {}  # by player: their role, and since when

    def hear(self, event: PlayerNews | PlayerInput) -> None:
        seat = self.players.get(event.name)
        if isinstance(event, PlayerInput):
            if seat:
                seat.hear(event)
        elif event.is_here and not seat:
            self.players[event.name] = PlayerSeat(event.name, self._engine, self._kinds)
            self._workspace.retract(f"{event.name} has left")
            self._workspace.tell(f"{event.name} has joined.")
        elif seat and not event.is_here:
            self.players.pop(event.name).leave()
            self._went.pop(event.name, None)
            self._workspace.tell(f"{event.name} has left.", bool(seat.roles))
        self._engine.tracks.seats.connected = list(self.players)

    def lend_gear(self, gear: Gear) -> None:
        """Before the host's hands are made. What has a role of its own is not theirs."""
        document, tracks = self._workspace.document, self._engine.tracks
        in_use = (*tracks.armed, *tracks.cued, *tracks.standing_by) if document[ROLES] else ()
        given = (name for track in in_use for name in roles.players_of(document, track).values())
        gear.lent = {name.title() for name in given} & {GAMEPAD, GEAR}

    def step(self, gear: Gear, floor: Placement, seconds: float) -> None:
        """After the host's tools. `floor` is the stage's, in the host's room."""
        for name in self._local.keys() - gear.lent:
            self._local.pop(name).leave()
        for name in gear.lent:
            if name not in self._local:
                self._local[name] = PlayerSeat(name, self._engine, self._kinds)
            self._move_local(self._local[name], gear, floor)
        seats = (*self.players.values(), *self._local.values())
        held = self._held_roles() if seats else {}
        for seat in seats:
            seat.step(held.get(seat.number, {}), seconds)
        places = [colleague(seat.name, seat.controls, seat.floor) for seat in seats]
        places += [colleague(HOSTS_NAME, gear.controls, floor)] if seats else []
        self.colleagues = [place for place in places if place]

    def _held_roles(self) -> dict[int, dict[int, list[HeldRole]]]:
        """By seat, and then by track."""
        tracks, document = self._engine.tracks, self._workspace.document
        seen = (self._workspace.project.revisions[ROLES.name], *tracks.armed.values())
        if seen != self._held[0]:
            found: dict[int, dict[int, list[HeldRole]]] = {}
            lives = {key: live for key, live in tracks.armed.items() if isinstance(live, LiveTrack)}
            for track, live in lives.items():
                names = roles.players_of(document, track).items()
                seats = {part: tracks.seats.of(name) for part, name in names}
                for part, seat in seats.items():
                    others = frozenset(other for other in seats if seats[other] != seat)
                    own = found.setdefault(seat, {}).setdefault(track, [])
                    own.append(HeldRole(live, part, others))
            self._held = (seen, found)
        return self._held[1]

    def _move_local(self, seat: PlayerSeat, gear: Gear, floor: Placement) -> None:
        now = self._workspace.time
        if seat.name == GEAR:
            seat.move(Controls(now, None, gear.lent_hands["left"], gear.lent_hands["right"]), floor)
        elif any(name.startswith("gamepad/") for name in gear.readings):
            hands = self._pad.hands(seat.mouse_style, gear.readings, now)
            seat.move(Controls(now, None, *hands), _AHEAD)

    def cards(self) -> dict[str, PlayerCard]:
        """By name. Their words take turns to be worked out, unless a role has changed hands."""
        before, self._cards, self._turn = self._cards, {}, self._turn + 1
        has_changed, self._told = self._told is not self._held, self._held
        for number, (name, seat) in enumerate(self.players.items()):
            is_due = has_changed or name not in before or number == self._turn % len(self.players)
            self._cards[name] = (self._card(number, seat) if is_due else before[name])._replace(
                colleagues=tuple(each for each in self.colleagues if each.name != name),
                buzzes=(seat.buzzes["left"], seat.buzzes["right"]),
            )
        return self._cards

    def _card(self, number: int, seat: PlayerSeat) -> PlayerCard:
        sheet, now, lanes = (
            self._show.call_sheet,
            self._workspace.time,
            self._workspace.document[LANES],
        )
        held = [(track, role.part) for track, parts in seat.roles.items() for role in parts]
        role = sheet.in_words(role for role in held if role[0] in lanes)
        if self._went.get(seat.name, ("", 0.0))[0] != role:
            self._went[seat.name] = (role, now)
        coming, is_next = sheet.next_for(seat.name)
        has_gone = role and now - self._went[seat.name][1] < GO_LIGHT
        return PlayerCard(
            role[:400],
            coming[:400],
            "go" if has_gone else "standby" if is_next else "",
            self._doing(),
            next((lanes[track].owner for track, _ in held if track in lanes), 0),
            seat.mouse_style,
            APART * ((number + 1) // 2) * (-1) ** number,
        )

    def _doing(self) -> str:
        recorder, transport = self._engine.tracks.recorder, self._engine.transport
        if recorder.counting:
            return f"Recording in {int((recorder.begin - transport.time) / transport.beat) + 1}"
        return "Recording" if recorder.passes else ""

    def problems(self) -> Iterator[str]:
        """With the roles of the cue that stands by."""
        here = {name.casefold() for name in (*self.players, HOSTS_NAME, GAMEPAD, GEAR)}
        if cue := self._show.runner.conductor.standby:
            call = self._show.call_sheet.of(cue)
            yield from (f"cue {cue.number}: {clash}" for clash in call.clashes)
            for name, held in call.roles.items():
                if name.casefold() not in here:
                    role = self._show.call_sheet.in_words(held)
                    yield f"cue {cue.number}: {role} has no player, as {name} has not joined"
