"""The edits of a project's clips, performers, props and costumes.

Each is one undo step, and those that are given the same `group` in a row share one. An edit that
cannot be made leaves a notice that says why.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vrcanvas.document.tables import Change
from vrcanvas.engine import binding, labels, scenery
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.chunks import of_take
from vrcanvas.engine.labels import SceneKey
from vrcanvas.engine.marks import FIRST_MARK, footing, free_mark
from vrcanvas.engine.outfits import NEWCOMER, outfit_of
from vrcanvas.engine.records import (
    CHOICES,
    CHUNKS,
    CLIP_DRAFTS,
    CLIPS,
    COSTUMES,
    FIXTURE_LABELS,
    LABELS,
    MOTIONS,
    PERFORMERS,
    PROPS,
    SceneLabel,
)
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.workspace import Workspace
from vrcanvas.files import unused
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.stance import Stance

MOST_PERFORMERS = 100


def add_clip(workspace: Workspace, act: Act, label: str, group: object = None) -> int:
    """Put a motion in the library, under a name that no other has. Returns its key."""
    (change,) = workspace.new_clips([act])
    workspace.project.command(label, [change], group)
    workspace.last_made = change.value.clip
    return int(change.key)


def add_opened_clips(
    workspace: Workspace, acts: Sequence[Act], group: object = None, undoable: bool = True
) -> list[int]:
    """Returns their keys. A project that has no performer yet gets one, to play them."""
    project, changes = workspace.project, workspace.new_clips(acts)
    if not workspace.document[PERFORMERS]:
        project.note(PERFORMERS.change(project.new_id(), FIRST_MARK))
    if undoable:
        project.command("open files", changes, group)
    else:
        project.note(*changes)
    return [int(change.key) for change in changes]


def rename_clip(workspace: Workspace, key: int, name: str) -> None:
    """A name that is taken gets a number."""
    clips = workspace.document[CLIPS]
    if key in clips and name and name != clips[key].name:
        name = unused(name, {act.name for other, act in clips.items() if other != key})
        renamed = replace(clips[key], clip=replace(clips[key].clip, name=name))
        workspace.project.command("rename a clip", [CLIPS.change(key, renamed)])


def delete_clip(scene: Scene, key: int) -> None:
    """Take a clip out of the library. Curves that were drawn with it keep it."""
    workspace, clips = scene.workspace, scene.workspace.document[CLIPS]
    if len(clips) == 1:
        workspace.tell("The library's last clip stays; open another first.", is_error=True)
        return
    changes = [CLIPS.change(key, None)]
    if any(source.keeps_clip(key) for source in scene.casting.sources.values()):
        changes.append(MOTIONS.change(key, clips[key]))
    workspace.tell(f"Deleted the clip {clips[key].name}. Undo brings it back.")
    workspace.project.command("delete a clip", changes)


def name_limbs(workspace: Workspace, skeleton: Skeleton) -> None:
    """Give a skeleton's roles to every clip with the same joints, once a job has prepared them."""
    document = workspace.document
    sharing = [
        (table, key, act)
        for table in (CLIPS, MOTIONS)
        for key, act in document[table].items()
        if act.clip.skeleton.names == skeleton.names
        and (act.clip.skeleton.parents == skeleton.parents).all()
    ]

    def done(acts: list[Act]) -> None:
        changes = [
            table.change(key, new)
            for (table, key, old), new in zip(sharing, acts, strict=True)
            if document[table].get(key) is old
        ]
        workspace.project.command("name the limbs", changes)

    workspace.start(
        _with_roles,
        [act.clip for _, _, act in sharing],
        skeleton,
        then=done,
        label="Naming the limbs",
    )


def _with_roles(clips: Iterable[Clip], skeleton: Skeleton) -> list[Act]:
    return [
        prepare(replace(clip, skeleton=clip.skeleton.with_limbs(skeleton.roles))) for clip in clips
    ]


def begin_clip_draft(workspace: Workspace, like: Clip) -> int:
    """Make room for a recording, which is saved as it goes but is no undo step. Returns its key."""
    project = workspace.project
    key = project.new_id()
    project.note(CLIP_DRAFTS.change(key, like))
    project.set_state("edited", True)
    return key


def discard_clip_draft(workspace: Workspace, key: int) -> None:
    """Drop a recording's rows, once it has become a clip or has turned out empty."""
    chunks = (CHUNKS.change(chunk, None) for chunk in of_take(workspace.document, key))
    workspace.project.note(CLIP_DRAFTS.change(key, None), *chunks)


def _footing(scene: Scene, performer: int, act: Act) -> float:
    return footing(act, outfit_of(scene.workspace.document, performer, act.clip.skeleton).scale)


