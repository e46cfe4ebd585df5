"""The OSC bridge as the frame loop sees it: events before a step, and sending after it."""

import contextlib
import socket
from collections import Counter
from collections.abc import Iterable

from pythonosc.osc_message_builder import build_msg

from vrcanvas.bridges.network import Address, Network
from vrcanvas.bridges.osc import profiles, query, queues
from vrcanvas.bridges.osc.connections import Connection
from vrcanvas.bridges.osc.cue_messages import CueMessages
from vrcanvas.bridges.osc.decoder import Decoder
from vrcanvas.bridges.osc.ports import Arrival, Ports
from vrcanvas.bridges.osc.streams import Streams
from vrcanvas.bridges.phones import face_packets, receiver
from vrcanvas.editor.messages import (
    FLOOD,
    NO_TICKET,
    Command,
    Effect,
    Event,
    Listening,
    Refusal,
    Reply,
)
from vrcanvas.editor.remote import PREFIX, Remote
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.show.cue import Outgoing

WORK_RATE, WORK_BURST = 40_000, 3000  # messages a second, and at once, that are read
MOST_COMMANDS = 200  # in a frame, and as many again of show control
QTM_RETRY = 2.0  # seconds of silence after which it is asked again
PHONE_RETRY = 2.0  # and a phone


def _plain(argument: object) -> object:
    return argument[:256] if isinstance(argument, str) else argument


