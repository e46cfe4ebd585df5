"""A screen as an NDI source. It needs the `ndi` extra."""

import importlib.util
from fractions import Fraction
from typing import Any

import numpy as np

RATE = 30
MISSING = "NDI needs an extra package; pip install 'vrcanvas[ndi]', or turn NDI off"


def is_installed() -> bool:
    return importlib.util.find_spec("cyndilib") is not None


class NdiSender:
    """Publishes a screen's pictures on the network as NDI video."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._sender: Any = None

    def send(self, frame: tuple[tuple[int, int], Any]) -> None:
        """As `view.audience.Copy` gives it."""
        (width, height), data = frame
        if self._sender is None:
            import cyndilib  # on demand: it is optional, and starts discovery on the network

            video = cyndilib.VideoSendFrame()
            video.set_resolution(width, height)
            video.set_frame_rate(Fraction(RATE))
            video.set_fourcc(cyndilib.FourCC.BGRX)
            sender = cyndilib.Sender(self._name, clock_video=False)
            sender.set_video_frame(video)
            sender.open()
            self._sender = sender
        pixels = np.full((height, width, 4), 255, np.uint8)
        pixels[..., :3] = np.frombuffer(data, np.uint8).reshape(height, width, -1)[::-1, :, :3]
        self._sender.write_video(pixels.ravel())

    def close(self) -> None:
        if self._sender:
            self._sender.close()
