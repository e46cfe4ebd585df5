"""VMC senders: each one's bones as they arrive, and the pose that they make."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from vrcanvas.bridges.network import Address
from vrcanvas.bridges.osc.packets import Rejected, label
from vrcanvas.bridges.osc.profiles import AddressRule
from vrcanvas.controls import space
from vrcanvas.controls.signals import BodyPose, Reading, Signal, Tracker
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import SIDES
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.builtin import avatar, figure

MOST_SENDERS = 16
MOST_EXPRESSIONS = 256
SILENT = 1.0  # seconds after which a sender's place may go to another from the same machine
HIDDEN = -500.0  # metres; some senders put a lost performer far under the floor
SMALLEST_SCALE = 0.01  # of the root; anything less is a sender's filler
NORMAL_CALIBRATION = 0  # a sender's mode; the others are for mixed reality
_UNSCALED = (1.0, 1.0, 1.0, 0.0, 0.0, 0.0)
_NAMES = [avatar.vmc_name(name) for name in avatar.skeleton().names]
ROWS = {
    name.lower(): row
    for row, name in enumerate([*_NAMES, "LeftThumbMetacarpal", "RightThumbMetacarpal"])
}
ROOT = len(ROWS)
_PARTS = ("body", *SIDES)
_THUMBS = [(ROWS[f"{side}thumbmetacarpal"], *avatar.finger_joints(side)[:2]) for side in SIDES]
_SIGNS = np.zeros(ROOT + 1, np.int64)  # for each row, a bit for the part that it is a sign of
_SIGNS[[ROWS[name] for name in ("hips", "spine", "head", "leftupperarm", "rightupperarm")]] = 1
_SIGNS[avatar.finger_joints("left")], _SIGNS[avatar.finger_joints("right")] = 2, 4
_PLACED_ROWS = np.array([ROOT, 0, ROWS["leftlowerleg"], ROWS["leftfoot"]])  # 0 is the hips
_FACE_US = np.array([-1, -1, 1.0])  # a sender looks ahead, and a performer at the audience


@kernel
def _store(packet: Array, starts: Array, rows: Array, table: Array) -> int:
    """Seven big-endian floats from each start among a packet's words, if they make a pose."""
    swapped, faults = np.empty(7, np.uint32), 0
    values = swapped.view(np.float32)
    for bone, start in enumerate(starts):
        for i in range(7):
            word = packet[start + i]
            swapped[i] = (
                word >> 24 | word >> 8 & 0xFF00 | word << 8 & 0xFF0000 | (word & 0xFF) << 24
            )
        turn = values[3] ** 2 + values[4] ** 2 + values[5] ** 2 + values[6] ** 2
        if turn > 0.01 and turn + values[0] ** 2 + values[1] ** 2 + values[2] ** 2 < 1e18:
            for i in range(7):
                table[rows[bone], i] = values[i]
        else:
            faults += 1
    return faults


@kernel
def _unit_turns(table: Array, turning: Array, signs: Array, turns: Array) -> int:
    """Fill `turns` in our axes. Returns the signs of the rows that have been sent."""
    sent = 0
    for row in range(len(table)):
        x, y, z, w = table[row, 3], table[row, 4], table[row, 5], table[row, 6]
        size = math.sqrt(x * x + y * y + z * z + w * w)
        sent |= signs[row] if size else 0
        w, size = (w, size) if size else (1.0, 1.0)
        for axis in range(3):
            turns[row, axis] = (
                x * turning[0, axis] + y * turning[1, axis] + z * turning[2, axis]
            ) / size
        turns[row, 3] = w / size
    return sent


@functools.cache
def _parts(bits: int) -> tuple[str, ...]:
    return tuple(part for bit, part in enumerate(_PARTS) if bits >> bit & 1)


def _scale_and_offset(values: Sequence[Any]) -> Sequence[float]:
    """The six numbers that VMC 2.1 adds to the root, or ones that change nothing."""
    usable = len(values) == 6 and all(
        isinstance(value, int | float) and abs(value) < 1e9 for value in values
    )
    return values if usable and min(values[:3]) >= SMALLEST_SCALE else _UNSCALED


