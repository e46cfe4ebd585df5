"""Characters, skinned on the GPU from one buffer of bone matrices."""

import weakref
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.stage.body import Body
from vrcanvas.stage.cast import Cast
from vrcanvas.view import nodes

SKIN = (("vertex", 3), ("normal", 3), ("grain", 3), ("tint", 3), ("joints", 3))
_SPOTS = (("vertex", 3), ("spot", 4))


def bone_buffer(bones: int) -> Any:
    texture = p3d.Texture("bones")
    texture.setup_buffer_texture(
        3 * bones, p3d.Texture.T_float, p3d.Texture.F_rgba32, p3d.Geom.UH_dynamic
    )
    return texture


class Performers:
    def __init__(self, floor: Any, shadow_scene: Any) -> None:
        self._bodies = floor.attach_new_node("performers")
        self._bodies.set_shader(nodes.shader("wood", "wood"))
        self._bodies.set_shader_input("on_stage", 1.0)
        self._bodies.instance_to(shadow_scene)
        self._contacts = floor.attach_new_node("contacts")
        self._contacts.set_shader(nodes.shader("contact", "contact"))
        self._shapes: weakref.WeakKeyDictionary[Body, tuple[Any, Any]] = weakref.WeakKeyDictionary()
        self._slots: list[tuple[Any, Any]] = []
        self._dressed: list[tuple[Body, int]] = []
        self._seen: list[Body] | None = None
        self._capacity = 0

    def update(self, cast: Cast) -> None:
        if cast.bodies is not self._seen:
            self._seen = cast.bodies
            self._dress(list(zip(cast.bodies, cast.starts.tolist(), strict=False)))
        if len(cast.bones) > self._capacity:
            self._capacity = 1 << len(cast.bones).bit_length()
            self._buffer = bone_buffer(self._capacity)
            for root in (self._bodies, self._contacts):
                root.set_shader_input("bones", self._buffer)
        if len(cast.bones):
            memoryview(self._buffer.modify_ram_image())[: cast.bones.nbytes] = cast.bones.data.cast(
                "B"
            )

    def _dress(self, wanted: list[tuple[Body, int]]) -> None:
        while len(self._slots) > len(wanted):
            for path in self._slots.pop():
                path.remove_node()
        while len(self._slots) < len(wanted):
            self._slots.append(
                (nodes.attach(self._bodies, "body"), nodes.attach(self._contacts, "feet", order=2))
            )
        for index, (body, first) in enumerate(wanted):
            if self._dressed[index : index + 1] != [(body, first)]:
                if body not in self._shapes:
                    self._shapes[body] = (
                        nodes.geom(SKIN, body.vertices, body.triangles),
                        _spots(body),
                    )
                for path, shape in zip(self._slots[index], self._shapes[body], strict=True):
                    nodes.replace(path, shape)
                    path.set_shader_input("first_bone", first)
        self._dressed = wanted


def _spots(body: Body) -> Any:
    quads = np.empty((len(body.contacts), 4, 7))
    quads[..., :3], quads[..., 3:5] = body.contacts[:, None, 1:4], nodes.SQUARE
    quads[..., 5:] = body.contacts[:, None, [4, 0]]
    return nodes.geom(_SPOTS, quads, nodes.quad_triangles(len(quads)))
