"""Edits of tracks, which are the lanes that are played live, and of their takes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine import labels
from vrcanvas.engine.act import Act
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.life.operations import coming_alive
from vrcanvas.engine.records import RIGS, TAKES
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots import plan as plans
from vrcanvas.engine.shots.director import Director
from vrcanvas.engine.shots.lanes import (
    AIMS,
    KEYS,
    MOTION,
    RECORD_A_TAKE,
    SLACK,
    STAGE,
    TAKE,
    ShotLane,
    Strip,
)
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import lanes
from vrcanvas.engine.shots.records import LANES, STRIPS
from vrcanvas.engine.tracks import lines, talking
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.tracks.voices import TimeSpan
from vrcanvas.motion import titles

MOST_NAMED = 3  # lanes, in the name of their mix


def _playing(strip: Strip, key: int, take: Take) -> Strip:
    """The whole of another take, which keeps the time that it was recorded at."""
    start = strip.start - strip.slip + take.span[0]
    whole = take.span[1] - take.span[0]
    return strip._replace(
        key=key, start=start, slip=take.span[0], seconds=whole, to_end=True, bars=None
    )


def choose_take(mixer: Mixer, strip: int, take: int) -> None:
    """For a strip, from among its track's."""
    project = mixer.project
    chosen = _playing(mixer.strips[strip], take, project.document[TAKES][take])
    project.command("choose a take", [STRIPS.change(strip, chosen)])


def delete_take(mixer: Mixer, key: int) -> None:
    """Its strips then play the latest of its track's others, if that has any."""
    takes = mixer.project.document[TAKES]
    track = takes[key].track
    latest = max((other for other in mixer.takes[track] if other != key), default=None)
    changes = [
        STRIPS.change(number, _playing(strip, latest, takes[latest]) if latest else None)
        for number, strip in mixer.strips_on(track).items()
        if (strip.kind, strip.key) == (TAKE, key)
    ]
    changes += talking.without(mixer.project.document, key)
    mixer.project.command("delete a take", [*changes, TAKES.change(key, None)])


def moving_act(casting: Casting, performer: int | None) -> Act | None:
    """The motion that has been chosen for a performer, unless that is only a pose."""
    act = casting.motion(performer)
    return act if act and act.clip.frames > 1 else None


def add_track(
    mixer: Mixer,
    track: ShotLane,
    setup: Callable[[Rig], object] | None = None,
    then: Callable[[int], object] = lambda _: None,
) -> None:
    """On top of its performer's other lanes, once a job has made their rig. `then` gets its key.

    `setup` gives the record that its source keeps for it, such as a puppet's mapping.
    """
    casting, performer = mixer.casting, track.owner

    def rigged(rig: Rig) -> None:
        key, source = mixer.project.new_id(), casting.sources.get(track.source)
        takes_over = casting.with_takes(performer) or not mixer.of(performer)
        motion, changes = moving_act(casting, performer), lanes.new_lane(mixer, key, track, rig)
        if setup and isinstance(source, TrackSource):
            changes.append(source.setups.change(key, setup(rig)))
            changes += coming_alive(mixer.project, performer)
        mixer.project.command("add a track", changes)
        casting.sync()
        if motion and takes_over and track.source != STAGE:
            stopped = f"{titles.short(motion.name)} has stopped, as the shot plays in its place"
            mixer.workspace.tell(f"{stopped}. Add it to the shot to keep it.")
        then(key)

    casting.sync()
    lanes.with_rig(mixer, performer, rigged)


class RecordedTrack(NamedTuple):
    """A track as it was when a recording ended, from which its take can bring it back."""

    track: ShotLane
    rig: Rig | None  # a camera or a prop has none
    setup: list[Change]

    @staticmethod
    def of(mixer: Mixer, key: int) -> "RecordedTrack":
        document = mixer.project.document
        track, setup = document[LANES][key], []
        if source := mixer.sources.get(track.source):
            setup.append(source.setups.change(key, document[source.setups].get(key)))
        return RecordedTrack(track, document[RIGS].get(track.owner), setup)


class TakePlacing(NamedTuple):
    """What is to become of a take that has just been recorded."""

    over: int | None  # the take that it was punched into
    chosen: bool  # it goes on its track, and is not only kept
    plays: bool  # its performer is to play their lanes
    group: object  # the undo step that it shares with all that was recorded with it
    speech: lines.NewSpeech | None


