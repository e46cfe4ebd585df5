"""What the frame loop needs of the host's devices."""

from typing import Protocol

from vrcanvas.app.studio import Studio
from vrcanvas.controls.state import Buzz, Controls
from vrcanvas.devices.speaker import Speaker
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.messages import Event


class HostDevices(Protocol):
    """A `Workstation` in the engine's own process, or a `DistantSeat` in another."""

    speaker: Speaker
    lost_headset: bool

    @property
    def headset(self) -> object:
        """True while there is one, and then `wait` sets the pace."""

    @property
    def closed(self) -> bool: ...

    @property
    def draws(self) -> bool: ...

    def wait(self) -> None: ...

    def poll(self, desk: Desk, time: float) -> list[tuple[Controls, list[Event]]]: ...

    def buzz(self, buzzes: list[Buzz]) -> None: ...

    def update(self, studio: Studio) -> None: ...

    def draw(self) -> None: ...

    def close(self) -> None: ...
