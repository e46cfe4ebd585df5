"""The edits of a project's mappings, and of its library's order.

Those that are given the same `group` in a row are one undo step.
"""

from collections.abc import Iterable
from typing import Any

from vrcanvas.controls.mapping import Mapping
from vrcanvas.document.history import Project
from vrcanvas.editor.records import LIBRARY_ORDER, MAPPINGS, ONLY, ClipOrder


def add_mapping(project: Project, mapping: Mapping, group: object = None) -> int:
    """Returns its key."""
    key = project.new_id()
    project.command("add a mapping", [MAPPINGS.change(key, mapping)], group)
    return key


def change_mapping(project: Project, key: int, group: object = None, **fields: Any) -> None:
    if mapping := project.document[MAPPINGS].get(key):
        changed = mapping._replace(**fields)
        project.command("change a mapping", [MAPPINGS.change(key, changed)], group)


def delete_mapping(project: Project, key: int) -> None:
    project.command("delete a mapping", [MAPPINGS.change(key, None)])


def order_clips(project: Project, keys: Iterable[int]) -> None:
    """Clips that are not named follow those that are."""
    project.command("reorder the library", [LIBRARY_ORDER.change(ONLY, ClipOrder(tuple(keys)))])