def _placed(mixer: Mixer, key: int, take: Take, track: ShotLane, over: int | None) -> list[Change]:
    """It takes the place of the take that it was punched into, or else of any that it overlaps."""
    takes, (first, last) = mixer.project.document[TAKES], take.span
    strips = {k: s for k, s in mixer.strips_on(take.track).items() if s.kind == TAKE}
    covered = [k for k, s in strips.items() if s.start <= last + SLACK and s.end >= first - SLACK]
    # After the first round of a loop, the strip plays that round.
    punched = [
        k for k, s in strips.items() if over and (s.key == over or (s.key > over and k in covered))
    ]
    changes = []
    for number in punched:
        strip = strips[number]
        if strip.slip <= takes[strip.key].span[0] + SLACK:
            strip = strip.from_time(strip.start + first - strip.slip)
        changes.append(STRIPS.change(number, strip._replace(key=key, bars=None)))
    if punched:
        return changes
    base = mixer.base_of(track.owner)
    is_midway = bool(base and base.lane.order < track.order and first > mixer.shot.first + 0.1)
    new = Strip(take.track, TAKE, 0.0, 0.0, holds=not is_midway, carries_on=False)
    changes = [STRIPS.change(number, None) for number in covered]
    return [*changes, STRIPS.change(mixer.project.new_id(), _playing(new, key, take))]


def _older_lines(
    mixer: Mixer, track: ShotLane, placed: list[Change], speech: lines.NewSpeech | None
) -> tuple[list[Change], dict[int, list[TimeSpan]]]:
    """What becomes of them, and where keys of the mouth will no longer suit what is heard."""
    older = lines.of_performer(mixer, track.owner)
    touched = {int(change.key): change.value for change in placed if change.key in older}
    covered = [older[key] for key, strip in touched.items() if strip is None]
    if speech is None:
        return lines.moved_to_a_voice_track(mixer, track, covered), {}
    stale: dict[int, list[TimeSpan]] = {}
    for strip, _ in (*(older[key] for key in touched), *speech.hushed.values()):
        if not strip.speaks:
            stale.setdefault(strip.lane, [speech.span])
    for strip, _ in covered:
        if not strip.speaks:
            stale[strip.lane].append((strip.start, strip.end))
    return lines.making_way(mixer, speech), stale


def keep_take(
    mixer: Mixer,
    key: int,
    take: Take,
    talk: talking.Talk,
    recorded: RecordedTrack,
    placing: TakePlacing,
) -> None:
    """Add a take to its track, and bring that back if it has been undone meanwhile."""
    mixer.casting.sync()
    project, document = mixer.project, mixer.project.document
    track = document[LANES].get(take.track, recorded.track)
    changes = [TAKES.change(key, take), *talk.given_to(key)]
    stale_keys: dict[int, list[TimeSpan]] = {}
    if placing.chosen:
        placed = _placed(mixer, key, take, track, placing.over)
        of_lines, stale_keys = _older_lines(mixer, track, placed, placing.speech)
        changes += placed + of_lines
    if take.track not in document[LANES]:
        changes += [LANES.change(take.track, track), *recorded.setup]
    if placing.plays and track.is_a_performers:
        changes += mixer.casting.with_takes(track.owner)
    if track.is_a_performers and track.owner not in document[RIGS]:
        changes.append(RIGS.change(track.owner, recorded.rig))
    if project.locked:  # a show's overdub is no edit, and must not be lost
        project.note(*changes)
    else:
        project.command(RECORD_A_TAKE, changes, placing.group)
        if stale_keys:
            lines.key_again(mixer, stale_keys, placing.group)


def _mix_name(performer: str, clips: Sequence[str], tracks: Sequence[str]) -> str:
    """Whose and what: "Knight legs and arms", "Knight walk with arms" or "Knight performance"."""
    # "Arms 2" is more of the arms, and a toy's track is named after the toy.
    layers = (track.rstrip("0123456789 ").lower() for track in tracks)
    implied = ("", STAGE, *performer.lower().split())
    parts = [part for part in dict.fromkeys(layers) if part not in implied]
    if len(clips) + len(parts) > MOST_NAMED:
        clips, parts = clips[:1], []
    what = " with ".join(filter(None, map(_listed, (clips, parts))))
    return " ".join(filter(None, (performer, what, "" if parts else "performance")))


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def flatten(
    scene: Scene, mixer: Mixer, director: Director, performer: int, then: Callable[[Act], object]
) -> None:
    """Have a job make one clip of a performer's lanes, from In to Out, and name it after them."""
    heard = {key: played.lane for key, played in mixer.heard_of(performer).items()}
    motions = (key for key, lane in heard.items() if lane.source == MOTION)
    clips = dict.fromkeys(mixer.name_of(strip) for key in motions for strip in mixer.strips_on(key))
    tracks = [lane.name for lane in heard.values() if lane.source not in (MOTION, KEYS, AIMS)]
    name = _mix_name(labels.performer_name(scene, performer), list(clips), tracks)

    def flattened(act: Act) -> None:
        then(replace(act, clip=replace(act.clip, name=name)))

    shot, plan = mixer.shot, director.plan
    span = scene.transport.span or (
        shot.first,
        shot.last or max(plan.performances[performer].end, shot.first),
    )
    given = (plan, performer, span, bool(scene.stage.props), director.manners.get(performer))
    scene.workspace.start(plans.flattened, *given, then=flattened, label="Mixing the lanes")
