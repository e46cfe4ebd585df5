"""The stage as coloured wireframes, and those as voxels."""

import math
import weakref
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.engine import mesh
from vrcanvas.engine.body import JOINTS, WEIGHTS, Body
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.skeleton import Skeleton

Size = tuple[int, int, int]
# One byte each: three bits of red, three of green and two of blue.
BLUE, RED, GREEN, AMBER, WHITE, PURPLE, FLOOR = 0x0F, 0xE4, 0x1D, 0xF0, 0xFF, 0xA3, 0x25
CELLS = 18  # of a wireframe, along a body's longest side
MOST_STEPS = 4096  # along one line
_TURNS = np.linspace(0, math.tau, 49)
RING = np.column_stack([0.49 * np.cos(_TURNS), 0.49 * np.sin(_TURNS), 0 * _TURNS])  # on its floor
# Wires of other tints are left out.
_COLOURS = {
    "guide": BLUE,
    "candidate": PURPLE,
    "best": GREEN,
    "near": GREEN,
    "held": RED,
    "cord": WHITE,
    "wood": AMBER,
    "left button": BLUE,
    "right button": RED,
    "chosen button": WHITE,
}


class PosedBody(NamedTuple):
    """A posed body to be drawn as voxels."""

    body: Body
    skeleton: Skeleton
    bones: Array  # (bones, 3, 4), from its vertices to the stage


class Line(NamedTuple):
    """A coloured line through some points, to be drawn as voxels."""

    frame: Placement  # from its points to the stage
    points: Array
    colour: int


class VolumeContents(NamedTuple):
    """All that one frame shows. It shares nothing that the stage will change."""

    volume: Placement  # of the middle of its floor, with its width as the scale
    figures: list[PosedBody]
    lines: list[Line]


def contents_of(frame: Frame, wardrobe: Wardrobe) -> VolumeContents:
    place, poses = frame.volume.placement, frame.poses
    if frame.output.master < 0.5:  # voxels do not dim
        return VolumeContents(place, [], [])
    characters = zip(frame.performers + frame.props, poses.bodies, poses.first_bones, strict=False)
    figures = [
        PosedBody(wardrobe.bodies[body], wardrobe.skeletons[body], poses.bones[first_bone:])
        for key, body, first_bone in characters
        if key not in frame.offstage
    ]
    lines = [Line(place._replace(position=(*place.position[:2], 0.0)), RING, FLOOR)]
    lines += [
        Line(wire.frame, wire.points, _COLOURS[wire.tint])
        for wire in (*frame.strings, *frame.volume.guides)
        if wire.joined and wire.tint in _COLOURS
    ]
    return VolumeContents(place, figures, lines)


class _Wireframe(NamedTuple):
    points: Array  # (n, 4), homogeneous
    bones: Array
    edges: Array  # (m, 2)
    colours: Array


_wireframes: weakref.WeakKeyDictionary[Body, _Wireframe] = weakref.WeakKeyDictionary()


def _sides(skeleton: Skeleton) -> Array:
    """Each joint's colour."""
    anatomy = skeleton.anatomy
    colours = np.full(len(skeleton.names), GREEN if anatomy else AMBER, np.uint8)
    limbs = anatomy.legs + anatomy.arms if anatomy else ()
    starts = {
        joint: BLUE if index % 2 == 0 else RED
        for index, limb in enumerate(limbs)
        for joint in (limb.chain[0], *(anatomy.followers.get(limb, ()) if anatomy else ()))
    }
    for joint, parent in enumerate(skeleton.parents.tolist()[1:], start=1):
        colours[joint] = starts.get(joint, colours[parent])
    return colours


def _wireframe(body: Body, skeleton: Skeleton) -> _Wireframe:
    """Its mesh, with the vertices of each bone in each cell of a coarse grid made one."""
    vertices = np.concatenate([part.vertices for part in body.parts])
    firsts = np.cumsum([0, *(len(part.vertices) for part in body.parts)])
    triangles = np.concatenate([p.triangles + n for p, n in zip(body.parts, firsts, strict=False)])
    places, strongest = vertices[:, mesh.POSITION], vertices[:, WEIGHTS].argmax(axis=1)
    bones = vertices[:, JOINTS][np.arange(len(vertices)), strongest].astype(np.int64)
    cells = (places - places.min(axis=0)) / max(float(np.ptp(places, axis=0).max()), 1e-9) * CELLS
    keys = bones * 32**3 + cells.astype(np.int64) @ (1, 32, 32**2)
    _, first, cluster, counts = np.unique(keys, True, True, True)
    points = np.column_stack(
        [*(np.bincount(cluster, coordinates) for coordinates in places.T), counts]
    )
    edges = np.sort(cluster[triangles[:, [0, 1, 1, 2, 2, 0]]].reshape(-1, 2), axis=1)
    edges = np.unique(edges @ (len(first), 1))
    edges = np.column_stack(np.divmod(edges, len(first)))
    colours = _sides(skeleton)[body.joints[bones[first]]]
    return _Wireframe(points / counts[:, None], bones[first], edges, colours[edges[:, 0]])


@kernel
def _trace(ends: Array, colours: Array, grid: Array) -> None:
    """`ends` is (n, 2, 3), in voxels."""
    wide, deep, high = grid.shape
    for line in range(len(ends)):
        x, y, z = ends[line, 0]
        dx, dy, dz = ends[line, 1, 0] - x, ends[line, 1, 1] - y, ends[line, 1, 2] - z
        if not math.isfinite(dx + dy + dz):
            continue
        steps = int(min(max(abs(dx), abs(dy), abs(dz)), MOST_STEPS)) + 1
        for step in range(steps + 1):
            i, j, k = x + dx * step / steps, y + dy * step / steps, z + dz * step / steps
            if 0 <= i < wide and 0 <= j < deep and -0.5 <= k < high:
                grid[int(i), int(j), int(k)] = colours[line]


def grid_of(sight: VolumeContents, size: Size) -> Array:
    """(X, Y, Z) bytes. X is to the audience's right, Y away from them and Z up."""
    ends, colours = [np.zeros((0, 2, 3))], [np.zeros(0, np.uint8)]
    for body, skeleton, bones in sight.figures:
        if body not in _wireframes:
            _wireframes[body] = _wireframe(body, skeleton)
        wireframe = _wireframes[body]
        ends.append((bones[wireframe.bones] @ wireframe.points[:, :, None])[wireframe.edges, :, 0])
        colours.append(wireframe.colours)
    for (position, rotation, scale), points, colour in sight.lines:
        points = points @ quaternions.to_matrix(np.array(rotation)).T * scale + position
        ends.append(np.stack([points[:-1], points[1:]], axis=1))
        colours.append(np.full(len(points) - 1, colour, np.uint8))
    (position, rotation, width), grid = sight.volume, np.zeros(size, np.uint8)
    inward = quaternions.to_matrix(np.array(rotation)) * size[0] / width
    voxels = (np.concatenate(ends) - position) @ inward + (size[0] / 2, size[1] / 2, 0)
    _trace(np.ascontiguousarray(voxels, float), np.concatenate(colours), grid)
    return grid


def records_of(grid: Array) -> Array:
    """(n, 4) bytes: x, y, z and colour."""
    lit = np.flatnonzero(grid.view(bool))
    return np.column_stack([*np.unravel_index(lit, grid.shape), grid.ravel()[lit]]).astype(np.uint8)


def rgb_of(colours: Array) -> Array:
    parts = np.stack([colours >> 5, colours >> 2 & 7, colours & 3], axis=-1)
    return (parts * (255 / 7, 255 / 7, 255 / 3)).round().astype(np.uint8)
