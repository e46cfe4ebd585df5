"""Tubes on the bones that each hand holds."""

import math
from collections.abc import Iterator

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.stage.stage import Stage
from vrcanvas.studio.stagecraft.reaching import Wire
from vrcanvas.studio.tracks.tracks import Tracks
from vrcanvas.studio.workspace import Workspace

RADIUS, LEAST = 0.017, 0.07  # of a tube, and its length, as shares of the character's size


def wires(workspace: Workspace, stage: Stage, tracks: Tracks, floor: Placement) -> Iterator[Wire]:
    """Blue for the left hand, red for the right and green for the head; faint while let go."""
    playing = tracks.hands.playing
    for key, live in tracks.puppets.items():
        performer, skeleton = workspace.document.tracks[key].performer, live.rig.act.clip.skeleton
        if performer not in stage.shown or stage.shown[performer].act.body is not live.rig.act.body:
            continue
        places = stage.cast.places[stage.cast.rows(list(stage.shown).index(performer))]
        marked: dict[str, int] = {}  # each hand's first link
        for own in live.puppeteer.channels:
            grip = playing.grip(own.link)
            if not (grip and own.joints) or marked.setdefault(grip, own.number) != own.number:
                continue
            joints = [joint for joint in own.joints if joint < len(places)] or [
                skeleton.point_parents[own.joints[0]]
            ]
            limb = live.rig.doll.limb(joints[0])
            child = np.flatnonzero(skeleton.parents == joints[-1])[:1].tolist()
            child = [limb.middle] if limb and joints == [limb.upper] else child
            points = places[joints + child * (own.link.kind != "reach")].astype(float)
            held = playing.grips[grip]
            tint = ("centre" if grip == "head" else grip) + (
                " faint" * (held.lost or not held.holding)
            )
            if (
                len(points) == 2
            ):  # short of the joints, so that it reads as a tube and not as the bone
                middle, half = points.mean(axis=0), (points[1] - points[0]) * 0.3
                half *= max(LEAST * skeleton.size / 2 / max(math.hypot(*half), 1e-6), 1)
                points = np.array([middle - half, middle + half])
            radius = RADIUS * skeleton.size * (1 if len(points) > 1 else 1.8)
            yield Wire(floor, points, radius, tint, len(points) > 1)
