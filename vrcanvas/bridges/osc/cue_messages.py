"""Sends cues' messages, off the frame's thread: looking up a host can take seconds."""

import socket
from concurrent.futures import ThreadPoolExecutor

from pythonosc.osc_message_builder import build_msg

from vrcanvas.bridges.network import destination, family_of
from vrcanvas.errors import reason
from vrcanvas.show.cue import Outgoing


class CueMessages:
    """Sends the OSC messages of cues in the background, with a queue for each destination."""

    def __init__(self) -> None:
        self._queues: dict[str, ThreadPoolExecutor] = {}  # so that one lost host delays no other
        self.problems: list[str] = []

    def send(self, message: Outgoing) -> None:
        if message.to not in self._queues:
            self._queues[message.to] = ThreadPoolExecutor(1, "cue messages")
        self._queues[message.to].submit(self._send, message)

    def _send(self, message: Outgoing) -> None:
        try:
            to = destination(message.to)
            with socket.socket(family_of(to[0]), socket.SOCK_DGRAM) as link:
                link.sendto(build_msg(message.address, list(message.arguments)).dgram, to)
        except (OSError, ValueError) as error:
            self.problems.append(
                f"{message.address} was not sent to {message.to}: {reason(error)}."
            )

    def close(self) -> None:
        for queue in self._queues.values():
            queue.shutdown(wait=False)
