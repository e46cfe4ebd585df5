"""Live bodies: the first to be heard drives the first performer, and so on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import BODIES
from vrcanvas.controls.signals import BodyPose
from vrcanvas.engine.live_faces import LiveFaces
from vrcanvas.engine.live_voice import LiveVoice
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.workspace import Workspace
from vrcanvas.motion import blending
from vrcanvas.motion.builtin import avatar

TIMEOUT = 0.5  # seconds of silence after which a tracker or a body is lost
EASE = 0.3  # seconds over which it comes back
MOST = 16
RESTART = 2.0  # seconds; a body that begins this soon after another fell silent is that one again


@dataclass
class Live:
    """The latest pose of one motion-capture body, and whether it is still heard."""

    pose: BodyPose
    heard: float
    first_heard: float
    lost: bool = False
    shown: BodyPose | None = None
    held: BodyPose | None = None  # from which it eases back
    back_at: float = 0.0
    left: Playhead | None = None  # what its performer had to play when it was lost
    number: int | None = None  # of the performer that it drives


class Bodies:
    """The motion-capture bodies that are being received, and whom each one drives."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.all: dict[str, Live] = {}
        self.readings: Mapping[str, float] = {}  # senders' expressions are among them
        self.faces = LiveFaces(workspace)  # of phones, which go over any body
        self.voice = LiveVoice(workspace)  # whose mouth goes over those

    def state_of(self, number: int) -> str:
        """Of the body that drives a performer: "live" or "lost". Empty if none does."""
        found = (body for body in self.all.values() if body.number == number)
        return next(("lost" if body.lost else "live" for body in found), "")

    def hear(self, pose: BodyPose) -> None:
        if live := self.all.get(pose.name):
            live.pose, live.heard = pose, self._workspace.time
        elif len(self.all) < MOST:
            self.all[pose.name] = Live(pose, self._workspace.time, self._workspace.time)

    def lose(self, name: str) -> None:
        self.all[name].heard = -TIMEOUT

    def _follow(self, name: str, live: Live, playing: Playhead) -> BodyPose:
        workspace, time = self._workspace, self._workspace.time
        if live.lost != (lost := time - live.heard >= TIMEOUT):
            live.lost, live.left = lost, playing
            workspace.retract(f"{name} is lost")
            if lost:
                workspace.tell(f"{name} is lost, and holds its pose until you choose a clip.", True)
            else:
                live.held, live.back_at = live.shown, time
                workspace.tell(f"{name} is back.")
        if lost and live.shown:
            return live.shown
        live.shown = pose = self._gloved(live.pose)
        if live.held and (share := space.eased((time - live.back_at) / EASE)) < 1:
            turns = np.empty_like(pose.rotations[None])
            blending.blend_rotations(
                live.held.rotations[None], pose.rotations[None], np.array([share]), turns
            )
            hips = space.add(live.held.hips, space.subtract(pose.hips, live.held.hips), share)
            live.shown = pose._replace(hips=hips, rotations=turns[0])
        return live.shown

    def _gloved(self, pose: BodyPose) -> BodyPose:
        """Gloves that send only fingers lend them to the first body, if it has none."""
        first = next(live.pose for live in self.all.values() if "body" in live.pose.parts)
        for live in self.all.values() if pose is first else ():
            for side in live.pose.parts if "body" not in live.pose.parts else ():
                if side not in first.parts:
                    rotations, rows = pose.rotations.copy(), avatar.finger_joints(side)
                    rotations[rows] = live.pose.rotations[rows]
                    pose = pose._replace(rotations=rotations)
        return pose

    def _hand_over(self) -> None:
        """A lost body gives its performer to its own restarted sender, or to a body with none."""
        time, lives = self._workspace.time, list(self.all.items())
        for index, (name, old) in enumerate(lives):
            for later, (heir, new) in enumerate(lives[index + 1 :] if old.lost else (), index + 1):
                wants = not new.number or 0 <= new.first_heard - old.heard < RESTART
                if old.number and wants and "body" in new.pose.parts and time - new.heard < TIMEOUT:
                    new.held, new.back_at = old.shown, time
                    lives[index] = lives.pop(later)
                    self.all = dict(lives)
                    self._workspace.retract(f"{name} is lost")
                    self._workspace.retract(f"{heir} has nobody")
                    return

    def poses(self, playheads: Mapping[int, Playhead]) -> Iterator[tuple[int, str, BodyPose]]:
        """Each performer who is driven, with their sender's name and its pose."""
        self._hand_over()
        whole = [(name, live) for name, live in self.all.items() if "body" in live.pose.parts]
        keys = list(playheads) if self._workspace.value(BODIES) else []
        for number, (name, live) in enumerate(whole, start=1):
            driven = number if number <= len(keys) else 0
            if live.number != driven and keys:
                nobody = "has nobody to drive; add a performer."
                news = f"drives performer {number}." if driven else nobody
                self._workspace.tell(f"{name} {news}")
            live.number = driven
            if not driven:
                live.lost = self._workspace.time - live.heard >= TIMEOUT
                continue
            playing = playheads[keys[number - 1]]
            pose = self._follow(name, live, playing)
            if not live.lost or live.left is playing:
                yield keys[number - 1], name, pose
