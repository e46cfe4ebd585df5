"""From packets to signals and commands. No packet can make it raise, or hold more than a bound."""

import struct
import time as clock
from typing import NamedTuple

import numpy as np

from vrcanvas.bridges.network import Address
from vrcanvas.bridges.osc import packets, vmc
from vrcanvas.bridges.osc.dialects import Dialects
from vrcanvas.bridges.osc.packets import Message, Rejected, Span
from vrcanvas.bridges.osc.profiles import SIGNATURES, AddressRule
from vrcanvas.bridges.osc.traffic import Meter
from vrcanvas.bridges.osc.vmc_buttons import Buttons
from vrcanvas.controls.signals import Signal
from vrcanvas.editor.remote import PREFIX
from vrcanvas.kernels import Array

NTP_EPOCH = 2_208_988_800  # seconds from 1900 to 1970
AHEAD = 2.0  # seconds by which a command's timetag may be ahead of our clock
MOST_LAYOUTS = 64
VICON = "/vicon/udp"  # the address under which its profile knows the object stream
_VICON_ITEM = struct.Struct("<BH24s6d")


class _Layout(NamedTuple):
    """A sender's bundles differ only in their numbers, so its bones can be read in one step."""

    fixed: Array  # the words that must be as they were
    expected: bytes
    rule: AddressRule
    rows: Array  # (bones,)
    starts: Array  # (bones,): the words at which their numbers begin
    others: list[Span]
    timetags: list[int]


class Decoder:
    """Turns incoming packets into input signals and commands for the studio."""

    def __init__(self, rules: list[AddressRule]) -> None:
        self.dialects, self.meter = Dialects(rules), Meter()
        self._senders = vmc.Senders()
        self._buttons = Buttons(self.dialects.read)
        self._time = 0.0  # of the last packet
        self._layouts: dict[int, list[_Layout]] = {}  # by the packet's length
        self.work = 0  # messages read one by one; a bundle of a known layout counts as a few

    def feed(self, data: bytes, sender: Address, time: float) -> list[Message]:
        """Returns the commands in it."""
        heard, commands, bones = self.meter.packet(sender, time), [], []
        self.work += 1
        self._time = time
        try:
            if layout := self._known(data):
                spans, timetags = layout.others, layout.timetags
                self._set_bones(layout, data, sender, time)
                heard.add(layout.rule.profile.dialect)
            else:
                spans, timetags = packets.split(data)
        except Rejected as fault:
            self.meter.reject(str(fault), sender)
            self.work += len(data) // 100
            return []
        for span in spans:
            address = ""
            try:
                message = packets.message(data, *span)
                address, self.work = message.address, self.work + 1 + len(message.tags) // 16
                if address.startswith(PREFIX + "/"):
                    commands.append(self._command(message, data, timetags))
                    heard.add("commands")
                elif rule := self._signal(message, sender, time, not timetags):
                    heard.add(rule.profile.dialect)
                    if rule.kind == "bone" and message.tags == SIGNATURES["bone"]:
                        bones.append((span, rule, message.arguments[0]))
                else:
                    heard.add("controls")
            except Rejected as fault:
                self.meter.reject(str(fault), sender, address)
                self.work += 1
        if not layout and len(bones) > 3:
            self._learn(data, spans, timetags, bones)
        return commands

    def _command(self, message: Message, data: bytes, timetags: list[int]) -> Message:
        # Trackers fill timetags from unrelated clocks, but a command for later must not act now.
        due = max((int.from_bytes(data[at : at + 4]) for at in timetags), default=0)
        if due > NTP_EPOCH + clock.time() + AHEAD:
            raise Rejected("future timetag")
        if message.arguments and not isinstance(message.arguments[0], str | None):
            packets.require_numbers(message.arguments[:1])
        return message

    def _signal(
        self, message: Message, sender: Address, time: float, alone: bool
    ) -> AddressRule | None:
        dialects, arguments = self.dialects, message.arguments
        if (found := dialects.rule_for(message)) is None:
            dialects.unknown(message)
            return None
        rule, named = found
        if rule.kind == "tracker":
            dialects.tracker(rule, named, arguments)
        elif rule.kind == "button":
            self._buttons.hear(rule.profile, arguments, time)
        elif rule.kind == "parameters":
            dialects.parameters(rule, arguments[0])
        elif rule.kind != "ignore":
            self._senders.at(sender, rule, time, alone).hear(rule.kind, arguments)
        return rule

    def _known(self, data: bytes) -> _Layout | None:
        for layout in self._layouts.get(len(data), ()):
            if np.frombuffer(data, np.uint32).take(layout.fixed).tobytes() == layout.expected:
                return layout
        return None

    def _set_bones(self, layout: _Layout, data: bytes, sender: Address, time: float) -> None:
        body, words = self._senders.at(sender, layout.rule, time, False), np.frombuffer(data, "<u4")
        self.work += 4
        if faults := body.set_bones(words, layout.starts, layout.rows):
            self.meter.reject("NaN or huge", sender, count=faults)

    def _learn(
        self,
        data: bytes,
        spans: list[Span],
        timetags: list[int],
        bones: list[tuple[Span, AddressRule, str]],
    ) -> None:
        rows = {}  # by where each one's numbers begin
        for (start, end), _, name in bones:
            numbers = end - 28
            padded = name.encode() + b"\0" * (4 - len(name.encode()) % 4)
            if name.lower() in vmc.ROWS and data.endswith(
                b",sfffffff\0\0\0" + padded, start, numbers
            ):
                rows[numbers] = vmc.ROWS[name.lower()]
        others = [span for span in spans if span[1] - 28 not in rows]
        free = np.zeros(len(data) // 4, bool)
        starts = np.array(list(rows), np.intp) // 4
        free[starts[:, None] + np.arange(7)] = True
        for start, end in (*((at, at + 8) for at in timetags), *((a + 4, b) for a, b in others)):
            free[start // 4 : end // 4] = True
        fixed = np.flatnonzero(~free)
        expected = np.frombuffer(data, np.uint32).take(fixed).tobytes()
        layout = _Layout(
            fixed,
            expected,
            bones[0][1],
            np.array(list(rows.values()), np.intp),
            starts,
            others,
            timetags,
        )
        if len(self._layouts) >= MOST_LAYOUTS:
            self._layouts.clear()
        self._layouts[len(data)] = [layout, *self._layouts.get(len(data), ())][:4]

    def feed_vicon(self, data: bytes, sender: Address, time: float) -> None:
        """Vicon's object stream, which is not OSC."""
        self.meter.packet(sender, time).add("vicon")
        count = data[4] if len(data) > 4 else 1
        self.work += 1 + min(count, 13)
        if not 5 + count * _VICON_ITEM.size <= len(data) <= 1024:
            self.meter.reject("not Vicon's stream", sender)
            return
        for _, size, name, *pose in _VICON_ITEM.iter_unpack(data[5 : 5 + count * _VICON_ITEM.size]):
            try:
                if size != _VICON_ITEM.size - 3:
                    raise Rejected("not Vicon's stream")
                text = name.partition(b"\0")[0].decode(errors="replace")
                self._signal(Message(VICON, "", (text, *pose)), sender, time, True)
            except Rejected as fault:
                self.meter.reject(str(fault), sender)

    def take(self) -> list[Signal]:
        self._buttons.let_go(self._time)
        return [
            *self.dialects.take(),
            *(signal for sender in self._senders.all for signal in sender.take()),
        ]