class Bridge:
    """Connects the studio to OSC: it reads input before each step and sends output after it."""

    def __init__(self, network: Network) -> None:
        self._network = network
        problems: list[str] = []
        self._decoder = Decoder(profiles.load(problems))
        self._query = query.Service(network)
        self._ports = Ports(network, self._decoder.meter, self._query.server.adopt)
        self._streams, self._cue_messages = Streams(network), CueMessages()
        self._vicon = self._ports.open.get((network.vicon_port or 0, socket.SOCK_DGRAM))
        self._phones = receiver.PhoneReceiver(self._decoder.meter)
        opened = (self._ports.open.get((port, socket.SOCK_DGRAM)) for port in network.face_ports)
        self._face_links = [link for link in opened if link]
        # When each phone is next to be asked. None is, if its answer could not be heard.
        self._phones_due = dict.fromkeys(network.phones if self._face_links else (), 0.0)
        announces = network.is_open and (network.port, socket.SOCK_STREAM) in self._ports.open
        self._announcement = query.Announcement(network) if announces else None
        if announces:  # gear is then likely to ask, so the library is loaded before the show
            self._query.server.start()
        self._asked: list[Arrival] = []  # this frame's commands, by their tickets
        self._taken: Counter[int] = Counter()  # and how many there are of each queue
        self._time, self._allowance, self._qtm_due = 0.0, float(WORK_BURST), 0.0
        self._news: list[Event] = [
            Notice(problem, True) for problem in problems + self._ports.problems
        ]
        self._news.append(
            Listening(network.listen, list(dict.fromkeys(port for port, _ in self._ports.open)))
        )

    def poll(self, time: float) -> list[Event]:
        events, self._news, self._asked = self._news, [], []
        self._taken.clear()
        decoder, arrivals = self._decoder, self._ports.read(time)
        self._allowance = min(self._allowance + WORK_RATE * (time - self._time), WORK_BURST)
        self._time, decoder.work = time, 0
        if len(arrivals) > 20:  # the quiet are heard first, so that a flood drowns only itself
            counts = Counter(arrival.sender for arrival in arrivals)
            arrivals.sort(key=lambda arrival: counts[arrival.sender])
        spare = dict.fromkeys((queues.COMMANDS, queues.SHOW_CONTROL), MOST_COMMANDS)
        for arrival in arrivals:
            if decoder.work >= self._allowance:
                queue = queues.queue_of(arrival.data)
                if not (spare.get(queue) and len(arrival.data) < 256):
                    decoder.meter.reject(FLOOD, arrival.sender)
                    continue
                spare[queue] -= 1
            events += self._commands(arrival, time)
        self._allowance = max(self._allowance - decoder.work, -WORK_BURST / 10)
        if arrivals:
            events += [*decoder.take(), *self._phones.take()]
        return [*events, *decoder.meter.report(time)]

    def _commands(self, arrival: Arrival, time: float) -> list[Command]:
        data, sender, link = arrival
        if link is self._vicon:
            self._decoder.feed_vicon(data, sender, time)
            return []
        if link in self._face_links:
            self._hear_phone(data, sender, time)
            return []
        if self._network.qtm and sender[0] == self._network.qtm[0] and b"/qtm/data" in data[:40]:
            self._qtm_due = time + QTM_RETRY
        commands = []
        for address, _, arguments in self._decoder.feed(data, sender, time):
            queue = queues.queue_of(f"{address}\0".encode())
            self._taken[queue] += 1
            if self._taken[queue] > MOST_COMMANDS:
                self._decoder.meter.reject(FLOOD, sender)
                continue
            commands.append(
                Command(
                    address.removeprefix(PREFIX),
                    _plain(next(iter(arguments), None)),
                    len(self._asked),
                )
            )
            self._asked.append(arrival)
        return commands

    def _hear_phone(self, data: bytes, sender: Address, time: float) -> None:
        self._decoder.work += receiver.WORK
        self._phones.feed(data, sender, time)
        for phone in self._phones_due:
            if phone[0] == sender[0]:
                self._phones_due[phone] = time + PHONE_RETRY

    def send(
        self, effects: Iterable[Effect], remote: Remote, frame: Frame, wardrobe: Wardrobe
    ) -> None:
        for effect in effects:
            if isinstance(effect, Outgoing):
                self._cue_messages.send(effect)
            elif isinstance(effect, Reply | Refusal) and effect.ticket == NO_TICKET:
                continue
            elif isinstance(effect, Reply):
                _, sender, link = self._asked[effect.ticket]
                value = () if effect.value is None else effect.value
                values = list(value) if isinstance(value, tuple) else [value]
                packet = build_msg(PREFIX + effect.address, values).dgram
                if isinstance(link, Connection):
                    link.send(packet)
                else:
                    with contextlib.suppress(OSError):
                        link.sendto(packet, sender)
            elif isinstance(effect, Refusal):
                self._decoder.meter.reject(
                    effect.fault, self._asked[effect.ticket].sender, PREFIX + effect.address
                )
        self._query.update(remote)
        self._streams.update(frame, wardrobe, self._time)
        self.keep_up()

    def keep_up(self) -> None:
        """Once a frame: ask the senders that must be asked, and gather what has gone wrong."""
        self._ports.flush()
        if self._network.qtm and self._time >= self._qtm_due:
            self._qtm_due = self._time + QTM_RETRY
            start = next(
                (
                    r.profile.start
                    for r in self._decoder.dialects.rules
                    if r.profile.dialect == "qtm"
                ),
                [],
            )
            self._tell_qtm(f"Connect {self._network.port}", *start)
        for phone, due in self._phones_due.items():
            if self._time >= due:
                self._phones_due[phone] = self._time + PHONE_RETRY
                self._streams.send(face_packets.REQUEST, phone)
        if self._announcement and self._announcement.problem:
            self._streams.problems.append(self._announcement.problem)
            self._announcement.problem = None
        for problems in (self._streams.problems, self._cue_messages.problems):
            while problems:
                self._news.append(Notice(problems.pop(0), True))

    def _tell_qtm(self, *commands: str) -> None:
        for command in commands if self._network.qtm else ():
            assert self._network.qtm
            self._streams.send(build_msg("/qtm", command).dgram, self._network.qtm)

    def close(self) -> None:
        self._tell_qtm("StreamFrames Stop", "Disconnect")
        self._streams.close()
        self._cue_messages.close()
        self._ports.close()
        self._query.server.close()
        if self._announcement:
            self._announcement.close()
