"""Every edit to tracks, and to their sound."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from vrcanvas import files
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.choice import CLIP
from vrcanvas.engine.records import RIGS, SOUNDS, TAKES, TRACKS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.tracks import bounce
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.engine.tracks.track import Rig, Track, rig_for
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import sound
from vrcanvas.jobs import Lane
from vrcanvas.motion.conform import obstacle


def edit_track(project: Project, key: int, label: str, group: object = None, **fields: Any) -> None:
    track = project.document[TRACKS][key]
    if (changed := track._replace(**fields)) != track:
        project.command(label, [TRACKS.change(key, changed)], group)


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
    project.command("add a track", changes + scene.casting.with_takes(performer))
    scene.casting.sync()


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
            track = Track(performer, act.clip.name, CLIP, 0, take=key)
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
        workspace.start(sound.read, path, then=read)
    elif workspace.document[SOUNDS]:
        read(None)
