"""The tables that shots are kept in."""

from collections.abc import Iterator
from typing import NamedTuple

from vrcanvas.document.document import Document
from vrcanvas.document.tables import Repair, Table, TableLookup, require
from vrcanvas.engine.records import RIGS, TAKE_DRAFTS, TAKES
from vrcanvas.engine.shots.curves import EASES, KeyedChannel
from vrcanvas.engine.shots.lanes import (
    AIM_KINDS,
    AIMS,
    CAMERA,
    CUT,
    CUTS,
    FIRST_SHOT,
    KEYS,
    LIGHT,
    LOOK,
    MOTION,
    PARTS,
    PROP,
    TAKE,
    ShotLane,
    Strip,
)
from vrcanvas.engine.stored_tracks import LONGEST, fits
from vrcanvas.motion.stance import Stance

USUAL_FPS = 30.0
RATES = (1.0, 240.0)
SPEEDS = (0.0, 100.0)
ONLY = 0  # the key in a table that has one record at most


class Marker(NamedTuple):
    """A named moment of a shot."""

    time: float
    name: str


class Shot(NamedTuple):
    """A named stretch of time, with its own lanes. Times are in seconds."""

    name: str
    fps: float | None = USUAL_FPS  # None for the highest rate that anyone plays
    first: float = 0.0
    last: float | None = None  # None for wherever its last strip, key or sound ends
    markers: tuple[Marker, ...] = ()
    sound: int | None = None
    sound_start: float = 0.0
    absent: tuple[int, ...] = ()  # performers who are not in it
    # Where performers and props stand in it. The stage has the current shot's, so those are stale.
    marks: tuple[tuple[int, Stance], ...] = ()


def _in_range(*times: float) -> bool:
    return all(abs(time) < LONGEST for time in times)


def _checked_shot(shot: Shot) -> Shot:
    require(shot.fps is None or RATES[0] <= shot.fps <= RATES[1], "its rate is out of range")
    is_in_order = shot.first >= 0 and (shot.last is None or shot.last > shot.first)
    require(is_in_order and _in_range(shot.first, shot.last or 0), "its range is wrong")
    return shot


def _checked_lane(lane: ShotLane) -> ShotLane:
    """Its source may be one that is not installed. Its takes then play, but it cannot be armed."""
    require(lane.part in PARTS, "its part is unknown")
    require(0 <= lane.weight <= 1, "its weight is out of range")
    return lane


def _checked_strip(strip: Strip) -> Strip:
    lengths = (strip.seconds, strip.fade_in, strip.fade_out)
    is_timed = min(lengths) >= 0 and _in_range(strip.start, strip.slip, *lengths)
    require(is_timed and SPEEDS[0] <= strip.speed <= SPEEDS[1], "its time is out of range")
    require(all(0 <= first <= last <= 1 for _, first, last in strip.spans), "a span is wrong")
    if route := strip.route:
        has_a_way = route.leader or len(route.points) > 1
        require(has_a_way and 0 < route.seconds < LONGEST, "its path is wrong")
    require(all(bar.foot >= 0 and bar.first <= bar.last for bar in strip.bars or ()), "a bad bar")
    return strip


def _checked_channel(channel: KeyedChannel) -> KeyedChannel:
    times = [key.time for key in channel.keys]
    require(times == sorted(set(times)) and _in_range(*times), "its keys are out of order")
    require(all(key.ease in EASES for key in channel.keys), "a key's ease is unknown")
    return channel


def fits_on(strip: Strip, lane: ShotLane) -> bool:
    """Whether it is the kind of strip that such a lane has."""
    kinds = {
        AIMS: AIM_KINDS,
        CAMERA: (LOOK, TAKE),
        PROP: (TAKE,),
        CUTS: (CUT,),
        KEYS: (),
        LIGHT: (),
    }
    return strip.kind in kinds[lane.source] if lane.source in kinds else strip.is_motion


def _mend_lanes(document: TableLookup) -> Iterator[Repair]:
    lanes = document[LANES]
    for key, lane in lanes.items():
        if lane.is_a_performers and lane.owner not in document[RIGS]:
            yield Repair(f"the body of lane {key}", LANES.change(key, None))
        elif lane.shot != FIRST_SHOT and lane.shot not in document[SHOTS]:
            yield Repair(f"shot {lane.shot}", SHOTS.change(lane.shot, Shot(f"Shot {lane.shot}")))
    for table in (TAKES, TAKE_DRAFTS):
        for key, take in document[table].items():
            if (owner := lanes.get(take.track)) is None:
                continue
            rig = document[RIGS].get(owner.owner) if owner.is_a_performers else None
            if (rig or not owner.is_a_performers) and not fits(take, rig, owner.source == MOTION):
                yield Repair(f"a joint of take {key}", table.change(key, None))


def _mend_strips(document: TableLookup) -> Iterator[Repair]:
    """A strip whose take is lost plays the latest of its track's others."""
    for key, strip in document[STRIPS].items():
        lane = document[LANES].get(strip.lane)
        if lane is None or not fits_on(strip, lane):
            yield Repair(f"the lane of strip {key}", STRIPS.change(key, None))
        elif strip.kind == TAKE:
            own = [number for number, take in document[TAKES].items() if take.track == strip.lane]
            if strip.key not in own:
                latest = strip._replace(key=max(own)) if own else None
                yield Repair(f"the take of lane {strip.lane}", STRIPS.change(key, latest))


def _used_by_strip(strip: Strip) -> list[int]:
    aimed_at = strip.target.key if strip.target else 0
    return [strip.key, strip.leader, aimed_at, *(span.curve for span in strip.spans)]


def _used_by_lane(lane: ShotLane) -> tuple[int]:
    return (lane.owner,)


SHOTS = Table("shots", int, Shot, checked=_checked_shot)
LANES = Table(
    "lanes", int, ShotLane, checked=_checked_lane, mend=_mend_lanes, uses=_used_by_lane, noun="lane"
)
STRIPS = Table(
    "strips",
    int,
    Strip,
    checked=_checked_strip,
    mend=_mend_strips,
    uses=_used_by_strip,
    noun="strip",
)
CHANNELS = Table("channels", int, KeyedChannel, checked=_checked_channel)
# These two are undone with the edits round them, so that Undo goes back to where one was made.
CURRENT_SHOT = Table("current_shot", int, int, is_edit=False)
OPEN_STRIP = Table("open_strip", int, int, is_edit=False)  # whose source is being edited

TABLES = (SHOTS, LANES, STRIPS, CHANNELS, CURRENT_SHOT, OPEN_STRIP)
_UNTOUCHED = Shot("Shot 1")


def shots_of(document: Document) -> dict[int, Shot]:
    """In the order in which they were made. The first is not in the table until it is changed."""
    return dict(sorted(document[SHOTS].items())) or {FIRST_SHOT: _UNTOUCHED}


def current_key(document: Document) -> int:
    key = document[CURRENT_SHOT].get(ONLY, FIRST_SHOT)
    return key if key in document[SHOTS] else min(document[SHOTS], default=FIRST_SHOT)


def current_shot(document: Document) -> Shot:
    return document[SHOTS].get(current_key(document), _UNTOUCHED)


def lanes_in(document: Document, shot: int | None = None) -> dict[int, ShotLane]:
    """Of the current shot, unless told; from the lowest."""
    shot = current_key(document) if shot is None else shot
    found = (item for item in document[LANES].items() if item[1].shot == shot)
    return dict(sorted(found, key=lambda item: item[1].order))


def open_strip(document: Document) -> Strip | None:
    return document[STRIPS].get(document[OPEN_STRIP].get(ONLY, -1))
