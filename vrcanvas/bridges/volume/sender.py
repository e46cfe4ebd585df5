"""One display's connection. Its methods may wait, so a courier calls them."""

import select
import socket

from vrcanvas.bridges.network import Display, family_of
from vrcanvas.bridges.volume import packets
from vrcanvas.engine import voxels
from vrcanvas.engine.voxels import VolumeContents

PATIENCE = 2.0  # seconds


class VolumeSender:
    """Sends voxel frames to one volumetric display."""

    def __init__(self, display: Display) -> None:
        self._display, self._frame = display, 0
        self._link: socket.socket | None = None

    def connect(self) -> socket.socket:
        if self._link is None:
            kind = socket.SOCK_STREAM if self._display.kind == "multivox" else socket.SOCK_DGRAM
            self._link = socket.socket(family_of(self._display.to[0]), kind)
            self._link.settimeout(PATIENCE)
            # Frames that queued up behind a slow display would show late.
            self._link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
            self._link.connect(self._display.to)
        return self._link

    def send(self, contents: VolumeContents) -> None:
        kind, _, size, order = self._display
        try:
            link, grid = self.connect(), voxels.grid_of(contents, size)
            if kind == "multivox":
                link.sendall(packets.multivox(grid))
            else:
                frame = self._frame
                for packet in (
                    packets.osc(grid, frame) if kind == "osc" else packets.ddp(grid, frame, order)
                ):
                    link.send(packet)
                if select.select([link], [], [], 0)[0]:
                    link.recv(65535)  # Windows tells of a port that refuses only to a reader
        except OSError:
            self.close()
            raise
        finally:
            self._frame += 1

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link = None
