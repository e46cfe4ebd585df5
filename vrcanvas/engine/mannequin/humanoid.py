"""An artist's mannequin: turned limbs on painted ball joints."""

import itertools

import numpy as np

from vrcanvas.engine import mesh
from vrcanvas.engine.mannequin.carver import CENTRE, LEFT, RIGHT, Carver
from vrcanvas.engine.mesh import Profile, Tint
from vrcanvas.kernels import Array
from vrcanvas.motion import proportions
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.quaternions import Z, unit

# fmt: off
PELVIS = [
    (0, 0.03, 0.04), (0.14, 0.06, 0.075, 0.004), (0.42, 0.115, 0.1, 0.008),
    (0.62, 0.152, 0.106, 0.008), (0.9, 0.132, 0.088), (1, 0.115, 0.078),
]
CHEST = [
    (0, 0.098, 0.072), (0.12, 0.118, 0.085), (0.5, 0.15, 0.112, -0.008),
    (0.78, 0.17, 0.105, -0.004), (0.94, 0.135, 0.07, 0.004), (1, 0.06, 0.045, 0.006),
]
HEAD = [
    (0, 0.018, 0.018, -0.045), (0.07, 0.04, 0.044, -0.034), (0.24, 0.065, 0.078, -0.014),
    (0.5, 0.079, 0.097), (0.72, 0.079, 0.097, 0.005), (0.89, 0.06, 0.075, 0.006),
    (0.98, 0.028, 0.036, 0.006), (1, 0.008, 0.01, 0.006),
]
NOSE = [
    (0, 0.009, 0.008, -0.002), (0.12, 0.014, 0.016, -0.004), (0.4, 0.01, 0.012),
    (1, 0.005, 0.005, 0.005),
]
THIGH = [
    (0.07, 0.052, 0.056), (0.16, 0.076, 0.08), (0.42, 0.074, 0.079), (0.84, 0.05, 0.052),
    (0.94, 0.043, 0.045),
]
SHIN = [
    (0.06, 0.04, 0.042), (0.14, 0.047, 0.05), (0.33, 0.057, 0.062, -0.008), (0.78, 0.032, 0.034),
    (0.96, 0.028, 0.03),
]
UPPER_ARM = [
    (0.1, 0.034, 0.034), (0.2, 0.047, 0.047), (0.5, 0.046, 0.046), (0.84, 0.035, 0.035),
    (0.93, 0.03, 0.03),
]
FOREARM = [
    (0.07, 0.029, 0.029), (0.16, 0.038, 0.038), (0.34, 0.041, 0.039), (0.82, 0.026, 0.023),
    (0.95, 0.023, 0.02),
]
HAND = [
    (0.07, 0.018, 0.014), (0.22, 0.036, 0.018), (0.55, 0.045, 0.015), (0.88, 0.035, 0.01),
    (1, 0.02, 0.007),
]
PALM = [
    (0.12, 0.018, 0.014), (0.35, 0.038, 0.018), (0.85, 0.045, 0.014), (1.02, 0.04, 0.01),
]
# fmt: on


