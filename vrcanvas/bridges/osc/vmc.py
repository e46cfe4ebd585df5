"""VMC senders: each one's bones as they arrive, and the pose that they make."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from vrcanvas.bridges.network import Address
from vrcanvas.bridges.osc.packets import Rejected, label
from vrcanvas.bridges.osc.profiles import Rule
from vrcanvas.controls import space
from vrcanvas.controls.signals import BodyPose, Reading, Signal, Tracker
from vrcanvas.controls.state import SIDES
from vrcanvas.kernels import Array
from vrcanvas.motion.builtin import avatar, figure

MOST_SENDERS = 16
MOST_EXPRESSIONS = 256
SILENT = 1.0  # seconds after which a sender's place may go to another from the same machine
HIDDEN = -500.0  # metres; some senders put a lost performer far under the floor
_NAMES = [avatar.vmc_name(name) for name in avatar.skeleton().names]
ROWS = {
    name.lower(): row
    for row, name in enumerate([*_NAMES, "LeftThumbMetacarpal", "RightThumbMetacarpal"])
}
ROOT = len(ROWS)
_FINGER_ROWS = {side: avatar.finger_joints(side) for side in SIDES}
_TRUNK_ROWS = [ROWS[name] for name in ("hips", "spine", "head", "leftupperarm", "rightupperarm")]
_LEG_ROWS = [ROWS["leftlowerleg"], ROWS["leftfoot"]]
_FACE_US = np.array([-1, -1, 1.0])  # a sender looks ahead, and a performer at the audience


class Sender:
    def __init__(self, name: str, rule: Rule) -> None:
        self.name, self.heard, self.packets = name, 0.0, 0
        self.owner: Address = ("", 0)
        self._rule = rule
        self._table = np.zeros((ROOT + 1, 7), np.float32)  # a bone that was never sent stays zero
        self._fresh = self._lost = self._applies = False
        self._pending: dict[str, float] = {}
        self._applied: dict[str, float] = {}
        self._turning = np.eye(4, dtype=np.float32)
        self._turning[:3, :3] = rule.axes.handedness * rule.axes.matrix.T * _FACE_US
        self._facing = space.about(space.UP, math.radians(rule.options["facing"]))

    def set_bones(self, rows: Array, values: Array) -> int:
        """From (n, 7) positions and turns. Returns how many of them were no pose."""
        with np.errstate(all="ignore"):
            squares = values * values
            good = (squares.sum(axis=1) < 1e9) & (squares[:, 3:].sum(axis=1) > 0.01)
        faults = len(good) - int(np.count_nonzero(good))
        self._table[rows[good] if faults else rows] = values[good] if faults else values
        self._fresh = True
        return faults

    def hear(self, kind: str, arguments: Sequence[Any]) -> None:
        if kind in ("bone", "root"):
            if math.hypot(*arguments[4:8]) < 0.1:
                raise Rejected("not a rotation")
            if (row := ROOT if kind == "root" else ROWS.get(arguments[0].lower())) is not None:
                self._table[row], self._fresh = arguments[1:8], True
        elif kind == "expression" and len(self._pending) < MOST_EXPRESSIONS:
            self._pending[label(arguments[0])] = float(arguments[1])
        elif kind == "apply":
            self._applies = True
            self._commit()
        elif kind == "status":
            self._lost = len(arguments) > 3 and arguments[3] == 0

    def _commit(self) -> None:
        if len(self._applied) < MOST_EXPRESSIONS:
            self._applied |= self._pending
        self._pending = {}

    def take(self) -> Iterator[Signal]:
        if not self._applies:  # gloves send their buttons as expressions, and may never apply them
            self._commit()
        profile, applied, self._applied = self._rule.profile, self._applied, {}
        for name, value in applied.items():
            alias = profile.aliases.get(name.lower())
            yield Reading(
                f"{profile.dialect}/{alias}" if alias and "/" in alias else f"{self.name}/{name}",
                value,
            )
        if self._fresh:
            self._fresh = False
            yield self._pose()

    def _pose(self) -> BodyPose | Tracker:
        table, axes = self._table, self._rule.axes
        turns = table[:, 3:] @ self._turning
        sizes = np.sqrt((turns * turns).sum(axis=1))
        sent = (sizes > 0).tolist()
        turns /= np.maximum(sizes, 1e-9)[:, None]
        turns[:, 3] += sizes == 0
        parts = ["body"] * any(sent[row] for row in _TRUNK_ROWS)
        for side, rows in _FINGER_ROWS.items():
            if sent[
                metacarpal := ROWS[f"{side}thumbmetacarpal"]
            ]:  # VRM 1 names them one further in
                turns[rows[:2]] = turns[[metacarpal, rows[0]]]
            parts += [side] * any(sent[row] for row in rows)

        (x, y, z), (i, j, k) = (axes.position(table[row].tolist()) for row in (ROOT, 0))
        if self._lost or z < HIDDEN:
            return Tracker(self.name)
        # Its travel is scaled from its own legs to ours, if it says how long they are.
        leg = axes.metres * sum(math.hypot(*bone) for bone in table[_LEG_ROWS, :3].tolist())
        ratio = (figure.THIGH + figure.SHIN) / leg if 0.1 < leg < 3 else 1.0
        root = space.Placement((-x, -y, z), tuple(turns[ROOT].tolist()))
        hips = space.Placement(
            (-i, -j, k if i or j or k else figure.HIP_HEIGHT / ratio), tuple(turns[0].tolist())
        )
        position, turns[0], _ = space.Placement(rotation=self._facing, scale=ratio).carrying(
            root.carrying(hips)
        )
        return BodyPose(self.name, position, turns[: len(_NAMES)], tuple(parts))


class Senders:
    """Each socket that streams is a sender. Tools that open one for each message count as one."""

    def __init__(self) -> None:
        self.all: list[Sender] = []
        self._known: dict[Address, Sender] = {}

    def at(self, address: Address, rule: Rule, time: float, alone: bool) -> Sender:
        """`alone` is whether this came as a single message."""
        sender = self._known.get(address)
        if sender is None or sender.owner != address:
            stray = alone and sender is None
            free = (
                own
                for own in self.all
                if own.owner[0] == address[0]
                and (time - own.heard > SILENT or (stray and own.packets == 1))
            )
            sender = next(free, None) or self._add(rule)
            sender.owner, sender.packets, self._known[address] = address, 0, sender
            if len(self._known) > 4 * MOST_SENDERS:
                self._known = {own.owner: own for own in self.all}
        sender.heard, sender.packets = time, sender.packets + 1
        return sender

    def _add(self, rule: Rule) -> Sender:
        if len(self.all) == MOST_SENDERS:
            raise Rejected("too many senders")
        self.all.append(Sender(f"{rule.profile.dialect} {len(self.all) + 1}", rule))
        return self.all[-1]
