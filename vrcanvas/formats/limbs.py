"""Limb maps: which joint is which where a rig does not say, and its character's offsets."""

import json
import math
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrcanvas import fields, files, writing
from vrcanvas.errors import UserError
from vrcanvas.motion.bearing import MOST, Bearing
from vrcanvas.motion.naming import ROLES
from vrcanvas.motion.skeleton import Skeleton

EXTENSION, FORMAT, VERSION = ".limbs", "vrcanvas-limbs", 2
OFFSETS = ("arm spacing", "stance", "posture")  # the fields of a `Bearing`, in degrees


def write(skeleton: Skeleton, path: Path) -> None:
    joints = {role: skeleton.names[joint] for role, joint in skeleton.roles}
    degrees = (round(math.degrees(angle), 3) for angle in skeleton.bearing)
    offsets = dict(zip(OFFSETS, degrees, strict=True))
    table = {"format": FORMAT, "version": VERSION, "joints": joints, "offsets": offsets}
    text = json.dumps(table, indent=2, ensure_ascii=False)
    with writing.replacing(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8")


def beside(path: Path, skeleton: Skeleton) -> Skeleton:
    """With the map that lies beside its file under the same name, if one does."""
    limb_map = path.with_suffix(EXTENSION)
    if not limb_map.is_file():
        return skeleton
    joints, bearing = _contents(
        files.read_table(limb_map, FORMAT, VERSION, "a limb map", _contents)
    )
    remedy = "mend it, remove it, or save it again from Limbs"
    loosely = {_loose(name): joint for joint, name in enumerate(skeleton.names)}
    roles = []
    for role, name in joints.items():
        joint = skeleton.names.index(name) if name in skeleton.names else loosely.get(_loose(name))
        if _loose(role) not in ROLES:
            raise UserError(f"{limb_map}: there is no '{role}' to map; {remedy}")
        if joint is None:
            raise UserError(f"{limb_map}: no joint is named '{name}'; {remedy}")
        roles.append((_loose(role), joint))
    # A map that only sets offsets leaves the limbs as the file itself names them.
    return replace(skeleton.with_limbs(tuple(roles)) if roles else skeleton, bearing=bearing)


def _loose(name: str) -> str:
    """The same however it was typed: in any case, with stray spaces, or with accents apart."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _contents(table: Any) -> tuple[dict[str, str], Bearing]:
    table = fields.checked(table, {"joints": {str: str}, "offsets": {str: float}})
    angles, most = dict.fromkeys(OFFSETS, 0.0), round(math.degrees(MOST))
    for name, degrees in table.get("offsets", {}).items():
        if (offset := _loose(name).replace("_", " ")) not in OFFSETS:
            raise ValueError(f"there is no offset {fields.shown(name)}; use {', '.join(OFFSETS)}")
        if abs(degrees) > most:
            raise ValueError(
                f"its {offset} must be from -{most} to {most} degrees, not {degrees:g}"
            )
        angles[offset] = math.radians(degrees)
    joints = table.get("joints", {}) if "offsets" in table else table["joints"]
    return joints, Bearing(*angles.values())
