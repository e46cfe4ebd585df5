"""Limb maps: which joint is which, for a rig whose names and shape do not say."""

import json
from dataclasses import replace
from pathlib import Path

from vrcanvas import files
from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.motion.naming import ROLES
from vrcanvas.motion.skeleton import Skeleton

EXTENSION, FORMAT, VERSION = ".limbs", "vrcanvas-limbs", 1
MAX_BYTES = 2**20


def write(skeleton: Skeleton, path: Path) -> None:
    joints = {role: skeleton.names[joint] for role, joint in skeleton.roles}
    text = json.dumps(
        {"format": FORMAT, "version": VERSION, "joints": joints}, indent=2, ensure_ascii=False
    )
    with files.replacing(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8")


def beside(path: Path, skeleton: Skeleton) -> Skeleton:
    """With the map that lies beside its file under the same name, if one does."""
    own, remedy = path.with_suffix(EXTENSION), "mend it, remove it, or save it again from Limbs"
    if not own.is_file():
        return skeleton
    try:
        with own.open("rb") as file:
            fields = json.loads(files.decode(files.to_utf8(file.read(MAX_BYTES))))
        if fields["format"] != FORMAT or fields["version"] > VERSION:
            raise UserError(f"{own}: not a limb map of version {VERSION}; update vrcanvas")
        for role, name in fields["joints"].items():
            if role not in ROLES or name not in skeleton.names:
                unknown = (
                    f"no joint is named '{name}'"
                    if role in ROLES
                    else f"there is no '{role}' to map"
                )
                raise UserError(f"{own}: {unknown}; {remedy}")
    except UserError:
        raise
    except (OSError, *MALFORMED) as error:
        raise UserError(f"{own}: not a limb map ({reason(error)}); {remedy}") from None
    return replace(
        skeleton,
        roles=tuple((role, skeleton.names.index(name)) for role, name in fields["joints"].items()),
    )
