"""A clip as a project stores it. The records that hold a clip add their own fields to this."""

from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Meta

from vrcanvas.document.tables import Arrays, Attachments, StoredForm, require, usable
from vrcanvas.formats.conventions import AXES
from vrcanvas.kernels import Array
from vrcanvas.motion.bearing import MOST, UNCHANGED, Bearing
from vrcanvas.motion.clip import Authored, Clip
from vrcanvas.motion.skeleton import FileSpace, Model, Pose, Skeleton


class StoredSpace(NamedTuple):
    """A `FileSpace`."""

    metres_per_unit: Annotated[float, Meta(gt=0, le=1e30)]
    up: str
    lift: float
    channels: list[list[str]]
    file: str = ""


@dataclass(kw_only=True)
class StoredClip:
    """All of a clip and its skeleton but for their arrays."""

    name: str
    fps: Annotated[float, Meta(ge=1e-4, le=1e5)]
    leads_with_rest: bool
    loops: bool = False
    placed: bool = False
    floor: Annotated[float, Meta(ge=-1e6, le=1e6)] | None = None
    joints: list[str]
    roles: tuple[tuple[str, int], ...] = ()
    bearing: Bearing = UNCHANGED
    model: str | None = None  # its key
    space: StoredSpace
    authored: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    baked: tuple[str, ...] = ()


Stored = TypeVar("Stored", bound=StoredClip)


def store_clip_as(kind: type[Stored], clip: Clip, **more: Any) -> tuple[Stored, Arrays]:
    """`more` are the fields that `kind` adds."""
    skeleton, space = clip.skeleton, clip.skeleton.space
    channels = [list(names) for names in space.channels]
    stored = kind(
        name=clip.name,
        fps=clip.fps,
        leads_with_rest=clip.leads_with_rest,
        loops=clip.loops,
        placed=clip.placed,
        floor=clip.floor,
        joints=skeleton.names,
        roles=skeleton.roles,
        bearing=skeleton.bearing,
        model=skeleton.model.key if skeleton.model else None,
        space=StoredSpace(space.metres_per_unit, space.up, space.lift, channels, space.file),
        authored=list(clip.authored.details) if clip.authored else [],
        lost=list(clip.lost),
        baked=clip.baked,
        **more,
    )
    arrays = {"root": clip.root, "rotations": clip.rotations, "offsets": clip.offsets}
    if skeleton.morphs:
        arrays["dials"] = clip.morphs
    if clip.authored:
        arrays["authored"] = np.frombuffer(clip.authored.data, np.uint8)
    arrays |= {"parents": skeleton.parents, "bones": skeleton.offsets}
    arrays |= {"tip_parents": skeleton.tip_parents, "tip_offsets": skeleton.tip_offsets}
    return stored, arrays | {f"rest_{name}": part for name, part in skeleton.rest._asdict().items()}


def store_clip(clip: Clip) -> tuple[StoredClip, Arrays]:
    return store_clip_as(StoredClip, clip)


class PackedClip(NamedTuple):
    """A stored clip whose counts and shapes have been checked, but not yet its arrays' numbers.

    Kernels do not check their indices, so every shape and parent is checked here.
    """

    stored: StoredClip
    arrays: Arrays
    model: Model | None

    @staticmethod
    def checked(stored: StoredClip, attachments: Attachments) -> "PackedClip":
        # A motion outlives a model that has been lost, and plays on the mannequin.
        given, model = attachments.arrays, attachments.models.get(stored.model or "")
        joints, frames, tips = len(stored.joints), len(given["root"]), len(given["tip_parents"])
        require(stored.space.up in AXES, "its units or axes are wrong")
        has_channels = len(stored.space.channels) in (0, joints)
        require(frames and joints and has_channels, "its counts are wrong")
        require(all(0 <= joint < joints for _, joint in stored.roles), "a limb's joint is wrong")
        require(all(abs(angle) <= MOST for angle in stored.bearing), "an offset is out of range")
        require(model is None or len(model.nodes) == joints, "it does not fit its model")
        shapes = {
            "root": (frames, 3),
            "rotations": (frames, joints, 4),
            "offsets": (frames if len(given["offsets"]) > 1 else 1, joints, 3),
            "parents": (joints,),
            "bones": (joints, 3),
            "tip_parents": (tips,),
            "tip_offsets": (tips, 3),
            "rest_root": (3,),
            "rest_rotations": (joints, 4),
            "rest_offsets": (joints, 3),
        }
        if model and model.morphs:
            shapes["dials"] = (frames, len(model.morphs))
        if model and "authored" in given:
            shapes["authored"] = given["authored"].shape
        for name, shape in shapes.items():
            if given[name].shape != shape:
                raise ValueError(f"its array '{name}' has the wrong shape")
        return PackedClip(stored, {name: given[name] for name in shapes}, model)

    def _array(self, name: str, kind: str) -> Array:
        return usable(self.arrays[name]).astype(kind, copy=False)

    def _skeleton(self) -> Skeleton:
        stored, array = self.stored, self._array
        parents, tip_parents = array("parents", "i4"), array("tip_parents", "i4")
        has_one_root = parents[0] == -1 and (parents[1:] >= 0).all()
        is_ordered = (parents < np.arange(len(parents))).all()
        tips_fit = ((tip_parents >= 0) & (tip_parents < len(parents))).all()
        require(has_one_root and is_ordered and tips_fit, "a parent is wrong")
        units, up, lift, channels, file = stored.space
        return Skeleton(
            stored.joints,
            parents,
            array("bones", "f4"),
            tip_parents,
            array("tip_offsets", "f4"),
            Pose(
                array("rest_root", "f8"), array("rest_rotations", "f4"), array("rest_offsets", "f4")
            ),
            FileSpace(units, up, lift, tuple(map(tuple, channels)), file),
            stored.roles,
            self.model,
            stored.bearing,
        )

    def unpack(self) -> Clip:
        stored, authored = self.stored, None
        if "authored" in self.arrays:
            authored = Authored(self.arrays["authored"].tobytes(), tuple(stored.authored))
        return Clip(
            stored.name,
            self._skeleton().with_limbs() if self.model else self._skeleton(),
            stored.fps,
            self._array("root", "f8"),
            self._array("rotations", "f4"),
            self._array("offsets", "f4"),
            self._array("dials", "f4") if "dials" in self.arrays else np.zeros(0),
            stored.leads_with_rest,
            loops=stored.loops,
            placed=stored.placed,
            floor=stored.floor,
            authored=authored,
            lost=tuple(stored.lost),
            baked=stored.baked,
        )


def restore_clip(stored: StoredClip, attachments: Attachments) -> Clip:
    return PackedClip.checked(stored, attachments).unpack()


def model_of_clip(clip: Clip) -> Model | None:
    return clip.skeleton.model


def model_of_holder(record: Any) -> Model | None:
    """Of a record that has an `act`."""
    return record.act.clip.skeleton.model


CLIP_FORM = StoredForm(StoredClip, store_clip, restore_clip, model_of_clip)
