"""Which of a file's nodes make the character, and how they hang together."""

import re
from collections.abc import Iterable
from itertools import pairwise

from vrcanvas.formats.fbx import limits
from vrcanvas.formats.fbx.limits import FbxError
from vrcanvas.formats.fbx.objects import FbxFile, FbxObject

_BONES = ("LimbNode", "Limb", "Root")
_VIEWS = ("Camera", "CameraSwitcher", "Light")
_SURFACES = ("Nurb", "NurbsSurface", "TrimNurbsSurface", "Patch")
_COLLISION = re.compile(r"U(CX|BX|SP|CP)_")  # as Unreal names a collision hull
_COARSER = re.compile(r"(.*_LOD)0*[1-9]\d*", re.IGNORECASE)  # as Unity names a level of detail


def geometry_of(model: FbxObject) -> FbxObject | None:
    """Its mesh. In version 6 a node may be its own."""
    found = [*model.inputs("Geometry", "Mesh"), model]
    return next((mesh for mesh in found if mesh.element.find("PolygonVertexIndex")), None)


def skin_deformer(model: FbxObject) -> FbxObject | None:
    owners = (geometry_of(model) or model, model)
    return next((skin for owner in owners for skin in owner.inputs("Deformer", "Skin")), None)


def _clusters_of(model: FbxObject) -> list[tuple[FbxObject, FbxObject]]:
    """Each cluster of its mesh's skin, with the node that moves it."""
    skin = skin_deformer(model)
    clusters = skin.inputs("Deformer", "Cluster") if skin else []
    return [(cluster, bone) for cluster in clusters for bone in cluster.inputs("Model")[:1]]


def _is_keyed_visible(model: FbxObject) -> bool:
    return any(
        curve.element.numbers("KeyValueFloat").any()
        for group, name in model.sources
        if name == "Visibility"
        for curve in group.inputs("AnimationCurve")
    )


def listed(names: list[str]) -> str:
    """A few names, for a warning."""
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(f"'{name}'" for name in names[:3]) + more


class Hierarchy:
    """A file's nodes, numbered so that parents come before their children."""

    def __init__(self, file: FbxFile, warnings: list[str]) -> None:
        models = file.all("Model")
        if len(models) > limits.MAX_NODES:
            problem = f"it has {len(models):,} nodes, and the limit is {limits.MAX_NODES:,}"
            raise FbxError(problem, limits.SMALLER)
        self._parent_of = {
            model: next((t for t, name in model.targets if t.kind == "Model" and not name), None)
            for model in models
        }
        ordered = self._ordered(models)
        shown = self._shown([model for model in ordered if geometry_of(model)], warnings)
        bones = {model for model in ordered if model.subtype in _BONES}
        clusters = {model: _clusters_of(model) for model in shown}
        bones |= {bone for listing in clusters.values() for _, bone in listing}
        if not bones and not shown:  # some capture systems make a skeleton of plain nodes
            bones = {model for model in ordered if model.subtype in ("Null", "")}
        needed = {*bones, *shown}
        for model in ordered[::-1]:
            if model in needed and (parent := self._parent_of[model]):
                needed.add(parent)
        if surfaces := [model.name for model in ordered if model.subtype in _SURFACES]:
            warnings.append(f"NURBS surfaces were left out ({listed(surfaces)}); export polygons")
        if not needed:
            raise FbxError("it has no skeleton and no polygon mesh", "export it again with them")

        views = [model for model in ordered if model.subtype in _VIEWS and model not in needed]
        # Version 6 files carry the views of the editor that made them, connected to nothing.
        if views and not file.is_legacy:
            warnings.append(f"cameras and lights were left out ({listed([v.name for v in views])})")
        left_out, on_bones = (
            self._with_descendants(views, ordered),
            self._with_descendants(bones, ordered),
        )
        self.models = [model for model in ordered if model not in left_out]
        self.number_of = {model: node for node, model in enumerate(self.models)}
        parents = (self._parent_of[model] for model in self.models)
        self.parents = [self.number_of[parent] if parent else -1 for parent in parents]
        self.tops: list[int] = []  # of each node's line of ancestors
        for node, above in enumerate(self.parents):
            self.tops.append(self.tops[above] if above >= 0 else node)
        self.meshes = [self.number_of[model] for model in shown]
        self.clusters = {self.number_of[model]: listing for model, listing in clusters.items()}
        self.bones = sorted(self.number_of[bone] for bone in bones)
        # Markers and a rig's controls move nothing that shows, and would only pass for joints.
        self.playing = sorted(self.number_of[model] for model in (needed | on_bones) - left_out)

    def dual_quaternion_meshes(self) -> list[str]:
        """The names of those whose skin is not blended linearly."""
        skins = {self.models[node]: skin_deformer(self.models[node]) for node in self.meshes}
        return [
            model.name
            for model, skin in skins.items()
            if skin
            and (
                skin.element.value("SkinningType") == "DualQuaternion"
                or skin.element.numbers("BlendWeights").any()
            )
        ]

    def _ordered(self, models: list[FbxObject]) -> list[FbxObject]:
        ordered = []
        waiting = [(model, 1) for model in models[::-1] if self._parent_of[model] is None]
        while waiting:
            model, depth = waiting.pop()
            if depth > limits.MAX_DEPTH:
                raise FbxError(f"its hierarchy is over {limits.MAX_DEPTH} deep, the limit")
            ordered.append(model)
            children = dict.fromkeys(model.inputs("Model")[::-1])
            waiting += [(child, depth + 1) for child in children if self._parent_of[child] is model]
        if stranded := set(models).difference(ordered):
            raise FbxError(f"the hierarchy is cyclic at '{min(m.name for m in stranded)}'")
        return ordered

    def _ancestry(self, model: FbxObject) -> list[FbxObject]:
        line = [model]
        while parent := self._parent_of[line[-1]]:
            line.append(parent)
        return line

    def _with_descendants(
        self, models: Iterable[FbxObject], ordered: list[FbxObject]
    ) -> set[FbxObject]:
        found = set(models)
        for model in ordered:
            if self._parent_of[model] in found:
                found.add(model)
        return found

    def _is_hidden(self, model: FbxObject) -> bool:
        """Animators hide a skeleton to see the skin, so a bone does not hide what it carries."""
        return any(
            above.property("Visibility") == [0]
            and above.subtype not in _BONES
            and not _is_keyed_visible(above)
            for above in self._ancestry(model)
        )

    def _is_stand_in(self, model: FbxObject, names: set[str]) -> bool:
        """Whether a game would use it only for collisions, or from afar."""
        coarser = _COARSER.fullmatch(model.name)
        if _COLLISION.match(model.name) or (coarser and f"{coarser[1]}0" in names):
            return True
        return any(
            group.subtype == "LodGroup" and level is not group.inputs("Model")[0]
            for level, group in pairwise(self._ancestry(model))
        )

    def _shown(self, meshes: list[FbxObject], warnings: list[str]) -> list[FbxObject]:
        names = {model.name for model in meshes}
        stand_ins = [model for model in meshes if self._is_stand_in(model, names)]
        hidden = [model for model in meshes if self._is_hidden(model)]
        unwanted = {
            "collision hulls and coarser levels of detail": stand_ins,
            "hidden meshes": hidden,
        }
        for kind, models in unwanted.items():
            left_out = set(models)
            kept = [model for model in meshes if model not in left_out]
            if kept and len(kept) < len(meshes):
                lost = [model.name for model in meshes if model in left_out]
                warnings.append(f"{kind} were left out ({listed(lost)})")
                meshes = kept
        return meshes
