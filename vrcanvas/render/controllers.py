"""The controllers in the user's hands, and their rays."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import TIP
from vrcanvas.engine import mesh
from vrcanvas.engine.body import MeshPart
from vrcanvas.engine.mannequin import carver
from vrcanvas.engine.overlay import ShownHand
from vrcanvas.motion.quaternions import X
from vrcanvas.render import nodes, skins
from vrcanvas.render.gloves import Glove

GRAPHITE, IVORY = (0.36, 0.35, 0.36), (0.93, 0.9, 0.84)
POINTING, PRESSING, LOST = (0.55, 0.75, 1.0), (1.0, 0.8, 0.16), (1.0, 0.2, 0.15)  # a ray's tints
IDLE_RAY = 0.5  # metres


def _model(accent: mesh.Tint) -> MeshPart:
    """A controller with a stylus nib, in the frame of the aim pose."""

    def at(*point: float) -> Any:
        return np.array(point)

    handle = [(0, 0.012, 0.014), (0.15, 0.017, 0.02), (0.8, 0.016, 0.019), (1, 0.015, 0.016)]
    head = [(0, 0.014, 0.008), (0.3, 0.027, 0.013), (0.7, 0.024, 0.012), (1, 0.009, 0.007)]
    nib = [(0, 0.008, 0.008), (0.3, 0.007, 0.007), (1, 0.001, 0.001)]
    parts = [
        (mesh.turned(at(0, -0.135, -0.075), at(0, -0.05, -0.004), X, handle), GRAPHITE),
        (mesh.turned(at(0, -0.085, 0), at(0, -0.005, 0), X, head), accent),
        (mesh.turned(at(0, -0.012, 0), at(0, TIP, 0), X, nib), IVORY),
        (mesh.ball(at(0, -0.034, 0.014), 0.008), GRAPHITE),
        (mesh.ball(at(0, -0.052, 0.011), 0.005), IVORY),
        (mesh.ball(at(0, -0.064, 0.01), 0.005), IVORY),
        (mesh.ball(at(0, -0.04, -0.02), 0.011), IVORY),
    ]
    for piece, tint in parts:
        piece.vertices[:, mesh.TINT] = tint
    whole = mesh.merged([piece for piece, _ in parts])
    return MeshPart(mesh.with_four_joints(whole.vertices), whole.triangles)


class Controller:
    """Draws one hand's controller or glove, and its pointing ray."""

    def __init__(self, parent: Any, side: str) -> None:
        self._root = parent.attach_new_node(f"{side} controller")
        self._root.hide(nodes.STAGE_MASK)
        self._glove = Glove(parent, side)
        body = skins.part(self._root, _model(carver.LEFT if side == "left" else carver.RIGHT))
        body.set_shader(nodes.shader("wood", "wood"))
        skins.set_defaults(body)
        body.set_shader_inputs(
            bones=skins.buffer(3, np.eye(3, 4)), first=p3d.LVecBase2i(0), on_stage=0.0
        )
        profile: mesh.Profile = [(0, 0.0011, 0.0011), (0.01, 0.0011, 0.0011), (1, 0.0011, 0.0011)]
        beam = mesh.turned(np.zeros(3), np.array([0, 1.0, 0]), X, profile, sides=6)
        shape = nodes.geom(nodes.POINTS, beam.vertices[:, mesh.POSITION], beam.triangles)
        self._ray = nodes.attach(self._root, "ray", shape, order=90)
        self._ray.set_shader(nodes.shader("plain", "ray"))
        self._ray.set_y(TIP)
        self._colour = nodes.uniform(self._ray, "ray_colour", p3d.PTA_LVecBase4f)[0]
        self._presence, self._body = nodes.SceneSwitch(self._root), nodes.SceneSwitch(body)
        self._length = 0.0
        self._shown_colour: tuple[float, ...] = ()

    def update(self, pointer: ShownHand, in_vr: bool) -> None:
        hand = pointer.hand
        self._glove.update(hand.fingers)
        shown = hand.tracked and (in_vr or hand.in_air)
        self._presence.set(shown)
        if not shown:
            return
        self._body.set(hand.fingers is None or not hand.in_air)
        nodes.place(self._root, Placement(hand.aim.position, hand.aim.rotation))
        length = max((pointer.reach or IDLE_RAY) - TIP, 1e-3)
        if length != self._length:
            self._length, width = length, max(length / 2, 1)
            self._ray.set_scale(width, length, width)
        tint = LOST if hand.lost else PRESSING if pointer.down else POINTING
        colour = (*tint, 0.0 if pointer.near else 0.9 if pointer.leading else 0.3)
        if colour != self._shown_colour:
            self._colour[:] = self._shown_colour = colour
