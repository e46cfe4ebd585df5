"""Shows each performer in their outfit: less some meshes, to scale, and with their fixed props.

Sources, takes and posing all work at a character's own size. Only the posed bones are enlarged,
about the performer's mark, so a stride grows with the leg and nothing that is stored has to change.
"""

import itertools
import weakref
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.engine import outfits, sockets
from vrcanvas.engine.act import Act
from vrcanvas.engine.body import Body, without
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.outfits import FIXINGS, LAST_OUTFITS, OUTFITS, Fixing, Outfit
from vrcanvas.engine.records import LABELS, PERFORMERS, PROPS
from vrcanvas.formats.gltf.nodes import compose
from vrcanvas.formats.gltf.outfitting import Accessory, Turnout
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

_OWN_SIZE = Placement()
_spotless: weakref.WeakKeyDictionary[Body, Body] = weakref.WeakKeyDictionary()


def enlargement(mark: Stance, scale: float) -> Placement:
    """From the stage as it is at a performer's own size, to the stage as it is seen."""
    if scale == 1:
        return _OWN_SIZE
    return Placement((mark.x * (1 - scale), mark.y * (1 - scale), 0.0), scale=scale)


def matrix_of(place: Placement) -> Array:
    """(4, 4)."""
    return compose(np.array(place.position), np.array(place.rotation), np.full(3, place.scale))


class _Mount(NamedTuple):
    """A fixed prop, as it sits on one body."""

    joint: int
    line: list[int]  # the joints from the root down to it
    matrix: Array  # (4, 4): from the prop's model's coordinates to that joint's frame


class _Worn(NamedTuple):
    """One performer's outfit, on one body."""

    own_body: Body
    outfit: Outfit
    body: Body  # less its hidden meshes
    mounts: dict[int, _Mount]  # by prop


def _mount(act: Act, shown: Body, prop: Act, fixing: Fixing) -> _Mount:
    socket = sockets.socket_for(act, shown, fixing)
    matrix = matrix_of(sockets.placing(socket, prop, fixing))
    return _Mount(socket.joint, act.clip.skeleton.line_to(socket.joint), matrix)


def _off_the_floor(prop: Act) -> Act:
    """In its model's own coordinates, and without the dark spot under its base."""
    body = prop.body
    if body not in _spotless:
        _spotless[body] = replace(body, key=body.key + b" fixed", contacts=body.contacts[:0])
    return replace(prop, body=_spotless[body], centre=(0.0, 0.0, 0.0), heading=0.0)


def _carry(cast: Cast, character: int, matrix: Array) -> None:
    """Move one of a cast that has been posed, by a matrix (3 or 4, 4)."""
    first, linear, shift = cast.first_bones[character], matrix[:3, :3], matrix[:3, 3]
    bones = cast.bones[first : first + len(cast.bodies[character].joints)]
    bones[:] = linear @ bones
    bones[:, :, 3] += shift
    places = cast.places[cast.rows(character)]
    places[:] = places @ linear.T + shift


def _squash(cast: Cast, character: int, joint: int) -> Array:
    """How a joint is stretched from its rest, (3, 3). What hangs from it in glTF is so too."""
    stretching, skeleton = cast.bodies[character].stretching, cast.acts[character].clip.skeleton
    assert stretching
    rotations = np.stack([cast.rotations[cast.rows(character)], skeleton.rest.rotations])
    growth = np.ones((2, len(skeleton.names), 3))
    if len(stretching.morphs):
        growth[0].reshape(-1)[stretching.places] += cast.morphs[character][stretching.morphs]
    now, at_rest = stretching.scaling.stretches(rotations, growth)[:, joint]
    return now @ np.linalg.inv(at_rest)


def _joint_frame(cast: Cast, character: int, mount: _Mount, scale: float) -> Array:
    """From a joint's frame to the stage, (3, 4)."""
    first, turn = cast.starts[character], _OWN_SIZE.rotation
    for rotation in cast.rotations[first:][mount.line].tolist():
        turn = space.multiply(turn, rotation)
    axes = [space.rotate(turn, axis) for axis in ((scale, 0, 0), (0, scale, 0), (0, 0, scale))]
    frame = np.array([*axes, cast.places[first + mount.joint]]).T
    if cast.bodies[character].stretching:
        frame[:, :3] = frame[:, :3] @ _squash(cast, character, mount.joint)
    return frame


