"""How the marionettes' world and the stage's keeper of props take turns with each prop."""

import math

from vrcanvas.controls.space import Placement
from vrcanvas.engine.props.keeper import PropKeeper
from vrcanvas.engine.props.loose import apart
from vrcanvas.instruments.marionette.world import World

NUDGE = 0.03  # metres a second that a puppet must give a prop, before the prop leaves its place
JUMP = 0.02  # metres: one that moves so far in a frame with no speed has been put somewhere else


class Knocking:
    """The keeper has every prop, but for as long as a puppet or a string is moving it."""

    def __init__(self, keeper: PropKeeper) -> None:
        self._keeper = keeper
        self._world: World | None = None
        self._last: dict[int, Placement] = {}  # where each was put, or was pushed to
        self._pushed: set[int] = set()

    def before_step(self, world: World) -> None:
        keeper, props = self._keeper, world.props
        if world is not self._world:
            self._world, self._last, self._pushed = world, {}, set()
        for key in props.keys:
            if not keeper.is_free(key):
                props.loosen(key, is_held=True)
                if not keeper.has(key):  # it has been removed, and a new model is on its way
                    continue
            place, velocity, last = (
                keeper.place_of(key),
                keeper.velocity_of(key),
                self._last.get(key),
            )
            if key in self._pushed and place == last:
                continue
            self._pushed.discard(key)
            has_jumped = last is None or (
                place != last and not any(velocity.linear) and apart(place, last) > JUMP
            )
            if keeper.is_free(key) and (has_jumped or props.is_held(key)):
                props.loosen(key)
            props.put(key, place, velocity)
            self._last[key] = place

    def after_step(self, world: World) -> None:
        keeper, props, tracks = self._keeper, world.props, list(world.strung)
        if not props.keys:
            return
        movers = {tie.prop: track for track, ties in world.ties.items() for tie in ties if tie.prop}
        movers |= {key: tracks[index] for key, index in props.touched().items()}
        were_pushed, self._pushed = self._pushed, set()
        for key, track in movers.items():
            if not keeper.is_free(key) or keeper.is_waiting:
                continue
            velocity = props.velocity(key)
            if key in were_pushed or math.hypot(*velocity.linear) > NUDGE:
                self._last[key] = place = props.place(key)
                keeper.push(key, place, velocity, track)
                self._pushed.add(key)
