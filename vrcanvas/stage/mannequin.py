"""Carve a wooden artist's mannequin to fit a skeleton in its rest pose.

Sizes are metres on a figure of 1.75 m, and are scaled to the one in hand.
"""

import itertools

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.quaternions import X, Z, unit
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.stage import mesh
from vrcanvas.stage.mesh import Piece, Profile, Tint

MAPLE: Tint = (0.86, 0.66, 0.42)
LEFT: Tint = (0.30, 0.46, 0.70)
RIGHT: Tint = (0.74, 0.30, 0.24)
CENTRE: Tint = (0.40, 0.55, 0.36)

# fmt: off
PELVIS = [(0, .05, .045), (.2, .135, .09, .006), (.55, .158, .108, .008), (.9, .132, .088), (1, .115, .078)]
CHEST = [(0, .098, .072), (.12, .118, .085), (.5, .15, .112, -.008), (.78, .17, .105, -.004),
         (.94, .135, .07, .004), (1, .06, .045, .006)]
HEAD = [(0, .024, .024, -.04), (.16, .058, .066, -.02), (.5, .08, .098), (.8, .078, .096, .006),
        (1, .036, .048, .006)]
THIGH = [(.07, .052, .056), (.16, .076, .08), (.42, .074, .079), (.84, .05, .052), (.94, .043, .045)]
SHIN = [(.06, .04, .042), (.14, .047, .05), (.33, .057, .062, -.008), (.78, .032, .034), (.96, .028, .03)]
UPPER_ARM = [(.1, .034, .034), (.2, .047, .047), (.5, .046, .046), (.84, .035, .035), (.93, .03, .03)]
FOREARM = [(.07, .029, .029), (.16, .038, .038), (.34, .041, .039), (.82, .026, .023), (.95, .023, .02)]
HAND = [(.07, .018, .014), (.22, .036, .018), (.55, .045, .015), (.88, .035, .01), (1, .02, .007)]
PALM = [(.12, .018, .014), (.35, .038, .018), (.85, .045, .014), (1.02, .04, .01)]
# fmt: on


def carve(skeleton: Skeleton) -> Piece:
    carver = _Carver(skeleton)
    anatomy = skeleton.anatomy
    if anatomy and not anatomy.on_all_fours:
        carver.humanoid(anatomy)
    else:
        carver.any_skeleton()
    return mesh.merged(carver.pieces)


