"""Puts live motion-capture bodies on the performers' own characters."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine import body as bodies
from vrcanvas.engine.act import Act
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.figure import still
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Beneath, Level, Source
from vrcanvas.formats.gltf import expressions, humanoid
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting.live import LiveFit
from vrcanvas.motion.retarget import Retargeting


class _Fitting(NamedTuple):
    body: bodies.Body
    retargeting: Retargeting | None  # None for the avatar's own mannequin
    expressions: dict[str, Array]
    contacts: LiveFit | None = None


def _fitting(act: Act | None) -> _Fitting:
    if act is None:
        return _Fitting(bodies.body_of(avatar.skeleton()), None, {})
    skeleton = act.clip.skeleton
    retargeting = Retargeting(avatar.skeleton(), skeleton, humanoid.joint_names(skeleton))
    contacts = LiveFit(avatar.skeleton(), skeleton, retargeting.ratio)
    return _Fitting(act.body, retargeting, expressions.by_any_name(skeleton), contacts)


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


class BodySource(Source):
    """Gives a layer for each performer whom a VMC body drives."""

    name = "body"
    level = Level.BODY
    label = "a tracked body"
    timed_as = "bodies"

    def __init__(self, scene: Scene, heard: Bodies) -> None:
        super().__init__()
        self._stage, self._heard = scene.stage, heard
        self._fittings = Derived(scene.workspace, _fitting, lane=Lane.QUICK)
        self._wanted: set[bytes] = set()

    def _fitted(self, act: Act) -> _Fitting | None:
        key = act.body.key if _wears_a_person(act) else b""
        if key not in self._wanted:
            self._wanted.add(key)
            self._fittings.want(key, act if key else None)
        return self._fittings.latest(key)

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        if not self._heard.all:
            return
        skeleton, playheads = avatar.skeleton(), self._stage.performers
        for key, sender, pose in self._heard.poses(playheads):
            if (fitting := self._fitted(playheads[key].act)) is None:
                continue
            frames = (np.array([pose.hips]), pose.rotations[None], skeleton.offsets[None])
            clip = Clip(sender, skeleton, FPS, *frames)
            if fitting.retargeting and fitting.contacts:
                bearing = playheads[key].act.clip.skeleton.bearing
                clip = fitting.contacts.of(fitting.retargeting.of(clip), clip, bearing)
            if fitting.expressions:
                _express(clip.morphs[0], fitting, sender, self._heard.readings)
            yield key, ClipLayer(still(clip, fitting.body))
