"""Pip from the neck down. Each limb begins in a ball on its joint, which no pose can crush."""

from collections.abc import Sequence

import numpy as np

from tools.pip_model import parts, rig
from tools.pip_model.parts import Part, X, Y, Z
from tools.pip_model.rig import ANKLE, ARM_HEIGHT, ELBOW, HIP, KNEE, LEG_OUT, SHOULDER, WRIST
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

_SPINE = (("spine", 0.615, 0.04), ("chest", 0.685, 0.05), ("upperChest", 0.755, 0.05))


def _on_the_spine(part: Part) -> Part:
    return part.on_chain(part.points[:, 2], "hips", *_SPINE)


def _upright(rows: Sequence[Sequence[float]], paint: str, sides: int, x: float = 0) -> Part:
    """Each row is a height, and then one radius or two."""
    table = np.array(rows)
    return parts.tube(np.outer(table[:, 0], Z) + x * X, table[:, 1:], paint, sides)


def _trunk() -> list[Part]:
    jumper = [
        (0.578, 0.112, 0.088), (0.588, 0.128, 0.103), (0.615, 0.133, 0.109), (0.65, 0.13, 0.108),
        (0.69, 0.122, 0.103), (0.73, 0.114, 0.096), (0.77, 0.114, 0.087), (0.8, 0.124, 0.075),
        (0.82, 0.122, 0.064), (0.836, 0.104, 0.055), (0.85, 0.07, 0.048), (0.858, 0.03, 0.03),
    ]  # fmt: skip
    hem = [(0.556, 0.1, 0.07), (0.553, 0.125, 0.096), (0.562, 0.128, 0.099), (0.59, 0.123, 0.097)]
    seat = [
        (0.458, 0.0, 0.0), (0.464, 0.04, 0.032), (0.49, 0.088, 0.058), (0.53, 0.114, 0.078),
        (0.575, 0.114, 0.086),
    ]  # fmt: skip
    neck = _upright([(0.84, 0.042), (0.87, 0.04), (0.89, 0.04), (0.92, 0.046)], "skin", 10)
    trousers = _upright(seat, "trousers", 16)
    # Shaded as the legs are, so that it does not show as a patch between them.
    trousers = trousers._replace(normals=unit(trousers.normals * (1, 1, 0.15)))
    return [
        _on_the_spine(_upright(jumper, "jumper", 20)),
        _on_the_spine(_upright(hem, "ribbing", 20)),
        trousers.on("hips"),
        neck.on_chain(
            neck.points[:, 2], "upperChest", ("neck", 0.855, 0.02), ("head", 0.895, 0.02)
        ),
    ]


def _scarf() -> list[Part]:
    cos, sin = parts.circle(18)
    outward = np.column_stack([cos, sin, 0 * cos])
    middles = outward * (0.062, 0.06, 0) + np.outer(0.859 + 0.011 * sin, Z)
    out, up = (values[np.r_[0:8, 0], None, None] for values in parts.circle(8))
    roll = parts.loft(middles + 0.026 * out * outward + 0.026 * up * Z, "scarf")

    def end(path: Array) -> Part:
        widths = np.linspace(0.025, 0.031, len(path))
        return parts.sausage(path, np.column_stack([widths, 0 * widths + 0.009]), "scarf end", 8)

    first, second, _ = rig.spring_bones("scarf")
    swinging = end(parts.curve(rig.SCARF, 5))
    swinging = swinging.on_chain(-swinging.points[:, 2], first, (second, -rig.SCARF[1, 2], 0.035))
    short = end(parts.curve([(0.02, -0.066, 0.845), (0, -0.088, 0.8), (-0.018, -0.098, 0.758)], 4))
    knot = parts.ball((0.028, -0.071, 0.848), (0.029, 0.021, 0.026), "scarf", 10)
    return [*(part.on("upperChest") for part in (roll, knot, short)), swinging]


def _along_the_arm(rows: Sequence[Sequence[float]]) -> tuple[Array, Array]:
    """A path and its radii. Each row is how far out it is, and then one radius or two."""
    table = np.array(rows)
    return np.outer(table[:, 0], X) + ARM_HEIGHT * Z, table[:, 1:]


def _arm() -> list[Part]:
    rows = [(SHOULDER, 0.042), (SHOULDER + 0.05, 0.0425)]
    rows += [(ELBOW + offset, 0.042) for offset in (-0.055, -0.028, -0.01, 0.01, 0.028, 0.055)]
    rows += [(WRIST - 0.07, 0.042)]
    sleeve = parts.sausage(*_along_the_arm(rows), "sleeve", 12, Y)
    sleeve = sleeve.on_chain(sleeve.points[:, 0], "leftUpperArm", ("leftLowerArm", ELBOW, 0.035))
    rows = [
        (WRIST - 0.05, 0.029),
        (WRIST - 0.017, 0.031),
        (WRIST - 0.01, 0.028),
        (WRIST - 0.012, 0.015),
    ]
    cuff = parts.tube(*_along_the_arm(rows), "ribbing", 12, Y)
    return [sleeve, cuff.on("leftLowerArm")]


