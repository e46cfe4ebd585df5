"""The lanes of props and cameras: where their keys and their takes have them."""

import math
from collections.abc import Mapping, Sequence

from vrcanvas.controls import space
from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import Placement
from vrcanvas.engine.shots.aims import AimLane
from vrcanvas.engine.shots.curves import Curves, Trait
from vrcanvas.engine.shots.lanes import ShotLane, Strip
from vrcanvas.engine.shots.motion_lane import fade
from vrcanvas.engine.tracks.takes import Take

PLACE = tuple(Trait("", f"place {axis}") for axis in "xyz")
PAN, TILT, ROLL = TURNS = tuple(Trait("", name) for name in ("pan", "tilt", "roll"))
SIZE, FOCAL = Trait("", "size"), Trait("", "focal")
SIZES, FOCAL_LENGTHS = (0.01, 100.0), (8.0, 600.0)
USUAL_FOCAL = 35.0  # millimetres
FILM_HEIGHT = 36.0 * 9 / 16  # millimetres: a full-frame camera's, cropped to 16:9


def address_on(camera: int, parameter: Parameter) -> str:
    """Under which a fader's value for one of a shot's cameras is held."""
    return f"{parameter.address}/{camera}"


def view_of(focal: float) -> float:
    """Degrees from the picture's bottom to its top."""
    return math.degrees(2 * math.atan(FILM_HEIGHT / 2 / space.clamp(focal, *FOCAL_LENGTHS)))


def focal_of(view: float) -> float:
    return FILM_HEIGHT / 2 / math.tan(math.radians(view) / 2)


def turn_of(pan: float, tilt: float, roll: float) -> space.Turn:
    """To the left, then up, then clockwise as seen from behind."""
    axes = (space.UP, space.RIGHT, space.FORWARD)
    panned, tilted, rolled = map(space.about, axes, (pan, tilt, roll))
    return space.multiply(panned, space.multiply(tilted, rolled))


def angles_of(turn: space.Turn, near: Sequence[float] = (0.0, 0.0, 0.0)) -> tuple[float, ...]:
    """The reverse of `turn_of`. Of the many answers, it is the one that is nearest some others."""
    x, y, z = space.rotate(turn, space.FORWARD)
    level = math.hypot(x, y)
    pan, tilt = math.atan2(-x, y) if level > 1e-6 else near[0], math.atan2(z, level)
    _, twist, _, cos = space.multiply(space.inverse(turn_of(pan, tilt, 0.0)), turn)
    roll = 2 * math.atan2(twist, cos)
    answers = [
        tuple(
            old + math.remainder(new - old, math.tau) for new, old in zip(each, near, strict=True)
        )
        for each in ((pan, tilt, roll), (pan + math.pi, math.pi - tilt, roll + math.pi))
    ]
    return min(answers, key=lambda answer: math.dist(answer, near))


def values_of(place: Placement, near: Mapping[Trait, float]) -> dict[Trait, float]:
    """What its channels must be. Its scale is left out."""
    angles = angles_of(place.rotation, [near.get(trait, 0.0) for trait in TURNS])
    return dict(zip((*PLACE, *TURNS), (*place.position, *angles), strict=True))


def placement_of(values: Mapping[Trait, float]) -> Placement:
    x, y, z, pan, tilt, roll = (values[trait] for trait in (*PLACE, *TURNS))
    return Placement(
        (x, y, z), turn_of(pan, tilt, roll), space.clamp(values.get(SIZE, 1.0), *SIZES)
    )


def mixed(start: Placement, end: Placement, share: float) -> Placement:
    scale = start.scale + share * (end.scale - start.scale)
    return space.towards(start, end, share, share)._replace(scale=scale)


class ThingLane:
    """The lane of a prop, a camera or the light, at any moment."""

    def __init__(
        self, lane: ShotLane, curves: Curves, takes: Sequence[tuple[Strip, Take]], aims: AimLane
    ) -> None:
        self.lane, self.curves, self.aims = lane, curves, aims
        self._takes = sorted(takes, key=lambda item: item[0].start)
        self.end = max(0.0, aims.end, *curves.times[-1:], *(strip.end for strip, _ in takes))

    def moves_after(self, time: float) -> bool:
        """Whether a key or a take says where it is, later than a time."""
        return any(moment > time for moment in (*self.curves.times[-1:], *self._take_ends()))

    def _take_ends(self) -> list[float]:
        return [strip.end for strip, _ in self._takes]

    def placement(self, time: float, usual: Placement) -> Placement:
        """`usual` is where it is, as far as no channel says otherwise."""
        place = usual
        if self.curves.columns:
            place = placement_of(values_of(usual, {}) | self.curves.values(time))
        for index, (strip, take) in enumerate(self._takes):
            share = 1.0 if strip.holds and not index else fade(time - strip.start, strip.fade_in)
            share *= 1.0 if strip.holds else fade(strip.end - time, strip.fade_out)
            if share:
                since = space.clamp(time - strip.start, 0.0, strip.seconds) * strip.speed
                performed = take.camera(strip.slip + since)._replace(scale=place.scale)
                place = mixed(place, performed, share * self.curves.weight(time, self.lane.weight))
        return place
