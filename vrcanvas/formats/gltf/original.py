"""The animation that a clip was read from, packed to travel with the clip."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from vrcanvas.formats.gltf import animations, curves
from vrcanvas.formats.gltf.animations import Animation, Target
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.curves import KeyCurve
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.motion.clip import Authored

CAMERA, POINTERS = "camera animation", "animated properties (KHR_animation_pointer)"
UNSHOWN, EXTRAS = "the animation of other scenes", "the animation's extras"
EXTENSIONS = "the animation's extensions"
STEPS, CUBICS, BETWEEN = "step keys", "cubic keys", "keys between frames"
KINDS_OF_KEY = (STEPS, CUBICS, BETWEEN)


class Original(NamedTuple):
    """An animation as its file had it, and what it takes to tell whether its clip has changed."""

    animation: Animation  # with no channels if the file had no animation
    fps: float  # at which it was sampled
    name: str  # that its clip was given
    file: str  # and `number`, its place in that file
    number: int
    model: str  # the checksum of the model whose nodes it moves
    node_names: dict[str, str]  # of the nodes that it moves, by their numbers as text


def kinds_of_key(keys: Iterable[KeyCurve], fps: float) -> list[str]:
    """In words, those that change as frames cannot."""
    moving = [curve for curve in keys if not curve.is_constant]
    methods = {curve.interpolation for curve in moving}
    times = {id(curve.times): curve.times for curve in moving}.values()
    found = {
        STEPS: curves.STEP in methods,
        CUBICS: curves.CUBIC in methods,
        BETWEEN: not all(curves.on_frames(each, fps) for each in times),
    }
    return [kind for kind, is_there in found.items() if is_there]


def _unplayed(target: Target | None, tree: Tree, played: Collection[Target]) -> str | None:
    if target is None:
        return POINTERS
    if target in played:
        return None
    return CAMERA if "camera" in tree.nodes[target[0]] else UNSHOWN


def other_fields(animation: Json) -> Json:
    """Its extras, unless they only state its rate, and its extensions."""
    fields = {key: value for key, value in animation.items() if key in ("extras", "extensions")}
    if isinstance(extras := fields.get("extras"), dict) and extras.keys() <= {"fps"}:
        del fields["extras"]
    return fields


def packed(original: Original, tree: Tree, played: Collection[Target]) -> Authored:
    """`played` are the targets that its clip's frames hold."""
    animation, builder = original.animation, Builder()
    animation.add_to(builder)
    builder.json["extras"] = list(original[1:])
    targets = map(animations.target_of, animation.json["channels"])
    details = [_unplayed(target, tree, played) for target in targets]
    details += kinds_of_key(animation.curves, original.fps)
    details += [EXTRAS if key == "extras" else EXTENSIONS for key in other_fields(animation.json)]
    return Authored(builder.glb(), tuple(dict.fromkeys(filter(None, details))))


def unpacked(authored: Authored) -> Original:
    asset = Asset(authored.data)
    return Original(animations.read(asset, asset.item("animations", 0)), *asset.json["extras"])
