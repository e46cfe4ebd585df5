"""Everything that OSC or a mapping can read or set, by address."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.controls.state import SIDES
from vrcanvas.editor import actions, page_commands
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.gear.hands import INTENTS
from vrcanvas.editor.messages import NO_TICKET, Command, Refusal, Reply
from vrcanvas.editor.show import endpoints as show_endpoints
from vrcanvas.engine import shapes
from vrcanvas.engine.casting import Part
from vrcanvas.engine.records import CLIPS
from vrcanvas.show.records import CUES

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

PREFIX = "/vrcanvas"
LARGEST_OSC_INT = 2**31 - 1
_EDITS = re.compile(r"/record/(start|stop|arm)|/performer/[0-9]+/(clip|choose)")


def address_part(name: str) -> str:
    """Without the characters that OSC keeps for itself."""
    return re.sub(r"[\s#*,/?\[\]{}]", "_", name)


class Remote:
    """Lists the studio's endpoints by address, and carries out commands sent to them."""

    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._endpoints: dict[str, Endpoint] = {}
        self._seen: object = None
        self._settings = list(self._parameters())
        self.outcomes: dict[int, page_commands.Outcome] = {}  # by ticket, until the page has them

    @property
    def endpoints(self) -> dict[str, Endpoint]:
        studio = self._studio
        bodies = [(key, performer.act.body) for key, performer in studio.stage.performers.items()]
        tracks = [(key, track.name) for key, track in studio.tracks.mixer.shown.items()]
        project = studio.workspace.project
        edits = (project.revisions[CLIPS.name], project.revisions[CUES.name], project.locked)
        if (seen := (bodies, tracks, edits)) != self._seen:
            found = [*self._transport(), *self._settings, *self._performers(), *self._private()]
            found += show_endpoints.of(studio.booth)
            self._seen, self._endpoints = (
                seen,
                {endpoint.address: self._guarded(endpoint) for endpoint in found},
            )
        return self._endpoints

    def _guarded(self, endpoint: Endpoint) -> Endpoint:
        workspace = self._studio.workspace
        if not (workspace.project.locked and _EDITS.fullmatch(endpoint.address)):
            return endpoint
        told = f"{PREFIX}{endpoint.address} was ignored, because the show is locked."
        return endpoint._replace(set=lambda _: workspace.tell(told, True))

    def _of(self, parameter: Parameter, public: bool = True) -> Endpoint:
        workspace = self._studio.workspace
        kind = "number" if parameter.range else "choice" if parameter.choices else "switch"
        low, high, step = parameter.range or (0, 1, 0)

        def put(value: Any) -> None:
            workspace.override(
                parameter, round(value) if step == 1 and value is not None else value
            )

        get = partial(workspace.value, parameter)
        label = f"{parameter.label} ({parameter.unit})" if parameter.unit else parameter.label
        return Endpoint(
            parameter.address, label, kind, get, put, (low, high), parameter.choices, public, step
        )

    def _parameters(self) -> Iterator[Endpoint]:
        for parameter in (*parameters.PUBLIC, parameters.FALLOFF):
            yield self._of(parameter, parameter in parameters.PUBLIC)

    def _transport(self) -> Iterator[Endpoint]:
        studio, stage = self._studio, self._studio.stage

        def action(address: str, label: str, do: Callable[[], object]) -> Endpoint:
            return Endpoint(address, label, "action", set=lambda _: do())

        tracks = studio.tracks

        def seek(share: float | None) -> None:
            if tracks.active and share is not None:
                tracks.seek(share * tracks.mixer.seconds)
                return
            for performer in stage.performers.values() if stage.lead and share is not None else ():
                assert stage.lead and share is not None
                performer.time = min(
                    share * stage.lead.act.clip.duration, performer.act.clip.duration
                )

        def record(on: bool) -> None:
            if on != studio.recording:
                studio.toggle_recording()

        def play(on: bool) -> None:
            if on != stage.playing:
                (tracks.toggle_playing if tracks.showing else stage.toggle)()

        def arm(name: str | None) -> None:
            if name is not None:
                studio.choose_tab("tracks")
                tracks.arm(names[name])

        names = {
            track.name: key for key, track in tracks.mixer.shown.items() if track.source != "clip"
        }

        def position() -> float:
            if tracks.active:
                return clamp(tracks.timeline.time / (tracks.mixer.seconds or 1.0), 0.0, 1.0)
            return stage.lead.time / (stage.lead.act.clip.duration or 1.0) if stage.lead else 0.0

        yield Endpoint("/ping", f"Replies {PREFIX}/pong", "action", set=lambda _: None)
        yield action("/playback/play", "Play", partial(play, True))
        yield action("/playback/pause", "Pause", partial(play, False))
        yield action("/playback/rewind", "Go back to the start", partial(seek, 0.0))
        for name in ("step-on", "step-back"):
            yield action(
                f"/playback/{name}",
                actions.ACTIONS[name].hint,
                partial(actions.perform, studio, name),
            )
        yield Endpoint(
            "/playback/playing", "Whether it is playing", "switch", lambda: stage.playing
        )
        yield Endpoint(
            "/playback/position",
            "Playback position",
            "number",
            position,
            seek,
        )
        yield action(
            "/record/start",
            "Start a take",
            partial(record, True),
        )
        yield action("/marionette/reset", "Ease the marionette back to hanging", tracks.rest)
        yield action("/record/stop", "Stop and keep the take", partial(record, False))
        yield Endpoint(
            "/record/arm",
            "The chosen performer's armed track",
            "choice",
            lambda: next((name for name, key in names.items() if key in tracks.armed), ""),
            arm,
            choices=tuple(names),
        )
        yield Endpoint(
            "/record/active",
            "Whether a take is being recorded",
            "switch",
            lambda: studio.recording,
        )
        yield Endpoint(
            "/osc/rejected",
            "How many messages have been dropped",
            "count",
            lambda: min(sum(studio.gear.traffic.rejected.values()), LARGEST_OSC_INT),
        )

    def _performers(self) -> Iterator[Endpoint]:
        studio, clips = self._studio, self._studio.workspace.document[CLIPS]
        keys = {act.name: key for key, act in sorted(clips.items())}

        def playing(performer: int) -> str:
            return studio.stage.performers[performer].act.clip.name

        def play(performer: int, name: str | None) -> None:
            if name is not None:
                studio.casting.assign(Part(keys[name]), performer)

        for number, key in enumerate(studio.stage.performers, start=1):
            address, label = f"/performer/{number}", f"Performer {number}"
            yield Endpoint(
                f"{address}/clip",
                f"{label}'s clip",
                "choice",
                partial(playing, key),
                partial(play, key),
                choices=tuple(keys),
            )
            choose = partial(lambda performer, _: studio.casting.activate(performer), key)
            yield Endpoint(
                f"{address}/choose", f"Choose performer {number}, for Record", "action", set=choose
            )
            for shape in shapes.of(studio.stage, key):
                yield self._of(shape)._replace(
                    address=f"{address}/shape/{address_part(shape.label)}",
                    label=f"{label}: {shape.label}",
                )

    def _private(self) -> Iterator[Endpoint]:
        """Only a mapping, which the user has made, can work these."""
        studio = self._studio
        for name, label in (
            ("play", "Play or pause"),
            ("record", "Start or stop a take"),
            ("undo", "Undo"),
            ("redo", "Redo"),
            ("keep", "To palette"),
        ):
            press = partial(actions.perform, studio, name)
            yield Endpoint(
                f"/button/{name}",
                label,
                "action",
                set=partial(lambda do, _: do(), press),
                public=False,
            )
        for side in SIDES:
            for intent in INTENTS:
                put = partial(studio.gear.hands[side].mapped.__setitem__, intent)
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
        (address, argument, ticket), effects = command, self._studio.workspace.effects
        if ticket < NO_TICKET:
            self.outcomes[ticket] = page_commands.obey(self._studio, address, argument)
            return
        endpoint = self.endpoints.get(show_endpoints.known_as(self._studio.booth, address))
        if endpoint is None or not endpoint.public:
            effects.append(Refusal(ticket, address, "unknown address"))
        elif address == "/ping":
            effects.append(Reply(ticket, "/pong"))
        elif argument is None and endpoint.get:
            effects.append(Reply(ticket, address, endpoint.value()))
        elif (
            value := endpoint.parse(1 if argument is None else argument)
        ) is None or not endpoint.set:
            effects.append(Refusal(ticket, address, "wrong arguments"))
        elif value or endpoint.kind != "action":  # a button's release sends 0
            endpoint.set(value)