def add_performer(
    scene: Scene, choice: SourceChoice, mark: Stance | None = None, group: object = None
) -> int | None:
    """On a free mark, unless told. Returns their key, or None if the stage is full."""
    workspace, stage, document = scene.workspace, scene.stage, scene.workspace.document
    if len(document[PERFORMERS]) >= MOST_PERFORMERS:
        workspace.tell(f"The stage holds {MOST_PERFORMERS} performers at most.", is_error=True)
        return None
    if mark is None:
        scene.casting.sync()
        others = [
            (document[PERFORMERS][key], _footing(scene, key, stage.act_of(key)))
            for key in stage.performers
        ]
        act = document[CLIPS].get(choice.clip) or document[MOTIONS].get(choice.clip)
        mark = free_mark(
            _footing(scene, NEWCOMER, act or document[CLIPS][min(document[CLIPS])]), others
        )
    key = workspace.project.new_id()
    changes = [PERFORMERS.change(key, mark), CHOICES.change(key, choice)]
    workspace.project.command("add a performer", changes, group)
    scene.casting.sync()
    return key


def remove_performer(workspace: Workspace, key: int) -> None:
    """The last one stays."""
    performers = workspace.document[PERFORMERS]
    if key in performers and len(performers) > 1:
        changes = [PERFORMERS.change(key, None), *_unlabelled(workspace, key)]
        workspace.project.command("remove a performer", changes)


def _unlabelled(workspace: Workspace, key: int) -> list[Change]:
    return [LABELS.change(key, None)] if key in workspace.document[LABELS] else []


def _relabelled(key: SceneKey, label: SceneLabel) -> Change:
    if isinstance(key, str):
        return FIXTURE_LABELS.change(key, label)
    return LABELS.change(key, None if label == SceneLabel() else label)


def set_name(scene: Scene, key: SceneKey, name: str) -> None:
    """Of a performer, a prop, the light or the camera. With none, it has its usual one again."""
    label = labels.label_of(scene.workspace.document, key)
    if name not in (label.name, labels.name_of(scene, key)):
        change = _relabelled(key, label._replace(name=name))
        scene.workspace.project.command("change a name", [change])


def set_hidden(workspace: Workspace, keys: Iterable[SceneKey], hidden: bool) -> None:
    """From the studio's own view only."""
    found = {key: labels.label_of(workspace.document, key) for key in keys}
    changes = [
        _relabelled(key, label._replace(hidden=hidden))
        for key, label in found.items()
        if label.hidden != hidden
    ]
    if changes:
        workspace.project.command("hide" if hidden else "show", changes)


def move_mark(workspace: Workspace, key: int, mark: Stance, group: object = None) -> None:
    """Put a performer or a prop somewhere else."""
    _set_mark(workspace, "move", key, mark, group)


def turn_mark(workspace: Workspace, key: int, angle: float) -> None:
    """Turn a performer or a prop by some radians. Turns in a row are one undo step."""
    prop = workspace.document[PROPS].get(key)
    if mark := prop.mark if prop else workspace.document[PERFORMERS].get(key):
        turned = mark._replace(heading=mark.heading + angle)
        _set_mark(workspace, "turn", key, turned, ("turn", key))


def _set_mark(workspace: Workspace, verb: str, key: int, mark: Stance, group: object) -> None:
    project = workspace.project
    if prop := workspace.document[PROPS].get(key):
        project.command(f"{verb} a prop", [PROPS.change(key, prop._replace(mark=mark))], group)
    elif key in workspace.document[PERFORMERS]:
        project.command(f"{verb} a performer", [PERFORMERS.change(key, mark)], group)


def set_costume(
    workspace: Workspace, performer: int, clip: int | None, group: object = None
) -> None:
    """Have a performer play every motion in a clip's body, or with None in each motion's own."""
    workspace.project.command("change a costume", [COSTUMES.change(performer, clip)], group)


def add_prop(workspace: Workspace, act: Act, group: object = None) -> int:
    """Behind the performers, beside any others; a small one, within the first one's reach."""
    props = workspace.document[PROPS]
    if scenery.is_portable(act):
        first = next(iter(workspace.document[PERFORMERS].values()), FIRST_MARK)
        small = sum(scenery.is_portable(prop.act) for prop in props.values())
        side = 1 if small % 2 else -1
        mark = first.then(Stance(side * (0.32 + 0.6 * (small // 2)), -0.36))
    else:
        side = -1 if len(props) % 2 else 1
        places_out = math.ceil(len(props) / 2) % 4  # three on each side, then the middle again
        mark = Stance(side * 1.8 * places_out, 2.2)
    key = workspace.project.new_id()
    workspace.project.command("add a prop", [PROPS.change(key, Prop(act, mark))], group)
    return key


def remove_prop(workspace: Workspace, key: int) -> None:
    workspace.project.command(
        "remove a prop", [PROPS.change(key, None), *_unlabelled(workspace, key)]
    )


def bind_prop(workspace: Workspace, key: int, pose: Act, wearer: int | None) -> None:
    """Have a job make a prop into a character on a pose's skeleton, which a performer wears."""

    def done(act: Act) -> None:
        (added,) = workspace.new_clips([act])
        worn = [COSTUMES.change(wearer, int(added.key))] if wearer else []
        workspace.project.command("bind a model", [added, PROPS.change(key, None), *worn])
        for warning in act.clip.warnings:
            workspace.tell(f"{act.clip.name}: {warning}.")

    workspace.start(
        _bound, workspace.document[PROPS][key].act, pose, then=done, label="Binding the model"
    )


def _bound(prop: Act, pose: Act) -> Act:
    return prepare(binding.bound(prop.clip, pose.clip))
