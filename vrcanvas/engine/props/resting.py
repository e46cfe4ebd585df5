"""Where a small prop stands when its mark is on a table, or on another prop."""

import functools
import math
from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import scenery, surfaces
from vrcanvas.engine.act import Act
from vrcanvas.engine.props import physics
from vrcanvas.engine.scenery import Ground, Prop
from vrcanvas.motion.stance import Stance

STEEPEST = 0.5  # rise over run: it leans with a slope up to this, and stands upright on more
NARROWEST = 0.06  # metres across: nothing is balanced on a thinner prop, such as a staff
RAISED = 0.001  # metres, under which it is simply on its mark


@functools.lru_cache(maxsize=64)
def _top_of(act: Act) -> Ground:
    return Ground([Prop(act, Stance())])


def _on_prop(act: Act, place: Placement, mark: Stance) -> float:
    """The height of one that stands at a place, over a mark; 0 if it is not over it."""
    x, y, _ = place.inward((mark.x, mark.y, place.position[2]))
    if (
        math.hypot(x, y) > 2 * scenery.girth(act)
        or physics.solid_of(act).size[:2].min() < NARROWEST
    ):
        return 0.0
    height = _top_of(act).storey(Stance(x, y))
    return place.outward((x, y, height))[2] if height else 0.0


def _on_scenery(ground: Ground, mark: Stance) -> Placement:
    level, place = ground.storey(mark), space.standing(*mark)
    _, east, north = surfaces.surface(ground.surfaces, float(mark.x), float(mark.y), level + RAISED)
    if math.hypot(east, north) > STEEPEST:
        east = north = 0.0
    lean = space.between(space.UP, (-east, -north, 1.0))
    return Placement((mark.x, mark.y, level), space.multiply(lean, place.rotation))


def raised(props: Mapping[int, Prop]) -> dict[int, Placement]:
    """Those that are off the floor. Of two on one spot, the broader or the older is beneath."""
    small = {key: prop for key, prop in props.items() if scenery.is_portable(prop.act)}
    if not small or len(props) == 1:
        return {}
    ground = Ground(prop for key, prop in props.items() if key not in small)
    places: dict[int, Placement] = {}
    found = {}
    for key in sorted(small, key=lambda key: (-scenery.girth(small[key].act), key)):
        act, mark = small[key]
        if not act.terrain:
            continue
        place = _on_scenery(ground, mark)
        top = max((_on_prop(small[under].act, at, mark) for under, at in places.items()), default=0)
        if top > place.position[2]:
            place = space.standing(*mark)._replace(position=(mark.x, mark.y, top))
        # A model may have been made in the air already, at the height of its own table.
        rise = place.position[2] - max(physics.heights_of(act, Placement())[0], 0.0)
        places[key] = space.standing(*mark)
        if place.position[2] > RAISED and rise > RAISED:
            places[key] = found[key] = place._replace(position=(mark.x, mark.y, rise))
    return found
