"""What an export leaves out, in words."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from vrcanvas.formats.bvh import writer as bvh
from vrcanvas.formats.gltf import original, references, vrma
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.outfitting import Accessory
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.morph_matching import EXPRESSION, SCALES, SHAPE, in_words

MOST_SHAPES = 4  # named in a warning; a face has dozens
# What Blender carries from a GLB into FBX.
_IN_FBX = {"meshes", "materials", "morph targets", "cameras", "lights", SCALES, original.CAMERA}
_WORDS_FOR_EXTENSIONS = {
    references.LIGHTS: "lights",
    references.VARIANTS: "material variants",
    references.POINTER: None,  # named with the animations that use it
    "KHR_mesh_quantization": None,  # only a way of storing numbers
    "EXT_texture_webp": None,  # or pictures
    vrma.EXTENSION: None,  # only says what the nodes are
}


def _contents(document: Json) -> list[str]:
    """All that a model has beside its nodes."""
    primitives = list(references.primitives(document))
    materials = document.get("materials", ())
    extras = (
        item["extras"] for item in references.objects(document) if item.get("extras") is not None
    )
    present = {
        "meshes": primitives,
        "materials": materials,
        "morph targets": any("targets" in primitive for primitive in primitives),
        "cameras": document.get("cameras"),
        "other scenes": len(document.get("scenes", ())) > 1,
        "custom attributes": any(name[:1] == "_" for p in primitives for name in p["attributes"]),
        "metallic-roughness or occlusion maps": any(
            "occlusionTexture" in material
            or "metallicRoughnessTexture" in material.get("pbrMetallicRoughness", {})
            for material in materials
        ),
        "custom properties (extras)": any(
            not isinstance(e, dict) or e.keys() - {"targetNames"} for e in extras
        ),
        "the copyright notice": document["asset"].get("copyright"),
    }
    used = sorted(references.extensions_in(document))
    extensions = (_WORDS_FOR_EXTENSIONS.get(name, name) for name in used)
    return [name for name, is_there in present.items() if is_there] + list(filter(None, extensions))


def _beyond_joints(clips: Sequence[Clip], unheld: tuple[str, ...]) -> list[str]:
    """All that clips have beside their joints' frames. Models of our own making do not count.

    `unheld` are the kinds of morph to name.
    """
    found = []
    for model in dict.fromkeys(clip.skeleton.model for clip in clips if clip.skeleton.space.file):
        found += _contents(Asset(model.glb).json) if model else []
    for clip in clips:
        found += [in_words(morph) for morph in clip.moving_morphs() if morph.kind in unheld]
        found += clip.authored.details if clip.authored else ()
    return found


def _listed(things: Iterable[str]) -> str:
    names = list(dict.fromkeys(things))
    for prefix in (SHAPE, EXPRESSION):
        if unnamed := [name for name in names if name.startswith(prefix)][MOST_SHAPES:]:
            names = [name for name in names if name not in unnamed]
            names.append(f"{len(unnamed)} more of {prefix}s")
    return ", ".join(names)


def of_binding(prop: Clip) -> list[str]:
    """A warning, if a model has more than the surfaces and materials from which it is made anew."""
    assert prop.skeleton.model
    document = Asset(prop.skeleton.model.glb).json
    kept = ("meshes", "materials", "metallic-roughness", *references.PORTABLE)
    lost = [name for name in _contents(document) if not name.startswith(kept)]
    return [f"left out in binding it to a skeleton: {_listed(lost)}"] if lost else []


def warnings(
    clips: Sequence[Clip], path: Path, lost: Sequence[str], props: Sequence[Accessory] = ()
) -> list[str]:
    """A line for each kind of loss. `clips` are as written; `lost` is what edits have dropped."""
    kind, lines = path.suffix[1:].upper(), []
    # A VRMA is asked for as motion alone, and its writer names what it cannot take of that.
    unheld = ("scale", "expression", "gaze") if kind == "BVH" else ("scale",)
    beyond = [] if kind in ("GLB", "VRMA") else _beyond_joints(clips, unheld)
    if kind in ("BVH", "VRMA"):
        beyond += [f"the prop {prop.name}" for prop in props]
    elif kind == "FBX":
        beyond += _beyond_joints([prop.clip for prop in props], unheld)
    beyond = [name for name in beyond if kind == "BVH" or name not in _IN_FBX]
    if beyond:
        lines.append(f"left out, as {kind} cannot hold them: {_listed(beyond)}")
    if lost := [name for name in lost if name not in beyond]:
        lines.append(f"left out, as they could not be carried over: {_listed(lost)}")
    if kind == "BVH" and (changed_names := bvh.renamed(clips[0].skeleton)):
        lines.append(changed_names)
    if kind == "FBX" and len(rates := {clip.fps for clip in clips}) > 1:
        lines.append(f"FBX has one rate, so all are at {max(rates):g}")
    return lines
