"""What a VRM says of its spring bones and node constraints, by its own nodes, axes and units.

An entry that is wrong is passed over, as players do: no spring is worth refusing a character for.
"""

import contextlib
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from vrcanvas.errors import MALFORMED
from vrcanvas.formats.gltf import rig
from vrcanvas.formats.gltf.animations import Animation, target_of
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.springs.rig import AIM, INSIDE, OUTSIDE, PLANE, ROLL, ROTATION

Entry = TypeVar("Entry")
SPRINGS_0, SPRINGS_1, CONSTRAINT = "secondaryAnimation", "VRMC_springBone", "VRMC_node_constraint"
EXTENDED = "VRMC_springBone_extended_collider"
LAST_BONE = 0.07  # of a VRM 0 spring that has no child, in the file's units
LARGEST = 1e6  # of any number
MOST_COLLIDERS = 256  # of one spring
MOST_SPRINGS, MOST_CONSTRAINTS = 4096, 1024
BAKED = {"springs": "baked"}  # among the extras of a channel
_SOME_SPRINGS = re.compile(rb'"(?:boneGroups|springs)"\s*:\s*\[\s*\{')
_A_CONSTRAINT = re.compile(CONSTRAINT.encode())
_AXES = dict(zip("XYZ", np.eye(3), strict=True))
_AIMS = {f"Positive{name}": axis for name, axis in _AXES.items()}
_AIMS |= {f"Negative{name}": -axis for name, axis in _AXES.items()}


class NodeCollider(NamedTuple):
    """A sphere, capsule or plane on a node."""

    node: int
    shape: int
    start: Array  # in the node's frame, as is `end`
    end: Array  # of a capsule, or a plane's normal
    radius: float


class NodeSpring(NamedTuple):
    """One joint of a spring."""

    node: int
    tail: Array  # in the world, at rest
    stiffness: float
    drag: float
    gravity: Array
    radius: float
    centre: int | None
    colliders: list[int]


class NodeConstraint(NamedTuple):
    """A node that another turns."""

    node: int
    kind: int
    source: int
    weight: float
    axis: Array


def _mentions(glb: bytes, pattern: re.Pattern[bytes]) -> bool:
    """Quick enough for a frame, as it only searches the text of the JSON."""
    return bool(pattern.search(glb, 20, 20 + int.from_bytes(glb[12:16], "little")))


def has_springs(glb: bytes) -> bool:
    return _mentions(glb, _SOME_SPRINGS)


def has_constraints(glb: bytes) -> bool:
    return _mentions(glb, _A_CONSTRAINT)


def _list(holder: Any, *path: str) -> list[Any]:
    for key in path:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, list) else []


def _each(read: Callable[[Any], Iterable[Entry]], items: list[Any]) -> list[list[Entry]]:
    """What each item gives, which is nothing if it is malformed."""
    found: list[list[Entry]] = [[] for _ in items]
    for number, item in enumerate(items):
        with contextlib.suppress(*MALFORMED):
            found[number] = list(read(item))
    return found


def _picked(groups: list[list[int]], numbers: list[Any]) -> list[int]:
    known = (n for n in numbers[:MOST_COLLIDERS] if type(n) is int and 0 <= n < len(groups))
    return list(islice((each for number in known for each in groups[number]), MOST_COLLIDERS))


def _number(holder: Json, key: str, usual: float, low: float = 0.0, high: float = LARGEST) -> float:
    value = usual if holder.get(key) is None else float(holder[key])
    return min(max(value, low), high) if math.isfinite(value) else usual


def _vector(holder: Json, key: str, usual: tuple[float, ...] = (0, 0, 0)) -> Array:
    value = holder.get(key) or usual
    if isinstance(value, dict):  # VRM 0
        value = [value.get(axis, 0) for axis in "xyz"]
    return np.nan_to_num(np.array(value, float).reshape(3)).clip(-LARGEST, LARGEST)


