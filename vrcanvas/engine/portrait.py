"""A clip's picture for the library: its most telling pose, on its own character."""

import math
from collections.abc import Collection

import numpy as np

from vrcanvas.engine import body as bodies
from vrcanvas.engine import finishes, mesh, raster
from vrcanvas.engine.act import Act
from vrcanvas.engine.body import MeshPart
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.panels import THUMBNAIL_SIZE
from vrcanvas.formats.gltf.materials import CLAMP, Material
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance

POSES = 48  # of a clip, among which one is chosen
FINER = 2  # samples across each pixel
FILLED = 0.9  # of the picture's height or width
TILT = math.radians(10)  # by which the view looks down
FRONT, SIDE = math.radians(25), math.radians(62)  # by which a body turns from facing the viewer
LAMP = quaternions.unit(np.array([-0.45, -0.6, -0.66]))  # towards it: right, down and away
BACKDROP = np.array([[0.09, 0.09, 0.11], [0.24, 0.23, 0.25]])  # at the top and the bottom
CORNER = 9.0  # pixels of radius
GAMMA = 2.2
NEARLY_BLACK = 0.005  # in linear light
_UNPAINTED = np.frombuffer(bytes([255] * 4), np.uint8).reshape(1, 1, 4)


def portrait(clip: Clip, left_out: Collection[int] = ()) -> Array:
    """RGBA bytes, from the top, and `THUMBNAIL_SIZE` square. `left_out` are mesh nodes."""
    pose, turn = _telling_pose(clip.spread(POSES))
    body, cast = bodies.without(bodies.body_of(clip.skeleton), left_out), Cast()
    cast.pose([Showing(Act(pose, body, (0.0, 0.0, 0.0), 0.0), 0.0, Stance(0.0, 0.0, turn))])
    parts = [part for part in body.parts if len(part.triangles)]
    skins = [_seen(part, cast.bones) for part in parts]
    size = FINER * THUMBNAIL_SIZE
    nearest = np.full((size, size, raster.COLUMNS), np.inf, np.float32)
    _fit(skins, parts, size)
    for part, corners in zip(parts, skins, strict=True):
        _fill(part, corners, nearest)
    return _developed(nearest)


def _fill(part: MeshPart, corners: Array, nearest: Array) -> None:
    """In one colour and its map. What is blended is drawn where it is more opaque than not."""
    material, paint, wrap = Material(), _UNPAINTED, (CLAMP, CLAMP)
    if part.finish:
        material, role = part.finish.material, "base"
        tints = np.abs(corners[:, raster.TINT] * material.colour[:3])
        if tints.max() < NEARLY_BLACK and max(material.emission) * material.emission_strength > 0:
            tints, role = np.minimum(material.emission, 1), "emission"  # it is painted with light
        corners[:, raster.TINT] = tints ** (1 / GAMMA)
        corners[:, raster.OPACITY] *= material.colour[3]
        if (use := material.map(role)) and use.bitmap:
            paint, wrap, uv = use.bitmap.pixels, use.wrap, [raster.U, raster.V]
            uvs = part.finish.details[:, finishes.SECOND_UV] if use.uv_set else corners[:, uv]
            corners[:, uv] = uvs @ finishes.uv_matrix(use) + use.offset
    cutoff = 0.5 if material.alpha_mode == "BLEND" else material.cutoff
    raster.fill(corners, part.triangles.astype(np.int32), paint, np.array(wrap), cutoff, nearest)


def _telling_pose(clip: Clip) -> tuple[Clip, float]:
    """The least like the clip's first and usual poses, and the turn that shows most of it."""
    clip = clip[1:] if clip.frames > 2 else clip  # captures often begin with a bad frame
    points, anatomy = clip.points(), clip.skeleton.anatomy
    poses = points - points.mean(axis=1, keepdims=True) * (1, 1, 0)
    headings = anatomy.heading(points) if anatomy else np.zeros(len(points))
    poses = quaternions.rotate(quaternions.about(quaternions.Z, -headings)[:, None], poses)
    from_first, from_usual = (
        np.linalg.norm(poses - other, axis=2).sum(axis=1)
        for other in (poses[0], np.median(poses, axis=0))
    )
    frame = int((2 * from_first + from_usual).argmax())  # a held gesture is itself the usual
    width, depth, _ = np.ptp(poses[frame], axis=0)
    return clip[frame : frame + 1], (SIDE if depth > width else FRONT) - headings[frame]


def _seen(part: MeshPart, bones: Array) -> Array:
    """Its skinned vertices, as `raster` has corners, but in metres."""
    vertices = part.vertices
    carriers = bones[vertices[:, bodies.JOINTS].astype(int)]
    skinning = np.einsum("vb,vbij->vij", vertices[:, bodies.WEIGHTS], carriers)
    places = np.einsum("vij,vj->vi", skinning[..., :3], vertices[:, mesh.POSITION])
    normals = np.einsum("vij,vj->vi", skinning[..., :3], vertices[:, mesh.NORMAL])
    sin, cos = math.sin(TILT), math.cos(TILT)
    view = np.array([[1, 0, 0], [0, -sin, -cos], [0, cos, -sin]], np.float32).T
    corners = vertices[:, : raster.COLUMNS].copy()
    corners[:, raster.PLACE] = (places + skinning[..., 3]) @ view
    corners[:, raster.NORMAL] = normals @ view
    return corners


def _fit(skins: list[Array], parts: list[MeshPart], size: int) -> None:
    """From metres to pixels."""
    drawn = [c[part.triangles.ravel(), :2] for c, part in zip(skins, parts, strict=True)]
    places = np.concatenate(drawn or [np.zeros((1, 2))])
    low, high = places.min(axis=0), places.max(axis=0)
    scale = FILLED * size / max(float((high - low).max()), 1e-6)
    for corners in skins:
        corners[:, :2] = (corners[:, :2] - (low + high) / 2) * scale + size / 2


def _developed(nearest: Array) -> Array:
    """Light each sample, put the backdrop behind, and make pixels of them."""
    size, is_body = len(nearest), np.isfinite(nearest[..., raster.DEPTH])
    samples = nearest[is_body]
    normals = quaternions.unit(samples[:, raster.NORMAL])
    normals[normals[:, 2] > 0] *= -1  # the far side of a cloak
    key = np.clip((normals @ LAMP + 0.2) / 1.2, 0, 1)
    light = key[:, None] * (1.3, 1.23, 1.12) + (0.34 - 0.14 * normals[:, 1:2]) * (1.0, 0.98, 1.05)
    image = np.linspace(BACKDROP[0], BACKDROP[1], size)[:, None].repeat(size, axis=1)
    image[is_body] = np.abs(samples[:, raster.TINT]) * light ** (1 / GAMMA)
    pixels = image.reshape(THUMBNAIL_SIZE, FINER, THUMBNAIL_SIZE, FINER, 3).mean(axis=(1, 3))
    middle = (THUMBNAIL_SIZE - 1) / 2
    beyond = np.maximum(np.abs(np.arange(THUMBNAIL_SIZE) - middle) - (middle - CORNER), 0)
    opacity = CORNER + 1 - np.hypot(beyond[:, None], beyond)
    return (np.nan_to_num(np.dstack([pixels, opacity])).clip(0, 1) * 255).round().astype(np.uint8)
