"""Bringing a built-in character on stage. None is read, or is in a project, until it is wanted."""

import functools
from collections.abc import Callable
from dataclasses import replace

from vrcanvas.engine import dressing, operations
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.life.operations import coming_alive
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.operations import recasting
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import characters, clips
from vrcanvas.jobs import Lane
from vrcanvas.motion.builtin import gestures


@functools.cache
def _idling(name: str) -> Act:
    act = dressing.worn(prepare(gestures.idle()), prepare(clips.load(characters.file_of(name))))
    return replace(act, clip=replace(act.clip, name=f"{name} idle"))


def _with_clip(
    workspace: Workspace, name: str, label: str, then: Callable[[int, object], None]
) -> None:
    """`then` is given the character's clip in the library, and the group of this undo step."""

    def made(idle: Act) -> None:
        group = object()
        alike = (
            key
            for key, act in workspace.document[CLIPS].items()
            if act.name.startswith(idle.name) and act.summary.model == idle.summary.model
        )
        then(next(alike, None) or operations.add_clip(workspace, idle, label, group), group)

    workspace.start(_idling, name, then=made, lane=Lane.QUICK)


def add(scene: Scene, name: str, then: Callable[[int], object], playing: int | None = None) -> None:
    """A performer who keeps that body, and idles unless given a clip. `then` is given their key."""
    workspace = scene.workspace

    def enter(idle: int, group: object) -> None:
        choice = SourceChoice(CLIP, playing if playing in workspace.document[CLIPS] else idle)
        if (key := operations.add_performer(scene, choice, group=group)) is None:
            workspace.project.abandon(group)
            return
        operations.set_costume(workspace, key, idle, group)
        workspace.project.command(f"add {name}", coming_alive(workspace.project, key), group)
        scene.casting.sync()
        then(key)

    _with_clip(workspace, name, f"add {name}", enter)


def change_into(mixer: Mixer, performer: int, name: str) -> None:
    """They go on with what they play, and their strips, keys and takes come along."""

    def change(idle: int, group: object) -> None:
        if performer in mixer.project.document[PERFORMERS]:
            recasting.recast(mixer, performer, idle, group)
        else:
            mixer.project.abandon(group)

    _with_clip(mixer.workspace, name, "change a character", change)
