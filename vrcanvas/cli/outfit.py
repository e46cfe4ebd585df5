"""The flags `--hide`, `--scale` and `--height`."""

import fnmatch
from argparse import Namespace
from collections.abc import Sequence

from vrcanvas.editor.ui import quantities
from vrcanvas.engine import bounds
from vrcanvas.engine.act import prepare
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf import mesh_list
from vrcanvas.formats.gltf.mesh_list import ListedMesh
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.motion.clip import Clip

SIZES = (0.001, 1000.0)  # the least and the most, of a scale or of a height in metres
TALLEST = 20.0  # metres; a larger number with no unit is as likely to be centimetres


def size(options: Namespace) -> tuple[float, float | None]:
    """The scale, and any height in metres."""
    if options.scale is not None and options.height is not None:
        raise UserError("--scale and --height both set the size; give one of them")
    if options.height is not None:
        height, typed = quantities.parse(options.height, "--height", *SIZES, "m"), options.height
        if height > TALLEST and not typed.strip()[-1].isalpha():
            raise UserError(f"--height {typed} is ambiguous; write {height:g}cm or {height:g}m")
        return 1.0, height
    if options.scale is not None:
        return quantities.parse(options.scale, "--scale", *SIZES, "×"), None
    return 1.0, None


def _matching(meshes: Sequence[ListedMesh], wanted: str) -> set[int]:
    """The mesh of that very name; or else those that it fits, in any case and with wildcards."""
    pattern = wanted.strip().casefold().replace("[", "[[]")  # brackets are ordinary in names
    found = {mesh.node for mesh in meshes if mesh.name == wanted} or {
        mesh.node for mesh in meshes if fnmatch.fnmatchcase(mesh.name.casefold(), pattern)
    }
    if not found:
        names = ", ".join(mesh.name for mesh in meshes)
        remedy = f"choose from {names}" if meshes else "leave --hide out"
        raise UserError(f"the character has no mesh '{wanted}'; {remedy}")
    return found


def hidden_meshes(options: Namespace, character: Clip) -> frozenset[int]:
    """The nodes of those that `--hide` names."""
    if not options.hide:
        return frozenset()
    model = character.skeleton.model
    meshes = mesh_list.listed(model) if model else []
    hidden = frozenset(node for name in options.hide for node in _matching(meshes, name))
    if len(hidden) == len(meshes):
        raise UserError("--hide leaves no mesh; keep one, or write .bvh for the motion alone")
    return hidden


def turnout(options: Namespace, character: Clip) -> Turnout:
    (scale, height), model = size(options), character.skeleton.model
    hidden = hidden_meshes(options, character)
    if height is None:
        return Turnout(hidden, scale)
    meshes = mesh_list.listed(model) if model else []
    own = (
        mesh_list.height(meshes, hidden) if meshes else bounds.extent_of(prepare(character)).height
    )
    if own <= 0:
        raise UserError("the character is flat, and has no height to set; use --scale")
    return Turnout(hidden, height / own, in_metres=True)
