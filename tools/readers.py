"""Readers that we did not write, for the tests: Blender, Khronos's validator and three.js."""

import shutil
import sys
from pathlib import Path

from tools import bootstrap

FOLDER = Path.home() / ".cache" / "vrcanvas-readers"
BPY, VALIDATOR = "bpy==5.0.1", "gltf-validator@2.0.0-dev.3.10"
THREE = ("three@0.188.0", "@pixiv/three-vrm@3.5.5", "@pixiv/three-vrm-animation@3.5.5")
PACKERS: tuple[str, ...] = ("gltfpack@1.3.0", "meshoptimizer@1.3.0", "draco3dgltf@1.5.9")
PACKERS += ("@gltf-transform/core@4.5.1", "@gltf-transform/extensions@4.5.1")
BLENDER = FOLDER / "blender" / bootstrap.PYTHON.relative_to(bootstrap.ENVIRONMENT)
MODULES = FOLDER / "node_modules"
SYSTEM = {
    "libxi6": "libXi.so.6",
    "libsm6": "libSM.so.6",
    "libxfixes3": "libXfixes.so.3",
    "libxrender1": "libXrender.so.1",
    "libxxf86vm1": "libXxf86vm.so.1",
    "libxkbcommon0": "libxkbcommon.so.0",
    "npm": "npm",
}


def has(package: str) -> bool:
    return (FOLDER / f"{package}.installed").exists()


def install() -> None:
    """Blender has an environment of its own, as it needs an older numpy."""
    bootstrap.system_packages(SYSTEM)
    FOLDER.mkdir(parents=True, exist_ok=True)
    if sys.version_info[:2] != (3, 11):
        bootstrap.say(f"{BPY} needs Python 3.11, so the tests that use Blender cannot run.")
    elif not has(BPY):
        bootstrap.run(sys.executable, "-m", "venv", FOLDER / "blender")
        bootstrap.run(BLENDER, "-m", "pip", "install", "--quiet", BPY)
        (FOLDER / f"{BPY}.installed").touch()
    for packages in ((VALIDATOR,), THREE, PACKERS):  # each is known by its first
        if not has(packages[0]) and (npm := shutil.which("npm")):
            bootstrap.run(npm, "install", "--silent", "--prefix", FOLDER, *packages)
            (FOLDER / f"{packages[0]}.installed").touch()
