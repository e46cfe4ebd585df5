"""Built-in marionettes other than the mannequin: a painted ostrich and a painted horse."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vrcanvas.engine import body, mesh
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.mesh import Profile, Tint
from vrcanvas.formats.gltf import modelling, skins
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.quaternions import X
from vrcanvas.motion.skeleton import Model

Point = tuple[float, float, float]
SIDES = (("Left", 1), ("Right", -1))
INK, CREAM, CORAL, GOLD = (0.1, 0.09, 0.1), (0.95, 0.9, 0.8), (0.9, 0.52, 0.42), (0.95, 0.68, 0.2)
INDIGO, RED, TEAL, CHESTNUT = (
    (0.2, 0.23, 0.42),
    (0.74, 0.2, 0.16),
    (0.2, 0.5, 0.52),
    (0.36, 0.2, 0.12),
)
EGG = [(0, 0.3), (0.12, 0.75), (0.38, 1.05), (0.7, 0.85), (0.92, 0.45), (1, 0.2)]
PLUME = [(0, 0.15), (0.35, 0.75), (0.7, 1.1), (0.93, 0.7), (1, 0.25)]
SPINDLE = [(0, 0.7), (0.2, 1.1), (0.85, 0.62), (1, 0.5)]
CONE = [(0, 1), (0.5, 0.85), (0.9, 0.45), (1, 0.15)]


class _Workshop:
    """Joints and shapes are given where they are, facing −Y."""

    def __init__(self) -> None:
        self._joints: list[figure.Joint] = []
        self._tips: dict[str, tuple[float, ...]] = {}
        self.at: dict[str, Point] = {}
        self._pieces: list[mesh.MeshPiece] = []

    def joint(self, name: str, parent: str, at: Point, tip: Point | None = None) -> None:
        self.at[name] = at
        self._joints.append((name, parent, tuple(np.subtract(at, self.at.get(parent, 0)).tolist())))
        if tip:
            self._tips[name] = tuple(np.subtract(tip, at).tolist())

    def _add(self, joint: str, piece: mesh.MeshPiece, tint: Tint) -> None:
        index = list(self.at).index(joint)
        piece.vertices[:, mesh.TINT], piece.vertices[:, mesh.SKIN] = tint, (index, index, 0)
        self._pieces.append(piece)

    def ball(self, joint: str, radius: float, tint: Tint, at: Point | None = None) -> None:
        self._add(joint, mesh.ball(np.array(at or self.at[joint]), radius), tint)

    def turn(
        self,
        joint: str,
        ends: Sequence[Point],
        half: tuple[float, float],
        shape: Profile,
        tint: Tint,
    ) -> None:
        """`half` is its half-width and half-depth."""
        profile = [(share, size * half[0], size * half[1]) for share, size in shape]
        self._add(joint, mesh.turned(np.array(ends[0]), np.array(ends[1]), X, profile, 18), tint)

    def eyes(self, joint: str, at: Point, radius: float) -> None:
        for _, sign in SIDES:
            x, y, z = sign * at[0], at[1], at[2]
            self.ball(joint, radius, CREAM, (x, y, z))
            self.ball(joint, 0.55 * radius, INK, (x + sign * 0.45 * radius, y - 0.45 * radius, z))

    def _beneath(self, name: str) -> list[int]:
        children = [index for index, joint in enumerate(self._joints) if joint[1] == name]
        return [n for index in children for n in (index, *self._beneath(self._joints[index][0]))]

    def finish(self, name: str) -> Act:
        order = self._beneath("")  # a model's joints are read depth first
        skeleton = figure.built([self._joints[index] for index in order], self._tips)
        skeleton = replace(skeleton, rest=skeleton.rest._replace(root=np.array(self._joints[0][2])))
        whole = mesh.merged(self._pieces)
        joints = whole.vertices[:, mesh.SKIN][:, :2]
        joints[:] = np.argsort(order)[joints.astype(int)]
        surface = body.surface_of(whole)
        glb = modelling.glb_of(
            name, modelling.by_colour(surface), posed(name, skeleton, skeleton.rest)
        )
        skeleton = replace(
            skeleton, model=Model(glb, 1.0, tuple(range(len(self.at))), read_skin=skins.read)
        )
        return prepare(posed(name, skeleton, skeleton.rest))


def ostrich() -> Act:
    shop = _Workshop()
    shop.joint("Body", "", (0, 0, 0.98))
    shop.turn("Body", [(0, -0.34, 1.0), (0, 0.36, 1.02)], (0.21, 0.22), EGG, INDIGO)
    for spread, rise in (
        (0, 0.3),
        (0.13, 0.24),
        (-0.13, 0.24),
        (0.2, 0.11),
        (-0.2, 0.11),
        (0, 0.14),
    ):
        shop.turn(
            "Body", [(0, 0.28, 1.04), (spread, 0.62, 1.04 + rise)], (0.06, 0.035), PLUME, CREAM
        )
    neck = [(0, -0.29, 1.1), (0, -0.38, 1.24), (0, -0.39, 1.4), (0, -0.37, 1.56)]
    for number, (start, end) in enumerate(pairwise(neck), start=1):
        shop.joint(f"Neck{number}", f"Neck{number - 1}" if number > 1 else "Body", start)
        for share, tint in ((0.17, CORAL), (0.5, CREAM), (0.83, CORAL)):
            bead = tuple((np.add(start, share * np.subtract(end, start))).tolist())
            shop.ball(f"Neck{number}", 0.052 - 0.005 * (number + share), tint, bead)
    for angle in np.linspace(0, 2 * np.pi, 9)[1:]:
        x, y = 0.075 * np.cos(angle), 0.06 * np.sin(angle)
        shop.ball("Body", 0.042, CREAM, (x, -0.27 + y, 1.1 + 0.7 * y))
    shop.joint("Head", "Neck3", neck[-1], (0, -0.5, 1.62))
    shop.turn("Head", [(0, -0.29, 1.61), (0, -0.5, 1.62)], (0.072, 0.075), EGG, CORAL)
    shop.turn("Head", [(0, -0.45, 1.61), (0, -0.64, 1.59)], (0.05, 0.024), CONE, GOLD)
    shop.eyes("Head", (0.05, -0.42, 1.65), 0.03)
    for back in (-0.03, 0.02, 0.07):
        shop.turn("Head", [(0, -0.37, 1.67), (0, -0.36 + back, 1.79)], (0.012, 0.018), PLUME, TEAL)
    for side, sign in SIDES:
        for drop, tint in ((0.0, TEAL), (0.06, CREAM), (0.12, TEAL)):
            feather = [
                (sign * 0.19, -0.17, 1.07 - drop / 2),
                (sign * 0.235, 0.3 - drop, 1.07 - 1.4 * drop),
            ]
            shop.turn("Body", feather, (0.025, 0.05), PLUME, tint)
        hip, knee, ankle = ((sign * 0.11, y, z) for y, z in ((0, 0.88), (0.0, 0.48), (0, 0.065)))
        shop.joint(f"{side}Thigh", "Body", hip)
        shop.joint(f"{side}Knee", f"{side}Thigh", knee)
        shop.joint(f"{side}Foot", f"{side}Knee", ankle, (sign * 0.11, -0.2, 0.02))
        shop.turn(f"{side}Thigh", [hip, knee], (0.04, 0.045), SPINDLE, CORAL)
        shop.ball(f"{side}Knee", 0.042, GOLD)
        shop.turn(f"{side}Knee", [knee, ankle], (0.026, 0.028), SPINDLE, CORAL)
        shop.ball(f"{side}Foot", 0.036, GOLD)
        for out, reach in ((-0.02, -0.22), (0.07, -0.16), (0.0, 0.09)):
            toe = [(sign * 0.11, -0.02 * np.sign(reach), 0.03), (sign * (0.11 + out), reach, 0.027)]
            shop.turn(f"{side}Foot", toe, (0.034, 0.028), EGG, GOLD)
    return shop.finish("ostrich")


def horse() -> Act:
    shop = _Workshop()
    shop.joint("Hips", "", (0, 0.33, 0.92))
    shop.joint("Spine", "Hips", (0, 0.02, 0.92))
    shop.joint("Chest", "Spine", (0, -0.33, 0.93))
    shop.joint("Neck", "Chest", (0, -0.43, 1.02))
    shop.joint("Head", "Neck", (0, -0.64, 1.4), (0, -0.92, 1.22))
    shop.turn("Hips", [(0, 0.56, 0.93), (0, -0.04, 0.9)], (0.19, 0.2), EGG, CREAM)
    shop.turn("Spine", [(0, -0.56, 0.92), (0, 0.12, 0.9)], (0.19, 0.22), EGG, CREAM)
    band = [(0, 0.9), (0.1, 1), (0.9, 1), (1, 0.9)]
    shop.turn("Spine", [(0, -0.14, 0.91), (0, 0.17, 0.91)], (0.178, 0.195), band, RED)
    for y in (-0.13, 0.16):
        shop.turn("Spine", [(0, y - 0.018, 0.91), (0, y + 0.018, 0.91)], (0.186, 0.203), band, GOLD)
    shop.turn("Neck", [(0, -0.36, 0.94), (0, -0.66, 1.44)], (0.095, 0.135), SPINDLE, CREAM)
    for share in np.linspace(0, 1, 7):
        root = (0, -0.31 - 0.28 * share, 1.08 + 0.37 * share)
        shop.turn(
            "Neck", [root, (0, root[1] + 0.13, root[2] + 0.05)], (0.03, 0.045), PLUME, CHESTNUT
        )
    shop.turn("Head", [(0, -0.58, 1.45), (0, -0.93, 1.23)], (0.078, 0.095), SPINDLE, CREAM)
    shop.ball("Head", 0.062, CORAL, (0, -0.905, 1.245))
    shop.turn("Head", [(0, -0.82, 1.3), (0, -0.845, 1.284)], (0.064, 0.076), band, RED)
    shop.eyes("Head", (0.066, -0.7, 1.42), 0.024)
    tail = [(0, 0.53, 1.0), (0, 0.66, 0.95), (0, 0.72, 0.78), (0, 0.73, 0.56)]
    for number, (start, end) in enumerate(pairwise(tail), start=1):
        parent = f"Tail{number - 1}" if number > 1 else "Hips"
        shop.joint(f"Tail{number}", parent, start, end if number == 3 else None)
        shop.turn(f"Tail{number}", [start, end], (0.02 + 0.012 * number,) * 2, EGG, CHESTNUT)
    for side, sign in SIDES:
        shop.turn(
            "Head",
            [(sign * 0.045, -0.61, 1.48), (sign * 0.07, -0.6, 1.61)],
            (0.028, 0.02),
            CONE,
            CHESTNUT,
        )
        for y, z in ((0.42, 0.98), (0.3, 1.02), (0.33, 0.9)):
            shop.ball("Hips", 0.035, TEAL, (sign * (0.175 - 0.3 * abs(z - 0.9)), y, z))
        legs = (("Front", "Chest", (-0.34, -0.35, -0.34)), ("Back", "Hips", (0.35, 0.38, 0.38)))
        for half, parent, ys in legs:
            top, knee, ankle = (
                (sign * 0.125, y, z) for y, z in zip(ys, (0.82, 0.44, 0.1), strict=True)
            )
            upper, lower, foot = (
                f"{side}{half}{part}" for part in ("UpperLeg", "LowerLeg", "Foot")
            )
            shop.joint(upper, parent, top)
            shop.joint(lower, upper, knee)
            shop.joint(foot, lower, ankle, (ankle[0], ankle[1] - 0.02, 0.0))
            shop.turn(upper, [(*top[:2], 0.9), knee], (0.062, 0.085), SPINDLE, CREAM)
            shop.ball(lower, 0.048, RED)
            shop.turn(lower, [knee, ankle], (0.036, 0.04), SPINDLE, CREAM)
            shop.ball(foot, 0.04, GOLD)
            hoof = [(0, 1), (0.12, 1), (0.9, 0.72), (1, 0.6)]
            shop.turn(
                foot,
                [(ankle[0], ankle[1] - 0.012, 0.0), (*ankle[:2], 0.085)],
                (0.055, 0.06),
                hoof,
                CHESTNUT,
            )
    return shop.finish("horse")


TOYS = {"ostrich": ostrich, "horse": horse}
