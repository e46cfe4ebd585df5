"""A character's expressions by name: VRM's presets, and each morph target by itself."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import faces, vrm_faces
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.kernels import Array
from vrcanvas.motion.face import FaceRig
from vrcanvas.motion.morph_matching import PRESETS, preset_of
from vrcanvas.motion.skeleton import Skeleton


def vmc_name(name: str) -> str:
    """The VRM 0 preset that a name means, in either version and any case; or else the name."""
    preset = preset_of(name)
    return PRESETS[preset] if preset and PRESETS[preset] != preset else name


def morphs(skeleton: Skeleton) -> dict[str, Array]:
    """What each morph target adds to the morphs. Those of one name, in several meshes, are one."""
    found: dict[str, Array] = {}
    for column, morph in enumerate(skeleton.morphs):
        if morph.kind == "shape":
            found.setdefault(morph.name, np.zeros(len(skeleton.morphs), np.float32))[column] = 1
    return found


def _declared(skeleton: Skeleton) -> list[vrm_faces.VrmExpression]:
    model = skeleton.model
    found = vrm_faces.expressions(Asset(model.glb)) if model and model.morphs else []
    return [expression for expression in found if expression.does_something]


def as_shapes(skeleton: Skeleton) -> dict[str, Array]:
    """What each of an avatar's expressions comes to in its morph targets, by VRM 1's names."""
    declared = _declared(skeleton)
    adds = np.zeros((len(declared), len(skeleton.morphs)), np.float32)
    for row, column, weight in (
        faces.shape_binds(skeleton.model, declared) if skeleton.model else ()
    ):
        adds[row, column] += weight
    return {expression.name: row for expression, row in zip(declared, adds, strict=True)}


def playable(skeleton: Skeleton) -> dict[str, Array]:
    """What to add to the morphs to play each of them: one in its column, or else its shapes."""
    found = as_shapes(skeleton)
    for name, column in faces.columns_of(skeleton.model).items() if skeleton.model else ():
        if name in found:
            found[name] = (np.arange(len(skeleton.morphs)) == column).astype(np.float32)
    return {name: adds for name, adds in found.items() if adds.any()}


def of(skeleton: Skeleton) -> dict[str, Array]:
    """By name in lower case: what each adds to the morphs. Presets have VRM 0's names."""
    presets = ((PRESETS.get(name, name), adds) for name, adds in playable(skeleton).items())
    return {name.lower(): adds for name, adds in (*morphs(skeleton).items(), *presets)}


def by_any_name(skeleton: Skeleton) -> dict[str, Array]:
    """As `of`, with each preset under the names of both versions, which share one array.

    An expression comes before a morph target of the same name.
    """
    found: dict[str, Array] = {}
    for group in (morphs(skeleton), playable(skeleton)):
        for name, adds in group.items():
            if preset := preset_of(name):
                found[preset.lower()] = found[PRESETS[preset].lower()] = adds
        found |= {name.lower(): adds for name, adds in group.items()}
    return found


class Face(NamedTuple):
    """What a body needs to show its face, and to have it worked by hand."""

    rig: FaceRig | None = None
    # By kind and name: the morph columns that each adds to, and what it adds for each of its units.
    controls: Mapping[tuple[str, str], tuple[Array, Array]] = {}


def face_of(skeleton: Skeleton) -> Face:
    rig, controls = faces.rig_of(skeleton), {}
    for column in (-2, -1) if rig and rig.has_gaze else ():
        controls["gaze", skeleton.morphs[column].name] = np.array([column]), np.radians([1.0])
    for kind, named in (("expression", playable(skeleton)), ("shape", morphs(skeleton))):
        controls |= {
            (kind, n): (np.flatnonzero(adds), adds[adds != 0]) for n, adds in named.items()
        }
    return Face(rig, controls)


class ExpressionReader:
    """Reads a character's morphs as the expressions that another program knows.

    Those with a column of their own are read from it. Then each in turn takes as much as all of its
    morph targets have left, and those that move the most go first, so two closed eyes are `blink`.
    What remains goes under the targets' names.
    """

    def __init__(self, skeleton: Skeleton) -> None:
        self.names: list[str] = []  # of expressions as VRM 1 has them, and then of morph targets
        self._expressions: list[tuple[int | None, list[tuple[int, float]]]] = []  # column, binds
        self._morphs: list[list[int]] = []  # each one's columns: one for each mesh that has it
        self._unheld: set[str] = set()
        declared = as_shapes(skeleton)
        columns = faces.columns_of(skeleton.model) if skeleton.model else {}
        covered: set[int] = set()  # morphs that an expression moves alone, and all the way
        for name in sorted(declared, key=lambda name: -np.count_nonzero(declared[name])):
            adds = declared[name]
            moved = np.flatnonzero(adds > 0).tolist()
            if moved or name in columns:
                self.names.append(name)
                self._expressions.append((columns.get(name), [(n, float(adds[n])) for n in moved]))
            if len({skeleton.morphs[morph].name for morph in moved}) == 1 and adds.max() >= 1:
                covered.update(moved)
        self.expression_count = len(self.names)
        expressed = {vmc_name(name).lower() for name in self.names}
        for name, adds in morphs(skeleton).items():
            moved = np.flatnonzero(adds).tolist()
            # A receiver would take a target that is named like an expression for that expression.
            if not covered.issuperset(moved) and vmc_name(name).lower() not in expressed:
                self.names.append(name)
                self._morphs.append(moved)
            elif not covered.issuperset(moved):
                self._unheld.add(name)

    def holds(self, shape: str) -> bool:
        """Whether a morph target can be played alone by what is read."""
        return shape not in self._unheld

    def weights(self, frame: Array) -> list[float]:
        """One for each of `names`, from a frame's morphs."""
        remaining, weights = frame.tolist(), []
        for column, binds in self._expressions:
            shares = [remaining[morph] / full for morph, full in binds]
            taken = max(min(1.0, *shares), 0.0) if binds else 0.0
            for morph, full in binds if taken else ():
                remaining[morph] -= taken * full
            own = 0.0 if column is None else remaining[column]
            weights.append(max(min(taken + own, 1.0), 0.0))
        return weights + [max(remaining[morph] for morph in group) for group in self._morphs]
