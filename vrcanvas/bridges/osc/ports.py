"""The listening sockets. They are read once a frame, and never waited for."""

import contextlib
import errno
import selectors
import socket
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from vrcanvas.bridges.network import Address, Network, family_of
from vrcanvas.bridges.osc import queues
from vrcanvas.bridges.osc.connections import Connection
from vrcanvas.bridges.osc.packets import Rejected
from vrcanvas.bridges.osc.traffic import Meter
from vrcanvas.errors import UserError, reason

MOST_READ, READ_RATE = 1500, 60_000  # datagrams from one queue: in a quick frame, and in a second
MOST_CLIENTS = 16
BUFFER = 6 * 2**20  # bytes that the system is asked to hold between frames; macOS refuses 8 MB


class Arrival(NamedTuple):
    """A received packet, with who sent it and where to reply."""

    data: bytes
    sender: Address
    link: socket.socket | Connection  # on which to reply


def bound(host: str, port: int, kind: int, flag: str) -> socket.socket:
    """Raises UserError, naming the flag that would mend it."""
    link = socket.socket(family_of(host), kind)
    try:
        if kind == socket.SOCK_DGRAM:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER)
        elif sys.platform != "win32":  # where this would let two programs share a port
            link.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        link.bind((host, port))
        if kind == socket.SOCK_STREAM:
            link.listen(MOST_CLIENTS)
    except OSError as error:
        link.close()
        if error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
            raise UserError(f"{host} is not an address of this machine; change --listen") from None
        name = f"{'UDP' if kind == socket.SOCK_DGRAM else 'TCP'} port {port}"
        problem = (
            "is in use"
            if error.errno == errno.EADDRINUSE
            else f"cannot be opened ({reason(error)})"
        )
        raise UserError(f"{name} {problem}; choose another with {flag}") from None
    link.setblocking(False)
    return link


def wanted(network: Network) -> Iterator[tuple[int, int, str]]:
    """Each port's number and kind, and what changes it."""
    if network.port:
        yield network.port, socket.SOCK_DGRAM, "--osc-port"
        yield network.port, socket.SOCK_STREAM, "--osc-port"
    for port in dict.fromkeys(network.more_ports):
        if port != network.port:
            yield port, socket.SOCK_DGRAM, "the setting vrcanvas-osc-more-ports"
    if network.vicon_port:
        yield network.vicon_port, socket.SOCK_DGRAM, "--vicon-port"
    for port in dict.fromkeys(network.face_ports):
        yield port, socket.SOCK_DGRAM, "the setting vrcanvas-face-port"


class Ports:
    """Opens the listening sockets and reads what has arrived on them, without blocking."""

    def __init__(
        self, network: Network, meter: Meter, serve_http: Callable[[socket.socket], None]
    ) -> None:
        """`serve_http` takes over the socket of each client that speaks HTTP."""
        self._network, self._meter, self._serve_http = network, meter, serve_http
        self._selector = selectors.DefaultSelector()
        self._clients: list[Connection] = []
        self._command_queues: list[socket.socket] = []
        self._losses, self._last_read = queues.Losses(), 0.0
        self.problems: list[str] = []  # with ports that the studio can do without
        self.open: dict[tuple[int, int], socket.socket] = {}  # by number and kind
        for port, kind, flag in wanted(network):
            try:
                self.open[port, kind] = bound(network.listen, port, kind, flag)
                self._selector.register(self.open[port, kind], selectors.EVENT_READ)
                if kind == socket.SOCK_DGRAM and port in (network.port, *network.more_ports):
                    for link in queues.split(self.open[port, kind])[1:]:
                        self._command_queues.append(link)
                        self._selector.register(link, selectors.EVENT_READ)
            except UserError as error:
                if "--listen" in str(error) or (network.insists and port == network.port):
                    self.close()
                    raise
                self.problems += [] if self.problems and flag in self.problems[-1] else [str(error)]

    def read(self, time: float) -> list[Arrival]:
        arrivals: list[Arrival] = []
        commands: list[tuple[tuple[int, ...], Arrival]] = []
        most = max(MOST_READ, round(READ_RATE * min(time - self._last_read, 0.5)))
        self._last_read = time
        if self._command_queues:  # no command waits behind the rest, so frames need not keep up
            most = MOST_READ
        for key, _ in self._selector.select(0) if self.open else ():
            link = key.data or key.fileobj
            if isinstance(link, Connection):
                arrivals += self._read_client(link, time)
            elif isinstance(link, socket.socket) and link.type == socket.SOCK_STREAM:
                self._accept(link)
            elif isinstance(link, socket.socket):
                if link in self._command_queues:
                    commands += self._drain(link, most)
                else:
                    arrivals += [arrival for _, arrival in self._drain(link, most)]
        if commands:
            commands.sort(key=lambda command: command[0])
            arrivals += [arrival for _, arrival in commands]
        return arrivals

    def _drain(self, link: socket.socket, most: int) -> Iterator[tuple[tuple[int, ...], Arrival]]:
        """Each packet, after the time at which it came if its queue keeps that."""
        self._meter.lose(self._losses.since_last_read(link))
        is_timed = link in self._command_queues
        for _ in range(most):
            try:
                time, data, sender = (
                    queues.receive_timed(link) if is_timed else ((), *link.recvfrom(65535))
                )
            except BlockingIOError:
                return
            except OSError:  # Windows reports here that an earlier reply found nobody
                continue
            if self._network.allows(sender[0]):
                yield time, Arrival(data, sender[:2], link)
            else:
                self._meter.reject("not allowed", sender[:2])

    def _accept(self, listener: socket.socket) -> None:
        with contextlib.suppress(OSError):
            link, sender = listener.accept()
            if not self._network.allows(sender[0]):
                self._meter.reject("not allowed", sender[:2])
                link.close()
                return
            self._clients.append(client := Connection(link, sender[:2]))
            self._selector.register(link, selectors.EVENT_READ, client)
            if len(self._clients) > MOST_CLIENTS:  # the first to go have never said anything
                self._drop(min(self._clients[:-1], key=lambda client: client.heard))

    def _read_client(self, client: Connection, time: float) -> list[Arrival]:
        if client.speaks_http():
            self._clients.remove(client)
            self._selector.unregister(client.socket)
            self._serve_http(client.socket)
            return []
        try:
            packets = client.read()
        except Rejected as fault:
            self._meter.reject(str(fault), client.sender)
            client.ending, packets = True, []
        client.heard = time if packets else client.heard
        return [Arrival(packet, client.sender, client) for packet in packets]

    def _drop(self, client: Connection) -> None:
        self._clients.remove(client)
        self._selector.unregister(client.socket)
        client.socket.close()

    def flush(self) -> None:
        for client in list(self._clients):
            if client.unsent:
                client.flush()
            if client.ending and not client.unsent:
                self._drop(client)

    def close(self) -> None:
        for queue in self._command_queues:
            queue.close()
        for link in (*self.open.values(), *(client.socket for client in self._clients)):
            link.close()
        self._selector.close()
