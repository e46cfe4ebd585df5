"""The small props in the marionettes' world, where they stand in for the stage's own."""

from collections.abc import Sequence
from typing import Any

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.props.physics import Velocity
from vrcanvas.instruments.marionette.model import FIXED, SOLID, engine

CLEAR = 0.01  # metres from every puppet, at which a prop that began in one is solid again


class PropStandIns:
    """Puts and reads the props of a world. One that begins inside a puppet passes through it."""

    def __init__(self, model: Any, data: Any, puppets: Sequence[slice]) -> None:
        """`puppets` are the bodies of each."""
        self._model, self._data, self._distance = model, data, engine().mj_geomDistance
        names = {body: model.body(body).name for body in range(model.nbody)}
        self._bodies = {int(name[5:]): body for body, name in names.items() if name[:5] == "prop "}
        self._geoms = {key: int(model.body_geomadr[body]) for key, body in self._bodies.items()}
        self._places, self._speeds, self._middles = {}, {}, {}
        for key, body in self._bodies.items():
            joint = data.joint(model.body_jntadr[body])
            self._places[key], self._speeds[key] = joint.qpos, joint.qvel
            self._middles[key] = tuple(model.body_ipos[body].tolist())
            model.body_conaffinity[body] = SOLID | FIXED
        self._pieces = {  # each one's puppet, by its geom
            geom: index
            for index, pieces in enumerate(puppets)
            for geom in model.body_geomadr[pieces].tolist()
        }
        self._passing: dict[int, int | None] = {}  # and the piece that each was last found in
        self._held: set[int] = set()
        self.keys = self._bodies.keys()

    def place(self, key: int) -> Placement:
        x, y, z, w, i, j, k = self._places[key].tolist()
        return Placement((x, y, z), (i, j, k, w))

    def velocity(self, key: int) -> Velocity:
        x, y, z, i, j, k = self._speeds[key].tolist()
        turn = self.place(key).rotation
        angular, arm = space.rotate(turn, (i, j, k)), space.rotate(turn, self._middles[key])
        return Velocity(space.add((x, y, z), space.cross(angular, arm)), angular)

    def put(self, key: int, place: Placement, velocity: Velocity) -> None:
        position, (x, y, z, w), _ = place
        self._places[key][:] = (*position, w, x, y, z)
        if velocity == Velocity():
            self._speeds[key][:] = 0.0
            return
        arm = space.rotate(place.rotation, self._middles[key])
        linear = space.subtract(velocity.linear, space.cross(velocity.angular, arm))
        own_spin = space.rotate(space.inverse(place.rotation), velocity.angular)
        self._speeds[key][:] = (*linear, *own_spin)

    def _collide(self, key: int, kind: int, affinity: int) -> None:
        self._model.geom_contype[self._geoms[key]] = kind
        self._model.geom_conaffinity[self._geoms[key]] = affinity

    def loosen(self, key: int, is_held: bool = False) -> None:
        """It passes through puppets until it is clear of them. One that is held meets nothing."""
        if key not in self._passing or is_held != (key in self._held):
            self._passing[key] = None
            self._held = self._held | {key} if is_held else self._held - {key}
            self._collide(key, 0, 0 if is_held else FIXED)

    def is_held(self, key: int) -> bool:
        return key in self._held

    def pass_through(self) -> None:
        """All that are inside a puppet now."""
        for key in self.keys - self._held:
            self.loosen(key)
        self.firm_up()

    def firm_up(self) -> None:
        for key in self._passing.keys() - self._held:
            last, geom = self._passing[key], self._geoms[key]
            pieces = self._pieces if last is None else (last, *self._pieces)
            gaps = (
                (self._distance(self._model, self._data, geom, piece, CLEAR, None), piece)
                for piece in pieces
            )
            self._passing[key] = next((piece for gap, piece in gaps if gap < CLEAR), None)
            if self._passing[key] is None:
                del self._passing[key]
                self._collide(key, SOLID, SOLID)

    def touched(self) -> dict[int, int]:
        """The props that puppets touch, each with that puppet's place among them."""
        props, found = {geom: key for key, geom in self._geoms.items()}, {}
        for pair in self._data.contact.geom.tolist():
            for prop, piece in (pair, pair[::-1]):
                if prop in props and piece in self._pieces:
                    found[props[prop]] = self._pieces[piece]
        return found
