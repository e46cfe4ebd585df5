"""The first gamepad that is plugged in, as controls named gamepad/…."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.controls.signals import Reading
from vrcanvas.controls.state import SIDES

_AXES = {
    f"{side}-{part}": getattr(p3d.InputDevice.Axis, f"{side}_{part}")
    for side in SIDES
    for part in ("x", "y", "trigger")
}
_BUTTONS = {name: f"face_{name}" for name in "abxy"}
_BUTTONS |= {way: f"dpad_{way}" for way in ("left", "right", "up", "down")}
_BUTTONS |= {f"{side}-{part}": side[0] + part for side in SIDES for part in ("shoulder", "stick")}
_BUTTONS |= {"start": "start", "back": "back"}
LOOK_EVERY = 1.0  # seconds, for one that has been plugged in


class Gamepad:
    """Reports changes in the buttons and sticks of the first connected gamepad."""

    def __init__(self, manager: Any = None) -> None:
        p3d.load_prc_file_data("gamepad", "notify-level-device fatal")  # having none is no error
        self._manager = manager or p3d.InputDeviceManager.get_global_ptr()
        self._device: Any = None
        self._values: dict[str, float] = {}
        self._looked = -LOOK_EVERY

    def poll(self, time: float) -> list[Reading]:
        """What has changed. When it is unplugged, everything returns to zero."""
        if self._device is None and time - self._looked >= LOOK_EVERY:
            self._looked = time
            self._manager.update()
            self._device = next(
                iter(self._manager.get_devices(p3d.InputDevice.DeviceClass.gamepad)), None
            )
        if (device := self._device) is None:
            return []
        device.poll()
        values = {name: round(device.find_axis(axis).value, 3) for name, axis in _AXES.items()}
        for name, button in _BUTTONS.items():
            values[name] = float(device.find_button(getattr(p3d.GamepadButton, button)()).pressed)
        if not device.connected:
            self._device, values = None, dict.fromkeys(values, 0.0)
        before, self._values = self._values, values
        return [
            Reading(f"gamepad/{n}", value) for n, value in values.items() if before.get(n) != value
        ]
