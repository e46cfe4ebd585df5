"""A graph on the body that is to play it, with the way that each action moves each limb."""

from dataclasses import dataclass, replace

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import layering, quaternions, travel
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.conform import conform
from vrcanvas.motion.graph.graph import Graph
from vrcanvas.motion.graph.study import isolated
from vrcanvas.motion.path import lengths_along, places_along
from vrcanvas.motion.skeleton import Skeleton

LIMBS = ("left arm", "right arm", "left leg", "right leg")
POINTS = 12  # on a trail


@dataclass(frozen=True, eq=False)
class Repertoire:
    """A motion graph fitted to a body, with how each action moves each limb."""

    graph: Graph
    # Displacements from each action's first frame, as the character then faces.
    trails: Array  # (actions, limbs, POINTS, 3)
    peaks: Array  # (actions, limbs, 3): the farthest, since a kick ends where it began
    minor: Array  # (actions, limbs): from 0 for one that goes as far as any, to 1 for a still one
    turns: Array  # (actions,) radians
    telling: Array  # (actions,): the frame that shows it best
    # The actions that can follow `a` are `following[spans[a, 0] : spans[a, 1]]`.
    spans: Array
    following: Array


def limb_ends(skeleton: Skeleton) -> list[int]:
    anatomy = skeleton.anatomy
    return [limb.end for limb in anatomy.arms + anatomy.legs] if anatomy else [0] * len(LIMBS)


def _joints_on(graph: Graph, like: Clip) -> tuple[int, ...]:
    """A part's joints on another body. On another kind of rig, each region that it mostly has."""
    if (order := graph.clip.skeleton.joint_order(like.skeleton)) is not None:
        return tuple(order[joint] for joint in graph.joints)
    inside = np.zeros(len(like.skeleton.names), bool)
    for part in ("upper body", "head", "left arm", "right arm", "legs"):
        theirs = np.flatnonzero(layering.joints_of(part, graph.clip))
        inside[layering.joints_of(part, like)] = np.isin(theirs, graph.joints).mean() > 0.7
    return tuple(np.flatnonzero(inside).tolist())


def _on(graph: Graph, like: Clip) -> Graph:
    if graph.clip.skeleton.fingerprint == like.skeleton.fingerprint:
        return graph
    like, kept = (
        replace(like, fps=graph.clip.fps),
        [source for source in graph.sources if source.last >= 0],
    )
    clip = concatenate(
        [conform(graph.clip[source.first : source.last + 1], like) for source in kept]
    )
    joints = graph.joints and _joints_on(graph, like)
    return replace(graph, clip=isolated(clip, clip, joints) if joints else clip, joints=joints)


def _travelling(graph: Graph) -> Graph:
    """A graph that a project has stored may hold cycles that are still on the spot."""
    root = graph.clip.root.copy()
    for source in graph.sources:
        if source.last >= 0:
            frames = slice(source.first, source.last + 1)
            root[frames] = travel.with_travel(graph.clip[frames]).root
    if np.array_equal(root, graph.clip.root):
        return graph
    return replace(graph, clip=replace(graph.clip, root=root))


def repertoire(graph: Graph, like: Clip) -> Repertoire:
    graph = _on(_travelling(graph), like)
    count, ends = len(graph.actions), limb_ends(graph.clip.skeleton)
    trails, peaks = np.zeros((count, len(LIMBS), POINTS, 3)), np.zeros((count, len(LIMBS), 3))
    turns, telling = np.zeros(count), np.zeros(count, int)
    for index, action in enumerate(graph.actions):
        excerpt = graph.clip[action.first : action.last + 1]
        points, heading = excerpt.points()[:, ends], excerpt.stance(0).heading
        moved = quaternions.rotate(quaternions.about(quaternions.Z, -heading), points - points[0])
        turns[index], far = excerpt.stance(-1).heading - heading, np.linalg.norm(moved, axis=2)
        about_root = np.linalg.norm(
            points - points[0] - (excerpt.root - excerpt.root[0])[:, None], axis=2
        )
        telling[index] = action.first + about_root.sum(axis=1).argmax()
        for limb, line in enumerate(moved.swapaxes(0, 1)):
            along, peak = lengths_along(line), int(far[:, limb].argmax())
            stops = np.append(np.linspace(0, along[-1], POINTS)[1:], along[peak])
            trails[index, limb] = places_along(line, along, np.sort(stops))
            peaks[index, limb] = line[peak]
    firsts = dict(
        zip(graph.leaving, np.cumsum([0, *map(len, graph.leaving.values())]), strict=False)
    )
    spans = [(firsts[a.end], firsts[a.end] + len(graph.leaving[a.end])) for a in graph.actions]
    following = np.concatenate(list(graph.leaving.values()))
    reach = np.linalg.norm(peaks, axis=2)
    minor = np.maximum(1 - reach / (0.8 * reach.max(axis=1, keepdims=True) + 1e-9), 0)
    return Repertoire(
        graph, trails, peaks, minor, turns, telling, np.array(spans, np.int64), following
    )
