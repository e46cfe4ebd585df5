"""What strips, targets and channels are called, and how their values are shown."""

import math
from typing import NamedTuple

from vrcanvas.controls.parameters import LIGHTS
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine import labels
from vrcanvas.engine.life.records import REACTIONS
from vrcanvas.engine.shots import lanes, things
from vrcanvas.engine.shots.curves import WEIGHT, Trait
from vrcanvas.engine.shots.key_layer import FACE
from vrcanvas.engine.shots.lanes import CUT, HOLD, LOOK, PLANT, REACH, AimPoint
from vrcanvas.engine.shots.records import LANES

AIM_LABELS = {LOOK: "Look at", REACH: "Reach for", HOLD: "Hold", PLANT: "Plant"}
AIM_ICONS = {LOOK: "eye", REACH: "hand", HOLD: "hand-holding", PLANT: "anchor"}
_OTHER_KINDS = {
    CUT: ("Cut", "video"),
    lanes.TAKE: ("Take", "circle-dot"),
    lanes.REACTION: ("Reaction", "face-laugh-beam"),
}
_LIGHTS = {parameter.address: parameter for parameter in LIGHTS}
_PLACES = dict(zip(things.PLACE, ("Across", "Upstage", "Up"), strict=True))


def name_of_thing(bench: Bench, key: int) -> str:
    """Of a performer, a prop or a camera."""
    document = bench.workspace.document
    if key in document[LANES]:
        return document[LANES][key].name
    is_there = key in bench.stage.performers or key in bench.stage.props
    return labels.name_of(bench.scene, key) if is_there else "nothing"


def name_of_target(bench: Bench, target: AimPoint | None) -> str:
    return name_of_thing(bench, target.key) if target and target.key else "a spot"


def name_of_strip(bench: Bench, key: int) -> str:
    strip = bench.mixer.strips[key]
    if strip.name or strip.is_motion:
        return bench.mixer.name_of(key)
    if strip.kind == lanes.REACTION:
        reaction = bench.workspace.document[REACTIONS].get(strip.key)
        return reaction.name if reaction else "A reaction that has gone"
    if strip.kind in (CUT, HOLD):
        return f"{AIM_LABELS.get(strip.kind, '')} {name_of_thing(bench, strip.key)}".strip()
    what = strip.limb if strip.kind == PLANT else name_of_target(bench, strip.target)
    return f"{AIM_LABELS[strip.kind]} {what}"


def kind_of_strip(bench: Bench, key: int) -> tuple[str, str]:
    """In a word, and its icon."""
    strip = bench.mixer.strips[key]
    if strip.kind in AIM_LABELS:
        return AIM_LABELS[strip.kind], AIM_ICONS[strip.kind]
    if maker := bench.mixer.supply.maker(strip):
        return maker.label, maker.icon
    return _OTHER_KINDS.get(strip.kind, ("Strip", "film"))


class Measure(NamedTuple):
    """How a channel's values are shown."""

    label: str
    unit: str
    factor: float  # from its own units to those
    span: tuple[float, float, float]  # the lowest, the highest and the step that are shown
    plotted: float = 1.0  # times that again, so that curves of all kinds can share a plot


def measure_of(trait: Trait) -> Measure:
    part, name = trait
    if light := _LIGHTS.get(name):
        assert light.range
        return Measure(
            light.label, light.unit, 1.0, light.range, 1.0 if light.unit == "°" else 50.0
        )
    if trait == WEIGHT or part == FACE:
        return Measure(
            name[:1].upper() + name[1:], "%", 100.0, (-100.0 if part else 0.0, 100.0, 1.0)
        )
    if trait == things.SIZE:
        return Measure("Size", "×", 1.0, (*things.SIZES, 0.05), 50.0)
    if trait == things.FOCAL:
        return Measure("Focal length", "mm", 1.0, (*things.FOCAL_LENGTHS, 1.0))
    label = _PLACES.get(trait) or " ".join([name.split()[0].title(), *name.upper().split()[1:]])
    if name.startswith(("place", "move")):
        return Measure(label, "m", 1.0, (-1000.0, 1000.0, 0.01), 100.0)
    return Measure(label, "°", 180 / math.pi, (-36000.0, 36000.0, 0.5))
