"""What a drawing means, given where it lies on the character and on the other marks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.instruments.sketch import planes, turning
from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.marks import ARROWS, MOST_NUMBERS, Mark
from vrcanvas.instruments.sketch.planes import Plane
from vrcanvas.instruments.sketch.recognition import Drawing, recognize, shaft_of
from vrcanvas.kernels import Array
from vrcanvas.motion.path import evenly, lengths_along, rounded
from vrcanvas.motion.quaternions import unit

POINTS = 32  # of a stored line
REACH = 0.3  # of the character's size: an arrow that is farther off belongs to no bone
TIE = 0.025  # and one this near touches it
WHOLE, COVERED, CLOSED, CURVED = 0.85, 0.3, 0.13, 0.25


class Sight(NamedTuple):
    """How a user sees the still character: from where, and whether through a flat screen."""

    eye: Array
    forward: Array
    flat: bool

    def plane(self, through: Array) -> Plane:
        return Plane.facing(through, self.forward, self.eye)

    def gaps(self, bones: Bones, points: Array) -> Array:
        """From each bone to the nearest of some points (n, 3)."""
        samples = bones.samples
        if self.flat:
            screen = self.plane(samples[0, 0])
            samples, points = screen.flat(samples), screen.flat(points)
        return np.sqrt(((samples[:, :, None] - points) ** 2).sum(axis=3).min(axis=(1, 2)))


class Seen(NamedTuple):
    """Some strokes, and what they are a drawing of."""

    strokes: list[Array]
    plane: Plane
    drawing: Drawing

    @property
    def ink(self) -> Array:
        return self.plane.flat(np.concatenate(self.strokes))

    @property
    def line(self) -> Array:
        """An arrow's shaft, or else all of its ink."""
        shaft, points = shaft_of(self.drawing), np.concatenate(self.strokes)
        flat = evenly(self.ink if shaft is None else shaft, POINTS)
        line = self.plane.raised(flat)
        if self.plane.eye is None:  # in the air, it keeps its depth
            nearest = ((flat[:, None] - self.ink) ** 2).sum(axis=2).argmin(axis=1)
            line += np.outer(
                (points[nearest] - self.plane.origin) @ self.plane.normal, self.plane.normal
            )
        return rounded(line, 0.7)


def seen(strokes: list[Array], sight: Sight) -> Seen:
    """Strokes in the air lie on their own plane. A head may be drawn to face the eye instead."""
    points = np.concatenate(strokes)
    facing = Plane.facing(points.mean(axis=0), unit(points.mean(axis=0) - sight.eye))
    tried = []
    for plane in (sight.plane(points[0]),) if sight.flat else (Plane.fitted(points), facing):
        tried.append(Seen(strokes, plane, recognize([plane.flat(stroke) for stroke in strokes])))
        if tried[-1].drawing.kind != "unknown":
            break
    return tried[-1] if tried[-1].drawing.kind.endswith("arrow") else tried[0]


def nearest_bones(bones: Bones, sight: Sight, points: Array, taken: set[str]) -> list[int]:
    """Those within reach, the likeliest first. Of two that overlap, one with no arrow yet wins."""
    size, gaps = bones.pose.skeleton.size, sight.gaps(bones, points)
    depths = (bones.samples[:, 4] - sight.eye) @ sight.forward
    depth_weight = 0.01 if sight.flat else 0.0
    costs = gaps + depth_weight * (depths - depths.min(initial=np.inf))
    near = [bone for bone in np.argsort(costs).tolist() if gaps[bone] < REACH * size]
    if near and sight.flat and bones.name(near[0]) in taken:
        joint = bones.partners[bones.joints[near[0]]]
        other = bones.named(name := bones.pose.skeleton.names[joint])
        if other is not None and name not in taken and gaps[other] < gaps[near[0]] + 2 * TIE * size:
            return [other, *(bone for bone in near if bone != other)]
    return near


def on_bone(mark: Mark, bones: Bones, bone: int, sight: Sight) -> Mark:
    """An arrow as one of this bone's. On a screen it slides along the line of sight to meet it."""
    samples, points, normal = bones.samples[bone], mark.points, mark.normal
    if sight.flat:
        plane = sight.plane(samples[-1 if mark.kind == "follow" else 0])
        points, normal = plane.raised(plane.flat(points)), plane.normal
    else:  # a straightish arrow has no plane of its own, so the joint gives it one
        longest, widest, _ = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
        normal = Plane.fitted(points, None if widest > CURVED * longest else samples[0]).normal
    return replace(mark, points=points, normal=normal, joint=bones.name(bone))


