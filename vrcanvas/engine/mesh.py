"""Skinned meshes made of lathe-turned pieces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import X, Y, unit

# Columns of a vertex: position, normal, place in the wood (for the grain), tint, two joints and
# the second one's weight.
POSITION, NORMAL, GRAIN = slice(0, 3), slice(3, 6), slice(6, 9)
TINT, SKIN = slice(9, 12), slice(12, 15)
COLUMNS = 15

Profile = Sequence[tuple[float, ...]]  # share of the length, half-width, half-depth[, shift]
Tint = tuple[float, float, float]


@dataclass(frozen=True)
class MeshPiece:
    """One part of a mesh, as vertices and triangles."""

    vertices: Array  # (n, COLUMNS) float32
    triangles: Array  # (m, 3) uint32


def _subdivided(rows: Array) -> Array:
    """Chaikin's corner cutting, which rounds a profile and keeps its two ends."""
    inner = np.stack([0.75 * rows[:-1] + 0.25 * rows[1:], 0.25 * rows[:-1] + 0.75 * rows[1:]], 1)
    return np.concatenate([rows[:1], inner.reshape(-1, rows.shape[1]), rows[-1:]])


def _surface(
    rows: Array, start: Array, end: Array, across: Array, sides: int, boxy: float
) -> MeshPiece:
    length = float(np.linalg.norm(end - start))
    axis = unit(end - start)
    wide = across - axis * (across @ axis)
    if np.linalg.norm(wide) < 1e-4:
        wide = np.cross(axis, X if abs(axis[0]) < 0.7 else Y)
    wide = unit(wide)
    frame = np.stack([wide, np.cross(axis, wide), axis])

    angles = np.arange(sides) * 2 * np.pi / sides
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    ring /= ((np.abs(ring) ** boxy).sum(axis=1) ** (1 / boxy))[:, None]
    local = np.empty((len(rows), sides, 3))
    local[..., :2] = rows[:, None, 1:3] * ring
    local[..., 1] += rows[:, None, 3]
    local[..., 2] = rows[:, None, 0] * length
    around = np.roll(local, -1, axis=1) - np.roll(local, 1, axis=1)
    normals = unit(np.cross(around, np.gradient(local, axis=0)))
    normals[0], normals[-1] = (0, 0, -1), (0, 0, 1)

    vertices = np.zeros((len(rows) * sides, COLUMNS), np.float32)
    vertices[:, POSITION] = start + local.reshape(-1, 3) @ frame
    vertices[:, NORMAL] = normals.reshape(-1, 3) @ frame
    vertices[:, GRAIN] = local.reshape(-1, 3)
    here = np.arange((len(rows) - 1) * sides, dtype=np.uint32).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    corners = [here, beside, beside + sides, here, beside + sides, here + sides]
    return MeshPiece(vertices, np.stack(corners, axis=-1).reshape(-1, 3))


def turned(
    start: Array, end: Array, across: Array, profile: Profile, sides: int = 16, boxy: float = 2.0
) -> MeshPiece:
    """A closed shape from `start` to `end`, whose widths lie along `across`.

    Depths and shifts lie along (end − start) × across. `boxy` above 2 squares the section off.
    """
    rows = np.array([(*row, 0.0)[:4] for row in profile])
    closed = np.concatenate([rows[:1] * (1, 0, 0, 1), rows, rows[-1:] * (1, 0, 0, 1)])
    return _surface(_subdivided(closed), start, end, across, sides, boxy)


def ball(centre: Array, radius: float, sides: int = 14) -> MeshPiece:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    widths = np.sin(angles) * radius
    rows = np.column_stack([(1 - np.cos(angles)) / 2, widths, widths, np.zeros_like(angles)])
    pole = np.array([0, 0, radius])
    return _surface(rows, centre - pole, centre + pole, X, sides, 2.0)


def merged(pieces: list[MeshPiece]) -> MeshPiece:
    starts = np.cumsum([0] + [len(piece.vertices) for piece in pieces])
    triangles = [piece.triangles + start for piece, start in zip(pieces, starts, strict=False)]
    vertices = np.concatenate([piece.vertices for piece in pieces])
    return MeshPiece(vertices, np.concatenate(triangles).astype(np.uint32))


def with_four_joints(vertices: Array) -> Array:
    """As a body has them: with four joints and their four weights in place of SKIN."""
    first, second, weight = vertices[:, SKIN].T
    none = np.zeros(len(vertices))
    skin = [first, second, none, none, 1 - weight, weight, none, none]
    return np.column_stack([vertices[:, : SKIN.start], *skin]).astype(np.float32)
