"""The edits that can be made to sketches."""

from collections.abc import Iterable
from dataclasses import replace

from vrcanvas.document.history import Project
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.scene import Scene
from vrcanvas.instruments.sketch import meaning
from vrcanvas.instruments.sketch.marks import Mark, Slot
from vrcanvas.instruments.sketch.records import MARKS, OVERLAYS, SLOTS
from vrcanvas.instruments.sketch.source import Sketches


def add_mark(
    project: Project, mark: Mark, replacing: Iterable[int] = (), group: object = None
) -> int:
    """An arrow or a path. Returns its key."""
    key, label = project.new_id(), "sketch a path" if mark.kind == "path" else "sketch a motion"
    changes = [MARKS.change(old, None) for old in replacing]
    project.command(label, [*changes, MARKS.change(key, mark)], group)
    return key


def group_marks(project: Project, ring: Mark, group: object = None) -> int:
    """The ring's members leave any other that they were in. Returns its key."""
    changes = []
    for other_key, other in project.document[MARKS].items():
        left = tuple(member for member in other.members if member not in ring.members)
        if left != other.members:
            changes.append(MARKS.change(other_key, replace(other, members=left) if left else None))
    key = project.new_id()
    project.command("group arrows", [*changes, MARKS.change(key, ring)], group)
    return key


def delete_marks(project: Project, keys: Iterable[int], label: str = "delete a sketch") -> None:
    project.command(label, [MARKS.change(key, None) for key in keys])


def reread_mark(project: Project, key: int) -> None:
    """Give it its next reading: a turn becomes a swing, say."""
    mark = meaning.next_reading(project.document[MARKS][key])
    project.command("read a sketch another way", [MARKS.change(key, mark)])


def flip_mark(project: Project, key: int) -> None:
    mark = project.document[MARKS][key]
    project.command("flip a sketch", [MARKS.change(key, replace(mark, flipped=not mark.flipped))])


def give_to_bone(project: Project, arrow: int, joint: str) -> None:
    mark = replace(project.document[MARKS][arrow], joint=joint)
    project.command("give an arrow to another bone", [MARKS.change(arrow, mark)])


def choose_walk(project: Project, path: int, clip: int | None) -> None:
    mark = replace(project.document[MARKS][path], walk=clip)
    project.command("choose a walk", [MARKS.change(path, mark)])


def mute_slot(project: Project, number: int, muted: bool) -> None:
    slot = project.document[SLOTS].get(number, Slot())
    project.command("mute a slot", [SLOTS.change(number, slot._replace(muted=muted))])


def move_slot(project: Project, number: int, start: float, group: object = None) -> None:
    """To begin at so many seconds."""
    slot = project.document[SLOTS].get(number, Slot())
    if start != slot.start:
        project.command("retime a slot", [SLOTS.change(number, slot._replace(start=start))], group)


def stretch_slot(project: Project, number: int, seconds: float, group: object = None) -> None:
    slot = project.document[SLOTS].get(number, Slot())
    if seconds != slot.seconds:
        change = SLOTS.change(number, slot._replace(seconds=seconds))
        project.command("retime a slot", [change], group)


def lay_on_top(scene: Scene, performer: int, beneath: SourceChoice | None = None) -> None:
    """Have a performer play another source, or else their clip, with their sketch over it."""
    if beneath is None or beneath.source == Sketches.name:
        beneath = SourceChoice(CLIP, scene.casting.choices[performer].clip)
    _set_overlay(scene, performer, True, beneath)


def play_alone(scene: Scene, performer: int) -> None:
    """Have a performer play their sketch over their still pose."""
    choice = SourceChoice(Sketches.name, scene.casting.choices[performer].clip)
    _set_overlay(scene, performer, None, choice)


def _set_overlay(scene: Scene, performer: int, on_top: bool | None, choice: SourceChoice) -> None:
    group, change = object(), OVERLAYS.change(performer, on_top)
    scene.workspace.project.command("change what a sketch lies on", [change], group)
    scene.casting.assign(performer, choice, group)
