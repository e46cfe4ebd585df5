"""All of one person's devices, in the process that runs their frames."""

from collections.abc import Mapping

from vrcanvas.app.peripherals import Peripherals
from vrcanvas.app.seat_devices import SeatDevices
from vrcanvas.app.studio import Studio
from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.controls.state import Controls
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.messages import Event
from vrcanvas.render.graphics import Graphics


class Workstation(SeatDevices):
    """One person's devices: a headset, or else the desk's window and mouse, and the sound."""

    def __init__(
        self, chosen: Mapping[str, str], vr: str, windowed: bool, window: Graphics | None = None
    ) -> None:
        self._peripherals = peripherals = Peripherals(windowed)
        self.speaker, self.microphone = peripherals.speaker, peripherals.microphone
        self._counted = -1.0  # when the draw calls were
        try:
            super().__init__(chosen, vr, windowed, window)
        except BaseException:
            peripherals.close()
            raise

    def poll(self, desk: Desk, time: float) -> list[tuple[Controls, list[Event]]]:
        return self.read(time, self._peripherals.events(time)).inputs(desk, time)

    def update(self, studio: Studio) -> None:
        self._peripherals.update(studio)
        if self.draws:
            self.show(studio.frame, studio.wardrobe, self._peripherals.overlay(studio))
            if studio.workspace.value(TIMINGS) and studio.workspace.time > self._counted + 1:
                self._counted = studio.workspace.time
                studio.stopwatch.draw_calls = self.scene.draw_calls()

    def close(self) -> None:
        self._peripherals.close()
        super().close()
