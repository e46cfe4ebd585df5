"""Gloves' own ways of describing a hand, turned into the hand model."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from vrcanvas.bridges.osc.axes import Axes
from vrcanvas.bridges.osc.profiles import Profile
from vrcanvas.controls import fingers, space
from vrcanvas.controls.signals import Fingers, Tracker
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.kernels import Array

PALM = 0.087  # metres from the model's wrist to the line of its knuckles
_PREFIXES = {"left": ("l", "left"), "right": ("r", "right", "")}


def from_local_poses(values: Sequence[float], axes: Axes, side: str) -> Array:
    """From OpenXR's 26 joints, each as seven numbers relative to its parent."""
    places = [Placement()]
    for point, parent in list(enumerate(fingers.PARENTS))[1:]:
        pose = values[7 * (point + 1) : 7 * (point + 2)]
        places.append(places[parent].carrying(Placement(axes.position(pose), axes.turn(pose[3:]))))
    return fingers.about_the_wrist(np.array([place.position for place in places]), side)[1]


def _plain(label: str) -> str:
    return re.sub(r"[\W_]", "", label.lower())


class MarkerGloves:
    """The seven-marker glove of Weng's "3D Computer Puppetry on Volumetric Displays"."""

    def __init__(self, profile: Profile) -> None:
        self._dialect = profile.dialect
        self._roles = {
            prefix + _plain(label): (side, role)
            for side, prefixes in _PREFIXES.items()
            for prefix in prefixes
            for role, label in profile.glove.items()
        }
        self._seen: dict[str, dict[str, Vector]] = {}  # since the last frame
        self._tips: dict[str, dict[str, Vector]] = {side: {} for side in _PREFIXES}

    def see(self, label: str, position: Vector) -> None:
        if found := self._roles.get(_plain(label)):
            self._seen.setdefault(found[0], {})[found[1]] = position

    def take(self) -> Iterator[Tracker | Fingers]:
        """A hidden fingertip keeps its place on the hand. Without the other four there is none."""
        for side, seen in list(self._seen.items()):
            if (frame := self._frame(seen, side)) is None:
                continue
            del self._seen[side]
            name, tips = f"{self._dialect}/{side} glove", self._tips[side]
            rigid = frame._replace(scale=1.0)
            tips |= {tip: rigid.inward(seen[tip]) for tip in fingers.MARKERS[:3] if tip in seen}
            yield Tracker(name, frame.position, frame.rotation)
            if len(tips) == 3:
                yield Fingers(name, side, fingers.from_markers(frame, tips, side))

    def _frame(self, seen: Mapping[str, Vector], side: str) -> Placement | None:
        if not all(role in seen for role in fingers.MARKERS[3:]):
            return None
        index, little, inner, outer = (seen[role] for role in fingers.MARKERS[3:])
        wrist, knuckles = (
            space.scaled(space.add(a, b), 0.5) for a, b in ((inner, outer), (index, little))
        )
        scale = space.clamp(math.dist(wrist, knuckles) / PALM, 0.3, 3.0)
        return fingers.frame_of(wrist, index, little, side)._replace(scale=scale)