def _hand() -> list[Part]:
    rows = [
        (WRIST - 0.025, 0.02, 0.018), (WRIST - 0.004, 0.021, 0.017), (WRIST + 0.012, 0.031, 0.02),
        (WRIST + 0.035, 0.038, 0.02), (WRIST + 0.058, 0.039, 0.017), (WRIST + 0.072, 0.033, 0.011),
        (WRIST + 0.076, 0.0, 0.0),
    ]  # fmt: skip
    palm = parts.tube(*_along_the_arm(rows), "skin", 12, Y)
    found = [palm.on_chain(palm.points[:, 0], "leftLowerArm", ("leftHand", WRIST - 0.004, 0.016))]
    for name, (_, reach) in rig.FINGERS.items():
        bones, length = rig.finger_bones(name), float(np.linalg.norm(reach))
        root, way = rig.BONES[bones[0]][1], unit(np.array(reach))
        shares = np.array([-0.04, 0.3, 0.48, 0.68, 0.86])
        radii = np.linspace(0.016, 0.0115, 5) if name == "Thumb" else np.linspace(0.011, 0.0098, 5)
        finger = parts.sausage(rig.on_finger(name, shares), radii, "skin", 7, Z)
        joints = [(bone, at, 0.14) for bone, at in zip(bones[1:], rig.KNUCKLES[1:], strict=True)]
        found.append(finger.on_chain((finger.points - root) @ way / length, bones[0], *joints))
    return found


def _leg() -> list[Part]:
    heights = np.array(
        [HIP - 0.008, HIP - 0.07, *(KNEE + np.array([7, 3.5, 1.2, -1.2, -3.5, -7]) / 100), 0.21]
    )
    radii = np.interp(heights, (0.2, KNEE, HIP), (0.049, 0.052, 0.061))
    leg = parts.sausage(np.outer(heights, Z) + LEG_OUT * X, radii, "trousers", 12)
    leg = leg.on_chain(-leg.points[:, 2], "leftUpperLeg", ("leftLowerLeg", -KNEE, 0.045))
    rows = [
        (0.168, 0.02),
        (0.165, 0.049),
        (0.172, 0.055),
        (0.2, 0.056),
        (0.206, 0.046),
    ]
    turn_up = _upright(rows, "turn-up", 12, LEG_OUT).on("leftLowerLeg")
    sock = _upright([(0.085, 0.03), (0.125, 0.03), (0.175, 0.032)], "sock", 10, LEG_OUT)
    sock = sock.on_chain(-sock.points[:, 2], "leftLowerLeg", ("leftFoot", -ANKLE - 0.02, 0.025))
    return [leg, turn_up, sock]


def _boot() -> list[Part]:
    def stacked(rows: list[tuple[float, float, float, float]], paint: str) -> Part:
        """Each row is a height, the heel's and the toe's places along Y, and half a width."""
        cos, sin = parts.circle(18)
        broad = np.sign(cos) * np.abs(cos) ** 0.8
        rings = [
            np.column_stack(
                [
                    LEG_OUT + width * broad * (1 - 0.1 * sin),
                    (heel + toe + (heel - toe) * sin) / 2,
                    np.full(len(cos), height),
                ]
            )
            for height, heel, toe, width in rows
        ]
        part = parts.loft(np.array(rings), paint)
        return part.on_chain(-part.points[:, 1], "leftFoot", ("leftToes", -rig.BALL, 0.025))

    sole = [
        (0, -0.04, -0.04, 0),
        (0, 0.052, -0.142, 0.049),
        (0.005, 0.056, -0.148, 0.053),
        (0.018, 0.055, -0.147, 0.052),
        (0.02, 0.045, -0.13, 0.044),
    ]
    upper = [
        (0.016, 0.051, -0.142, 0.048), (0.04, 0.052, -0.141, 0.049), (0.06, 0.049, -0.124, 0.046),
        (0.073, 0.045, -0.085, 0.041), (0.085, 0.042, -0.05, 0.038), (0.112, 0.043, -0.044, 0.04),
        (0.116, 0.028, -0.028, 0.026),
    ]  # fmt: skip
    return [stacked(sole, "sole"), stacked(upper, "boot")]


def modelled() -> list[Part]:
    left = [*_arm(), *_hand(), *_leg(), *_boot()]
    return [*_trunk(), *_scarf(), *left, *(part.mirrored() for part in left)]
