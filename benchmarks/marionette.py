"""A marionette's frame, beside its bare MuJoCo steps and beside the same puppet in Bullet."""

import copy
import math
import time
from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np
from panda3d import bullet
from panda3d import core as p3d

from benchmarks import frames
from benchmarks.measure import Result, versus
from tools import puppetry, strings
from tools.scripted import Hands
from vrcanvas.app import pacing
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.marionette import model, usual
from vrcanvas.instruments.marionette.armature import Piece
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.motion import builtin
from vrcanvas.motion.stance import Stance

FRAME, FRAMES, STEPS = 1 / 90, 900, 6


class _InBullet:
    """Each string is a slider, with a limit, between two ball joints. It draws no ropes."""

    def __init__(self, marionette: Marionette, world: World) -> None:
        self._world, self._root = bullet.BulletWorld(), p3d.NodePath("puppet")
        self._world.set_gravity(0, 0, -9.81)
        self._body(bullet.BulletPlaneShape((0, 0, 1), 0), 0, (0, 0, 0))
        self._pieces: list[Any] = []
        for piece in marionette.armature.pieces:
            self._piece(piece)
        self._tops = []
        for tie, (*top, length), end in zip(
            world.ties[1], world.goals.tolist(), world.ends.tolist(), strict=True
        ):
            anchor, upper, lower = (
                self._body(None, mass, at) for mass, at in ((0, top), (0.05, top), (0.05, end))
            )
            anchor.node().kinematic = True
            self._ball(anchor, upper, top)
            self._ball(lower, self._pieces[tie.piece], end)
            x, y, z, w = space.between(space.RIGHT, np.subtract(end, top).tolist())
            along = p3d.TransformState.make_quat(p3d.LQuaternion(w, x, y, z))
            slider = bullet.BulletSliderConstraint(upper.node(), lower.node(), along, along, True)
            slider.lower_linear_limit, slider.upper_linear_limit = 0, length
            self._world.attach(slider)
            self._tops.append(anchor)

    def _body(self, shape: Any, mass: float, at: Any, turn: Any = (0, 0, 0, 1)) -> Any:
        node = bullet.BulletRigidBodyNode("")
        node.add_shape(shape or bullet.BulletSphereShape(0.03))
        node.mass, node.deactivation_enabled, node.collision_response = mass, False, bool(shape)
        path = self._root.attach_new_node(node)
        path.set_pos_quat(tuple(at), p3d.LQuaternion(turn[3], *turn[:3]))
        self._world.attach(node)
        return path

    def _ball(self, a: Any, b: Any, at: Any) -> None:
        pivots = (body.get_relative_point(self._root, tuple(at)) for body in (a, b))
        self._world.attach_constraint(
            bullet.BulletSphericalConstraint(a.node(), b.node(), *pivots), True
        )

    def _piece(self, piece: Piece) -> None:
        (start, end), hinge = piece.ends, piece.hinge
        span, middle = space.subtract(end, start), np.mean(piece.ends, axis=0)
        if hinge.is_foot:
            body = self._body(bullet.BulletBoxShape(space.scaled(span, 0.5)), piece.mass, middle)
        else:
            shape = bullet.BulletCapsuleShape(piece.radius, math.hypot(*span))
            body = self._body(shape, piece.mass, middle, space.between(space.UP, span))
        self._pieces.append(body)
        if piece.parent >= 0:
            pair, at = (self._pieces[piece.parent], body), p3d.TransformState.make_pos(piece.origin)
            pivots = (body.get_transform().invert_compose(at) for body in pair)
            joint = bullet.BulletGenericConstraint(pair[0].node(), body.node(), *pivots, True)
            cone = (-min(hinge.cone, 80), min(hinge.cone, 80))
            limits = (
                (hinge.pitch, (-hinge.roll, hinge.roll), (0, 0)) if hinge.pitch else (cone,) * 3
            )
            for axis, (low, high) in enumerate(limits):
                joint.set_linear_limit(axis, 0, 0)
                joint.set_angular_limit(axis, -high, -low)
            self._world.attach_constraint(joint, True)

    def frame(self, tops: list[list[float]]) -> None:
        for anchor, (x, y, z, _) in zip(self._tops, tops, strict=True):
            anchor.set_pos(x, y, z)
        self._world.do_physics(FRAME + 1e-7, STEPS, model.STEP)
        for body in self._pieces:
            body.get_transform()


def _physics() -> Iterator[Result]:
    """In turn, as it walks. The bare steps begin from a copy of each frame's state."""
    pacing.compile_kernels()
    marionette = Marionette(1, armature_for(rig_for(prepare(builtin.clips()[0]))), Stance())
    marionette.strings = usual.strings_of(marionette.armature)
    built = model.build({1: model.Hung(marionette.armature, Stance(), marionette.ties(set()))}, {})
    world = World(built, {1: marionette.armature}, None)
    world.feel(Feel())
    marionette.aim(world, {}, FRAME)
    peer, bare, times = _InBullet(marionette, world), copy.copy(world.data), []
    for seconds in (np.arange(FRAMES) * FRAME).tolist():
        mujoco.mj_copyData(bare, world.model, world.data)
        marks = [time.perf_counter()]
        marionette.bar.ask(
            Placement(space.add(marionette.bar.home.position, space.FORWARD, -0.45 * seconds)),
            FRAME,
        )
        rock = space.about(space.FORWARD, 0.63 * math.sin(4 * seconds))
        marionette.leg_bar.ask(marionette.leg_bar.home._replace(rotation=rock), FRAME)
        marionette.aim(world, {}, FRAME)
        world.step(FRAME)
        marionette.pose(world)
        marks.append(time.perf_counter())
        mujoco.mj_step(world.model, bare, STEPS)
        marks.append(time.perf_counter())
        peer.frame(world.goals.tolist())
        times.append(np.diff([*marks, time.perf_counter()]))
    ours, steps, theirs = np.median(times, axis=0).tolist()
    yield versus("marionette_over_steps", ours, steps, round(1 / 1.5, 2))
    yield versus("marionette_and_bullet", ours, theirs, round(1 / 0.6, 2))


def _walk(hands: Hands) -> None:
    puppetry.record(hands, strings.walking(hands, 12), 12)


def _hang(hands: Hands) -> None:
    puppetry.add_track(hands, "marionette")


def run() -> Iterator[Result]:
    yield from _physics()
    contents = [CLIPS.change(1, prepare(builtin.clips()[0])), PERFORMERS.change(2, Stance())]
    yield from frames.measure("marionette", contents, _walk, before=_hang)
