"""Strings and bars as a skinned model of thin tubes, so that an export can hold them."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.engine import body
from vrcanvas.engine.act import Act
from vrcanvas.engine.wires import Wire
from vrcanvas.formats.gltf import modelling
from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Model, Pose, Skeleton

NAME = "Strings"
SIDES = 6  # of a tube
PUT_AWAY = -0.1  # metres of height: a tube that is not there shrinks to a point under the floor
_COLOURS = {"cord": (0.82, 0.74, 0.58), "wood": (0.58, 0.3, 0.08), "brass": (0.87, 0.53, 0.05)}


class _Kind(NamedTuple):
    """Tubes of one kind can stand for each other from frame to frame."""

    tint: str
    points: int
    radius: float  # metres


def _tubes(wire: Wire) -> Iterator[tuple[_Kind, Array]]:
    """A cord is one, and a bar is one for each stick. A bead is a stub."""
    place, turn, scale = wire.frame
    points, radius = place + scale * quaternions.rotate(np.array(turn), wire.points), wire.radius
    if not wire.joined:
        lines = [np.add(point, [(0, 0, radius), (0, 0, -radius)]) for point in points]
    elif wire.tint == "cord":
        lines = [points]
    else:
        corners = [tuple(corner) for corner in wire.points.tolist()]
        pairs = (frozenset(pair) for pair in itertools.pairwise(corners))
        sticks = {pair: index for index, pair in enumerate(pairs) if len(pair) == 2}
        lines = [points[index : index + 2] for index in sticks.values()]
    for line in lines:
        yield _Kind(wire.tint, len(line), round(radius * scale, 4)), line


def _paths(frames: Sequence[Sequence[Wire]]) -> dict[tuple[_Kind, int], Array]:
    """Each tube's points in every frame, (frames, points, 3); NaN while it is not there."""
    paths: dict[tuple[_Kind, int], Array] = {}
    for frame, wires in enumerate(frames):
        counts = Counter[_Kind]()
        for kind, line in (tube for wire in wires for tube in _tubes(wire)):
            counts[kind] += 1
            if (kind, counts[kind]) not in paths:
                paths[kind, counts[kind]] = np.full((len(frames), kind.points, 3), np.nan)
            paths[kind, counts[kind]][frame] = line
    return paths


def _turns(path: Array) -> Array:
    """(frames, points, 4): from straight down, as most strings hang, to along the tube."""
    # The nudge gives a way to one that has no length, and an axis to one that points straight up.
    x, y, z = quaternions.unit(np.add(np.nan_to_num(np.gradient(path, axis=1)), (1e-7, 0, -1e-6))).T
    return quaternions.unit(np.array([y, -x, 0 * z, 1 - z]).T)


def _surface(kind: _Kind, first_joint: int, places: Array, turns: Array) -> Surface:
    """A ring about each point, and one of no size at each end, which closes it."""
    angles, points = np.arange(SIDES) * math.tau / SIDES, np.r_[0, : kind.points, kind.points - 1]
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(SIDES)])
    normals = quaternions.rotate(turns[points, None], ring)
    radii = np.r_[0, [kind.radius] * kind.points, 0]
    positions = (places[points, None] + radii[:, None, None] * normals).reshape(-1, 3)
    here = np.arange((len(points) - 1) * SIDES)
    beside = here - here % SIDES + (here + 1) % SIDES
    quads = np.column_stack([here, here + SIDES, beside, beside, here + SIDES, beside + SIDES])
    count = len(positions)
    return Surface(
        positions,
        normals.reshape(-1, 3),
        np.zeros((count, 2)),
        np.tile((*_COLOURS[kind.tint], 1.0), (count, 1)),
        np.outer(np.repeat(first_joint + points, SIDES), (1, 0, 0, 0)),
        np.tile((1.0, 0.0, 0.0, 0.0), (count, 1)),
        quads.reshape(-1, 3),
    )


def _joined(surfaces: Sequence[Surface]) -> Surface:
    firsts = np.cumsum([0, *(len(surface.positions) for surface in surfaces)])
    triangles = np.vstack([surface.triangles + firsts[n] for n, surface in enumerate(surfaces)])
    places, normals, uvs, colours, bones, weights = (
        np.vstack([getattr(surface, name) for surface in surfaces]) for name in Surface._fields[:6]
    )
    return Surface(places, normals, uvs, colours, bones, weights, triangles)


def act_of(frames: Sequence[Sequence[Wire]], fps: float) -> Act | None:
    """With a joint at each point of each tube. None if no frame has any."""
    if not (paths := _paths(frames)):
        return None
    names, surfaces = [NAME], []
    places = [np.zeros((len(frames), 1, 3))]
    turns = [np.tile(quaternions.IDENTITY, (len(frames), 1, 1))]
    for number, ((kind, _), path) in enumerate(paths.items(), start=1):
        first_seen = path[np.isfinite(path[:, 0, 0]).argmax()]
        places.append(np.where(np.isnan(path), (*first_seen[0, :2], PUT_AWAY), path))
        turns.append(_turns(path))
        surfaces.append(_surface(kind, len(names), places[-1][0], turns[-1][0]))
        names += [f"{kind.tint}{number}.{point + 1}" for point in range(kind.points)]
    offsets, rotations = (np.hstack(parts).astype(np.float32) for parts in (places, turns))
    parents = np.array([-1] + [0] * (len(names) - 1), np.int32)
    no_tips, rest = (parents[:0], offsets[0, :0]), Pose(np.zeros(3), rotations[0], offsets[0])
    skeleton = Skeleton(names, parents, offsets[0], *no_tips, rest)
    clip = Clip(NAME, skeleton, fps, np.zeros((len(frames), 3)), rotations, offsets)
    glb = modelling.glb_of(NAME, modelling.by_colour(_joined(surfaces)), clip[:1])
    skeleton = replace(skeleton, model=Model(glb, 1.0, tuple(range(len(names)))))
    return Act(replace(clip, skeleton=skeleton), body.body_of(skeleton), (0.0, 0.0, 0.0), 0.0)
