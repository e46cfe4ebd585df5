"""Edits of strips: adding, splitting, copying, deleting, and how each plays."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from vrcanvas.controls.space import clamp
from vrcanvas.document.tables import Change
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.records import RIGS, TAKES, act_of
from vrcanvas.engine.shots import stepping
from vrcanvas.engine.shots.lanes import (
    AIMS,
    CUT,
    CUTS,
    MOTION,
    SLACK,
    TAKE,
    USUAL_FADE,
    Strip,
)
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.operations.ripple import OFF, OWNER, Ripple
from vrcanvas.engine.shots.records import LANES, STRIPS, fits_on
from vrcanvas.engine.shots.strip_maker import StripEdit
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.errors import UserError
from vrcanvas.motion.conform import obstacle

UNMADE = 2.0  # seconds that a strip lasts until its source has been made
FROZEN = 1.0  # seconds, of a held frame


def edit_strips(
    mixer: Mixer, keys: Iterable[int], label: str, group: object = None, **fields: Any
) -> None:
    """Give each of them these values."""
    edited = {key: mixer.strips[key]._replace(**fields) for key in keys}
    put(mixer, label, edited, group)


def put(
    mixer: Mixer,
    label: str,
    edited: Mapping[int, Strip | None],
    group: object = None,
    more: Sequence[Change] = (),
) -> None:
    """None takes a strip out. Those that are as they were are left alone."""
    changes = [
        STRIPS.change(k, strip) for k, strip in edited.items() if strip != mixer.strips.get(k)
    ]
    if changes or more:
        mixer.project.command(label, [*changes, *more], group)
        mixer.casting.sync()


def end_of_lane(mixer: Mixer, lane: int) -> float | None:
    return max((strip.end for strip in mixer.strips_on(lane).values()), default=None)


def _require_fit(mixer: Mixer, strip: Strip, rig: Rig) -> None:
    if strip.kind == CLIP:
        clip = act_of(mixer.project.document, strip.key).clip
        if problem := obstacle(rig.act.clip, clip):
            raise UserError(f"{clip.title} cannot be played by this performer: {problem}")
    elif (maker := mixer.supply.maker(strip)) and (problem := maker.misfit(rig)):
        raise UserError(problem)


def add_strip(
    mixer: Mixer,
    performer: int,
    new: StripEdit,
    lane: int | None = None,
    start: float | None = None,
    then: Callable[[int], object] = lambda _: None,
    group: object = None,
) -> None:
    """Of a performer's motion. `then` is given its key, after a job if a rig must be made.

    Unless told, it goes on the lane that they stand on, and blends from the last strip there.
    One with no `seconds` is as long as its source.
    """
    group = group or object()

    def place(lane: int) -> None:
        strip, key, last = new.strip, mixer.project.new_id(), end_of_lane(mixer, lane)
        after = mixer.shot.first if last is None else mixer.on_frame(max(last - USUAL_FADE, 0.0))
        strip = strip._replace(lane=lane, start=after if start is None else start)
        if not strip.seconds:
            is_clip = strip.kind == CLIP
            seconds = act_of(mixer.project.document, strip.key).clip.duration if is_clip else UNMADE
            strip = strip._replace(seconds=seconds or UNMADE, to_end=bool(seconds))
        put(
            mixer,
            "add a strip",
            {key: strip},
            group,
            [*new.changes, *mixer.casting.with_takes(performer)],
        )
        then(key)

    def rigged(rig: Rig) -> None:
        try:
            _require_fit(mixer, new.strip, rig)
        except UserError as error:
            mixer.workspace.tell(f"{error}.", is_error=True)
            return
        found = lane or lanes.find_lane(mixer, performer, MOTION)
        if found is None:
            found, usual = mixer.project.new_id(), lanes.usual_lane(performer, MOTION)
            changes = lanes.new_lane(mixer, found, usual, rig, at_the_bottom=True)
            mixer.project.command("add a strip", changes, group)
        place(found)

    mixer.casting.sync()
    lanes.with_rig(mixer, performer, rigged)


def replace_source(mixer: Mixer, key: int, new: StripEdit) -> None:
    """The strip keeps its time and its path."""
    strip, document = mixer.strips[key], mixer.project.document
    _require_fit(mixer, new.strip, document[RIGS][document[LANES][strip.lane].owner])
    other, repeats = new.strip, strip.repeats or new.strip.repeats
    changed = strip._replace(
        kind=other.kind, key=other.key, spans=other.spans, repeats=repeats, bars=None
    )
    put(mixer, "replace a strip's motion", {key: changed}, more=new.changes)


def add_aim(
    mixer: Mixer, owner: int, aim: Strip, then: Callable[[int], object] = lambda _: None
) -> None:
    """A performer's look, reach, hold or plant; or a camera's look. Its lane is found for it."""
    group = object()

    def place(lane: int) -> None:
        key = mixer.project.new_id()
        put(mixer, f"add a {aim.kind}", {key: aim._replace(lane=lane)}, group)
        then(key)

    def last(strip: Strip) -> float:
        return math.inf if strip.holds else strip.end

    def clashes(lane: int) -> bool:
        """Strips that would cover each other go on lanes of their own."""
        others = mixer.strips_on(lane).values()
        return any(
            other.start < last(aim) - SLACK and aim.start < last(other) - SLACK for other in others
        )

    mixer.casting.sync()
    free = [
        key for key, lane in mixer.of(owner).items() if lane.source == AIMS and not clashes(key)
    ]
    if owner in mixer.things or free:
        place(free[0] if free else owner)
    else:
        lanes.add_lane(mixer, lanes.usual_lane(owner, AIMS), place, group)


def cut_to(mixer: Mixer, camera: int, time: float) -> None:
    """It takes the place of any cut at that time."""
    group = object()

    def place(lane: int) -> None:
        there = (key for key, cut in mixer.strips_on(lane).items() if abs(cut.start - time) < SLACK)
        key = next(there, None) or mixer.project.new_id()
        put(mixer, "cut to a camera", {key: Strip(lane, CUT, time, 0.0, camera)}, group)

    lanes.with_lane(mixer, 0, CUTS, place, group)


def _halves(mixer: Mixer, key: int, time: float) -> tuple[Strip, Strip]:
    """Which play together just as the whole did."""
    strip = mixer.strips[key]
    first = strip._replace(seconds=time - strip.start, to_end=False, fade_out=0.0)
    first = first._replace(holds=first.holds and strip.is_motion)
    second = strip.from_time(time)._replace(in_step=False)
    if not strip.leader:
        second = second._replace(fade_in=0.0, carries_on=strip.carries_on or strip.kind != TAKE)
    if strip.route and not strip.leader and (start := mixer.start_of(key)):
        scale = mixer.scale_of(mixer.project.document[LANES][strip.lane].owner)
        points = ((scale * start.x, scale * start.y), *strip.route.points[1:])
        second = second._replace(route=strip.route._replace(points=points, facing=start.heading))
    return first, second


def splittable(mixer: Mixer, keys: Iterable[int], time: float) -> list[int]:
    strips = mixer.strips
    return [key for key in keys if strips[key].start + SLACK < time < strips[key].end - SLACK]


def split_strips(mixer: Mixer, keys: Iterable[int], time: float) -> list[int]:
    """Those that a time is inside. Returns the keys of their second halves."""
    edited, added = {}, []
    for key in splittable(mixer, keys, time):
        added.append(mixer.project.new_id())
        edited[key], edited[added[-1]] = _halves(mixer, key, time)
    put(mixer, "split strips", edited)
    return added


def hold_frame(mixer: Mixer, key: int, time: float, reach: str = OWNER) -> int:
    """Stop a strip at a time for a while. What comes later moves on. Returns the held part."""
    first, second = _halves(mixer, key, time)
    later = Ripple(mixer, [key], time, OWNER if reach == OFF else reach).shifted(FROZEN)
    held, rest = mixer.project.new_id(), mixer.project.new_id()
    frozen = second._replace(seconds=FROZEN, speed=0.0, to_end=False, fade_out=0.0)
    edited = {key: first, held: frozen, rest: second._replace(start=time + FROZEN)}
    put(mixer, "hold a frame", edited, more=later)
    return held


def delete_strips(mixer: Mixer, keys: Collection[int], reach: str = OFF) -> None:
    """With a ripple, the next strip comes to where the first of them began."""
    going = [mixer.strips[key] for key in keys]
    ripple = Ripple.after(mixer, keys, reach)
    closing = ripple.shifted(min(strip.start for strip in going) - ripple.since)
    put(mixer, "delete strips", dict.fromkeys(keys), more=closing)


def can_go_on(mixer: Mixer, strip: Strip, lane: int) -> bool:
    """A take stays on its own track."""
    record = mixer.project.document[LANES].get(lane)
    if record is None or record.shot != mixer.shot_key or not fits_on(strip, record):
        return False
    if strip.kind == TAKE:
        take = mixer.project.document[TAKES].get(strip.key)
        return take is not None and take.track == lane
    if strip.kind == CUT:
        return strip.key in mixer.of(strip.key)
    if strip.is_motion and lane != strip.lane:
        try:
            _require_fit(mixer, strip, mixer.project.document[RIGS][record.owner])
        except (UserError, KeyError):  # or its clip has gone since it was copied
            return False
    return strip.leader != record.owner or not strip.leader


def paste_strips(
    mixer: Mixer, copied: Sequence[Strip], time: float, lane: int | None = None, reach: str = OFF
) -> list[int]:
    """The earliest begins at a time. Those of one lane go on `lane` if they can, and else back."""
    is_one_lane = len({strip.lane for strip in copied}) == 1
    if lane and is_one_lane and all(can_go_on(mixer, strip, lane) for strip in copied):
        copied = [strip._replace(lane=lane) for strip in copied]
    if not (copied := [strip for strip in copied if can_go_on(mixer, strip, strip.lane)]):
        raise UserError("What was copied cannot go here; choose a lane of the same kind")
    first, last = min(strip.start for strip in copied), max(strip.end for strip in copied)
    pasted = {mixer.project.new_id(): s._replace(start=s.start + time - first) for s in copied}
    blend = min(copied, key=lambda strip: strip.start)  # what follows blends from it, as it did
    seconds = last - first - min(blend.fade_in, blend.seconds / 2) * blend.is_motion
    room = Ripple(mixer, (), time, reach, [s.lane for s in copied]).shifted(mixer.on_frame(seconds))
    put(mixer, "paste strips", pasted, more=room)
    return list(pasted)


def match_steps(mixer: Mixer, keys: Collection[int], group: object = None) -> None:
    """Slip these, and the strips after them, to step with what they blend from, if they may be."""
    for lane in {mixer.strips[key].lane for key in keys if key in mixer.strips}:
        played = mixer.heard.get(lane)
        order = [timed.key for timed in played.strips] if isinstance(played, MotionLane) else []
        for before, key in itertools.pairwise(order):
            strip = mixer.strips[key]
            if {before, key} & {*keys} and strip.in_step and strip.repeats and not strip.route:
                slip = stepping.slip_in_step(mixer.timed[before], mixer.timed[key])
                put(mixer, "match steps", {key: strip._replace(slip=slip)}, group)


def move_source_key(
    mixer: Mixer, timed: TimedStrip, key: int, time: float, group: object = None
) -> None:
    """One of the keys that a strip's own instrument has in it, to a time of the shot."""
    if maker := mixer.supply.maker(timed.strip):
        within = timed.motion.within(timed.source_time(clamp(time, timed.start, timed.end)))[0]
        changes = maker.with_key_at(timed.strip, timed.motion.notes, key, within)
        put(mixer, "move a key", {}, group, changes)
