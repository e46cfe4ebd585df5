"""A drill's marionette, which hangs on the usual strings in a world of its own."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED
from vrcanvas.controls.space import Placement
from vrcanvas.editor.drills.drill import (
    GHOST_RATE,
    MOUSE,
    STATURE,
    Demonstration,
    Drill,
    DrillFrame,
    Practice,
    stacked,
)
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.marionette import model, scaling, usual
from vrcanvas.instruments.marionette.armature import Armature
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.rigging import CORD, WOOD, outline
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.instruments.marionette.stringing import Stringing
from vrcanvas.instruments.marionette.tools.bars import Bars
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.kernels import Array
from vrcanvas.motion import slots
from vrcanvas.motion.stance import Stance

KEY = 1  # of the one marionette in its world
APART, ASIDE, HEADROOM = 1.4, 0.75, 0.7  # metres between the two, beside them, and over a bar
# A mouse drags across the view, so its puppet stands side on. A wrist rolls best head on.
HEAD_ON, SIDE_ON = math.radians(20), math.radians(85)
LEAST_BOW = math.radians(8)
_KEYS = {"q": "left", "e": "right"}


def lean_of(rig: Rig, pose: Array) -> float:
    """Radians forward from upright, of the line from the hips to the head."""
    skeleton = rig.act.clip.skeleton
    assert skeleton.anatomy
    top = skeleton.anatomy.trunk[-1] if skeleton.anatomy.head is None else skeleton.anatomy.head
    places = slots.in_world(skeleton.parents, pose)[:, slots.PLACE]
    _, back, up = (places[top] - places[skeleton.anatomy.pelvis]).tolist()
    return math.atan2(-back, up)


class BarMoves(NamedTuple):
    """What is done to the bars, from how they hang. Metres and radians."""

    height: float = 0.0
    ahead: float = 0.0
    tilt: float = 0.0  # the front down
    rock: float = 0.0  # of the leg bar, the right knee up


class _Kit(NamedTuple):
    armature: Armature
    built: model.PhysicsModel


@dataclass(frozen=True, eq=False, kw_only=True)
class MarionetteDrill(Drill):
    """Played with the usual strings and feel, and the user's own leverage."""

    gesture: Callable[[float, float, str], BarMoves]  # from beats, a beat's seconds and an input
    needs_legs: bool = False
    needs_a_back: bool = False
    travel: float = 0.0  # metres forward

    def problem(self, rig: Rig) -> str | None:
        anatomy = rig.act.clip.skeleton.anatomy
        if self.needs_a_back and (anatomy is None or anatomy.on_all_fours):
            return "Only a body that stands on two legs has the strings for a bow."
        is_strung = anatomy or any(s.top == "legs" for s in usual.strings_of(armature_for(rig)))
        if self.needs_legs and not is_strung:
            return "No legs were found on this body, so it has no leg bar."
        return None

    def demonstrate(self, rig: Rig, device: str, tempo: float) -> Demonstration:
        scale, beat = STATURE / armature_for(rig).size, self.beat / tempo
        armature = scaling.of_armature(armature_for(rig), scale)
        puppet, frames = LoneMarionette(self, armature, scale), []
        bar, leg_bar = puppet.marionette.bar, puppet.marionette.leg_bar
        for time in self.times(tempo):
            height, ahead, tilt, rock = self.gesture(time / beat, beat, device)
            position = space.add(bar.home.position, (0.0, -ahead, height))
            bar.ask(Placement(position, space.about(space.RIGHT, tilt)), 1 / GHOST_RATE)
            rocked = leg_bar.home._replace(rotation=space.about(space.FORWARD, rock))
            leg_bar.ask(rocked, 1 / GHOST_RATE)
            frames.append(puppet.step(1 / GHOST_RATE))
        is_side_on = device == MOUSE and (self.travel or self.needs_a_back)
        heading = SIDE_ON if is_side_on else HEAD_ON
        kit, problem = _Kit(armature, puppet.built), ""
        if self.needs_a_back:
            deepest = min(frames, key=lambda frame: frame.controls[6])  # by the bar's height
            if lean_of(rig, deepest.pose) - lean_of(rig, frames[0].pose) < LEAST_BOW:
                problem = "This body is too heavy behind to bow on the usual strings."
        room = (ASIDE, ASIDE + self.travel * math.sin(heading), bar.home.position[2] + HEADROOM)
        return Demonstration(
            device, tempo, stacked(frames), scale, heading, APART, room, kit, problem
        )

    def practice(self, context: ToolContext, rig: Rig, shown: Demonstration) -> Practice:
        assert isinstance(shown.kit, _Kit)
        armature, built = shown.kit
        return MarionettePractice(context, LoneMarionette(self, armature, shown.scale, built))


