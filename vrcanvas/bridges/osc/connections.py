"""One TCP client. Its first byte says whether it speaks SLIP, length prefixes or HTTP."""

import socket

from vrcanvas.bridges.network import Address
from vrcanvas.bridges.osc.packets import LARGEST, Rejected

END, ESCAPE = b"\xc0", b"\xdb"
READ = 16384  # bytes a frame; TCP holds a faster sender back
MOST_UNSENT = 2**20
_FRAMINGS = {b"\0": "length", END: "slip", b"/": "slip", b"#": "slip"}


class Connection:
    """A client of the OSC port, with what it has sent and has yet to be sent."""

    def __init__(self, link: socket.socket, sender: Address) -> None:
        link.setblocking(False)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket, self.sender = link, sender
        self.heard = 0.0
        self.ending = False  # it is closed once everything has been sent
        self.unsent = b""
        self._framing, self._unread = "", b""

    def speaks_http(self) -> bool:
        """Whether it opens with a GET. That is left unread, for the HTTP server."""
        try:
            return not self._framing and self.socket.recv(1, socket.MSG_PEEK) == b"G"
        except OSError:
            return False

    def read(self) -> list[bytes]:
        """The packets that are now whole. After `Rejected` the stream cannot be trusted."""
        try:
            data = self.socket.recv(READ)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        if not data or self.ending:
            self.ending = True
            return []
        self._unread += data
        self._framing = self._framing or _FRAMINGS.get(data[:1], "")
        if not self._framing or len(self._unread) > 2 * LARGEST + READ:
            raise Rejected("too large" if self._framing else "not OSC")
        if self._framing == "slip":
            *whole, self._unread = self._unread.split(END)
            return [
                p.replace(ESCAPE + b"\xdc", END).replace(ESCAPE + b"\xdd", ESCAPE)
                for p in whole
                if p
            ]
        return self._prefixed()

    def _prefixed(self) -> list[bytes]:
        packets, data, at = [], self._unread, 0
        while at + 4 <= len(data):
            size = int.from_bytes(data[at : at + 4], signed=True)
            if not 0 < size <= LARGEST:
                raise Rejected("too large" if size > 0 else "bad size")
            if at + 4 + size > len(data):
                break
            packets.append(data[at + 4 : at + 4 + size])
            at += 4 + size
        self._unread = data[at:]
        return packets

    def send(self, packet: bytes) -> None:
        if self._framing == "slip":
            self.unsent += (
                END + packet.replace(ESCAPE, ESCAPE + b"\xdd").replace(END, ESCAPE + b"\xdc") + END
            )
        else:
            self.unsent += len(packet).to_bytes(4) + packet

    def flush(self) -> None:
        try:
            self.unsent = self.unsent[self.socket.send(self.unsent) :]
        except BlockingIOError:
            if len(self.unsent) > MOST_UNSENT:  # it asks, but never reads
                self.unsent, self.ending = b"", True
        except OSError:
            self.unsent, self.ending = b"", True
