"""Pip's face in any pose, always with the same vertices: skin, eyes, brows and mouth."""

import functools

import numpy as np
from scipy.spatial import ConvexHull

from tools.pip_model import paints, parts, rig, skull
from tools.pip_model.expressions import EyePose, FacePose, MouthPose
from tools.pip_model.parts import MIRROR, Part, Y, Z
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

SIDES = 28  # of the rings round each eye and the mouth
_COS, _SIN = parts.circle(SIDES)
_IS_UPPER = np.arange(SIDES) <= SIDES // 2
_REST = MouthPose()

EYE_MIDDLE, EYE_SIZE = np.array([0.063, -0.002]), np.array([0.0345, 0.035])  # the opening's
_LID_RINGS = np.array([0.0, 0.15, 0.35, 0.56, 0.78, 1.0])  # from the opening to its border
_LIP_RINGS = np.array([0.0, 0.15, 0.4, 0.7, 1.0])
# The middle and the radii of each patch of rings: the left eye's, the right's, and the mouth's.
_BORDERS = (
    ((0.063, 0.002), (0.052, 0.053)),
    ((-0.063, 0.002), (0.052, 0.053)),
    ((0.0, -0.094), (0.084, 0.041)),
)


def _border(patch: int) -> Array:
    middle, radii = _BORDERS[patch]
    return middle + np.column_stack([_COS, _SIN]) * radii


@functools.cache
def _scalp() -> tuple[Array, Array]:
    """The directions of the skin outside the patches, with their borders first; and triangles."""
    count = 860
    ups = 1 - (2 * np.arange(count) + 1) / count
    turns = np.arange(count) * np.pi * (3 - np.sqrt(5))
    flat = np.sqrt(1 - ups**2)
    spread = np.column_stack([flat * np.cos(turns), flat * np.sin(turns), ups])
    spots, is_kept = skull.surface(spread, _REST)[:, ::2], np.ones(count, bool)
    for middle, radii in _BORDERS:
        is_outside = np.linalg.norm((spots - middle) / np.add(radii, 0.006), axis=1) > 1
        is_kept &= is_outside | (spread[:, 1] > 0)
    is_covered = spread @ (0, 0.7, 0.7) > 0.3  # by the cap, so a few are enough
    is_kept &= ~is_covered | (np.arange(count) % 9 == 0)
    borders = [skull.directions_of(_border(patch)) for patch in range(len(_BORDERS))]
    directions = np.vstack([*borders, spread[is_kept]])
    triangles = np.sort(ConvexHull(directions).simplices, axis=1)
    triangles = triangles[np.lexsort(triangles.T)]
    patches = triangles // SIDES
    triangles = triangles[(patches[:, 0] != patches[:, 2]) | (patches[:, 0] >= len(_BORDERS))]
    is_inside_out = np.linalg.det(directions[triangles]) < 0
    return directions, np.where(is_inside_out[:, None], triangles[:, ::-1], triangles)


def _lid_edges(eye: EyePose) -> Array:
    """Spots round the left eye's opening, from the outer corner over the top."""
    arch = np.abs(_SIN)
    upper = (EYE_SIZE[1] - 0.002 - eye.upper + eye.slant * _COS) * arch
    lower = (0.003 - EYE_SIZE[1]) * arch + eye.lower * (0.6 * arch + 0.6 * arch**2)
    # Shut, the upper lid lies a little over the lower.
    shut = -np.where(_IS_UPPER, 0.014, 0.011) * arch**1.6
    heights = np.where(_IS_UPPER, upper, lower)
    heights += eye.shut * (shut - heights)
    return EYE_MIDDLE + np.column_stack([EYE_SIZE[0] * _COS, heights])


def _lid_swell(eye: EyePose) -> Array:
    """Metres (rings, SIDES) forwards. A morph goes straight, and must clear the round eyeball."""
    swell = eye.shut * np.where(_IS_UPPER, 0.0055, 0.0015) * np.abs(_SIN)
    return np.outer(1 - _LID_RINGS**2, swell)


def _lip_edges(mouth: MouthPose) -> Array:
    """Spots round the lips, from the left corner over the top."""
    arch = np.abs(_SIN)
    parted = np.where(_IS_UPPER, mouth.upper + 0.0002, -mouth.lower - 0.0002) * arch
    heights = skull.MOUTH_HEIGHT + mouth.lift + mouth.smile * _COS**2 + parted
    return np.column_stack([mouth.width * _COS, heights])


def _rings(edge: Array, border: Array, shares: Array) -> Array:
    return edge + shares[:, None, None] * (border - edge)


