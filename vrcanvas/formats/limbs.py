"""Limb maps: which joint is which, for a rig whose names and shape do not say."""

import json
import unicodedata
from pathlib import Path
from typing import Any

from vrcanvas import fields, files, writing
from vrcanvas.errors import UserError
from vrcanvas.motion.naming import ROLES
from vrcanvas.motion.skeleton import Skeleton

EXTENSION, FORMAT, VERSION = ".limbs", "vrcanvas-limbs", 1


def write(skeleton: Skeleton, path: Path) -> None:
    joints = {role: skeleton.names[joint] for role, joint in skeleton.roles}
    text = json.dumps(
        {"format": FORMAT, "version": VERSION, "joints": joints}, indent=2, ensure_ascii=False
    )
    with writing.replacing(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8")


def beside(path: Path, skeleton: Skeleton) -> Skeleton:
    """With the map that lies beside its file under the same name, if one does."""
    limb_map = path.with_suffix(EXTENSION)
    if not limb_map.is_file():
        return skeleton
    joints = _joints(files.read_table(limb_map, FORMAT, VERSION, "a limb map", _joints))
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
    return skeleton.with_limbs(tuple(roles))


def _loose(name: str) -> str:
    """The same however it was typed: in any case, with stray spaces, or with accents apart."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _joints(table: Any) -> dict[str, str]:
    return fields.checked(table, {"joints": {str: str}})["joints"]