def arrow(
    performer: int, drawn: Seen, bones: Bones, sight: Sight, others: list[Mark]
) -> Mark | None:
    """None if no bone is near. Of those that a swing crosses, it takes the one lit as it began,
    or else the one nearest its middle.
    """
    line, repeats = drawn.line, drawn.drawing.kind == "double_arrow"
    taken, start = {other.joint for other in others}, max(drawn.strokes, key=planes.extent)[:1]
    near = nearest_bones(bones, sight, start if repeats else line[:1], taken)
    if repeats:
        gaps, size = sight.gaps(bones, line), bones.pose.skeleton.size
        if not (near and gaps[near[0]] < 0.7 * TIE * size):
            middle = line[2 * len(line) // 5 : 3 * len(line) // 5 + 1]
            near = nearest_bones(bones, sight, middle, taken)
            if not (near and gaps[near[0]] < 0.7 * TIE * size):
                near = nearest_bones(bones, sight, line, taken)
    if not near:
        return None
    # A double arrow that only starts from its bone sets off away from it.
    if (
        repeats
        and sight.gaps(bones, line[-1:])[near[0]] < 0.3 * sight.gaps(bones, line[:1])[near[0]]
    ):
        line = line[::-1]
    kind = "follow" if bones.is_extremity(near[0]) else "turn"
    mark = on_bone(
        Mark(performer, kind, line, drawn.plane.normal, repeats=repeats), bones, near[0], sight
    )
    return turning.alternating(mark, others, bones) if repeats else mark


def path(performer: int, drawn: Seen) -> Mark:
    shaft = shaft_of(drawn.drawing)
    points = evenly(drawn.plane.raised(drawn.ink if shaft is None else shaft), 4 * POINTS) * (
        1,
        1,
        0,
    )
    half = len(points) // 2
    gaps = np.linalg.norm(points[half:] - points[0], axis=1)
    closed = shaft is None or bool(gaps[-1] < CLOSED * lengths_along(points)[-1])
    points = points[: half + int(gaps.argmin())] if closed else points  # without any overlap
    return Mark(performer, "path", points, np.array([0.0, 0.0, 1.0]), repeats=closed)


def encloses_character(drawn: Seen, bones: Bones) -> bool:
    inside = planes.within_outline(evenly(drawn.ink, 64), drawn.plane.flat(bones.samples[:, 4]))
    return bool(len(inside) and inside.mean() >= WHOLE)


def _flattened(drawn: Seen, sight: Sight, mark: Mark, line: Array) -> Array:
    """A path lies far off on the stage, and so is always taken as it is seen."""
    return (drawn.plane._replace(eye=sight.eye) if mark.kind == "path" else drawn.plane).flat(line)


def enclosed(
    drawn: Seen, sight: Sight, bones: Bones, marks: Mapping[int, Mark], lines: Mapping[int, Array]
) -> tuple[int, ...]:
    """The arrows inside an enclosure, or failing any, those of the bones inside it."""
    outline = evenly(drawn.ink, 64)

    def inside(flat: Array) -> bool:
        return bool(planes.within_outline(outline, flat).mean() >= 0.5)

    arrows = {key: marks[key] for key in lines if marks[key].kind != "group"}
    found = [
        key for key, mark in arrows.items() if inside(_flattened(drawn, sight, mark, lines[key]))
    ]
    for key, mark in arrows.items() if not found else ():
        if (bone := bones.named(mark.joint)) is not None and inside(
            drawn.plane.flat(bones.samples[bone])
        ):
            found.append(key)
    return tuple(found)


def oval(drawn: Seen) -> Array:
    """The clean outline of an enclosure."""
    flat, angles = evenly(drawn.ink, 64), np.linspace(0, 2 * np.pi, POINTS + 1)
    spread, axes = np.linalg.eigh(np.cov(flat.T))
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(2 * spread)
    return drawn.plane.raised(flat.mean(axis=0) + ring @ axes.T)


def covered(
    drawn: Seen, sight: Sight, marks: Mapping[int, Mark], lines: Mapping[int, Array]
) -> list[int]:
    """What a scribble lies over. A long line needs only to be crossed, if nothing else is."""
    ink, shares = drawn.ink, {}
    for key, line in lines.items():
        flat = _flattened(drawn, sight, marks[key], evenly(line, 96))
        shares[key] = planes.within_hull(ink, flat, 0.03 * planes.extent(ink)).mean()
    touched = [max(shares, key=lambda key: shares[key])] if max(shares.values(), default=0) else []
    return [key for key, share in shares.items() if share >= COVERED] or touched


def ticked(stroke: Array, sight: Sight, groups: Mapping[int, Mark]) -> int | None:
    """The group whose outline a short straight stroke crosses."""
    straight = np.linalg.norm(stroke[-1] - stroke[0]) > 0.7 * lengths_along(evenly(stroke, 6))[-1]
    for key, group in sorted(groups.items(), reverse=True) if straight else ():
        middle = group.points.mean(axis=0)
        plane = sight.plane(middle) if sight.flat else Plane.facing(middle, group.normal)
        outline, flat = plane.flat(group.points), plane.flat(stroke)
        if planes.extent(flat) < 0.4 * planes.extent(outline) and planes.crosses(outline, flat):
            return key
    return None


def redraws(new: Mark, old: Mark) -> bool:
    """Whether an arrow takes another's place. Turns about different axes add up instead."""
    alike = new.kind == old.kind and (new.kind == "follow" or abs(new.normal @ old.normal) > 0.7)
    return bool(new.joint == old.joint and alike)


def next_reading(mark: Mark) -> Mark:
    """An arrow turns, swings, follows, or follows to and fro. A path closes; a group counts on."""
    if mark.kind == "group":
        return replace(mark, number=mark.number % MOST_NUMBERS + 1)
    if mark.kind in ARROWS and mark.repeats:
        return replace(mark, kind=ARROWS[mark.kind == "turn"], repeats=False, flipped=False)
    return replace(mark, repeats=not mark.repeats)
