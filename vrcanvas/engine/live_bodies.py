"""VMC bodies on the stage: the first to be heard drives the first performer, and so on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import BODIES
from vrcanvas.controls.signals import BodyPose
from vrcanvas.editor.gear.trackers import EASE, TIMEOUT
from vrcanvas.engine import body as bodies
from vrcanvas.engine.act import Act
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.figure import still
from vrcanvas.engine.performer import Playhead
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats.gltf import expressions, humanoid
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion import blending
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.retarget import Retargeting

MOST = 16
RESTART = 2.0  # seconds; a body that begins this soon after another fell silent is that one again


class _Fitting(NamedTuple):
    body: bodies.Body
    retargeting: Retargeting | None  # None for the avatar's own mannequin
    expressions: dict[str, Array]


def _fitting(act: Act | None) -> _Fitting:
    if act is None:
        return _Fitting(bodies.body_of(avatar.skeleton()), None, {})
    skeleton = act.clip.skeleton
    retargeting = Retargeting(avatar.skeleton(), skeleton, humanoid.joint_names(skeleton))
    return _Fitting(act.body, retargeting, expressions.by_any_name(skeleton))


def _express(morphs: Array, fitting: _Fitting, sender: str, readings: Mapping[str, float]) -> None:
    """Add a sender's expressions to `morphs`. One that is sent under two names counts once."""
    newest: dict[int, tuple[Array, float]] = {}
    for control, value in readings.items():  # the least lately heard first
        owner, _, expression = control.partition("/")
        if owner == sender and (adds := fitting.expressions.get(expression.lower())) is not None:
            newest[id(adds)] = adds, value
    for adds, value in newest.values():
        if value:
            morphs += space.clamp(value, -1.0, 2.0) * adds


def _wears_a_person(act: Act) -> bool:
    skeleton = act.clip.skeleton
    return bool(skeleton.model and skeleton.anatomy and not skeleton.anatomy.on_all_fours)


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
    """Drives performers from the motion-capture bodies that are being received."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.all: dict[str, Live] = {}
        self._fittings = Derived(workspace, _fitting, lane=Lane.QUICK)
        self._wanted: dict[bytes, Act | None] = {}

    def forget_jobs(self) -> None:
        self._fittings, self._wanted = Derived(self._workspace, _fitting, lane=Lane.QUICK), {}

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

    def _fitted(self, act: Act) -> _Fitting | None:
        key = act.body.key if _wears_a_person(act) else b""
        self._fittings.want(key, self._wanted.setdefault(key, act if key else None))
        return self._fittings.latest(key)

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

    def drive(self, stage: Stage, readings: Mapping[str, float]) -> None:
        self._hand_over()
        whole = [(name, live) for name, live in self.all.items() if "body" in live.pose.parts]
        keys, stage.driven = list(stage.performers) if self._workspace.value(BODIES) else [], {}
        for number, (name, live) in enumerate(whole, start=1):
            if live.number != (number if number <= len(keys) else 0) and keys:
                news = (
                    f"drives performer {number}."
                    if number <= len(keys)
                    else "has nobody to drive; add a performer."
                )
                self._workspace.tell(f"{name} {news}")
            live.number = number if number <= len(keys) else 0
            if not live.number:
                live.lost = self._workspace.time - live.heard >= TIMEOUT
                continue
            playing = stage.performers[keys[number - 1]]
            pose = self._follow(name, live, playing)
            if (live.lost and live.left is not playing) or not (
                fitting := self._fitted(playing.act)
            ):
                continue
            skeleton = avatar.skeleton()
            clip = Clip(
                name,
                skeleton,
                FPS,
                np.array([pose.hips]),
                pose.rotations[None],
                skeleton.offsets[None],
            )
            clip = fitting.retargeting.of(clip) if fitting.retargeting else clip
            if fitting.expressions:
                _express(clip.morphs[0], fitting, name, readings)
            stage.driven[keys[number - 1]] = Playhead(still(clip, fitting.body))