class Humanoid(Carver):
    """Carves an artist's mannequin for a human skeleton."""

    def carve(self, anatomy: Anatomy) -> None:
        points, scale = self.points, self.scale
        hips = anatomy.middle(points, anatomy.legs, "upper")
        shoulders = anatomy.middle(points, anatomy.arms, "upper")
        up, torso = unit(shoulders - hips), float(np.linalg.norm(shoulders - hips))
        hip_line = points[anatomy.legs[0].upper] - points[anatomy.legs[1].upper]
        shoulder_line = points[anatomy.arms[0].upper] - points[anatomy.arms[1].upper]

        def widened(profile: Profile, line: Array, usual: float) -> Profile:
            ratio = np.clip(np.linalg.norm(line) / (usual * scale), 0.85, 1.15)
            return [(row[0], row[1] * ratio, *row[2:]) for row in profile]

        ends = (hips - 0.065 * scale * up, hips + 0.27 * torso * up)
        self.turn(
            anatomy.trunk[0], ends, hip_line, widened(PELVIS, hip_line, 0.19), sides=24, boxy=2.3
        )
        waist = self.add(mesh.ball(hips + 0.32 * torso * up, 0.083 * scale, 20), 0, CENTRE)
        self.bend(waist, anatomy.trunk, up)
        ends = (hips + 0.38 * torso * up, shoulders + 0.062 * scale * up)
        profile = widened(CHEST, shoulder_line, 0.37)
        self.bend(self.turn(0, ends, shoulder_line, profile, sides=24, boxy=2.4), anatomy.trunk, up)
        self.head(anatomy, shoulders, up, unit(shoulder_line))

        for leg, arm, tint in zip(anatomy.legs, anatomy.arms, (LEFT, RIGHT), strict=True):
            self.limb(leg, hip_line, (THIGH, SHIN), (0.063, 0.047, 0.032), tint)
            self.foot(leg, np.cross(hip_line, Z))
            forward = np.cross(unit(shoulder_line), up)
            self.limb(arm, forward, (UPPER_ARM, FOREARM), (0.049, 0.034, 0.023), tint)
            self.hand(arm, forward)

    def head(self, anatomy: Anatomy, shoulders: Array, up: Array, left: Array) -> None:
        names, scale = self.skeleton.names, self.scale
        chain = [anatomy.trunk[-1], *(point for point in anatomy.neck if point < len(names))]
        named = [point for point in chain if "head" in names[point].lower()]
        low = [point for point in chain if (self.points[point] - shoulders) @ up < 0.2 * scale]
        joint = named[0] if named else (low or chain)[-1]
        # Rigs put the head joint anywhere from the collar to the ears, but a chin is where it is.
        offset = self.points[joint] - shoulders
        chin = shoulders + 0.6 * (offset - up * (offset @ up)) + 0.1 * scale * up
        self.turn(joint, (chin, chin + 0.235 * scale * up), left, HEAD, sides=28)
        nose = chin + scale * (0.072 * up + 0.094 * np.cross(left, up))  # shows where it looks
        self.turn(joint, (nose, nose + 0.062 * scale * up), left, NOSE, sides=8)
        neck: Profile = [
            (0, 0.04, 0.04),
            (0.3, 0.037, 0.037),
            (0.7, 0.035, 0.035),
            (1, 0.036, 0.036),
        ]
        back = np.cross(up, left) * 0.012 * scale
        ends = (shoulders + back + 0.02 * scale * up, chin + back + 0.07 * scale * up)
        piece = self.turn(joint, ends, left, neck)
        piece.vertices[:, mesh.TINT] = CENTRE
        along = (piece.vertices[:, mesh.POSITION] - ends[0]) @ up / ((ends[1] - ends[0]) @ up)
        piece.vertices[:, mesh.SKIN] = (chain[0], joint, 0)
        piece.vertices[:, mesh.SKIN.stop - 1] = np.clip(along, 0, 1)

    def limb(
        self,
        limb: Limb,
        across: Array,
        bones: tuple[Profile, Profile],
        balls: tuple[float, ...],
        tint: Tint,
    ) -> None:
        for (start, end), profile in zip(itertools.pairwise(limb[:3]), bones, strict=True):
            piece = self.turn(start, (self.points[start], self.points[end]), across, profile)
            between = limb.chain[limb.chain.index(start) : limb.chain.index(end)]
            if len(between) > 1:  # twist bones
                self.bend(piece, between, unit(self.points[end] - self.points[start]))
        for point, radius in zip(limb[:3], balls, strict=True):
            self.ball(point, radius, tint, sides=20)

    def foot(self, leg: Limb, facing: Array) -> None:
        """A shoe last, flat on the ground in the rest pose and hinged at the toes if they move."""
        sole, forward, drop, hinge, length, toes = proportions.shoe_of(self.skeleton, leg, facing)
        scale, left = self.scale, np.cross(Z, forward)

        def last(
            point: int, start: float, end: float, rows: list[tuple[float, float, float]]
        ) -> None:
            profile: Profile = [(share, wide, high / 2, high / 2) for share, wide, high in rows]
            ends = (sole + forward * start * scale, sole + forward * end * scale)
            self.turn(point, ends, left, profile, boxy=2.8)

        instep = drop - 0.008
        rows = [(0, 0.022, 0.7 * instep), (0.14, 0.035, instep), (0.45, 0.038, instep)]
        last(
            leg.end,
            proportions.HEEL,
            hinge + 0.006,
            [*rows, (0.88, 0.046, 0.042), (1, 0.044, 0.036)],
        )
        rows = [(0, 0.043, 0.035), (0.2, 0.046, 0.038), (0.75, 0.04, 0.03), (1, 0.022, 0.02)]
        last(toes, hinge - 0.006, length + 0.005, rows)

    def hand(self, arm: Limb, forward: Array) -> None:
        points, scale = self.points, self.scale
        wrist, beyond = points[arm.end], self.descendants(arm.end)
        joints = [point for point in beyond if point < len(self.skeleton.names)]
        if len(joints) >= 9:
            self.fingers(arm, beyond)
            return
        reach = points[arm.chain[-1]] - wrist
        along = unit(reach if np.linalg.norm(reach) > 0.05 * scale else wrist - points[arm.middle])
        thumbward = unit(forward - along * (forward @ along))
        # Some rigs turn the hand at a second joint just past the wrist.
        near = [p for p in arm.extremity if np.linalg.norm(points[p] - wrist) < 0.01 * scale]
        owner = max(point for point in near if point < len(self.skeleton.names))
        self.turn(owner, (wrist, wrist + 0.175 * scale * along), thumbward, HAND, boxy=2.4)
        base = wrist + (0.03 * along + 0.016 * thumbward) * scale
        tip = wrist + (0.105 * along + 0.062 * thumbward) * scale
        thumb: Profile = [
            (0, 0.012, 0.012),
            (0.3, 0.015, 0.014),
            (0.85, 0.011, 0.01),
            (1, 0.007, 0.007),
        ]
        self.turn(owner, (base, tip), along, thumb, sides=10)

    def fingers(self, arm: Limb, beyond: list[int]) -> None:
        wrist = self.points[arm.end]
        distance = {
            p: np.linalg.norm(self.points[p] - wrist) / self.scale for p in (arm.end, *beyond)
        }
        knuckles = [p for p in beyond if distance[self.parents[p]] < 0.062 <= distance[p]]
        if len(knuckles) >= 2:
            spots = self.points[knuckles]
            across = np.linalg.svd(spots - spots.mean(axis=0))[2][0]
            self.turn(arm.end, (wrist, np.median(spots, axis=0)), across, PALM, boxy=2.6)
        for point in beyond:
            if distance[point] > 0.045:
                self.rod(point, 0.0095, 0.0085, sides=6)