class LoneMarionette:
    """The ghost's and the user's are alike. A frame's controls are both bars, then the strings."""

    def __init__(
        self,
        drill: MarionetteDrill,
        armature: Armature,
        scale: float,
        built: model.PhysicsModel | None = None,
    ) -> None:
        self._drill, self._ground = drill, Ground()
        self.marionette = marionette = Marionette(KEY, armature, Stance(), scale)
        marionette.strings = usual.strings_of(armature)
        hung = model.Hung(armature, Stance(), marionette.ties(set()))
        self.built = built or model.build({KEY: hung}, {})
        self._world = World(self.built, {KEY: armature}, None)
        self._world.feel(Feel())

    def step(self, seconds: float) -> DrillFrame:
        marionette, world = self.marionette, self._world
        marionette.assist(self._ground, 1.0, seconds)
        marionette.aim(world, {}, seconds)
        world.step(seconds, None, {})
        marionette.footing.feel(world, KEY, seconds)
        frames = marionette.frames()
        bars = [(*frames[name].rotation, *frames[name].position) for name in ("bar", "legs")]
        controls = np.concatenate([*bars, world.ropes.ravel()])
        return DrillFrame(marionette.pose(world), self._measure(), controls)

    def _measure(self) -> Array:
        bar, leg_bar = self.marionette.bar, self.marionette.leg_bar
        x, y, z = space.subtract(bar.place.position, bar.home.position)
        rock = space.to_vector(leg_bar.place.rotation)[1]
        values = {
            "height": z,
            "travel": -y,
            "drift": x,
            "tilt": space.to_vector(bar.place.rotation)[0],
            "left knee": max(-rock, 0.0),
            "right knee": max(rock, 0.0),
        }
        return np.array([values[aspect.quantity] for aspect in self._drill.aspects])


class MarionettePractice(Practice):
    """Gives a seat's hands to a drill's marionette, and shows the ghost's bars over its own."""

    def __init__(self, context: ToolContext, puppet: LoneMarionette) -> None:
        self._puppet, self._seat = puppet, context.seat
        self._workspace = context.engine.workspace
        self._bars = Bars(self._workspace, context.seat, context.surroundings.desk)
        self._shapes = [_shape_of(puppet.marionette.strings, top) for top in ("bar", "legs")]

    def play(self, given: ToolInput, place: Placement) -> DrillFrame:
        marionette, bars, seconds = self._puppet.marionette, self._bars, given.seconds
        main = "left" if self._workspace.value(LEFT_HANDED) else "right"
        for side, pointer in given.pointers.items():
            if self._seat.in_vr or pointer.hand.in_air:
                bars.by_hand(marionette, pointer, side == main, True, place, seconds)
            elif side == "right":
                bars.by_mouse(marionette, pointer, True, given.notches, place, seconds)
        bars.by_keys(marionette, seconds)
        return self._puppet.step(seconds)

    def press(self, key: str) -> None:
        if key in _KEYS:
            self._bars.kick(_KEYS[key])

    def wires(
        self, own: DrillFrame, ghost: DrillFrame, place: Placement, ghost_place: Placement
    ) -> list[Wire]:
        return [
            *self._strings(ghost, ghost_place, "glass"),
            *self._bars_of(ghost, ghost_place, WOOD, "ghost"),
            *self._strings(own, place, "cord"),
            *self._bars_of(ghost, place, 2.4 * WOOD, "ghost hand"),
            *self._bars_of(own, place, WOOD, "wood"),
        ]

    def _strings(self, frame: DrillFrame, place: Placement, tint: str) -> Iterator[Wire]:
        for rope in frame.controls[2 * slots.WIDTH :].reshape(
            len(self._puppet.marionette.strings), -1, 3
        ):
            yield Wire(place, rope, CORD * STATURE, tint, True)

    def _bars_of(
        self, frame: DrillFrame, place: Placement, radius: float, tint: str
    ) -> Iterator[Wire]:
        bars = frame.controls[: 2 * slots.WIDTH].reshape(2, -1).tolist()
        for slot, shape in zip(bars, self._shapes, strict=True):
            yield Wire(place.carrying(space.of_slot(slot)), shape, radius * STATURE, tint, True)


def _shape_of(strings: Stringing, top: str) -> Array:
    return outline(((0.0, 0.0, 0.0), *(each.point for each in strings if each.top == top)))
