"""Everything that OSC or a mapping can read or set, by address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from vrcanvas.controls.parameters import SHOT, Parameter
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.gear.hands import INTENTS
from vrcanvas.editor.messages import NO_TICKET, Command, Refusal, Reply
from vrcanvas.editor.page_commands import Outcome, PageCommands
from vrcanvas.editor.show import endpoints as show_endpoints
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.engine import shapes
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.life.records import REACTIONS
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.screen import Framing
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.shots.things import address_on
from vrcanvas.show.records import CUES
from vrcanvas.show.show import Show

PREFIX = "/vrcanvas"
LARGEST_OSC_INT = 2**31 - 1
_EDITS = re.compile(r"/record/(start|stop|arm)|/performer/[0-9]+/(clip|choose)")


def address_part(name: str) -> str:
    """Without the characters that OSC keeps for itself."""
    return re.sub(r"[\s#*,/?\[\]{}]", "_", name)


class Remote:
    """Lists the studio's endpoints by address, and carries out commands sent to them."""

    def __init__(self, context: ToolContext, show: Show) -> None:
        self._seat, self._show, self._playback = context.seat, show, context.engine.playback
        self._toolbox, self._actions, self._gear = context.toolbox, context.actions, context.gear
        self._seat_tracks, self._record_button = context.seat_tracks, context.recording
        self._workspace, self._stage, self._casting, self._transport = context.engine.scene
        self._engine = context.engine
        self._endpoints: dict[str, Endpoint] = {}
        self._seen: object = None
        self._settings = [
            self._of_camera(item) if item in SHOT else Endpoint.of(self._workspace, item)
            for item in self._workspace.parameters.public
        ]
        self._page = PageCommands(self._workspace, show, context.toolbox, lambda: self.endpoints)
        self.outcomes: dict[int, Outcome] = {}  # by ticket, until the page has them

    def _of_camera(self, parameter: Parameter) -> Endpoint:
        """It works whichever of the shot's cameras is live, or else the stage's own."""
        own, overrides = Endpoint.of(self._workspace, parameter), self._workspace.overrides

        def get() -> float:
            camera = self._engine.frame.camera
            if camera.key is None:
                return float(self._workspace.value(parameter))
            found = Framing.of(camera.placement, camera.view)[SHOT.index(parameter)]
            return float(overrides.get(address_on(camera.key, parameter), found))

        def put(value: float | None) -> None:
            if (key := self._engine.frame.camera.key) is None and own.set:
                own.set(value)
            elif key is not None and value is None:
                overrides.pop(address_on(key, parameter), None)
            elif key is not None and value is not None:
                overrides[address_on(key, parameter)] = value

        return own._replace(get=get, set=put)

    @property
    def endpoints(self) -> dict[str, Endpoint]:
        project, every_tools = self._workspace.project, list(self._toolbox.all.values())
        bodies = [(key, playhead.act.body) for key, playhead in self._stage.performers.items()]
        tracks = [(key, track.name) for key, track in self._seat_tracks.shown.items()]
        edits = [project.revisions[table.name] for table in (CLIPS, CUES, REACTIONS, LANES)]
        if (seen := (bodies, tracks, edits, project.locked, every_tools)) != self._seen:
            found = [*self._playing(), *self._recording(), *self._settings]
            found += [*self._performers(), *self._private()]
            found += [endpoint for tools in every_tools for endpoint in tools.endpoints()]
            self._seen = seen
            self._endpoints = {endpoint.address: self._guarded(endpoint) for endpoint in found}
        return self._endpoints

    def _guarded(self, endpoint: Endpoint) -> Endpoint:
        workspace = self._workspace
        if not (workspace.project.locked and _EDITS.fullmatch(endpoint.address)):
            return endpoint
        told = f"{PREFIX}{endpoint.address} was ignored, because the show is locked."
        return endpoint._replace(set=lambda _: workspace.tell(told, True))

    def _playing(self) -> Iterator[Endpoint]:
        seat, transport, actions = self._seat, self._transport, self._actions
        playback = self._playback

        def seek(share: float | None) -> None:
            if share is not None:
                playback.seek_share(share, seat.performer)

        def play(on: bool) -> None:
            if on != transport.playing:
                playback.toggle(seat.performer)

        def position() -> float:
            return playback.position(seat.performer)

        yield Endpoint("/ping", f"Replies {PREFIX}/pong", "action", set=lambda _: None)
        yield Endpoint.action("/playback/play", "Play", partial(play, True))
        yield Endpoint.action("/playback/pause", "Pause", partial(play, False))
        yield Endpoint.action("/playback/rewind", "Go back to the start", partial(seek, 0.0))
        for name in ("step-on", "step-back"):
            step = partial(actions.perform, name)
            yield Endpoint.action(f"/playback/{name}", actions.common[name].hint, step)
        yield Endpoint(
            "/playback/playing", "Whether it is playing", "switch", lambda: transport.playing
        )
        yield Endpoint("/playback/position", "Playback position", "number", position, seek)

    def _recording(self) -> Iterator[Endpoint]:
        recording, seat_tracks, gear = self._record_button, self._seat_tracks, self._gear
        tracks = seat_tracks.tracks
        names = {
            track.name: key for key, track in seat_tracks.shown.items() if tracks.can_arm(track)
        }

        def record(on: bool) -> None:
            if on != recording.is_on:
                recording.toggle()

        def arm(name: str | None) -> None:
            if name is not None:
                self._toolbox.choose_tab(SHOT_TAB)
                seat_tracks.arm(names[name])

        def armed() -> str:
            return next((name for name, key in names.items() if key in tracks.armed), "")

        def rejected() -> int:
            return min(sum(gear.traffic.rejected.values()), LARGEST_OSC_INT)

        yield Endpoint.action("/record/start", "Start a take", partial(record, True))
        yield Endpoint.action("/record/stop", "Stop and keep the take", partial(record, False))
        label = "The chosen performer's armed track"
        yield Endpoint("/record/arm", label, "choice", armed, arm, choices=tuple(names))
        label = "Whether a take is being recorded"
        yield Endpoint("/record/active", label, "switch", lambda: recording.is_on)
        yield Endpoint("/osc/rejected", "How many messages have been dropped", "count", rejected)

    def _performers(self) -> Iterator[Endpoint]:
        clips = self._workspace.document[CLIPS]
        keys = {act.name: key for key, act in sorted(clips.items())}

        def playing(performer: int) -> str:
            return self._stage.performers[performer].act.clip.name

        def play(performer: int, name: str | None) -> None:
            if name is not None:
                choice = SourceChoice(CLIP, keys[name])
                self._casting.assign(performer, choice, group=("by address", performer))

        for number, key in enumerate(self._stage.performers, start=1):
            address, label = f"/performer/{number}", f"Performer {number}"
            yield Endpoint(
                f"{address}/clip",
                f"{label}'s clip",
                "choice",
                partial(playing, key),
                partial(play, key),
                choices=tuple(keys),
            )
            hint, choose = f"Choose performer {number}, for Record", partial(self._seat.choose, key)
            yield Endpoint.action(f"{address}/choose", hint, choose)
            for shape in shapes.all_of(self._workspace.document, self._stage, key):
                kind, name = shape.address.split("/", 4)[3:]
                yield Endpoint.of(self._workspace, shape)._replace(
                    address=f"{address}/{kind}/{address_part(name)}",
                    label=f"{label}: {shape.label}",
                )

    def _private(self) -> Iterator[Endpoint]:
        """Only a mapping, which the user has made, can work these."""
        for name, label in (
            ("play", "Play or pause"),
            ("record", "Start or stop a take"),
            ("undo", "Undo"),
            ("redo", "Redo"),
            ("keep", "To library"),
        ):
            press = partial(self._actions.perform, name)
            yield Endpoint.action(f"/button/{name}", label, press)._replace(public=False)
        for side in SIDES:
            for intent in INTENTS:
                put = partial(self._gear.hands[side].mapped.__setitem__, intent)
                span = (-1.0, 1.0) if "stick" in intent else (0.0, 1.0)
                yield Endpoint(
                    f"/hand/{side}/{intent}",
                    f"{side.title()} hand: {intent}",
                    "number",
                    None,
                    put,
                    span,
                    public=False,
                )

    def obey(self, command: Command) -> None:
        (address, argument, ticket), effects = command, self._workspace.effects
        if ticket < NO_TICKET:
            self.outcomes[ticket] = self._page.obey(address, argument)
            return
        endpoint = self.endpoints.get(show_endpoints.known_as(self._show.runner, address))
        if endpoint is None or not endpoint.public:
            effects.append(Refusal(ticket, address, "unknown address"))
        elif address == "/ping":
            effects.append(Reply(ticket, "/pong"))
        elif address == "/players" and argument is None:
            effects.append(Reply(ticket, address, tuple(self._engine.tracks.seats.connected)))
        elif argument is None and endpoint.get:
            effects.append(Reply(ticket, address, endpoint.value()))
        elif (
            value := endpoint.parse(1 if argument is None else argument)
        ) is None or not endpoint.set:
            effects.append(Refusal(ticket, address, "wrong arguments"))
        elif value or endpoint.kind != "action":  # a button's release sends 0
            endpoint.set(value)
