"""Props and scenery: models with no skin, and the ground that they make."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine import stock_props, surfaces
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.playhead import AT_THE_MARK
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

PORTABLE = 0.45  # metres from its middle to its side, up to which a prop can be picked up


class Prop(NamedTuple):
    """A piece of scenery, and where it stands on the stage."""

    act: Act
    mark: Stance


def built_in(name: str) -> Act:
    surface = stock_props.SHAPES[name]()
    return prepare(reader.from_bytes(modelling.glb_of(name, [surface], None), name)[0])


def girth(act: Act) -> float:
    """Metres from a prop's middle to its farther side."""
    return max(act.terrain.heights.shape) * act.terrain.cell / 2 if act.terrain else 0.0


def height(act: Act) -> float:
    return float(act.terrain.heights.max()) - act.centre[2] if act.terrain else 0.0


def is_portable(act: Act) -> bool:
    return girth(act) < PORTABLE


def carried(act: Act, places: Sequence[space.Placement], fps: float) -> Act:
    """A prop that moves, with the middle of its base at each place in turn. It is not scaled."""
    clip = act.clip[:1].carried(act.origin, -act.centre[2])
    root_place = space.Placement(tuple(clip.root[0].tolist()), tuple(clip.rotations[0, 0].tolist()))
    roots = [place._replace(scale=1.0).carrying(root_place) for place in places]
    rotations = clip.rotations.repeat(len(roots), axis=0)
    rotations[:, 0] = [root.rotation for root in roots]
    clip = clip.with_frames(np.array([root.position for root in roots]), rotations, clip.offsets)
    return Act(replace(clip, fps=fps), act.body, (0.0, 0.0, 0.0), 0.0)


@functools.lru_cache(maxsize=2)  # so that dragging a prop does not gather them in every frame
def _gathered(acts: tuple[Act, ...]) -> tuple[Array, Array, Array]:
    """The starts, members and faces of all their bins."""
    starts, members = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)]
    faces = [np.zeros((0, 3, 3), np.float32)]
    for bins in (act.terrain.bins for act in acts if act.terrain):
        starts.append(bins.starts + sum(map(len, members)))
        members.append(bins.members + np.int32(sum(map(len, faces))))
        faces.append(bins.faces)
    return np.concatenate(starts), np.concatenate(members), np.concatenate(faces)


class Ground:
    """Answers how high the floor or the scenery is at any spot on the stage.

    For a performer who is enlarged by `scale` `about` their mark, it answers at their own size.
    """

    def __init__(
        self, props: Iterable[Prop] = (), about: Stance = AT_THE_MARK, scale: float = 1.0
    ) -> None:
        acts, rows, first = [], [], 0
        for act, mark in props:
            if terrain := act.terrain:
                origin = Stance(about.x * (1 - scale), about.y * (1 - scale))
                x, y, heading = mark.then(act.origin).inverse().then(origin)
                turn, bins = (scale * math.cos(heading), scale * math.sin(heading)), terrain.bins
                grid = (bins.width, *bins.shape, first)
                rows.append((x - terrain.x, y - terrain.y, *turn, *grid, act.centre[2], scale))
                acts.append(act)
                first += len(bins.starts)
        self.is_bare = not rows
        table = np.array(rows, float).reshape(-1, surfaces.SCALE + 1)
        self.surfaces = surfaces.Surfaces(table, *_gathered(tuple(acts))) if rows else _NOTHING

    def height(self, x: float, y: float, below: float = np.inf) -> float:
        """Metres above the floor of the highest surface at a spot, leaving out any over `below`."""
        if self.is_bare:
            return 0.0
        return surfaces.surface(self.surfaces, float(x), float(y), float(below))[0]

    def storey(self, mark: Stance) -> float:
        """The height at which someone stands on a mark."""
        return surfaces.storey(self.surfaces, float(mark.x), float(mark.y))


_NOTHING = surfaces.Surfaces(np.zeros((0, surfaces.SCALE + 1)), *_gathered(()))
