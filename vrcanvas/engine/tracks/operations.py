"""Every edit to tracks, and to their sound."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas import files
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine import labels
from vrcanvas.engine.act import Act
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.records import RIGS, SOUNDS, TAKES, TRACKS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.tracks import bounce
from vrcanvas.engine.tracks.mix import MixedTake
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import STAGE, Rig, Track, rig_for
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import sound
from vrcanvas.jobs import Lane
from vrcanvas.motion import titles
from vrcanvas.motion.conform import obstacle

MOST_NAMED = 3  # tracks, in the name of their mix


def _edit(project: Project, key: int, label: str, group: object = None, **fields: Any) -> None:
    track = project.document[TRACKS][key]
    if (changed := track._replace(**fields)) != track:
        project.command(label, [TRACKS.change(key, changed)], group)


def mute_track(project: Project, key: int, on: bool) -> None:
    _edit(project, key, "mute a track", mute=on)


def solo_track(project: Project, key: int, on: bool) -> None:
    _edit(project, key, "solo a track", solo=on)


def weight_track(project: Project, key: int, weight: float, group: object = None) -> None:
    _edit(project, key, "weight a track", group, weight=weight)


def shift_track(project: Project, key: int, offset: float, group: object = None) -> None:
    """So that it plays `offset` seconds later than it was recorded, to the nearest frame."""
    _edit(project, key, "shift a track", group, offset=round(offset * FPS) / FPS)


def make_additive(project: Project, key: int, on: bool) -> None:
    _edit(project, key, "change how a track mixes", additive=on)


def limit_track(project: Project, key: int, part: str) -> None:
    """To one of the parts of its performer's rig."""
    _edit(project, key, "limit a track", part=part)


def choose_take(project: Project, key: int, take: int) -> None:
    _edit(project, key, "choose a take", take=take)


def delete_take(project: Project, mixer: Mixer, key: int) -> None:
    """The one that a track plays. It then plays the latest of its others, if it has any."""
    track = project.document[TRACKS][key]
    latest = max((take for take in mixer.takes[key] if take != track.take), default=None)
    changes = [TRACKS.change(key, track._replace(take=latest)), TAKES.change(track.take or 0, None)]
    project.command("delete a take", changes)


def moving_act(casting: Casting, performer: int | None) -> Act | None:
    """The motion that has been chosen for a performer, unless that is only a pose."""
    act = casting.motion(performer)
    return act if act and act.clip.frames > 1 else None


def _with_rig(scene: Scene, performer: int, then: Callable[[Rig], None]) -> None:
    """A performer's tracks keep the body that they had when the first was added."""
    workspace, stage = scene.workspace, scene.stage
    if any(track.performer == performer for track in workspace.document[TRACKS].values()):
        then(workspace.document[RIGS][performer])
    elif performer in stage.driven:
        workspace.start(rig_for, stage.stacked[performer].act, then=then, lane=Lane.QUICK)
    elif performer in stage.performers:
        workspace.start(rig_for, stage.performers[performer].act, then=then, lane=Lane.QUICK)


def _add(scene: Scene, key: int, track: Track, rig: Rig, more: list[Change]) -> None:
    project, performer = scene.workspace.project, track.performer
    others = [other for other in project.document[TRACKS].values() if other.performer == performer]
    name = files.unused(track.name, {other.name for other in others})
    orders = [other.order for other in others] or [0.0]
    # A whole body's clip would hide whatever lay under it.
    order = min(orders) - 1 if track.source == CLIP else max(orders) + 1
    changes = [] if others else [RIGS.change(performer, rig)]
    changes += [*more, TRACKS.change(key, track._replace(name=name, order=order))]
    taking_over, motion = scene.casting.with_takes(performer), moving_act(scene.casting, performer)
    project.command("add a track", changes + taking_over)
    scene.casting.sync()
    if motion and (taking_over or not others) and track.source not in (CLIP, STAGE):
        stopped = f"{titles.short(motion.name)} has stopped, as tracks play in its place"
        scene.workspace.tell(f"{stopped}. Add it as a track to keep it.")


def add_track(
    scene: Scene,
    track: Track,
    setup: Callable[[Rig], object] | None = None,
    then: Callable[[int], object] = lambda _: None,
) -> None:
    """On top of its performer's others, once a job has made their rig. `then` gets its key.

    `setup` gives the record that its source keeps for it, such as a puppet's mapping.
    """

    def rigged(rig: Rig) -> None:
        key, source = scene.workspace.project.new_id(), scene.casting.sources.get(track.source)
        setups = []
        if setup and isinstance(source, TrackSource):
            setups.append(source.setups.change(key, setup(rig)))
        _add(scene, key, track, rig, setups)
        then(key)

    _with_rig(scene, track.performer, rigged)


