"""Setting a character's arm spacing, stance and posture, which each of its clips carries."""

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.deferred_act import with_bearing
from vrcanvas.engine.records import CLIPS, MOTIONS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.motion.bearing import MOST, Bearing


def _is_same_character(act: Act, like: Act) -> bool:
    ours, theirs = act.summary, like.summary
    if ours.model or theirs.model:
        return ours.model == theirs.model
    # The file's name comes first, since it is known without decoding a stored clip.
    same_file = ours.file == theirs.file
    return same_file and act.clip.skeleton.fingerprint == like.clip.skeleton.fingerprint


def set_offsets(workspace: Workspace, like: Act, bearing: Bearing, group: object = None) -> None:
    """For the character of `like`. Edits in a row that are given one `group` are one undo step."""
    bearing = Bearing(*np.clip(bearing, -MOST, MOST).tolist())
    changes = [
        table.change(key, with_bearing(act, bearing))
        for table in (CLIPS, MOTIONS)
        for key, act in workspace.document[table].items()
        if _is_same_character(act, like)
    ]
    if changes:
        workspace.project.command("change a character's offsets", changes, group)
