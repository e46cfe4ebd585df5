"""Motion out: performers as VMC, and as plain joint positions."""

import contextlib
import socket
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from pythonosc.osc_message_builder import build_msg

from vrcanvas.bridges.network import Address, Network, family_of
from vrcanvas.bridges.osc.packets import BUNDLE
from vrcanvas.kernels import Array
from vrcanvas.motion.builtin import avatar, figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.stage.stage import Stage
from vrcanvas.studio.remote import PREFIX, address_part

RATE = 60.0
LARGEST = 8000  # bytes; some receivers read no more than 8,192
MOST_PLANS = 128
_NOW = (1).to_bytes(8)
# A performer faces −Y with their left at +X. In Unity they face +Z with their left at −X.
_TO_UNITY = np.array([[-1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32)
_TO_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32)


class Template:
    """Bundles that are built once, and then only have their floats replaced."""

    def __init__(self, messages: Sequence[tuple[str, Sequence[Any], int]]) -> None:
        """Each is an address, its fixed arguments, and how many floats follow those."""
        slots: list[int] = []
        data, self._cuts = bytearray(BUNDLE + _NOW), [0]
        for address, fixed, count in messages:
            packet = build_msg(address, [*fixed, *[0.0] * count]).dgram
            if len(data) - self._cuts[-1] + len(packet) + 4 > LARGEST:
                self._cuts.append(len(data))
                data += BUNDLE + _NOW
            data += len(packet).to_bytes(4) + packet
            slots += range(len(data) // 4 - count, len(data) // 4)
        self._data, self._slots = data, np.array(slots, np.intp)

    def filled(self, values: Array) -> list[bytes]:
        np.frombuffer(self._data, ">f4")[self._slots] = values
        ends = [*self._cuts[1:], len(self._data)]
        return [bytes(self._data[a:b]) for a, b in zip(self._cuts, ends, strict=True)]


class _Vmc(NamedTuple):
    retargeting: Retargeting
    rows: Array  # of the bones that are sent
    offsets: Array  # theirs, in Unity's axes
    dials: list[int]
    template: Template


def _vmc_plan(skeleton: Skeleton) -> _Vmc | None:
    if skeleton.anatomy is None or skeleton.anatomy.on_all_fours:
        return None
    target = avatar.skeleton()
    retargeting = Retargeting(skeleton, target)
    # Eyes, jaw and fingers that it does not have are left to the receiver.
    rows = np.flatnonzero(
        retargeting.driven | (np.arange(len(target.names)) < len(figure.joints()))
    )
    shapes = {dial.name: index for index, dial in enumerate(skeleton.dials) if dial.kind == "shape"}
    messages: list[tuple[str, Sequence[Any], int]] = [("OK", [1], 0), ("T", [], 1)]
    messages.append(("Root/Pos", ["root", *[0.0] * 6, 1.0], 0))
    messages += [("Bone/Pos", [avatar.vmc_name(target.names[row])], 7) for row in rows]
    messages += [("Blend/Val", [name], 1) for name in shapes] + [("Blend/Apply", [], 0)] * bool(
        shapes
    )
    template = Template([(f"/VMC/Ext/{address}", *rest) for address, *rest in messages])  # type: ignore[misc]
    return _Vmc(
        retargeting, rows, target.offsets[rows] @ _TO_UNITY, list(shapes.values()), template
    )


def _joints_plan(skeleton: Skeleton, number: int) -> Template:
    return Template(
        [(f"{PREFIX}/joints/{number}/{address_part(name)}", [], 3) for name in skeleton.names]
    )


class Streams:
    def __init__(self, network: Network) -> None:
        self._network, self._due = network, 0.0
        self._sockets: dict[int, socket.socket] = {}
        self._planner = ThreadPoolExecutor(1)
        self._plans: dict[tuple[bytes, int], Future[Any]] = {}
        self._told: set[str] = set()
        self.problems: list[str] = []

    def _plan(self, skeleton: Skeleton, number: int) -> Future[Any]:
        """For that performer's joints, or with number 0 for VMC."""
        if (key := (skeleton.fingerprint, number)) not in self._plans:
            if len(self._plans) == MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            planner = self._planner
            self._plans[key] = (
                planner.submit(_joints_plan, skeleton, number)
                if number
                else planner.submit(_vmc_plan, skeleton)
            )
        return self._plans[key]

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self.problems.append(problem)

    def _vmc(self, stage: Stage, number: int, time: float) -> list[bytes]:
        if 0 < len(stage.shown) < number:
            self._tell(f"There is no performer {number} to send as VMC; add one.")
        for key in list(stage.shown)[number - 1 : number]:
            skeleton = stage.shown[key].act.clip.skeleton
            if not (planned := self._plan(skeleton, 0)).done():
                break
            if (plan := planned.result()) is None:
                self._tell(f"Performer {number} is not a humanoid, so no VMC is sent for them.")
                break
            pose, dials = stage.pose_of(key)
            clip = plan.retargeting.of(posed("", skeleton, pose))
            turns = clip.rotations[0, plan.rows]
            bones = np.hstack([plan.offsets, turns[:, :3] @ -_TO_UNITY, turns[:, 3:]])
            bones[0, :3] = clip.root[0] @ _TO_UNITY
            return plan.template.filled(np.concatenate([[time], bones.ravel(), dials[plan.dials]]))
        return []

    def _joints(self, stage: Stage) -> Iterator[bytes]:
        for index, showing in enumerate(stage.shown.values()):
            if (planned := self._plan(showing.act.clip.skeleton, index + 1)).done():
                yield from planned.result().filled(
                    (stage.cast.places[stage.cast.rows(index)] @ _TO_Y_UP).ravel()
                )

    def send(self, packet: bytes, to: Address) -> None:
        try:
            if (family := family_of(to[0])) not in self._sockets:
                self._sockets[family] = socket.socket(family, socket.SOCK_DGRAM)
                self._sockets[family].setblocking(False)
            with contextlib.suppress(BlockingIOError, ConnectionError):
                self._sockets[family].sendto(packet, to)
        except OSError as error:
            self._tell(f"Cannot send to {to[0]}:{to[1]} ({error.strerror}); check the network.")

    def update(self, stage: Stage, time: float) -> None:
        if time < self._due:
            return
        self._due = max(self._due + 1 / RATE, time)
        for to, number in self._network.vmc_to:
            for packet in self._vmc(stage, number, time):
                self.send(packet, to)
        for packet in self._joints(stage) if self._network.joints_to else ():
            for to in self._network.joints_to:
                self.send(packet, to)

    def close(self) -> None:
        self._planner.shutdown(cancel_futures=True)
        for link in self._sockets.values():
            link.close()