def add_clip_track(
    scene: Scene, performer: int, act: Act, then: Callable[[int], object] = lambda _: None
) -> None:
    """Under the performer's others, with the clip as its take."""
    workspace = scene.workspace

    def rigged(rig: Rig) -> None:
        def conformed(take: Take) -> None:
            key = workspace.project.new_id()
            track = Track(performer, titles.short(act.clip.name), CLIP, 0, take=key)
            _add(scene, take.track, track, rig, [TAKES.change(key, take)])
            then(take.track)

        if problem := obstacle(rig.act.clip, act.clip):
            workspace.tell(f"{act.clip.title} cannot be a track here: {problem}.", True)
        else:
            workspace.start(
                bounce.as_take,
                workspace.project.new_id(),
                rig,
                act,
                then=conformed,
                lane=Lane.QUICK,
            )

    _with_rig(scene, performer, rigged)


class RecordedTrack(NamedTuple):
    """A track as it was when a recording ended, from which its take can bring it back."""

    track: Track
    rig: Rig
    setup: list[Change]

    @staticmethod
    def of(project: Project, mixer: Mixer, key: int) -> "RecordedTrack":
        document = project.document
        track, setup = document[TRACKS][key], []
        if source := mixer.sources.get(track.source):
            setup.append(source.setups.change(key, document[source.setups].get(key)))
        return RecordedTrack(track, document[RIGS][track.performer], setup)


def keep_take(
    project: Project,
    casting: Casting,
    key: int,
    take: Take,
    recorded: RecordedTrack,
    *,
    chosen: bool,
    plays: bool,
) -> None:
    """Add a take to its track, and bring that back if it has been undone meanwhile.

    A `chosen` take is the one that its track plays. With `plays`, the performer plays their takes.
    """
    document = project.document
    track = document[TRACKS].get(take.track, recorded.track)
    changes = [
        TAKES.change(key, take),
        TRACKS.change(take.track, track._replace(take=key) if chosen else track),
    ]
    if take.track not in document[TRACKS]:
        changes += recorded.setup
    if plays:
        changes += casting.with_takes(track.performer)
    if track.performer not in document[RIGS]:
        changes.append(RIGS.change(track.performer, recorded.rig))
    if project.locked:  # a show's overdub is no edit, and must not be lost
        project.note(*changes)
    else:
        project.command("record a take", changes)


def _mix_name(performer: str, tracks: Sequence[Track]) -> str:
    """Whose and what: "Knight legs and arms", "Knight walk with arms" or "Knight performance"."""
    clips = [track.name for track in tracks if track.source == CLIP]
    # "Arms 2" is more of the arms, and a toy's track is named after the toy.
    layers = (track.name.rstrip("0123456789 ").lower() for track in tracks if track.source != CLIP)
    implied = ("", STAGE, *performer.lower().split())
    parts = [part for part in dict.fromkeys(layers) if part not in implied]
    if len(clips) + len(parts) > MOST_NAMED:
        clips, parts = clips[:1], []
    what = " with ".join(filter(None, map(_listed, (clips, parts))))
    return " ".join(filter(None, (performer, what, "" if parts else "performance")))


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def flatten(scene: Scene, heard: Sequence[MixedTake], then: Callable[[Act], object]) -> None:
    """Have a job make one clip of a performer's takes, from In to Out, and name it after them."""
    tracks = [take.track for take in heard]
    name = _mix_name(labels.performer_name(scene, tracks[0].performer), tracks)

    def flattened(act: Act) -> None:
        then(replace(act, clip=replace(act.clip, name=name)))

    span, on_scenery = scene.transport.span, bool(scene.stage.props)
    scene.workspace.start(
        bounce.flattened, heard, span, on_scenery, then=flattened, label="Mixing the takes"
    )


def play_takes(casting: Casting, project: Project, performer: int) -> None:
    """Have a performer play their tracks, in place of their source."""
    if changes := casting.with_takes(performer):
        project.command("change what a performer plays", changes)
    casting.release(performer)


def move_track(project: Project, mixer: Mixer, key: int, places: int) -> None:
    """Swap it with the track that lies so many places over it."""
    tracks = mixer.of(project.document[TRACKS][key].performer)
    keys = list(tracks)
    if 0 <= (index := keys.index(key) + places) < len(keys):
        other = keys[index]
        changes = [
            TRACKS.change(key, tracks[key]._replace(order=tracks[other].order)),
            TRACKS.change(other, tracks[other]._replace(order=tracks[key].order)),
        ]
        project.command("move a track", changes)


def delete_track(project: Project, mixer: Mixer, key: int) -> None:
    """With its takes and its setup."""
    track = project.document[TRACKS][key]
    changes = [TRACKS.change(key, None)]
    changes += [TAKES.change(take, None) for take in mixer.takes.get(key, ())]
    if source := mixer.sources.get(track.source):
        changes.append(source.setups.change(key, None))
    if len(mixer.of(track.performer)) == 1:
        changes.append(RIGS.change(track.performer, None))
    project.command("delete a track", changes)


def change_sound(workspace: Workspace, path: Path | None) -> None:
    """It replaces any other; None only removes that."""

    def read(new: sound.Sound | None) -> None:
        changes = [SOUNDS.change(key, None) for key in workspace.document[SOUNDS]]
        changes += [SOUNDS.change(workspace.project.new_id(), new)] if new else []
        workspace.project.command("change the sound", changes)

    if path:
        workspace.start(sound.read, path, then=read, label=f"Opening {path.name}")
    elif workspace.document[SOUNDS]:
        read(None)
