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
from vrcanvas.bridges.osc.vmc_bones import Bones, bones_of
from vrcanvas.bridges.osc.vmc_face import VmcFace
from vrcanvas.editor.remote import PREFIX, address_part
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton

RATE = 60.0
LARGEST = 8000  # bytes; some receivers read no more than 8,192
MOST_PLANS = 128
_NOW = (1).to_bytes(8)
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
    bones: Bones
    face: VmcFace
    template: Template


def _vmc_plan(skeleton: Skeleton) -> _Vmc | None:
    if skeleton.anatomy is None or skeleton.anatomy.on_all_fours:
        return None
    bones = bones_of(skeleton)
    face = VmcFace(skeleton)
    messages: list[tuple[str, Sequence[Any], int]] = [("OK", [1], 0), ("T", [], 1)]
    messages.append(("Root/Pos", ["root", *[0.0] * 6, 1.0], 0))
    messages += [("Bone/Pos", [name], 7) for name in bones.names]
    messages += [("Blend/Val", [name], 1) for name in face.names]
    if face.names:
        messages.append(("Blend/Apply", [], 0))
    template = Template(
        [(f"/VMC/Ext/{address}", fixed, count) for address, fixed, count in messages]
    )
    return _Vmc(bones, face, template)


def _joints_plan(skeleton: Skeleton, number: int) -> Template:
    return Template(
        [(f"{PREFIX}/joints/{number}/{address_part(name)}", [], 3) for name in skeleton.names]
    )


class Streams:
    """Sends performers' motion to other programs, as VMC or as joint positions."""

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

    def _vmc(self, frame: Frame, wardrobe: Wardrobe, number: int, time: float) -> list[bytes]:
        """For the performer of that number, counted from 1."""
        if number > len(frame.performers):
            if frame.performers:
                self._tell(f"There is no performer {number} to send as VMC; add one.")
            return []
        planned = self._plan(wardrobe.skeletons[frame.poses.bodies[number - 1]], 0)
        if not planned.done():
            return []
        if (plan := planned.result()) is None:
            self._tell(f"Performer {number} is not a humanoid, so no VMC is sent for them.")
            return []
        pose, weights = plan.face.of(*frame.pose_of(frame.performers[number - 1]))
        values = ([time], plan.bones.of(pose).ravel(), weights)
        return plan.template.filled(np.concatenate(values))

    def _joints(self, frame: Frame, wardrobe: Wardrobe) -> Iterator[bytes]:
        poses = frame.poses
        for index, body in enumerate(poses.bodies[: len(frame.performers)]):
            if (planned := self._plan(wardrobe.skeletons[body], index + 1)).done():
                places = poses.places[poses.rows(index)] @ _TO_Y_UP
                yield from planned.result().filled(places.ravel())

    def send(self, packet: bytes, to: Address) -> None:
        try:
            if (family := family_of(to[0])) not in self._sockets:
                self._sockets[family] = socket.socket(family, socket.SOCK_DGRAM)
                self._sockets[family].setblocking(False)
            with contextlib.suppress(BlockingIOError, ConnectionError):
                self._sockets[family].sendto(packet, to)
        except OSError as error:
            self._tell(f"Cannot send to {to[0]}:{to[1]} ({error.strerror}); check the network.")

    def update(self, frame: Frame, wardrobe: Wardrobe, time: float) -> None:
        if time < self._due:
            return
        self._due = max(self._due + 1 / RATE, time)
        for to, number in self._network.vmc_to:
            for packet in self._vmc(frame, wardrobe, number, time):
                self.send(packet, to)
        for packet in self._joints(frame, wardrobe) if self._network.joints_to else ():
            for to in self._network.joints_to:
                self.send(packet, to)

    def close(self) -> None:
        self._planner.shutdown(cancel_futures=True)
        for link in self._sockets.values():
            link.close()