class _Carver:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.points = skeleton, skeleton.rest_points
        self.parents: list[int] = skeleton.point_parents.tolist()
        self.scale = max(skeleton.size, 0.1) / 1.75
        self.pieces: list[Piece] = []

    def add(self, piece: Piece, point: int, tint: Tint = MAPLE) -> Piece:
        joint = point if point < len(self.skeleton.names) else self.parents[point]
        piece.vertices[:, mesh.TINT] = tint
        piece.vertices[:, mesh.SKIN] = (joint, joint, 0)
        # Each piece is cut from its own part of the log.
        piece.vertices[:, mesh.GRAIN] /= self.scale
        piece.vertices[:, mesh.GRAIN] += np.sin(len(self.pieces) * np.array([1.7, 2.9, 4.3])) * 0.2
        self.pieces.append(piece)
        return piece

    def ball(self, point: int, radius: float, tint: Tint, sides: int = 14) -> None:
        self.add(mesh.ball(self.points[point], radius * self.scale, sides), point, tint)

    def turn(
        self, point: int, ends: tuple[Array, Array], across: Array, profile: Profile, **style: float
    ) -> Piece:
        scaled = [(row[0], *(size * self.scale for size in row[1:])) for row in profile]
        sides, boxy = int(style.get("sides", 16)), style.get("boxy", 2.0)
        return self.add(mesh.turned(*ends, across, scaled, sides, boxy), point)

    def rod(self, point: int, near: float, far: float, sides: int = 12) -> None:
        """The bone that ends at `point`, with these radii at its two ends."""
        start, end = self.points[self.parents[point]], self.points[point]
        if np.linalg.norm(end - start) > 1e-4:
            shares = ((0.02, 0.75 * near), (0.18, 1.1 * near), (0.85, far), (0.99, 0.7 * far))
            profile: Profile = [(share, radius, radius) for share, radius in shares]
            self.turn(self.parents[point], (start, end), X, profile, sides=sides)

    def bend(self, piece: Piece, chain: tuple[int, ...], axis: Array) -> None:
        """Share a piece among the joints of `chain`, which runs along `axis`."""
        joints = np.array([point for point in chain if point < len(self.skeleton.names)])
        along = np.maximum.accumulate(self.points[joints] @ axis)
        middles = np.append((along[:-1] + along[1:]) / 2, along[-1] + 0.03 * self.scale)
        place = np.interp(piece.vertices[:, mesh.POSITION] @ axis, middles, range(len(joints)))
        lower = place.astype(int)
        upper = np.minimum(lower + 1, len(joints) - 1)
        piece.vertices[:, mesh.SKIN] = np.column_stack([joints[lower], joints[upper], place - lower])

    def descendants(self, joint: int) -> list[int]:
        found = [joint]
        for point in range(joint + 1, len(self.parents)):
            if self.parents[point] in found:
                found.append(point)
        return found[1:]

    def humanoid(self, anatomy: Anatomy) -> None:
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
        self.turn(anatomy.trunk[0], ends, hip_line, widened(PELVIS, hip_line, 0.19), sides=24, boxy=2.3)
        waist = self.add(mesh.ball(hips + 0.32 * torso * up, 0.083 * scale, 20), 0, CENTRE)
        self.bend(waist, anatomy.trunk, up)
        ends = (hips + 0.38 * torso * up, shoulders + 0.062 * scale * up)
        profile = widened(CHEST, shoulder_line, 0.37)
        self.bend(self.turn(0, ends, shoulder_line, profile, sides=24, boxy=2.4), anatomy.trunk, up)
        self.head(anatomy, shoulders, up, unit(shoulder_line))

        for leg, arm, tint in zip(anatomy.legs, anatomy.arms, (LEFT, RIGHT), strict=True):
            self.limb(leg, hip_line, (THIGH, SHIN), (0.06, 0.047, 0.032), tint)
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
        self.turn(joint, (chin, chin + 0.235 * scale * up), left, HEAD, sides=20)
        neck: Profile = [(0, 0.04, 0.04), (0.3, 0.037, 0.037), (0.7, 0.035, 0.035), (1, 0.036, 0.036)]
        back = np.cross(up, left) * 0.012 * scale
        ends = (shoulders + back + 0.02 * scale * up, chin + back + 0.07 * scale * up)
        piece = self.turn(joint, ends, left, neck)
        piece.vertices[:, mesh.TINT] = CENTRE
        along = (piece.vertices[:, mesh.POSITION] - ends[0]) @ up / ((ends[1] - ends[0]) @ up)
        piece.vertices[:, mesh.SKIN] = (chain[0], joint, 0)
        piece.vertices[:, mesh.SKIN.stop - 1] = np.clip(along, 0, 1)

    def limb(
        self, limb: Limb, across: Array, bones: tuple[Profile, Profile], balls: tuple[float, ...], tint: Tint
    ) -> None:
        for (start, end), profile in zip(itertools.pairwise(limb[:3]), bones, strict=True):
            piece = self.turn(start, (self.points[start], self.points[end]), across, profile)
            between = limb.chain[limb.chain.index(start) : limb.chain.index(end)]
            if len(between) > 1:  # twist bones
                self.bend(piece, between, unit(self.points[end] - self.points[start]))
        for point, radius in zip(limb[:3], balls, strict=True):
            self.ball(point, radius, tint)

    def foot(self, leg: Limb, facing: Array) -> None:
        """A shoe last, flat on the ground in the rest pose and hinged at the toes if they move."""
        scale, ankle = self.scale, self.points[leg.end]
        beyond = self.points[list(leg.extremity)] - ankle
        reach = beyond[-1] * (1, 1, 0)
        forward = unit(reach if np.linalg.norm(reach) > 0.06 * scale else facing)
        drop = np.clip(0.015 * scale - beyond[:, 2].min(), 0.06 * scale, 0.1 * scale) / scale
        length = np.clip(np.linalg.norm(reach) / scale, 0.17, 0.21)
        sole = ankle - Z * drop * scale
        left = np.cross(Z, forward)
        toes = [point for point in leg.extremity[1:] if point < len(self.skeleton.names)]
        toes = [p for p in toes if 0.08 < (self.points[p] - ankle) @ forward / scale < length - 0.02]
        hinge = (self.points[toes[0]] - ankle) @ forward / scale if toes else length - 0.06

        def last(point: int, start: float, end: float, rows: list[tuple[float, float, float]]) -> None:
            profile: Profile = [(share, wide, high / 2, high / 2) for share, wide, high in rows]
            ends = (sole + forward * start * scale, sole + forward * end * scale)
            self.turn(point, ends, left, profile, boxy=2.8)

        instep = drop - 0.008
        rows = [(0, 0.022, 0.7 * instep), (0.14, 0.035, instep), (0.45, 0.038, instep)]
        last(leg.end, -0.058, hinge + 0.006, [*rows, (0.88, 0.046, 0.042), (1, 0.044, 0.036)])
        rows = [(0, 0.043, 0.035), (0.2, 0.046, 0.038), (0.75, 0.04, 0.03), (1, 0.022, 0.02)]
        last(toes[0] if toes else leg.end, hinge - 0.006, length + 0.005, rows)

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
        thumb: Profile = [(0, 0.012, 0.012), (0.3, 0.015, 0.014), (0.85, 0.011, 0.01), (1, 0.007, 0.007)]
        self.turn(owner, (base, tip), along, thumb, sides=10)

    def fingers(self, arm: Limb, beyond: list[int]) -> None:
        wrist = self.points[arm.end]
        distance = {p: np.linalg.norm(self.points[p] - wrist) / self.scale for p in (arm.end, *beyond)}
        knuckles = [p for p in beyond if distance[self.parents[p]] < 0.062 <= distance[p]]
        if len(knuckles) >= 2:
            spots = self.points[knuckles]
            across = np.linalg.svd(spots - spots.mean(axis=0))[2][0]
            self.turn(arm.end, (wrist, np.median(spots, axis=0)), across, PALM, boxy=2.6)
        for point in beyond:
            if distance[point] > 0.045:
                self.rod(point, 0.0095, 0.0085, sides=6)

    def any_skeleton(self) -> None:
        """A rod for each bone and a ball for each joint; an animal's trunk and limbs fill out."""
        points, anatomy = self.points, self.skeleton.anatomy
        lengths = np.linalg.norm(points - points[np.maximum(self.parents, 0)], axis=1) / self.scale
        radii = dict.fromkeys(range(len(points)), 0.035)
        tints = dict.fromkeys(radii, CENTRE)
        if anatomy:
            radii, tints = self.animal(anatomy)
        channels = self.skeleton.space.channels
        joints = len(self.skeleton.names)
        for point, radius in radii.items():
            parent = self.parents[point]
            # A tracker that roams free of the root, such as a recorded hand, has no bone to it.
            roams = parent == 0 and point < len(channels) and "Xposition" in channels[point]
            if parent in radii and not (roams and point not in self.parents[:joints]):
                most = radius if anatomy else max(0.3 * lengths[point], 0.008)
                self.rod(point, min(radii[parent], 1.4 * most), min(radius, most))
            if point < joints:
                self.ball(point, 0.88 * radius, tints.get(point, MAPLE), sides=12)

    def animal(self, anatomy: Anatomy) -> tuple[dict[int, float], dict[int, Tint]]:
        girth = anatomy.leg_length / self.scale
        radii: dict[int, float] = {}
        tints: dict[int, Tint] = {}
        joints = len(self.skeleton.names)

        def taper(chain: tuple[int, ...], sizes: list[float], tint: Tint) -> None:
            shares = np.interp(np.linspace(0, 1, len(chain)), np.linspace(0, 1, len(sizes)), sizes)
            radii.update(zip(chain, (girth * shares).tolist(), strict=True))
            tints.update(dict.fromkeys(chain, tint))

        for limbs in (anatomy.legs, anatomy.arms):
            for limb, tint in zip(limbs, (LEFT, RIGHT), strict=True):
                chain = limb.chain[: limb.chain.index(limb.end) + 2]
                taper(chain, [0.13, 0.09, 0.055, 0.05], tint)
        taper(tuple(p for p in anatomy.neck if p < joints), [0.17, 0.13, 0.12, 0.16, 0.06], MAPLE)
        taper(anatomy.tail, [0.06, 0.045, 0.02], MAPLE)
        taper(anatomy.trunk, [0.19, 0.18, 0.24, 0.23], CENTRE)
        return radii, tints
