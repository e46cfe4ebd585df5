"""The edits of performers' outfits, and of how props are fixed to them. Each is one undo step."""

from collections.abc import Collection
from typing import Any

from vrcanvas.engine import outfits, sockets
from vrcanvas.engine.outfits import (
    FIXINGS,
    LAST_OUTFITS,
    OUTFITS,
    SCALES,
    Fixing,
    Outfit,
    PerformerOutfits,
)
from vrcanvas.engine.records import PERFORMERS, PROPS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.workspace import Workspace


def _dress(scene: Scene, performer: int, label: str, **fields: Any) -> None:
    """Whoever else is in that character stays as they are; whoever comes to it starts like this."""
    document, stage = scene.workspace.document, scene.stage
    skeleton = stage.act_of(performer).clip.skeleton
    character, before = (
        outfits.character_of(skeleton),
        outfits.outfit_of(document, performer, skeleton),
    )
    if before._replace(**fields) == before:
        return
    given = {
        key: outfits.outfit_of(document, key, skeleton)
        for key in stage.performers
        if outfits.character_of(stage.act_of(key).clip.skeleton) == character
    }
    given[performer] = before._replace(file=skeleton.space.file, **fields)
    changes = [LAST_OUTFITS.change(character, given[performer])]
    for key, outfit in given.items():
        own: dict[str, Outfit] = document[OUTFITS].get(key, PerformerOutfits({})).characters
        if own.get(character) != outfit:
            changes.append(OUTFITS.change(key, PerformerOutfits(own | {character: outfit})))
    scene.workspace.project.command(label, changes)


def hide_meshes(scene: Scene, performer: int, nodes: Collection[int]) -> None:
    """Of the character that a performer is in: these nodes of its model, and no others."""
    _dress(scene, performer, "change which meshes show", hidden=tuple(sorted(nodes)))


def set_scale(scene: Scene, performer: int, scale: float, by_height: bool = False) -> None:
    """Of the character that a performer is in. `by_height` says that it was given as one."""
    if SCALES[0] <= scale <= SCALES[1]:
        _dress(scene, performer, "scale a character", scale=scale, by_height=by_height)
    else:
        limits = f"{SCALES[0]:g} to {SCALES[1]:g}"
        scene.workspace.tell(f"The scale cannot be {scale:g}; use {limits}.", is_error=True)


def fix_prop(scene: Scene, prop: int, performer: int, part: str = "", joint: str = "") -> None:
    """To one of `sockets.PARTS`, or to a joint by its name; with neither, to a free hand.

    It keeps its size. On the same part of another performer it keeps its offset and its turn too.
    """
    document, stage = scene.workspace.document, scene.stage
    if prop not in document[PROPS] or performer not in document[PERFORMERS]:
        return
    skeleton, before = stage.act_of(performer).clip.skeleton, document[FIXINGS].get(prop)
    if joint in skeleton.names:
        part = sockets.part_of(skeleton, skeleton.names.index(joint))
    elif not (part or joint):
        others = outfits.fixings_in_force(document).values()
        taken = {other.part for other in others if other.performer == performer}
        taken |= sockets.full_hands(stage.outfitter.dressed(performer, stage.act_of(performer)))
        part = next((each for each in sockets.PARTS[:2] if each not in taken), sockets.RIGHT_HAND)
    fixing = Fixing(performer, part, joint, size=before.size if before else 1.0)
    if before and (before.part, before.joint) == (part, joint):
        fixing = before._replace(performer=performer)
    if fixing != before:
        scene.workspace.project.command("fix a prop", [FIXINGS.change(prop, fixing)])


def adjust_fixing(workspace: Workspace, prop: int, group: object = None, **fields: Any) -> None:
    """Change a fixed prop's `offset`, `turn` or `size`."""
    before = workspace.document[FIXINGS].get(prop)
    if before and (fixing := before._replace(**fields)) != before:
        workspace.project.command("adjust a fixed prop", [FIXINGS.change(prop, fixing)], group)


def unfix_prop(workspace: Workspace, prop: int) -> None:
    """It stands on its mark again."""
    if prop in workspace.document[FIXINGS]:
        workspace.project.command("unfix a prop", [FIXINGS.change(prop, None)])
