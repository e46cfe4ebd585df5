"""The edits of poses, keys and regions.

A pose's place is two numbers on the canvas, three in the room, or none while it is on the stage.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from vrcanvas.document.history import Project
from vrcanvas.engine.act import Act
from vrcanvas.engine.figure import Figure, Pin
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.elements import Region
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.instruments.canvas.records import FIGURES, REGIONS
from vrcanvas.instruments.canvas.selection import frame_at


def add_pose(project: Project, pose: Act, at: tuple[float, ...], group: object = None) -> int:
    """Returns the new figure's key."""
    key = project.new_id()
    project.command("make a pose", [FIGURES.change(key, Figure(pose, at))], group)
    return key


def move_pose(project: Project, key: int, at: tuple[float, ...], group: object = None) -> None:
    """If it was a key, it leaves its curve."""
    moved = Figure(project.document[FIGURES][key].act, at)
    project.command("move a pose", [FIGURES.change(key, moved)], group)


def set_pose(project: Project, key: int, pose: Act, label: str, group: object = None) -> None:
    """Change a figure's pose. A new key makes a figure on the stage."""
    figure = replace(project.document[FIGURES].get(key, Figure(pose)), act=pose)
    project.command(label, [FIGURES.change(key, figure)], group)


def drop_stage_pose(project: Project) -> None:
    """Drop the pose that is being made on the stage, if there is one."""
    if made := [key for key, figure in project.document[FIGURES].items() if figure.on_stage]:
        project.command("drop a pose", [FIGURES.change(key, None) for key in made])


def set_key(
    motions: Motions, key: int, spot: Spot, falloff: float, aside: Point, group: object = None
) -> None:
    """Make a figure a key at the nearest frame. A key that was there becomes a pose at `aside`."""
    project, clip = motions.workspace.project, motions.plain(spot.curve).clip
    frame = frame_at(clip, spot.share)
    changes = [
        FIGURES.change(other, Figure(rival.act, aside))
        for other, rival, pin in motions.keys(spot.curve)
        if frame_at(clip, pin.share) == frame
    ]
    pin = Pin(spot.curve, frame / max(clip.frames - 1, 1), falloff)
    pinned = replace(project.document[FIGURES][key], at=(), pin=pin)
    project.command("set a key", [*changes, FIGURES.change(key, pinned)], group)


def set_falloff(project: Project, key: int, seconds: float, group: object = None) -> None:
    """Set how far a key reaches on each side."""
    figure = project.document[FIGURES][key]
    if figure.pin:
        changed = replace(figure, pin=figure.pin._replace(falloff=seconds))
        project.command("set a falloff", [FIGURES.change(key, changed)], group)


def set_rest_pose(project: Project, key: int | None) -> None:
    """Choose the figure that performers wait in. Like a view, it is saved but not undone."""
    project.set_state("rest", key)


def add_region(project: Project, region: Region, group: object = None) -> int:
    """Returns its key."""
    key = project.new_id()
    project.command("draw a region", [REGIONS.change(key, region)], group)
    return key


def change_region(project: Project, key: int, group: object = None, **fields: Any) -> None:
    """Set its `method`, `power` or `walks`."""
    changed = replace(project.document[REGIONS][key], **fields)
    project.command("change a region", [REGIONS.change(key, changed)], group)


def move_region(
    project: Project, key: int, poses: Iterable[int], by: Point, group: object = None
) -> None:
    """Shift a region, and some figures with it."""
    region, figures = project.document[REGIONS][key], project.document[FIGURES]
    changes = [REGIONS.change(key, replace(region, points=np.add(region.points, by)))]
    for pose in poses:
        if pose in figures and len(at := figures[pose].at) == 2:
            moved = replace(figures[pose], at=(at[0] + by[0], at[1] + by[1]))
            changes.append(FIGURES.change(pose, moved))
    project.command("move region", changes, group)
