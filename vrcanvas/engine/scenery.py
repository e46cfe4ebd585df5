"""Props and scenery: models with no skin, and the ground that they make."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine import terrain
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.playhead import AT_THE_MARK
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.stance import Stance

WIDTHS = {"steps": 1.6, "slope": 1.6, "staff": 0.04}  # metres, of what is built in
PORTABLE = 0.45  # metres from its middle to its side, up to which a prop can be picked up
STEP_UP = 0.45  # the most that a performer climbs at once; anything higher is a wall
# Each one's outline from the side, as distance and height, from the front over the top.
OUTLINES = {
    "steps": [
        (y + dy, z + 0.16 * up)
        for y, z in ((-1, 0), (-0.68, 0.16), (-0.36, 0.32))
        for dy, up in ((0, 0), (0, 1))
    ]
    + [(1, 0.48), (1, 0)],
    "slope": [(-1.6, 0), (0.8, 0.48), (1.6, 0.48), (1.6, 0)],
    "staff": [(-0.02, 0), (-0.02, 1.4), (0.02, 1.4), (0.02, 0)],
}


class Prop(NamedTuple):
    """A piece of scenery, and where it stands on the stage."""

    act: Act
    mark: Stance


def built_in(name: str) -> Act:
    outline, faces = OUTLINES[name], []
    left, right = WIDTHS[name] / 2, -WIDTHS[name] / 2
    for (y, z), (next_y, next_z) in pairwise(outline):
        faces.append([(right, y, z), (left, y, z), (left, next_y, next_z), (right, next_y, next_z)])
        if next_y > y:
            side = [(y, 0), (next_y, 0), (next_y, next_z), (y, z)]
            faces += [[(left, *at) for at in side], [(right, *at) for at in side[::-1]]]
    quads = np.array(faces, float)
    normals = unit(np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]))
    count, corners = 4 * len(quads), np.arange(len(quads))[:, None] * 4 + (0, 1, 2, 0, 2, 3)
    look = (np.zeros((count, 2)), np.tile((0.3, 0.21, 0.14, 1), (count, 1)))
    surface = Surface(
        quads.reshape(-1, 3),
        np.repeat(normals, 4, axis=0),
        *look,
        np.zeros(0),
        np.zeros(0),
        corners.reshape(-1, 3),
    )
    return prepare(reader.from_bytes(modelling.glb_of(name, [surface], None), name)[0])


def girth(act: Act) -> float:
    """Metres from a prop's middle to its farther side."""
    return max(act.terrain.heights.shape) * act.terrain.cell / 2 if act.terrain else 0.0


def height(act: Act) -> float:
    return float(act.terrain.heights.max()) - act.centre[2] if act.terrain else 0.0


def is_portable(act: Act) -> bool:
    return girth(act) < PORTABLE


def carried(act: Act, places: Sequence[space.Placement], fps: float) -> Act:
    """A prop that moves, with the middle of its base at each place in turn."""
    clip = act.clip[:1].carried(act.origin, -act.centre[2])
    root_place = space.Placement(tuple(clip.root[0].tolist()), tuple(clip.rotations[0, 0].tolist()))
    roots = [place.carrying(root_place) for place in places]
    rotations = clip.rotations.repeat(len(roots), axis=0)
    rotations[:, 0] = [root.rotation for root in roots]
    clip = clip.with_frames(np.array([root.position for root in roots]), rotations, clip.offsets)
    return Act(replace(clip, fps=fps), act.body, (0.0, 0.0, 0.0), 0.0)


def _shrunk(prop: Prop, about: Stance, scale: float) -> Prop:
    act, (x, y, heading) = prop
    if scale == 1 or act.terrain is None:
        return prop
    grid = terrain.Terrain(*(part / scale for part in act.terrain))
    act = replace(act, terrain=grid, centre=space.scaled(act.centre, 1 / scale))
    x, y = about.x + (x - about.x) / scale, about.y + (y - about.y) / scale
    return Prop(act, Stance(x, y, heading))


class Ground:
    """Answers how high the floor or the scenery is at any spot on the stage."""

    def __init__(
        self, props: Iterable[Prop] = (), about: Stance = AT_THE_MARK, scale: float = 1.0
    ) -> None:
        """As a performer finds it at their own size, who is scaled `about` their mark."""
        props = [_shrunk(prop, about, scale) for prop in props]
        self._maps = [(prop.mark.then(prop.act.origin).inverse(), prop.act) for prop in props]

    def height(self, x: float, y: float, below: float = np.inf) -> float:
        """Metres above the floor of the highest surface at a spot, leaving out any over `below`."""
        highest = 0.0
        for into, act in self._maps:
            if act.terrain and (height := act.terrain.at(*into.then(Stance(x, y))[:2])) is not None:
                height -= act.centre[2]
                highest = height if highest < height <= below else highest
        return highest

    def heights(self, spots: Array, below: Array) -> Array:
        """As `height`, for spots (n, 2)."""
        spots, highest = np.ascontiguousarray(spots), np.zeros(len(spots))
        for into, act in self._maps:
            if heightmap := act.terrain:
                grid = (
                    into.x - heightmap.x,
                    into.y - heightmap.y,
                    into.heading,
                    heightmap.cell,
                    act.centre[2],
                )
                terrain.lift(heightmap.heights, tuple(map(float, grid)), spots, below, highest)
        return highest

    def under_each(self, spots: Array, marks: Array, was: Array) -> Array:
        """As `under`, for spots (n, 2) that are seen from their marks (n, 3)."""
        turned = (spots[:, 0] + 1j * spots[:, 1]) * np.exp(1j * marks[:, 2])
        at_marks = self.heights(marks[:, :2], np.full(len(marks), np.inf))
        places = marks[:, :2] + turned.view(float).reshape(-1, 2)
        return self.heights(places, np.maximum(was, at_marks) + STEP_UP)

    def bearing(self, clip: Clip, mark: Stance) -> Clip:
        """A motion about a mark, raised onto whatever it passes over."""
        rises = [0.0]
        for x, y, _ in clip.root.tolist():
            rises.append(self.under(mark.then(Stance(x, y))[:2], mark, rises[-1]))
        if not any(rises):
            return clip
        lift = np.outer(contacts.smooth(np.array(rises[1:]), 0.06 * clip.fps), (0, 0, 1))
        return replace(clip, root=clip.root + lift, placed=True)

    def under(self, spot: tuple[float, float], mark: Stance, was: float) -> float:
        """Where a performer stands who was at one height: on steps, but not on top of a wall."""
        return (
            self.height(*spot, max(was, self.height(mark.x, mark.y)) + STEP_UP)
            if self._maps
            else 0.0
        )
