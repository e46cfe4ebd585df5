"""The display volume: where it is, what is in it, and taps on a real dome."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from vrcanvas.controls import parameters as p
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.instrument import ToolInput
from vrcanvas.editor.reaching import floor_spot
from vrcanvas.engine import voxels
from vrcanvas.engine.voxels import Line, PosedBody, VolumeContents
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.guide.repertoire import LIMBS
from vrcanvas.instruments.guide.tools.guide import Guide
from vrcanvas.show import dome

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

_TINTS = {"guide": voxels.BLUE, "candidate": voxels.PURPLE, "best": voxels.GREEN}
_TINTS |= {"near": voxels.GREEN, "held": voxels.RED, "cord": voxels.WHITE, "wood": voxels.AMBER}
_TURNS = np.linspace(0, math.tau, 49)
RING = np.column_stack([0.49 * np.cos(_TURNS), 0.49 * np.sin(_TURNS), 0 * _TURNS])
_BUTTONS = [dome.outline(limb) for limb in LIMBS]
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
_BOX = np.array([(x, y, z) for z in (0, 0.5) for x, y in _CORNERS])


class Volume:
    """The part of the stage that a volumetric display shows, and taps on its dome."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._workspace = studio, studio.workspace
        self._points: object = ()
        self._last: VolumeContents | None = None
        self._dome: dome.Dome | None = None
        self._down: dict[str, bool] = {}
        self._grasp: tuple[float, float] | None = None  # from the hand's spot to its middle

    @property
    def _guide(self) -> Guide:
        guide = self._studio.instruments[Guide.name]
        assert isinstance(guide, Guide)
        return guide

    @property
    def place(self) -> Placement:
        """Of the middle of its floor, with its width as the scale."""
        x, y, z, turn, width = map(self._workspace.value, p.VOLUME)
        if self._workspace.value(p.VOLUME_FOLLOWS):
            x, y = np.add((x, y), self._studio.booth.cameras.spot).tolist()
        return Placement((x, y, z), space.about(space.UP, math.radians(turn)), width)

    def sight(self) -> VolumeContents:
        runner = self._studio.booth.runner
        if runner.master < 0.5:  # voxels do not dim
            return VolumeContents(self.place, [], [])
        if not (runner.frozen and self._last):
            self._last = self._seen()
        return self._last

    def _seen(self) -> VolumeContents:
        studio, cast, place = self._studio, self._studio.stage.cast, self.place
        bones, firsts = cast.bones.copy(), cast.first_bones.tolist()
        figures = [
            PosedBody(act.body, act.clip.skeleton, bones[firsts[index] :])
            for index, act in enumerate(cast.acts)
            if index not in cast.unseen
        ]
        wires = [*studio.tracks.marionettes.rigging.wires]
        wires += [w._replace(frame=studio.floor.relative(w.frame)) for w in self._guide.wires]
        lines = [Line(place._replace(position=(*place.position[:2], 0.0)), RING, voxels.FLOOR)]
        lines += [
            Line(wire.frame, np.array(wire.points), _TINTS[wire.tint])
            for wire in wires
            if wire.joined and wire.tint in _TINTS
        ]
        if self._dome and self._guide.guided:
            chosen = self._guide.pulling.chosen
            for limb, outline in enumerate(_BUTTONS):
                tint = voxels.RED if limb % 2 else voxels.BLUE
                lines.append(Line(place, outline, voxels.WHITE if limb == chosen else tint))
        return VolumeContents(place, figures, lines)

    def listen(self) -> None:
        """A tap on a button chooses that limb. One elsewhere repeats the action, or stops that."""
        gear, guide = self._studio.gear, self._guide
        if gear.setup.dome != self._points:
            self._points, self._dome = gear.setup.dome, dome.dome_through(gear.setup.dome)
        for side, hand in gear.hands.items() if self._dome and not gear.calibrating else ():
            assert self._dome
            if hand.tip is None:
                continue
            was, gap = self._down.get(side, True), self._dome.gap(hand.tip)
            self._down[side] = gap < (dome.UP if was else dome.DOWN)
            if self._down[side] and not was and not guide.busy:
                if limb := self._dome.button(hand.tip):
                    index = LIMBS.index(limb)
                    guide.pulling.chosen = None if guide.pulling.chosen == index else index
                else:
                    guide.toggle_repeat()

    def feel(self, scene: ToolInput) -> Iterator[Wire]:
        """It is dragged over the floor. Yields its outline."""
        pointer, workspace = scene.pointer, self._workspace
        aim = scene.floor.relative(pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if pointer.hand.tracked else None
        if not pointer.down:
            self._grasp = None
        elif spot and pointer.pressed and scene.free and not pointer.on_panel:
            x, y = map(workspace.value, p.VOLUME[:2])
            self._grasp = (x - spot[0], y - spot[1])
        elif spot and self._grasp:
            for parameter, value in zip(p.VOLUME, np.add(spot, self._grasp).tolist(), strict=False):
                workspace.set_value(parameter, round(space.clamp(value, -8, 8), 2))
        frame = scene.floor.carrying(self.place)
        for points in (_BOX, *(_BOX[[i, i + 5]] for i in (1, 2, 3)), RING):
            yield Wire(frame, points, 0.002, "chosen", True)
