"""The room that marionettes need in a desk's view: up to their bars."""

import functools

from vrcanvas.controls.space import Vector
from vrcanvas.editor.tools import ToolFraming
from vrcanvas.engine import bounds
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.instruments.marionette import usual
from vrcanvas.instruments.marionette.source import Marionettes, armature_for

LIFT, SWING = 0.1, 0.15  # room for the bar to rise and to move aside, as shares of its height


@functools.lru_cache(maxsize=16)
def _bar_height(rig: Rig) -> float:
    return usual.bar_home(armature_for(rig))[2]


def framing_of(scene: Scene) -> ToolFraming | None:
    """While anyone has a marionette track. Armed or not, so that the view holds between takes."""
    document, stage = scene.workspace.document, scene.stage
    strung = {track.owner for track in document[LANES].values() if track.source == Marionettes.name}
    if strung.isdisjoint(stage.shown):
        return None
    corners: list[Vector] = []
    for key in stage.shown:
        radius, height = stage.extent_of(key)
        if key in strung:
            height = (1 + LIFT) * _bar_height(document[RIGS][key]) * stage.outfitter.scale(key)
        if mark := stage.marks.get(key):
            reach = radius + SWING * height
            corners.append((mark.x - reach, mark.y - radius / 2, 0.0))
            corners.append((mark.x + reach, mark.y + radius / 2, height))
    return ToolFraming(Marionettes.name, bounds.around(corners)) if corners else None
