"""The frames of someone who has joined a stage."""

import contextlib
import time
from collections.abc import Mapping

from vrcanvas.app.instruments import PARAMETERS
from vrcanvas.app.joining.player_hands import PlayerHands
from vrcanvas.app.joining.player_view import PlayerView
from vrcanvas.app.seat_devices import SeatDevices
from vrcanvas.bridges.link.guest import LinkGuest
from vrcanvas.bridges.network import Network
from vrcanvas.bridges.osc.bridge import Bridge
from vrcanvas.console import say
from vrcanvas.controls.state import SIDES, Buzz
from vrcanvas.devices.microphone import Microphone
from vrcanvas.engine.cast import Cast
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.engine.workspace import Workspace


class JoinedPlayer:
    """Sends what their devices give, and draws the newest frame that has come."""

    def __init__(
        self,
        guest: LinkGuest,
        chosen: Mapping[str, str],
        network: Network,
        devices: SeatDevices,
        has_microphone: bool,
    ) -> None:
        """`network` is for their own gear. It closes neither the guest nor the devices."""
        self._guest, self.devices = guest, devices
        self._workspace = Workspace(PARAMETERS, PARAMETERS.defaults(chosen))
        self.hands, self.view = PlayerHands(self._workspace), PlayerView()
        self.hands.bodies.voice.switch(has_microphone)
        self._bridge, self._microphone = Bridge(network), Microphone()
        self._microphone.want(self.hands.gear.setup.microphone if has_microphone else None)
        self._bare_stage = (Frame(0.0, (), (), Cast().snapshot(), {}), Wardrobe())
        self._began, self._buzzed = time.perf_counter(), guest.card.buzzes

    def frame(self) -> None:
        devices, guest, hands, workspace = self.devices, self._guest, self.hands, self._workspace
        devices.wait()
        now = time.perf_counter() - self._began
        reading = devices.read(now, [*self._microphone.poll(now), *self._bridge.poll(now)])
        for controls, events in reading.inputs(hands.desk, now):
            hands.step(controls, events, guest.card.mouse)
            for event in events:
                if isinstance(event, Notice):
                    workspace.tell(*event)
        if hands.controls.left.secondary or hands.controls.right.secondary:
            self.view.recentre()
        self.view.follow(hands.controls, guest.card, guest.shown[0] if guest.shown else None)
        guest.send(hands.playing(self.view.floor), hands.bodies.voice.state.problem)
        self._bridge.keep_up()
        guest.receive()
        self._buzz()
        news = self._news(now)
        if devices.draws:
            frame, wardrobe = guest.shown or self._bare_stage
            devices.show(
                frame, wardrobe, self.view.overlay(hands.controls, guest.card, frame, news)
            )
        devices.draw()

    def _news(self, now: float) -> list[str]:
        workspace, guest = self._workspace, self._guest
        effects, workspace.effects = workspace.effects, []
        for effect in effects:
            if isinstance(effect, Notice) and effect.is_error:
                say(effect.text)
        workspace.notices = [entry for entry in workspace.notices if entry[1] > now]
        return [
            guest.condition.capitalize(),
            *(notice.text for notice, _ in workspace.notices[-2:]),
        ]

    def _buzz(self) -> None:
        before, self._buzzed = self._buzzed, self._guest.card.buzzes
        for side, (was, _), (count, strength) in zip(SIDES, before, self._buzzed, strict=True):
            if count > was and 0 < strength <= 1:
                self.devices.buzz([Buzz(side, strength, 0.012 + 0.03 * strength)])

    def close(self) -> None:
        with contextlib.closing(self._bridge):
            self._microphone.close()
