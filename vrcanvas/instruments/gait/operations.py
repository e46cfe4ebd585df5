"""The edits that can be made to animals: their shapes, paths, herds and kept cycles."""

import math
from collections.abc import Collection, Iterable, Sequence

from vrcanvas.document.history import Project
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.records import CHOICES, COSTUMES, PERFORMERS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats.pictures import Picture
from vrcanvas.instruments.gait.build import build_of
from vrcanvas.instruments.gait.design import Design, short
from vrcanvas.instruments.gait.parameters import DESIGN
from vrcanvas.instruments.gait.records import DESIGNS, PATHS, PICTURES, SHAPES, FloorRoute
from vrcanvas.instruments.gait.shape import Shape
from vrcanvas.instruments.gait.source import Gaits
from vrcanvas.motion.stance import Stance

APART = 1.15  # hip heights between the marks of a herd, side by side


def give_shape(project: Project, performer: int, shape: Shape | None) -> None:
    """With None they have their own body. A shape that cannot stand raises a UserError."""
    if shape:
        shape.check()
        build_of(shape.skeleton())
    project.command("change a shape", [SHAPES.change(performer, shape)])


def set_picture(project: Project, picture: Picture | None) -> None:
    project.command("change the reference picture", [PICTURES.change(0, picture)])


def set_path(
    project: Project,
    performer: int,
    points: Iterable[tuple[float, float]],
    herd: Collection[int] = (),
) -> None:
    """In metres on the stage. It replaces any path that the rest of their `herd` have."""
    replaced = [PATHS.change(key, None) for key in project.document[PATHS] if key in herd]
    route = FloorRoute(tuple(points))
    project.command("draw a path", [*replaced, PATHS.change(performer, route)])


def leave_path(project: Project, herd: Collection[int]) -> None:
    if changes := [PATHS.change(key, None) for key in project.document[PATHS] if key in herd]:
        project.command("leave a path", changes)


def add_herd(scene: Scene, leader: int, count: int, hip_height: float) -> None:
    """Add animals like the leader, beside and behind its mark."""
    project, document, choices = (
        scene.workspace.project,
        scene.workspace.document,
        scene.casting.choices,
    )
    marks = document[PERFORMERS]
    bystanders = [marks[key] for key in choices if choices[key].source != Gaits.name]
    free = _free_marks(marks[leader], APART * hip_height, marks.values(), bystanders)
    changes = []
    for mark in free[:count]:
        key = project.new_id()
        changes += [
            PERFORMERS.change(key, mark),
            SHAPES.change(key, document[SHAPES].get(leader)),
            COSTUMES.change(key, document[COSTUMES].get(leader)),
            CHOICES.change(key, SourceChoice(Gaits.name, choices[leader].clip)),
        ]
    if changes:
        project.command("add to a herd", changes)


def _free_marks(
    leader: Stance, apart: float, taken: Collection[Stance], bystanders: Sequence[Stance]
) -> list[Stance]:
    """The nearest first; but those with a bystander in their way come last."""
    spots = [(x + y % 2 / 2, 1.9 * y) for x in range(-6, 7) for y in range(9)]
    spots.sort(key=lambda spot: math.hypot(*spot))
    marks = [leader.then(Stance(x * apart, y * apart)) for x, y in spots]
    free = [mark for mark in marks if all(math.dist(mark[:2], at[:2]) > apart / 2 for at in taken)]
    return sorted(
        free, key=lambda mark: any(abs(mark.inverse().then(at).x) < apart for at in bystanders)
    )


def keep_design(project: Project, clip: int, design: Design, group: object = None) -> None:
    """Remember the settings that a cycle in the library was made with."""
    project.command("keep a cycle", [DESIGNS.change(clip, design)], group)


def use_design(workspace: Workspace, performer: int, design: Design) -> None:
    """Set the controls, and a performer's shape, as they were for a cycle."""
    group = object()
    for parameter in DESIGN:
        workspace.set_value(parameter, design.values[short(parameter)], group)
    workspace.project.command("reopen a cycle", [SHAPES.change(performer, design.shape)], group)
