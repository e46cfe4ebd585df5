"""The edits of what changes no motion: ink, notes and viewing windows."""

import numpy as np

from vrcanvas.document.history import Project
from vrcanvas.engine.panels import MOST_WINDOWS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.elements import Ink, Note, Window
from vrcanvas.instruments.canvas.records import INKS, NOTES, WINDOWS
from vrcanvas.kernels import Array


def add_ink(project: Project, points: Array, group: object = None) -> int:
    """Returns its key."""
    key = project.new_id()
    project.command("ink", [INKS.change(key, Ink(points))], group)
    return key


def move_ink(project: Project, key: int, by: Point, group: object = None) -> None:
    moved = Ink(np.add(project.document[INKS][key].points, by))
    project.command("move ink", [INKS.change(key, moved)], group)


def write_note(project: Project, key: int, note: Note) -> None:
    """Add or replace a note. One with no text is deleted."""
    project.command("write a note", [NOTES.change(key, note if note.text else None)])


def move_note(project: Project, key: int, by: Point, group: object = None) -> None:
    note = project.document[NOTES][key]
    moved = note._replace(x=note.x + by[0], y=note.y + by[1])
    project.command("move note", [NOTES.change(key, moved)], group)


def open_window(workspace: Workspace, window: Window) -> int | None:
    """Returns its key, or None if the sheet is full."""
    if len(workspace.document[WINDOWS]) >= MOST_WINDOWS:
        workspace.tell(f"The sheet holds {MOST_WINDOWS} windows at most.", is_error=True)
        return None
    key = workspace.project.new_id()
    workspace.project.command("open a window", [WINDOWS.change(key, window)])
    return key


def change_window(
    project: Project, key: int, window: Window, verb: str, group: object = None
) -> None:
    """`verb` names the undo step: "move", say."""
    project.command(f"{verb} a window", [WINDOWS.change(key, window)], group)


def close_window(project: Project, key: int) -> None:
    project.command("close a window", [WINDOWS.change(key, None)])
