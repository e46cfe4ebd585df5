"""FBX, written by an installed Blender from a GLB."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from vrcanvas import files, writing
from vrcanvas.errors import UserError, reason
from vrcanvas.formats.gltf.animations import target_of
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.references import POINTER

VARIABLE = "VRCANVAS_BLENDER"
PATIENCE = 900  # seconds


def blender(target: Path) -> list[str]:
    """The command that runs a script: Blender itself, or a Python that has `bpy`."""
    windows = Path(os.environ.get("PROGRAMFILES", "/"), "Blender Foundation").glob("*/blender.exe")
    usual = [
        "blender",
        *map(str, sorted(windows, reverse=True)),
        "/Applications/Blender.app/Contents/MacOS/Blender",
    ]
    named = os.environ.get(VARIABLE)
    found = next(filter(None, map(shutil.which, [named] if named else usual)), None)
    if found is None:
        why = f"there is no program at {VARIABLE}={named}" if named else "none was found"
        raise UserError(
            f"{target}: FBX is written by Blender, and {why}; "
            f"install it, set {VARIABLE} to it, or write .glb"
        )
    if Path(found).name.lower().startswith("python"):
        return [found]
    return [found, "--background", "--factory-startup", "--python-exit-code", "1", "--python"]


def pace(fps: float) -> float:
    """How much faster a GLB must run for Blender, which imports rightly only at whole rates."""
    return max(round(fps), 1) / fps


def _drop_pointers(document: Json) -> None:
    """FBX cannot hold them, and Blender's importer fails on some files that declare them."""
    for animation in document.get("animations", ()):
        found = ((channel["sampler"], target_of(channel)) for channel in animation["channels"])
        animation["channels"] = [
            {"sampler": sampler, "target": {"node": target[0], "path": target[1]}}
            for sampler, target in found
            if target
        ]
    document["animations"] = [kept for kept in document.get("animations", ()) if kept["channels"]]
    for listing in ("extensionsUsed", "extensionsRequired"):
        document[listing] = [name for name in document.get(listing, ()) if name != POINTER]


def _light_all(document: Json) -> None:
    """Blender's exporter finds no colour and no texture in a material that is unlit."""
    for material in document.get("materials", ()):
        if material.get("extensions", {}).pop("KHR_materials_unlit", None) is not None:
            material.setdefault("pbrMetallicRoughness", {})["metallicFactor"] = 0


def write(glb: Builder, fps: float, path: Path) -> None:
    """`glb` is timed at the `pace` for this rate."""
    command = [*blender(path), str(files.DATA / "assets" / "blender" / "to_fbx.py"), "--"]
    with tempfile.TemporaryDirectory() as folder, writing.replacing(path) as scratch:
        source, made = Path(folder, "clip.glb"), Path(folder, "clip.fbx")
        _drop_pointers(glb.json)
        _light_all(glb.json)
        glb.write(source)
        try:
            result = subprocess.run(
                [*command, str(source), str(made), str(fps)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=PATIENCE,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(
                f"{path}: Blender did not finish ({reason(error)}); write .glb instead"
            ) from None
        if result.returncode or not made.is_file():
            last = ["no message", *(result.stdout + result.stderr).strip().splitlines()][-1]
            raise UserError(
                f"{path}: Blender could not write it ({last[:200]}); update Blender, or write .glb"
            )
        shutil.copyfile(made, scratch)