class VmcSender:
    """One program's stream: the newest of its bones, root and expressions."""

    def __init__(self, name: str, rule: AddressRule) -> None:
        self.name, self.heard, self.packets = name, 0.0, 0
        self.owner: Address = ("", 0)
        self._rule = rule
        self._table = np.zeros((ROOT + 1, 7), np.float32)  # a bone that was never sent stays zero
        self._fresh = self._lost = self._applies = False
        self._scale_and_offset: Sequence[float] = _UNSCALED  # in the sender's axes
        self._calibration_mode: int | None = None
        self._pending: dict[str, float] = {}
        self._applied: dict[str, float] = {}
        self._turning = np.ascontiguousarray(rule.axes.handedness * rule.axes.matrix.T * _FACE_US)
        self._facing = space.about(space.UP, math.radians(rule.options["facing"]))

    def set_bones(self, packet: Array, starts: Array, rows: Array) -> int:
        """Returns how many of them were no pose."""
        self._fresh = True
        return _store(packet, starts, rows, self._table)

    def hear(self, kind: str, arguments: Sequence[Any]) -> None:
        if kind in ("bone", "root"):
            if math.hypot(*arguments[4:8]) < 0.1:
                raise Rejected("not a rotation")
            if (row := ROOT if kind == "root" else ROWS.get(arguments[0].lower())) is not None:
                self._table[row], self._fresh = arguments[1:8], True
            if kind == "root":
                self._scale_and_offset = _scale_and_offset(arguments[8:14])
        elif kind == "expression" and len(self._pending) < MOST_EXPRESSIONS:
            self._pending[label(arguments[0])] = float(arguments[1])
        elif kind == "apply":
            self._applies = True
            self._commit()
        elif kind == "status":
            self._lost = len(arguments) > 3 and arguments[3] == 0
            if len(arguments) > 2:
                self._calibration_mode = arguments[2]

    def _commit(self) -> None:
        if len(self._applied) < MOST_EXPRESSIONS:
            self._applied |= self._pending
        self._pending = {}

    def take(self) -> Iterator[Signal]:
        if not self._applies:  # gloves send their buttons as expressions, and may never apply them
            self._commit()
        profile, applied, self._applied = self._rule.profile, self._applied, {}
        for name, value in applied.items():
            aliases = profile.aliases.get(name.lower(), ())
            buttons = [f"{profile.dialect}/{alias}" for alias in aliases if "/" in alias]
            for control in buttons or [f"{self.name}/{name}"]:
                yield Reading(control, value)
        if self._fresh:
            self._fresh = False
            yield self._pose()

    def _in_the_room(self) -> tuple[Vector, Vector, float]:
        """The root's position, the hips' from it, and the leg's length, in metres.

        For mixed reality a sender says how it scaled and moved the real room to fit its avatar.
        EVMC4U, the reference receiver, undoes that unless the calibration is a normal one.
        """
        places, in_metres = self._table.take(_PLACED_ROWS, 0), self._rule.axes.position
        if self._calibration_mode != NORMAL_CALIBRATION and self._scale_and_offset is not _UNSCALED:
            places = places[:, :3].astype(float)
            places[0] -= self._scale_and_offset[3:]
            places /= self._scale_and_offset[:3]
        root, hips, thigh, shin = map(in_metres, places.tolist())
        return root, hips, math.hypot(*thigh) + math.hypot(*shin)

    def _pose(self) -> BodyPose | Tracker:
        table = self._table
        turns = np.empty((len(table), 4), np.float32)
        sent = _unit_turns(table, self._turning, _SIGNS, turns)
        for metacarpal, first, second in _THUMBS:
            if table[metacarpal, 6]:  # VRM 1 names a thumb's bones one further in
                turns[[first, second]] = turns[[metacarpal, first]]

        (x, y, z), (i, j, k), leg = self._in_the_room()
        if self._lost or z < HIDDEN:
            return Tracker(self.name)
        # Its travel is scaled from its own legs to ours, if it says how long they are.
        ratio = (figure.THIGH + figure.SHIN) / leg if 0.1 < leg < 3 else 1.0
        turn = space.multiply(self._facing, turns[ROOT].tolist())
        hips = space.rotate(turn, (-i, -j, k if i or j or k else figure.HIP_HEIGHT / ratio))
        position = space.scaled(space.add(space.rotate(self._facing, (-x, -y, z)), hips), ratio)
        turns[0] = space.multiply(turn, turns[0].tolist())
        return BodyPose(self.name, position, turns[: len(_NAMES)], _parts(sent))


class Senders:
    """Each socket that streams is a sender. Tools that open one for each message count as one."""

    def __init__(self) -> None:
        self.all: list[VmcSender] = []
        self._known: dict[Address, VmcSender] = {}

    def at(self, address: Address, rule: AddressRule, time: float, alone: bool) -> VmcSender:
        """`alone` is whether this came as a single message."""
        sender = self._known.get(address)
        if sender is None or sender.owner != address:
            stray = alone and sender is None
            free = (
                candidate
                for candidate in self.all
                if candidate.owner[0] == address[0]
                and (time - candidate.heard > SILENT or (stray and candidate.packets == 1))
            )
            sender = next(free, None) or self._add(rule)
            sender.owner, sender.packets, self._known[address] = address, 0, sender
            if len(self._known) > 4 * MOST_SENDERS:
                self._known = {known.owner: known for known in self.all}
        sender.heard, sender.packets = time, sender.packets + 1
        return sender

    def _add(self, rule: AddressRule) -> VmcSender:
        if len(self.all) == MOST_SENDERS:
            raise Rejected("too many senders")
        self.all.append(VmcSender(f"{rule.profile.dialect} {len(self.all) + 1}", rule))
        return self.all[-1]
