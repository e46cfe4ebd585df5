"""Tells phones apart, and makes signals of the newest face from each."""

from dataclasses import dataclass, field

import numpy as np

from vrcanvas.bridges.network import Address
from vrcanvas.bridges.osc.packets import Rejected
from vrcanvas.bridges.osc.traffic import Meter
from vrcanvas.bridges.phones import face_packets
from vrcanvas.bridges.phones.face_packets import PhoneFrame
from vrcanvas.controls import arkit
from vrcanvas.controls.signals import Reading, Signal, Tracker
from vrcanvas.kernels import Array

WORK = 4  # OSC messages that take as long to read as one face does
FORGOTTEN = 10.0  # seconds of silence after which a phone's number can go to another


@dataclass
class _Phone:
    name: str
    heard: float = 0.0
    newest: PhoneFrame | None = None  # that has not been taken
    given: Array = field(default_factory=lambda: np.full(len(arkit.SHAPES), -1.0))


class PhoneReceiver:
    """Numbers the phones as they are first heard. One whose app restarts keeps its number."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._phones: dict[bytes | str, _Phone] = {}  # by device, or else by host

    def feed(self, data: bytes, sender: Address, time: float) -> None:
        apps = self._meter.packet(sender, time)
        try:
            if (frame := face_packets.read(data)) is None:
                apps.add(face_packets.LIVE_LINK)
                return
            apps.add(frame.app)
            phone = self._phone(frame.device or sender[0], time)
            phone.newest, phone.heard = frame, time
        except Rejected as fault:
            self._meter.reject(str(fault), sender)

    def _phone(self, key: bytes | str, time: float) -> _Phone:
        phones = self._phones
        if key in phones:
            return phones[key]
        if len(phones) < arkit.MOST_FACES:
            phones[key] = _Phone(f"{arkit.DIALECT} {len(phones) + 1}")
            return phones[key]
        quietest = min(phones, key=lambda other: phones[other].heard)
        if time - phones[quietest].heard < FORGOTTEN:
            raise Rejected("too many faces")
        phones[key] = phones.pop(quietest)
        return phones[key]

    def take(self) -> list[Signal]:
        """The shapes that have changed, and each head that has been heard."""
        signals: list[Signal] = []
        for phone in self._phones.values():
            if phone.newest is None:
                continue
            shapes = phone.newest.shapes.round(3)
            signals += [
                Reading(f"{phone.name}/{arkit.SHAPES[row]}", float(shapes[row]))
                for row in np.flatnonzero(shapes != phone.given).tolist()
            ]
            signals.append(Tracker(f"{phone.name}/{arkit.HEAD}", None, phone.newest.head))
            phone.newest, phone.given = None, shapes
        return signals
