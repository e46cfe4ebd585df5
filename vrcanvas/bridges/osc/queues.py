"""Three queues behind one UDP port, so that no flood of other messages can crowd out a GO.

When a socket's queue is full the system drops whatever comes next, however much it matters. Linux
lets several sockets share a port, and sorts packets among them by a small program in classic BPF.
Other systems have one queue, but let it be large.
"""

import contextlib
import ctypes
import socket
import struct
import sys

TRACKING, COMMANDS, SHOW_CONTROL = range(3)
_SHOW_CONTROL = (b"go\0", b"stop\0", b"panic\0", b"blackout\0", b"freeze\0", b"cue/")
_PREFIXES = [(b"/vrcanvas/" + ending, SHOW_CONTROL) for ending in _SHOW_CONTROL]
_PREFIXES.append((b"/vrcanvas/", COMMANDS))
_STARTS = (0, 20)  # of a packet's first address: bare, or in a bundle

# From Linux's asm-generic/socket.h, linux/sock_diag.h and linux/filter.h. Python names none.
_SO_ATTACH_FILTER, _SO_TIMESTAMPNS, _SO_ATTACH_REUSEPORT_CBPF, _SO_MEMINFO = 26, 35, 51, 55
_MEMINFO = struct.Struct("II24xI")  # bytes that are queued, room for them, and packets dropped
_TIMESPEC = struct.Struct("ll")
_LOAD_LENGTH, _LOAD_WORD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x80, 0x20, 0x15, 0x35, 0x06
_UDP_HEADER, _WHOLE_PACKET = 8, 2**16


def queue_of(packet: bytes) -> int:
    for start in _STARTS:
        if packet.startswith(b"/vrcanvas/", start):
            return next(queue for prefix, queue in _PREFIXES if packet.startswith(prefix, start))
    return TRACKING


def _program(header: int, results: list[int]) -> list[tuple[int, int, int, int]]:
    """`queue_of`, for packets that begin with a `header`. It returns its queue's result.

    An instruction is its code, how many to skip if its test holds and if it fails, and a number.
    """
    program = []
    for start in (header + start for start in _STARTS):
        for prefix, queue in _PREFIXES:
            tests = [(_LOAD_LENGTH, 0, _IF_AT_LEAST, start + len(prefix))]
            for at in (*range(0, len(prefix) - 4, 4), len(prefix) - 4):
                word = int.from_bytes(prefix[at : at + 4])
                tests.append((_LOAD_WORD, start + at, _IF_EQUAL, word))
            for done, (load, source, test, wanted) in enumerate(tests, start=1):
                to_the_next_prefix = 2 * (len(tests) - done) + 1
                program += [(load, 0, 0, source), (test, 0, to_the_next_prefix, wanted)]
            program.append((_RETURN, 0, 0, results[queue]))
    return [*program, (_RETURN, 0, 0, results[TRACKING])]


def _attach(link: socket.socket, option: int, header: int, results: list[int]) -> None:
    program = _program(header, results)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    where = struct.pack("HP", len(program), ctypes.addressof(code))
    link.setsockopt(socket.SOL_SOCKET, option, where)


def split(first: socket.socket) -> list[socket.socket]:
    """A bound socket, and any others that now share its port, in the order of their queues.

    It was bound without sharing, so a port that is in use has been noticed, and a second studio
    will notice ours.
    """
    links = [first]
    if sys.platform != "linux":
        return links
    try:
        first.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        room = first.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF)
        for _ in (COMMANDS, SHOW_CONTROL):
            links.append(link := socket.socket(first.family, socket.SOCK_DGRAM))
            link.setblocking(False)
            link.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, room)
            link.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
            link.bind(first.getsockname())
        _attach(first, _SO_ATTACH_REUSEPORT_CBPF, 0, [TRACKING, COMMANDS, SHOW_CONTROL])
        # A broadcast goes to every socket, so each also turns away what is not for it.
        for queue, link in reversed(list(enumerate(links))):
            kept = [_WHOLE_PACKET if other == queue else 0 for other in range(len(links))]
            _attach(link, _SO_ATTACH_FILTER, _UDP_HEADER, kept)
    except OSError:  # some sandboxes have no BPF
        while len(links) > 1:
            links.pop().close()
    return links


def receive_timed(link: socket.socket) -> tuple[tuple[int, ...], bytes, tuple[str, int]]:
    """From a queue of commands: when a packet came, which keeps two queues' in order, and it."""
    data, notes, _, sender = link.recvmsg(65535, socket.CMSG_SPACE(_TIMESPEC.size))
    return _TIMESPEC.unpack(notes[0][2]) if notes else (), data, sender


class Losses:
    """Counts the packets that the system has dropped from a full queue. Only Linux says."""

    def __init__(self) -> None:
        self._drops: dict[socket.socket, int] = {}

    def since_last_read(self, link: socket.socket) -> int:
        """Ask just before each reading of its queue."""
        if sys.platform == "linux":
            with contextlib.suppress(OSError, struct.error):
                report = link.getsockopt(socket.SOL_SOCKET, _SO_MEMINFO, _MEMINFO.size)
                queued, room, drops = _MEMINFO.unpack(report)
                new, self._drops[link] = drops - self._drops.get(link, 0), drops
                # Broadcasts that were for another queue are among its drops too.
                return new if queued > room / 2 else 0
        return 0
