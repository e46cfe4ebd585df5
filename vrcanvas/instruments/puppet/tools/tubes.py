"""Tubes on the bones that each hand holds."""

import functools
import math
from collections.abc import Iterator, Mapping

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks.doll import Chain, Doll
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.puppet.live import LivePuppet

RADIUS, LEAST = 0.017, 0.07  # of a tube, and its length, as shares of the character's size


@functools.lru_cache(maxsize=64)
def _through(doll: Doll, joints: Chain, reaches: bool) -> list[int]:
    """The joints that a tube runs through. What is held by IK has a bead instead."""
    parents, limb = doll.clip.skeleton.parents.tolist(), doll.limb(joints[0])
    if limb and joints == (limb.upper,) and not reaches:
        return [limb.upper, limb.middle]
    return [
        *joints,
        *([parents.index(joints[-1])] if joints[-1] in parents and not reaches else []),
    ]


def wires(
    workspace: Workspace, stage: Stage, puppets: Mapping[int, LivePuppet], floor: Placement
) -> Iterator[Wire]:
    """Blue for the left hand, red for the right and green for the head; faint while let go."""
    for key, live in puppets.items():
        playing = live.playing
        performer, size = workspace.document[LANES][key].owner, live.rig.act.clip.skeleton.size
        if performer not in stage.shown or stage.shown[performer].act.body is not live.rig.act.body:
            continue
        places, size = stage.joints_of(performer), size * stage.outfitter.scale(performer)
        first: dict[str, int] = {}  # each hand's first link
        for channel in live.puppeteer.channels:
            grip = playing.grip(channel.link)
            if (
                not (grip and channel.joints)
                or first.setdefault(grip, channel.number) != channel.number
            ):
                continue
            points = places.take(
                _through(live.rig.doll, channel.joints, channel.link.kind == "reach"), 0
            )
            if len(points) == 2:  # short of the joints, so that it reads as a tube on the bone
                start, end = points.tolist()
                spare = 0.5 - max(0.3, LEAST * size / 2 / max(math.dist(start, end), 1e-6))
                bone = space.subtract(end, start)
                points = np.array([space.add(start, bone, spare), space.add(end, bone, -spare)])
            held, tint = playing.grips[grip], "centre" if grip == "head" else grip
            if held.lost or not held.holding:
                tint += " faint"
            yield Wire(
                floor,
                points,
                RADIUS * size * (1 if len(points) > 1 else 1.8),
                tint,
                len(points) > 1,
            )
