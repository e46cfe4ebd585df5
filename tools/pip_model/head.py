"""What no expression moves on Pip's head: the nose, the ears, the hair and the cap."""

import numpy as np

from tools.pip_model import parts, rig, skull
from tools.pip_model.expressions import MouthPose
from tools.pip_model.parts import Part, X, Z
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

_CAP_AXIS = unit(np.array([0.06, 0.52, 0.85]))  # it is worn on the back of the head
_BRIM = 0.066  # metres along that, from the middle of the skull

# Each lock's greatest width and thickness, and its path: degrees to the left of the nose and
# upwards, and metres off the skin.
_FRINGE = (
    (0.031, 0.013, ((-20, 66, -0.008), (-8, 49, 0.009), (9, 39, 0.013), (27, 35, 0.012))),
    (0.03, 0.013, ((8, 66, -0.008), (26, 49, 0.008), (43, 36, 0.012), (54, 24, 0.01))),
    (0.025, 0.012, ((-32, 62, -0.008), (-26, 48, 0.007), (-18, 39, 0.01), (-5, 33, 0.007))),
    (0.027, 0.013, ((-34, 62, -0.008), (-42, 46, 0.008), (-50, 33, 0.011), (-59, 22, 0.012))),
)
_SIDE_LOCKS = (
    (0.026, 0.013, ((58, 46, -0.008), (66, 27, 0.007), (72, 8, 0.008), (70, -11, 0.003))),
    (0.026, 0.014, ((84, 40, -0.008), (86, 24, 0.006), (88, 11, 0.014), (88, 4, 0.036))),
    (0.032, 0.014, ((108, 20, -0.008), (111, -2, 0.01), (113, -21, 0.014), (112, -33, 0.028))),
    (0.036, 0.014, ((134, 8, -0.008), (136, -14, 0.01), (137, -34, 0.014), (135, -46, 0.028))),
    (0.038, 0.014, ((164, 2, -0.008), (165, -19, 0.01), (165, -39, 0.014), (164, -52, 0.026))),
)


def _over_the_skin(places: Array) -> tuple[Array, Array]:
    """Points and outward directions, for rows of a lock's path."""
    around, up = np.radians(places[:, :2]).T
    ways = np.column_stack([np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)])
    return skull.surface(ways, MouthPose()) + places[:, 2:] * ways, ways


def _lock(width: float, thickness: float, knots: tuple[tuple[float, ...], ...]) -> Part:
    path, outward = _over_the_skin(parts.curve(knots, 8))
    taper = np.array([0.7, 0.92, 1.0, 0.98, 0.87, 0.67, 0.39, 0.0])
    return parts.tube(path, np.outer(taper, (thickness, width)), "hair", 8, outward)


def _ear() -> Part:
    """A dish that faces forwards and outwards."""
    facing, middle = unit(np.array([0.55, -0.83, 0.0])), np.array([0.176, 0.006, -0.03])
    depths = np.array([-0.016, -0.012, -0.002, 0.007, 0.009, 0.003, 0.0])
    sizes = np.array([0.0, 0.7, 1.0, 0.92, 0.7, 0.48, 0.0])
    cos, sin = parts.circle(12)
    outline = np.outer(0.033 * cos, Z) + np.outer(0.028 * sin, np.cross(facing, Z))
    return parts.loft(
        middle + depths[:, None, None] * facing + sizes[:, None, None] * outline, "ear"
    )


def _round_the_cap(cos: Array, sin: Array) -> Array:
    first = unit(X - _CAP_AXIS * _CAP_AXIS[0])
    return np.outer(cos, first) + 0.96 * np.outer(sin, np.cross(_CAP_AXIS, first))


def _brim() -> Part:
    along = _BRIM + np.array([0.002, -0.003, 0.006, 0.03, 0.042, 0.042])
    radii = np.array([0.135, 0.162, 0.172, 0.167, 0.155, 0.135])
    outline = _round_the_cap(*parts.circle(32))
    return parts.loft(along[:, None, None] * _CAP_AXIS + radii[:, None, None] * outline, "brim")


def _cap() -> list[Part]:
    count, sides = 15, 20
    crown = np.outer(_BRIM + np.array([0.035, 0.082]), _CAP_AXIS)
    path = parts.curve(np.vstack([crown, rig.CAP]), count)
    radii = parts.curve([0.152, 0.134, 0.092, 0.054, 0.03, 0.011], count)
    cloth = parts.tube(path, radii, "cap", sides, unit(np.array([0.0, 0.85, -0.52])))
    rings = np.arange(len(cloth.points)) // sides
    first, second, third, _ = rig.spring_bones("cap")
    cloth = cloth.on_chain(rings, "head", (first, 6, 2), (second, 8.4, 2), (third, 11.2, 2))
    bobble = parts.ball(path[-1] - 0.012 * Z, (0.036, 0.036, 0.036), "wool", 14)
    return [cloth, bobble.on(third)]


def _under_the_locks() -> Part:
    """Hair all round the head, so that no scalp shows. Its edge dips into the skin."""
    hairline = {0: 43, 25: 42, 48: 35, 70: 21, 92: 6, 104: -27, 128: -42, 154: -48, 180: -49}
    left = list(hairline.items())
    around, edge = np.array([*left, *((-angle, up) for angle, up in left[-2:0:-1])], float).T
    brim = 36 + 30 * np.cos(np.radians(around))  # degrees up, to well under the cap
    rings = [
        _over_the_skin(np.column_stack([around, edge + share * (brim - edge), 0 * edge + off]))[0]
        for share, off in ((0.0, -0.003), (0.15, 0.006), (0.45, 0.007), (0.75, 0.006), (1.1, 0.003))
    ]
    return parts.loft(np.array(rings), "nape")


def modelled() -> list[Part]:
    nose = parts.ball(
        skull.at(np.array([0, -0.041]), MouthPose()), (0.02, 0.021, 0.0155), "nose", 14
    )
    left = [_ear(), *(_lock(*lock) for lock in _SIDE_LOCKS)]
    fixed = [nose, _under_the_locks(), _brim(), *(_lock(*lock) for lock in _FRINGE)]
    fixed += [*left, *(part.mirrored() for part in left)]
    return [part.on_the_skull() for part in (*(part.on("head") for part in fixed), *_cap())]
