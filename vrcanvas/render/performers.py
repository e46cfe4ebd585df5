"""Characters, skinned on the GPU from one buffer of bone matrices."""

import weakref
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from panda3d import core as p3d

from vrcanvas.engine.body import Body
from vrcanvas.engine.poses import Poses
from vrcanvas.render import nodes, skins
from vrcanvas.render.costume import Costume


class Troupe:
    """A node for each of some posed characters, with a shape made from its body."""

    def __init__(self, root: Any, shape: Callable[[Body], Any], order: int | None = None) -> None:
        self.root, self._shape, self._order = root, shape, order
        skins.set_defaults(root)
        self.slots: list[Any] = []
        self._shapes: weakref.WeakKeyDictionary[Body, Any] = weakref.WeakKeyDictionary()
        self._dressed: list[tuple[Body, int]] = []
        self._keys: tuple[bytes, ...] = ()
        self._hidden: Collection[int] = ()
        self._costumes: dict[int, Costume] = {}  # by slot, of those that change with a pose
        self._capacity = 0
        self.sharing: list[Any] = []  # the roots of other troupes that use its bones

    def update(
        self, poses: Poses, bodies: Mapping[bytes, Body], hidden: Collection[int] = ()
    ) -> None:
        """`hidden` are characters, by their places in `poses`."""
        self.dress(poses, bodies, hidden)
        bones = poses.bones
        if len(bones) > self._capacity:
            self._capacity = 1 << len(bones).bit_length()
            self._buffer = skins.buffer(3 * self._capacity)
            for root in (self.root, *self.sharing):
                root.set_shader_input("bones", self._buffer)
        if len(bones):
            memoryview(self._buffer.modify_ram_image())[: bones.nbytes] = bones.data.cast("B")

    def dress(self, poses: Poses, bodies: Mapping[bytes, Body], hidden: Collection[int]) -> None:
        if poses.bodies != self._keys or hidden != self._hidden:
            self._change(poses, bodies, hidden)
        for costume in self._costumes.values():
            costume.follow(poses.bones)

    def _change(self, poses: Poses, bodies: Mapping[bytes, Body], hidden: Collection[int]) -> None:
        self._keys, self._hidden = poses.bodies, hidden
        worn = [bodies[key] for key in poses.bodies]
        self._dress(list(zip(worn, poses.first_bones.tolist(), strict=False)))
        for index, slot in enumerate(self.slots):
            (slot.hide if index in hidden else slot.show)()

    def dismiss(self) -> None:
        self._keys = ()
        self._dress([])

    def shape_of(self, body: Body) -> Any:
        if body not in self._shapes:
            self._shapes[body] = self._shape(body)
        return self._shapes[body]

    def _dress(self, wanted: list[tuple[Body, int]]) -> None:
        while len(self.slots) > len(wanted):
            self.slots.pop().remove_node()
            self._costumes.pop(len(self.slots), None)
        while len(self.slots) < len(wanted):
            self.slots.append(nodes.attach(self.root, "character", order=self._order))
        for index, (body, first) in enumerate(wanted):
            if self._dressed[index : index + 1] != [(body, first)]:
                self.slots[index].node().remove_all_children()
                costume = Costume(self.shape_of(body).copy_to(self.slots[index]), body, first)
                self._costumes.pop(index, None)
                if costume.is_lively:
                    self._costumes[index] = costume
                self.slots[index].set_shader_input(
                    "first", p3d.LVecBase2i(first, first + len(body.joints))
                )
        self._dressed = wanted


def solid(parent: Any, on_stage: bool) -> Troupe:
    """In their own materials, or in wood if they have none."""
    root = parent.attach_new_node("bodies")
    root.set_shader(nodes.shader("wood", "wood"))
    root.set_shader_input("on_stage", float(on_stage))
    return Troupe(root, skins.whole)


def ghostly(parent: Any, order: int) -> Troupe:
    """Each slot needs a colour, as its input "ghost"."""
    root = parent.attach_new_node("ghosts")
    root.set_shader(nodes.shader("wood", "ghost"))
    root.set_two_sided(False, 1)
    return Troupe(root, skins.bare, order)


class Performers:
    """Bodies that cast shadows and darken the floor under their feet."""

    def __init__(self, floor: Any, shadow_scene: Any) -> None:
        self._bodies = solid(floor, on_stage=True)
        self._shadows = Troupe(shadow_scene.attach_new_node("bodies"), skins.casting_shadow)
        self._contacts = Troupe(floor.attach_new_node("contacts"), skins.contact_spots, order=2)
        self._contacts.root.set_shader(nodes.shader("contact", "contact"))
        self._contacts.root.set_bin(nodes.ground_bin(), 2, 1)
        self._bodies.sharing += [self._shadows.root, self._contacts.root]
        self._expected: object = None

    def expect(self, bodies: Sequence[Body], gsg: Any) -> None:
        """Send bodies to the GPU before they come on."""
        if bodies is not self._expected:
            self._expected = bodies
            for troupe in (self._bodies, self._shadows, self._contacts):
                for body in bodies:
                    troupe.shape_of(body).prepare_scene(gsg)

    def update(
        self, poses: Poses, bodies: Mapping[bytes, Body], hidden: Collection[int] = ()
    ) -> None:
        self._bodies.update(poses, bodies, hidden)
        self._shadows.dress(poses, bodies, hidden)
        self._contacts.dress(poses, bodies, hidden)