class Secondary:
    """Reads a file's springs, their colliders, and its constraints in the order to apply them."""

    def __init__(self, asset: Asset, tree: Tree) -> None:
        self._asset, self._tree, extensions = asset, tree, asset.json.get("extensions", {})
        self.colliders: list[NodeCollider] = []
        self._groups: list[list[int]] = []
        self._taken: set[int] = set()
        if SPRINGS_1 in extensions:
            singly = self._add(self._collider_1, _list(extensions, SPRINGS_1, "colliders"))
            groups = _list(extensions, SPRINGS_1, "colliderGroups")
            self._groups = [_picked(singly, _list(group, "colliders")) for group in groups]
            chains = _each(self._springs_1, _list(extensions, SPRINGS_1, "springs"))
        else:
            groups = _list(extensions, "VRM", SPRINGS_0, "colliderGroups")
            self._groups = self._add(self._colliders_0, groups)
            chains = _each(self._springs_0, _list(extensions, "VRM", SPRINGS_0, "boneGroups"))
        self.springs = [spring for chain in chains for spring in chain][:MOST_SPRINGS]
        ruled = _each(self._constraint, list(range(len(tree.nodes))))
        constraints = [each for found in ruled for each in found][:MOST_CONSTRAINTS]
        self.constraints = self._in_order({each.node: each for each in constraints})

    def _is_node(self, number: Any) -> bool:
        return type(number) is int and 0 <= number < len(self._tree.nodes)

    def _add(
        self, read: Callable[[Any], Iterable[NodeCollider]], items: list[Any]
    ) -> list[list[int]]:
        """Returns the numbers of each item's colliders."""
        numbers = []
        for found in _each(read, items):
            first = len(self.colliders)
            self.colliders += [collider for collider in found if self._is_node(collider.node)]
            numbers.append(list(range(first, len(self.colliders))))
        return numbers

    def _colliders_0(self, group: Json) -> Iterator[NodeCollider]:
        for sphere in _list(group, "colliders"):
            middle = _vector(sphere, "offset") * (1, 1, -1)  # it is written in Unity's axes
            yield NodeCollider(group["node"], OUTSIDE, middle, middle, _number(sphere, "radius", 0))

    def _collider_1(self, collider: Json) -> Iterator[NodeCollider]:
        extended = collider.get("extensions", {}).get(EXTENDED, {})
        shapes = extended.get("shape") or collider["shape"]
        kind = next((kind for kind in ("sphere", "capsule") if kind in shapes), "plane")
        fields = shapes[kind]
        start, shape = _vector(fields, "offset"), INSIDE if fields.get("inside") else OUTSIDE
        if kind == "plane":
            yield NodeCollider(
                collider["node"], PLANE, start, _vector(fields, "normal", (0, 0, 1)), 0.0
            )
        else:
            end = _vector(fields, "tail") if kind == "capsule" else start
            yield NodeCollider(collider["node"], shape, start, end, _number(fields, "radius", 0))

    def _spring(self, node: int, tail: Array, fields: Json, chain: Json) -> NodeSpring:
        """VRM 0 has one set of fields for a whole chain, and misspells one of them."""
        stiffness = _number(fields, "stiffiness" if fields is chain else "stiffness", 1.0)
        power = _number(fields, "gravityPower", 0.0, -LARGEST)
        return NodeSpring(
            node,
            tail,
            stiffness,
            _number(fields, "dragForce", 0.4, high=1.0),
            power * _vector(fields, "gravityDir", (0, -1, 0)),
            _number(fields, "hitRadius", 0.0),
            chain["center"] if self._is_node(chain.get("center")) else None,
            _picked(self._groups, _list(chain, "colliderGroups")),
        )

    def _springs_0(self, chain: Json) -> Iterator[NodeSpring]:
        """Every node under those that it names is a spring, to its first child."""
        tree = self._tree
        for top in filter(self._is_node, _list(chain, "bones")):
            for node in () if top in self._taken else tree.below([top]):
                self._taken.add(node)
                if children := tree.nodes[node].get("children"):
                    tail = tree.rest[children[0], :3, 3]
                else:
                    bone = tree.translations[node]
                    bone = LAST_BONE * bone / max(float(np.linalg.norm(bone)), 1e-12)
                    tail = tree.rest[node, :3] @ (*bone, 1)
                yield self._spring(node, tail, chain, chain)

    def _springs_1(self, chain: Json) -> Iterator[NodeSpring]:
        """Its last joint is only the tail of the one before."""
        joints = [joint for joint in _list(chain, "joints") if self._is_node(joint.get("node"))]
        for joint, after in pairwise(joints):
            yield self._spring(joint["node"], self._tree.rest[after["node"], :3, 3], joint, chain)

    def _constraint(self, node: int) -> Iterator[NodeConstraint]:
        kinds = self._tree.nodes[node].get("extensions", {}).get(CONSTRAINT, {}).get("constraint")
        if not kinds:
            return
        if fields := kinds.get("roll"):
            kind, axis = ROLL, _AXES[fields["rollAxis"]]
        elif fields := kinds.get("aim"):
            kind, axis = AIM, _AIMS[fields["aimAxis"]]
        else:
            fields, kind, axis = kinds["rotation"], ROTATION, np.zeros(3)
        if self._is_node(source := fields["source"]) and source != node:
            yield NodeConstraint(node, kind, source, _number(fields, "weight", 1.0, high=1.0), axis)

    def _in_order(self, constraints: dict[int, NodeConstraint]) -> list[NodeConstraint]:
        """Each after those that move what it reads. Any that depend on a circle are left out."""
        needs = {}
        for node, each in constraints.items():
            lines = [*self._tree.ancestry(each.source), *self._tree.ancestry(node)[1:]]
            needs[node] = constraints.keys() & (lines if each.kind == AIM else [each.source])
        ordered: dict[int, NodeConstraint] = {}
        while ready := [node for node, wanted in needs.items() if wanted <= ordered.keys()]:
            for node in ready:
                ordered[node] = constraints[node]
                del needs[node]
        return list(ordered.values())

    def moving_nodes(self) -> set[int]:
        """Those that must be joints even if no skin has them, because something depends on them."""
        tree = self._tree
        sources = {each.source for each in self.constraints}
        turned = {each.node for each in self.constraints} | {each.node for each in self.springs}
        if not turned:
            return set()
        needed = sources | {each.node for each in self.colliders}
        needed |= {node for node in tree.shown if "mesh" in tree.nodes[node]}
        for node in reversed(tree.order):
            if node in needed:
                needed.add(tree.parents[node])
        turned &= needed.intersection(tree.shown)
        # A spring hangs from its parent, and in an avatar with no skin, that from its body.
        holders = {tree.parents[node] for node in turned}
        holders.update(rig.vrm_bones(self._asset).values() if turned else ())
        return turned | holders.intersection(tree.shown)

    def baked_in(self, animation: Animation) -> tuple[str, ...]:
        """The names of the nodes whose springs are in an animation's keys already.

        They are those that we marked, and any of the file's own springs that it turns.
        """
        sprung, nodes = {spring.node for spring in self.springs}, []
        for channel in animation.json["channels"]:
            node, path = target_of(channel) or (0, "")
            if path != "rotation":
                continue
            extras, curve = channel.get("extras"), animation.curves[channel["sampler"]]
            if isinstance(extras, dict) and BAKED.items() <= extras.items():
                nodes.append(node)
            elif node in sprung:
                alike = np.abs(curve.at(curve.times) @ self._tree.rotations[node])
                nodes += [node] if alike.min() < 1 - 1e-6 else []
        return tuple(map(self._tree.name, nodes))


def marked(animation: Animation, clip: Clip) -> Animation:
    """With a note on the channels of a clip's baked springs, so that none is simulated again."""
    assert clip.skeleton.model
    joints = zip(clip.skeleton.model.nodes, clip.skeleton.names, strict=True)
    targets, channels = {(node, "rotation") for node, name in joints if name in clip.baked}, []
    for channel in animation.json["channels"]:
        extras = channel.get("extras", {})
        is_marked = target_of(channel) in targets and isinstance(extras, dict)
        channels.append(channel | {"extras": extras | BAKED} if is_marked else channel)
    return animation._replace(json=animation.json | {"channels": channels})
