"""Loading a 4 MB character beside panda3d-gltf, and retargeting beside plain kinematics."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import gltf
import numpy as np
from PIL import Image

from benchmarks.measure import Result, best_times, versus
from vrcanvas.engine import body, delivery
from vrcanvas.formats import clips
from vrcanvas.formats.gltf import modelling, reader
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.motion import builtin, footlock, kinematics, quaternions
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.conform import conform

REAL = Path(__file__).resolve().parents[2] / "shared" / "data" / "gltf"
FRAMES = 10_000
# Retargeting with foot locking took 32 ms where the kinematics took 2.2, before it shared the
# kernels that contacts use. Contacts may take twice that.
LOCKING = 14.5


def _write(path: Path) -> None:
    """The mannequin three times over, with a texture and every built-in clip."""
    made, generator = builtin.clips(), np.random.default_rng(1)
    rest = made[0].with_frames(*(part[None] for part in made[0].skeleton.rest))
    picture, looks = io.BytesIO(), Builder()
    Image.frombytes("RGBA", (640, 640), generator.bytes(4 * 640**2)).save(picture, "PNG")
    image = looks.add(
        "images", {"bufferView": looks.view(picture.getvalue()), "mimeType": "image/png"}
    )
    colour = {"baseColorTexture": {"index": looks.add("textures", {"source": image})}}
    plain = body.carved(rest.skeleton)._replace(node=looks.add("nodes", {}))
    surface = plain._replace(material=looks.add("materials", {"pbrMetallicRoughness": colour}))
    glb = modelling.glb_of("model", [surface, plain, plain], rest, looks.glb())
    model = reader.from_bytes(glb, "model")
    delivery.save(made, path, onto=model[0])


def _loading(name: str, path: Path) -> Result:
    """Until it could be drawn and played: meshes, decoded textures and every animation."""
    with contextlib.redirect_stdout(io.StringIO()):  # the peer talks
        ours, theirs = best_times(
            lambda: body.body_of(clips.load_all(path)[0].skeleton),
            lambda: gltf.load_model(str(path)),
            rounds=3,
        )
    return versus(name, ours, theirs, 1)


def _retargeting(onto: Clip) -> Iterator[Result]:
    clip = concatenate(builtin.clips())
    clip = clip[np.arange(FRAMES) % clip.frames]
    noise = np.random.default_rng(1).normal(0, 0.002, clip.rotations.shape)
    clip = clip.with_frames(clip.root, quaternions.unit(clip.rotations + noise), clip.offsets)
    onto = replace(onto, fps=clip.fps)
    result = conform(clip, onto)
    arrays = (result.skeleton.parents, result.offsets, result.root, result.rotations)
    bare, locked, fitted, posing = best_times(
        lambda: conform(clip, onto, lock_feet=False),
        lambda: footlock.locked(conform(clip, onto, lock_feet=False)),
        lambda: conform(clip, onto),
        lambda: kinematics.world_transforms(*arrays),
        rounds=7,
    )
    yield versus("retarget", bare, 10 * posing, 1)
    yield versus("retarget_and_lock", locked, 10 * posing, 1)
    yield versus("retarget_with_contacts", fitted, 2 * LOCKING * posing, 1)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        _write(path := Path(folder) / "character.glb")
        yield _loading("character_load", path)
        onto = clips.load_all(path)[0]
    for real in REAL.glob("Quaternius_Mannequin/*.gltf"):  # 4 MB with its buffer
        yield _loading("real_character_load", real)
    yield from _retargeting(onto)
