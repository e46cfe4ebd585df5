"""Sets a pull and its pins out as the arrays that `full_body_solver` works on."""

import math

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import joint_limits, quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.full_body_solver import (
    AIM,
    ANCHOR,
    CLEARLY_BENT,
    COLLAR,
    DAMPING,
    DRAGGING_FORCE,
    EASED,
    FOLD,
    FORCE,
    HIPS,
    LEVER,
    LIMB,
    LONG_LIMB,
    MARGIN,
    NECK,
    NODE,
    PELVIS,
    REACH,
    RIGID,
    SHIFT_DAMPING,
    SPINE,
    SUPPLE,
    SWIVEL,
    PullProblem,
)
from vrcanvas.motion.joint_limits import (
    MOST_BEND,
    Record,
)


class PullSetting:
    """Sets out the problem of pulling one point of one pose."""

    def __init__(
        self, pose: Clip, point: int, pins: frozenset[int], is_turned: bool, limited: bool
    ) -> None:
        self.skeleton = skeleton = pose.skeleton
        self.point, self.pins, self.is_turned, self.limited = point, pins, is_turned, limited
        size = skeleton.anatomy.stature if skeleton.anatomy else skeleton.size
        self.unit = size / 2 or 1.0
        points = pose.points()[0]
        self.start, self.places = points[point], (points - pose.root[0]) / self.unit
        self.turns = joint_limits.turns_of(pose)
        self.cones, self.hinges = joint_limits.cones_of(skeleton, self.turns, limited)
        self.carriers = skeleton.body_parents.astype(np.int64)
        self.order = np.array(skeleton.body_order, np.int64)
        self.aimed = self.carriers != skeleton.parents
        self.above = [*self.carriers.tolist(), *skeleton.tip_parents.tolist()]
        self.loose_ends: list[tuple[int, ...]] = []  # joints that turn as one hand or foot

        self.pinned_limbs: dict[Limb, set[int]] = {}
        self.pinned_points: set[int] = set()
        for pin in pins:
            if limb_and_joint := self._on_limb(pin):
                self.pinned_limbs.setdefault(limb_and_joint[0], set()).add(limb_and_joint[1])
            else:
                self.pinned_points.add(pin)
        self.problem = self._problem()

    def _line_to(self, point: int) -> list[int]:
        """A point, and the joints that carry it, back to the root."""
        line = [point]
        while line[-1]:
            line.append(self.above[line[-1]])
        return line

    def _on_limb(self, point: int) -> tuple[Limb, int] | None:
        """The limb that a point is on, and its middle or end, whichever stands for the point."""
        anatomy, line = self.skeleton.anatomy, self._line_to(point)
        for limb in anatomy.legs + anatomy.arms if anatomy else ():
            if limb.upper in line[1:]:
                return limb, limb.end if limb.middle in line[1:] else limb.middle
        return None

    def _parts(self, held: set[int], is_limb_pulled: bool) -> list[tuple[tuple[int, ...], float]]:
        """Runs of joints that bend evenly, and their costs, for the `held` points of the trunk."""
        skeleton, anatomy, point = self.skeleton, self.skeleton.anatomy, self.point
        parts: list[tuple[tuple[int, ...], float]] = []
        if anatomy is None:
            nearest = {joint for each in held for joint in self._line_to(each)[1:4]}
            parts = [((joint,), SPINE if joint else RIGID) for joint in sorted(nearest)]
        else:
            is_stiff = point == anatomy.pelvis or not self.pins or anatomy.on_all_fours
            is_tail = point in anatomy.tail[1:]
            tail, half = anatomy.tail[:-1], len(anatomy.tail) // 2
            parts = [((anatomy.pelvis,), RIGID if is_stiff or is_tail else PELVIS)]
            parts += [(anatomy.spine, SPINE), (joint_limits.neck_of(skeleton)[:-1], NECK)]
            parts += [(tail[:half], SUPPLE), (tail[half:], SUPPLE)]
            for limb in anatomy.legs + anatomy.arms:
                if (collar := joint_limits.collar_of(skeleton, limb)) is not None:
                    parts.append(((collar,), COLLAR))
        if self.is_turned and not is_limb_pulled:
            parts = [(tuple(j for j in joints if j != point), cost) for joints, cost in parts]
            parts.append(((point,), SUPPLE))
        carrying = {joint for each in held for joint in self._line_to(each)[1:]}
        carrying |= {point} if self.is_turned and not is_limb_pulled else set()
        return [(joints, cost) for joints, cost in parts if carrying.intersection(joints)]

    def _nodes(self, parts: list[tuple[tuple[int, ...], float]]) -> Array:
        shares = {
            joint: (3 + 3 * index, 1 / len(joints))
            for index, (joints, _) in enumerate(parts)
            for joint in joints
        }
        self.joints = [joint for joint in self.skeleton.body_order if joint in shares]
        nodes = np.zeros(len(self.joints) + 1, NODE)
        for node, joint in zip(nodes[1:], self.joints, strict=True):
            node["joint"], node["cone"] = joint, self.cones[joint]
            node["first"], node["share"] = shares[joint]
            node["parent"], node["offset"] = self._mount(joint, itself=False)
            node["sines"] = [math.sin(self.cones[joint][kind] / 2) for kind in ("swing", "twist")]
        return nodes

    def _mount(self, point: int, itself: bool = True) -> tuple[int, Array]:
        """The node that carries a point, and the way from there."""
        for joint in self._line_to(point)[0 if itself else 1 :]:
            if joint in self.joints:
                return self.joints.index(joint) + 1, self.places[point] - self.places[joint]
        return 0, self.places[point]

    def _limb(self, limb: Limb, joint: int, task: int, is_pulled: bool) -> Record:
        """`joint` is its middle or its end, whichever has a goal."""
        item, ends = np.zeros(1, LIMB)[0], joint_limits.ends_of(self.skeleton, limb)
        top, middle, end = self.places[list(limb[:3])]
        first, second = math.dist(top, middle), math.dist(middle, end)
        task = AIM if min(first, second) < 1e-6 else task
        goal = end if task != AIM else self.places[joint]
        span, line = math.dist(top, goal), quaternions.unit(goal - top)
        item["node"], item["offset"] = self._mount(limb.upper, itself=False)
        item["task"], item["is_pulled"], item["place"], item["line"] = task, is_pulled, goal, line
        item["upper"], item["middle"] = limb.upper, -1 if task == AIM else limb.middle
        item["first"], item["second"], item["near"], item["far"] = first, second, span, span
        item["is_frozen"] = len(self.pinned_limbs.get(limb, ())) > 1
        item["upper_cone"] = self.cones[limb.upper]
        item["to_axis"] = quaternions.between(line, self.cones[limb.upper]["axis"])
        item["end"], item["end_cone"] = (
            (ends[0], self.cones[ends[0]]) if ends else (-1, self.cones[0])
        )
        swings = np.array([item[cone]["swing"] for cone in ("upper_cone", "end_cone")])
        item["cosines"] = np.where(swings < math.pi, np.cos(swings - MARGIN), -2)
        if ends and (joint == limb.end or task == SWIVEL):
            assert self.skeleton.anatomy
            is_level = limb in self.skeleton.anatomy.feet or self.point != limb.end
            item["holds_turn"] = not is_pulled or task == SWIVEL or self.is_turned or is_level
        if limb.end >= len(self.turns):
            self.loose_ends.append(ends)
        if task != AIM:
            self._set_hinge(item, limb, (middle - top) / first, (end - middle) / second)
        return item

    def _set_hinge(self, item: Record, limb: Limb, bone: Array, onward: Array) -> None:
        first, second, span = item["first"], item["second"], item["far"]
        aside = onward - bone * (onward @ bone)
        bend, most = math.atan2(np.linalg.norm(aside), onward @ bone), MOST_BEND
        way = quaternions.unit(np.cross(self.hinges[limb.middle], bone))
        if bend > CLEARLY_BENT:
            if quaternions.unit(aside) @ way < -0.5:  # backwards, so it may only straighten
                most = bend
            way = quaternions.unit(aside)
        least = min(bend, EASED)
        most = max(most, bend) if self.limited else max(math.pi - EASED, bend)
        item["bone"], item["onward"], item["way"] = bone, onward, way
        item["side"] = side = np.cross(bone, way)
        item["out"] = quaternions.unit(np.cross(item["line"], side))
        # A pinned limb may straighten all the way, to take up what the trunk has left.
        item["bend"], item["least_bend"] = bend, least if item["is_pulled"] else 0.0
        item["most_bend"] = most if item["is_pulled"] else most + EASED / 4
        near, far = (
            math.sqrt(first**2 + second**2 + 2 * first * second * math.cos(angle))
            for angle in (most, least)
        )
        item["near"], item["far"] = min(near, span), max(far, span)

    def _problem(self) -> PullProblem | None:
        """None if the pins leave the pull nothing to do."""
        tasks: list[tuple[Limb, int, int, bool]] = []
        pinned, on_limb = dict(self.pinned_limbs), self._on_limb(self.point)
        fixed, pulled_points = set(self.pinned_points), [] if on_limb else [self.point]
        if self.point in self.pins and not self.is_turned:
            return None
        if on_limb:
            limb, joint = on_limb
            held = pinned.pop(limb, set())
            if joint in held:
                return None
            is_end = joint == limb.end
            task = (FOLD if is_end else SWIVEL) if held else (REACH if is_end else AIM)
            tasks.append((limb, joint, task, True))
            if held:  # the rest of the body has no part in it
                pinned, fixed = {}, set()
        for limb, joints in pinned.items():
            if len(joints) > 1:  # then its top cannot move either
                fixed.add(limb.upper)
            joint = limb.end if limb.end in joints else limb.middle
            tasks.append((limb, joint, REACH if joint == limb.end else AIM, False))

        tops = {limb.upper for limb, _, task, _ in tasks if task <= AIM}
        parts = self._parts({*tops, *fixed, *pulled_points}, bool(on_limb))
        nodes = self._nodes(parts)
        limbs = np.array([self._limb(*task) for task in tasks], LIMB)
        anchors = np.zeros(len(fixed) + len(pulled_points), ANCHOR)
        kinds = [(False, False)] * (2 * len(self.joints))  # is an equality, is pulling
        for index, point in enumerate([*pulled_points, *sorted(fixed)]):
            anchor, is_pulled = anchors[index], index < len(pulled_points)
            anchor["node"], anchor["offset"] = self._mount(point)
            anchor["place"], anchor["is_pulled"] = self.places[point], is_pulled
            anchor["holds_turn"] = is_pulled and self.is_turned
            kinds += [(True, is_pulled)] * (6 if anchor["holds_turn"] else 3)
        for item in limbs[limbs["task"] <= AIM]:
            kinds += [(False, bool(item["is_pulled"]))] * 4
        is_equality, is_pulling = np.array(kinds, bool).reshape(-1, 2).T.copy()

        anatomy = self.skeleton.anatomy
        is_hips = self.point == (anatomy.pelvis if anatomy else 0)
        shift = (math.inf,) * 3 if not self.pins else (SPINE,) * 3 if is_hips else HIPS
        costs = np.array([*shift, *np.repeat([cost for _, cost in parts], 3)], float)
        # A part with a long lever overshoots sooner.
        handle = self.places[on_limb[0].upper if on_limb else self.point]
        levers = [max(math.dist(handle, self.places[joints[0]]), LEVER) for joints, _ in parts]
        damping = DAMPING * np.square(levers) / LEVER**2
        dampings = np.repeat([SHIFT_DAMPING, *damping], 3)
        force = FORCE if self.pins else DRAGGING_FORCE
        if on_limb:  # a short limb would swing the trunk about its goal
            force *= min(float(limbs[0]["far"]) / LONG_LIMB, 1.0)
        return PullProblem(nodes, anchors, limbs, costs, dampings, is_equality, is_pulling, force)
