"""Read an FBX file as clips of one character."""

import contextlib
import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vrcanvas import files
from vrcanvas.errors import MALFORMED, UserError, flaw, reason
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.fbx import limits
from vrcanvas.formats.fbx.conversion import Conversion
from vrcanvas.formats.fbx.limits import FbxError
from vrcanvas.formats.fbx.objects import FbxFile
from vrcanvas.formats.fbx.rest_pose import with_standing_rest
from vrcanvas.formats.gltf import reader as gltf
from vrcanvas.formats.gltf.asset import GltfError
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton

BELIEVABLE = (0.05, 20.0)  # metres, for a body


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    remedy = "export it again"
    try:
        yield
    except GltfError as error:
        problem = " ".join(str(error).split())  # it may quote a name
        raise UserError(f"{path}: {problem}; {error.remedy or remedy}") from None
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check its access") from error
    except UserError:
        raise
    except (*MALFORMED, struct.error) as error:
        raise UserError(f"{path}: it is not valid FBX ({flaw(error)}); {remedy}") from None


def _bytes(path: Path) -> bytes:
    if not path.is_file():
        raise FbxError("it is not an ordinary file", "name an FBX file")
    if path.stat().st_size > limits.MAX_BYTES:
        raise FbxError(f"it is over {limits.MAX_BYTES // 2**30} GB, the limit", limits.SMALLER)
    return path.read_bytes()


def _of_size(skeleton: Skeleton) -> list[str]:
    """A warning, if the unit that it states is likely to be wrong by a hundredfold."""
    extent = np.ptp(skeleton.rest_points, axis=0).max()
    if BELIEVABLE[0] <= extent <= BELIEVABLE[1] or skeleton.anatomy is None:
        return []
    problem = f"in the unit that it states, the body measures {skeleton.size:.3g} m"
    return [f"{problem}; if that is wrong, use --source-units, or --height with --onto"]


def read(path: Path, overrides: Overrides) -> list[Clip]:
    """One clip for each take that has keys, or one of a single frame if none has."""
    with _explained(path):
        with np.errstate(all="ignore"):  # whatever overflows is refused once it has been worked out
            conversion = Conversion(FbxFile(_bytes(path)), path, overrides)
            glb, animations = conversion.gltf()
        life_size = overrides.life_size and overrides.metres_per_unit is None
        clips = gltf.from_model(glb, animations, files.printable(path.stem), life_size)
        if conversion.is_posed_skeleton:
            clips = with_standing_rest(clips, conversion.unturned)
    warnings = conversion.warnings
    if not life_size and overrides.metres_per_unit is None:
        warnings += _of_size(clips[0].skeleton)
    return [replace(clips[0], warnings=(*warnings, *clips[0].warnings)), *clips[1:]]