def _skin(pose: FacePose) -> Part:
    outside, triangles = _scalp()
    opposite = (SIDES // 2 - np.arange(SIDES)) % SIDES  # so a mirrored ring goes round as before
    patches = (
        _rings(_lid_edges(pose.left), _border(0), _LID_RINGS),
        _rings(_lid_edges(pose.right)[opposite] * (-1, 1), _border(1), _LID_RINGS),
        _rings(_lip_edges(pose.mouth), _border(2), _LIP_RINGS),
    )
    directions, faces = outside, [triangles]
    for patch, rings in enumerate(patches):
        inner = len(directions) + np.arange(rings[:-1, :, 0].size).reshape(-1, SIDES)
        numbers = np.vstack([inner, patch * SIDES + np.arange(SIDES)])
        faces.append(parts.between_rings(numbers[::-1]))
        directions = np.vstack([directions, skull.directions_of(rings[:-1]).reshape(-1, 3)])
    points = skull.surface(directions, pose.mouth)
    swells = np.append(_lid_swell(pose.left)[:-1], _lid_swell(pose.right)[:-1, opposite])
    points[len(outside) : len(outside) + len(swells), 1] -= swells
    normals = skull.normals(directions, pose.mouth)
    spots = points[:, ::2].copy()
    spots[directions[:, 1] > 0, 0] = 0.18 * np.sign(spots[directions[:, 1] > 0, 0])  # no freckles
    return Part(points, normals, paints.on_face(spots), np.vstack(faces))


def _eyeball(eye: EyePose) -> Part:
    """Only its front, about its own middle."""
    reaches = np.array([0.056, 0.049, 0.041, 0.033, paints.IRIS + 0.001, 0.017, 0.009, 0.0])
    sized = np.where(reaches < 0.03, reaches * eye.iris, reaches)
    path = np.outer(-np.sqrt(skull.EYEBALL**2 - sized**2), Y)
    part = parts.tube(path, sized, "skin", 16)
    return part._replace(normals=unit(part.points), uvs=paints.on_eye(part.points[:, ::2]))


def _round_the_eye(eye: EyePose, mouth: MouthPose) -> list[Part]:
    """The left lids' rims, the lashes and the brow."""
    edge = skull.at(_lid_edges(eye), mouth, -_lid_swell(eye)[0])
    behind = rig.EYE + 0.92 * skull.EYEBALL * unit(edge - rig.EYE)
    rims = parts.loft(np.stack([edge, behind]), "lid")

    lashes = edge[: SIDES // 2 + 1]
    thickness = np.interp(
        np.linspace(0, 1, len(lashes)), (0, 0.15, 0.45, 1), (0.0018, 0.0036, 0.004, 0.0012)
    )
    lash = parts.sausage(lashes, thickness, "lash", 5, Y)

    knots = np.array([(0.036, 0.061), (0.068, 0.066), (0.098, 0.052)])
    knots += np.column_stack([-eye.knit * np.array([1, 0.7, 0.3]), eye.brow])
    thickness = parts.curve([0.005, 0.0058, 0.0032], 8)
    path = skull.at(parts.curve(knots, 8), mouth, -0.003)
    brow = parts.sausage(path, np.outer(thickness, (0.8, 1)), "brow", 6, Y)
    return [rims, lash, brow]


def _teeth(mouth: MouthPose, edge: float, root: float, sunk: float) -> Part:
    """A row, from its biting edge to its root. Those are heights over the middle of the lips."""
    across = np.linspace(1, -1, 9) * np.sign(root - edge)
    smile = 0.55 * mouth.smile * across**2
    rows = ((edge, 0.005), (edge, 0.001), (0.85 * edge + 0.15 * root, 0.0), (root, 0.0))
    lines = []
    for height, behind in rows:
        spots = np.column_stack([0.042 * across, skull.MOUTH_HEIGHT + mouth.lift + height + smile])
        lines.append(skull.at(spots, mouth._replace(pout=0.0), sunk + behind + 0.003 * across**2))
    teeth = parts.loft(np.stack(lines)[:, ::-1], "teeth", is_closed=False)
    # Lit as if they faced the lamp, or they would be grey in the shade of the lips.
    return teeth._replace(normals=np.tile(unit(0.5 * Z - Y), (len(teeth.points), 1)))


def _mouth(mouth: MouthPose) -> list[Part]:
    spots = _lip_edges(mouth)
    edge = skull.at(spots, mouth)
    hollow = skull.at(spots + np.column_stack([0.008 * _COS, 0.014 * _SIN]), mouth, 0.018)
    throat = np.tile((0.0, -0.05, -0.07), (SIDES, 1))
    inside = parts.loft(np.stack([edge, hollow, (hollow + throat) / 2, throat]), "mouth")
    halves = (edge[: SIDES // 2 + 1], np.vstack([edge[SIDES // 2 :], edge[:1]]))
    lips = [parts.sausage(half, [0.0017] * len(half), "lip", 4, Y) for half in halves]

    floor = skull.MOUTH_HEIGHT + mouth.lift - 0.85 * mouth.lower
    root = skull.at(
        np.array([0.0, floor - 0.006 - 0.5 * mouth.pout]), mouth._replace(pout=0.0), 0.033
    )
    tongue = parts.ball(root, (0.023, 0.021, 0.011), "tongue", 10)
    bite = 0.5 * mouth.upper - 0.0045 + 0.8 * mouth.pout
    upper_teeth = _teeth(mouth._replace(jaw=0.0), bite, bite + 0.018, 0.005)
    bite = -0.005 - mouth.lower - 0.5 * mouth.pout + mouth.grin
    lower_teeth = _teeth(mouth, bite, bite - 0.01, 0.008)
    return [inside, *lips, tongue, upper_teeth, lower_teeth]


def modelled(pose: FacePose) -> Part:
    """Its texture coordinates are right only at rest."""
    right = [part.mirrored() for part in _round_the_eye(pose.right, pose.mouth)]
    on_the_head = [_skin(pose), *_round_the_eye(pose.left, pose.mouth), *right, *_mouth(pose.mouth)]
    eyes = [
        _eyeball(pose.left).moved(rig.EYE).on("leftEye"),
        _eyeball(pose.right).moved(rig.EYE * MIRROR).on("rightEye"),
    ]
    return parts.joined([*(part.on("head") for part in on_the_head), *eyes]).on_the_skull()
