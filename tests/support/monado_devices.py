"""The headset and the Index controllers of Monado 25's remote driver."""

import socket
import struct
import time

from tests.support import eyes
from tools.monado import PORT

PACKET = 376


def _pose(placement):
    position, rotation = eyes.to_y_up(placement)
    return struct.pack("<7f", *rotation, *position)


def _controller(hand):
    unused = bytes(4 * 6) + struct.pack("<5f", *(hand.curls or (0,) * 5)[::-1])  # velocities, curls
    analogue = struct.pack("<8f", hand.trigger, hand.squeeze, hand.squeeze, *hand.stick, 0, 0, 0)
    flags = [False] * 16
    flags[1], flags[4], flags[6] = hand.tracked, hand.primary, hand.secondary
    flags[0] = bool(hand.curls)
    return _pose(hand.aim) + unused + analogue + bytes(flags)


class Devices:
    def __init__(self):
        self._socket = socket.create_connection(("127.0.0.1", PORT), timeout=10)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.makefile("rb").read(2 * PACKET)  # its greeting

    def hold(self, controls):
        packet = b"mndrmt3\0"
        for fov, x in zip(eyes.FOVS, (-eyes.HALF_IPD, eyes.HALF_IPD), strict=True):
            packet += struct.pack("<4f4f3f4x", *fov, 0, 0, 0, 1, x, 0, 0)
        packet += _pose(controls.head) + struct.pack("<?3x", True)
        packet += _controller(controls.left) + _controller(controls.right)
        assert len(packet) == PACKET
        self._socket.sendall(packet)
        time.sleep(0.01)  # nothing is acknowledged

    def close(self):
        self._socket.close()