class Outfitter:
    """Keeps up with a project's outfits and fixed props, and lays them on the stage's cast."""

    def __init__(self) -> None:
        self.fixings: Mapping[int, Fixing] = {}  # of the props that are fixed now
        self.scales: Mapping[int, float] = {}  # of those who were last posed at another size
        self.moves: dict[int, Array] = {}  # what `finish` last did, by places in the cast
        self._document, self._is_plain = Document(), True
        self._props: dict[int, Showing] = {}  # the same props, each in its model's coordinates
        self._worn: dict[int, _Worn] = {}  # by performer, as they were last posed
        self._acts: dict[int, tuple[Act, Act]] = {}  # each one's last act, and the same dressed
        self._seen: object = None

    def sync(self, project: Project) -> None:
        tables = (OUTFITS, LAST_OUTFITS, FIXINGS, PROPS, PERFORMERS)
        if (seen := [project.revisions[table.name] for table in tables]) == self._seen:
            return
        self._seen, self._document = seen, project.document
        document, self._worn, self._acts = project.document, {}, {}
        self.fixings = outfits.fixings_in_force(document)
        self._is_plain = (
            len(self.fixings) + len(document[LAST_OUTFITS]) + len(document[OUTFITS]) == 0
        )
        acts = {key: _off_the_floor(document[PROPS][key].act) for key in self.fixings}
        self._props = {key: Showing(act, 0.0, Stance()) for key, act in acts.items()}

    def _dress(self, performer: int, act: Act) -> _Worn:
        if (worn := self._worn.get(performer)) and worn.own_body is act.body:
            return worn
        outfit = outfits.outfit_of(self._document, performer, act.clip.skeleton)
        body = without(act.body, outfit.hidden)
        mounts = {
            key: _mount(act, body, self._props[key].act, fixing)
            for key, fixing in self.fixings.items()
            if fixing.performer == performer
        }
        return _Worn(act.body, outfit, body, mounts)

    def scale(self, performer: int | None) -> float:
        """In the body that they were last posed in."""
        return self.scales.get(performer or 0, 1.0)

    def scale_in(self, performer: int, act: Act) -> float:
        if self._is_plain:
            return 1.0
        return outfits.outfit_of(self._document, performer, act.clip.skeleton).scale

    def dressed(self, performer: int, act: Act) -> Act:
        """With no hidden mesh. It is for showing, since its body is not its skeleton's own."""
        body = act.body if self._is_plain else self._dress(performer, act).body
        if body is act.body:
            return act
        if (last := self._acts.get(performer)) is None or last[0] is not act:
            last = self._acts[performer] = (act, replace(act, body=body))
        return last[1]

    def showings(self, shown: Mapping[int, Showing], props: list[Showing]) -> list[Showing]:
        """For a cast to pose: the performers, the `props` that stand, and then those fixed."""
        if self._is_plain:
            self.scales = {}
            return [*shown.values(), *props]
        self._worn = {key: self._dress(key, showing.act) for key, showing in shown.items()}
        scales = ((key, worn.outfit.scale) for key, worn in self._worn.items())
        self.scales = {key: scale for key, scale in scales if scale != 1}
        performers = [
            showing._replace(act=self.dressed(key, showing.act))
            if self._worn[key].outfit.hidden
            else showing
            for key, showing in shown.items()
        ]
        return [*performers, *props, *self._props.values()]

    def finish(self, cast: Cast, marks: Mapping[int, Stance]) -> None:
        """Once those have been posed, scale the performers and put the props on their joints."""
        fixed = dict(zip(self._props, itertools.count(len(cast.acts) - len(self._props))))
        self.moves = moves = {}
        for index, (key, worn) in enumerate(self._worn.items()):
            if (scale := worn.outfit.scale) != 1:
                x, y, _ = enlargement(marks[key], scale).position
                moves[index] = np.array([[scale, 0, 0, x], [0, scale, 0, y], [0, 0, scale, 0]])
                _carry(cast, index, moves[index])
            for prop, mount in worn.mounts.items():
                moves[fixed[prop]] = _joint_frame(cast, index, mount, scale) @ mount.matrix
                _carry(cast, fixed[prop], moves[fixed[prop]])

    def enlarge(self, cast: Cast, index: int, place: Placement) -> None:
        """One of a cast that has been posed, by a placement's scale and about its position."""
        shift = (1 - place.scale) * np.array(place.position)
        self.moves[index] = np.column_stack([place.scale * np.eye(3), shift])
        _carry(cast, index, self.moves[index])

    def move(self, cast: Cast, index: int, place: Placement) -> None:
        """One of a cast that has been posed at centre stage, to a place."""
        self.moves[index] = matrix_of(place)[:3]
        _carry(cast, index, self.moves[index])

    def with_their_props(self, performers: frozenset[int]) -> frozenset[int]:
        """Some performers, and whatever is fixed to them."""
        props = [key for key, fixing in self.fixings.items() if fixing.performer in performers]
        return performers.union(props) if props else performers

    def turnout(self, performer: int, act: Act) -> Turnout:
        """What an export needs, of a performer in the body of an act."""
        _, outfit, _, mounts = self._dress(performer, act)
        accessories = []
        for key, (joint, _, matrix) in mounts.items():
            prop, label = self._props[key].act, self._document[LABELS].get(key)
            corners = np.array(list(itertools.product(*np.transpose(sockets.box_of(prop)))))
            corners = corners @ matrix[:3, :3].T + matrix[:3, 3]
            name = label.name if label and label.name else prop.character
            accessories.append(Accessory(name, prop.clip, joint, matrix, corners))
        hidden = frozenset(outfit.hidden)
        return Turnout(hidden, outfit.scale, outfit.by_height, tuple(accessories))
