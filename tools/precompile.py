"""Fill Python's and numba's caches, so that the first command is as quick as the rest."""

import compileall
import tempfile
from pathlib import Path

import vrcanvas
from tools import fbx_scenes
from vrcanvas.app import pacing
from vrcanvas.engine.portrait import portrait
from vrcanvas.motion.builtin import locomotion
from vrcanvas.motion.fitting import passes
from vrcanvas.motion.splice import splice

if __name__ == "__main__":
    compileall.compile_dir(Path(vrcanvas.__file__).parent, quiet=1)
    pacing.compile_kernels()
    portrait(locomotion.walk())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "walk.bvh"
        vrcanvas.save(locomotion.walk(), path)
        walk = vrcanvas.load(path)
        vrcanvas.load(fbx_scenes.flag().write(Path(folder) / "flag.fbx"))
    splice([walk, walk]).clip.at_rate(30).world_positions()
    passes.fitted(walk, lambda clip: clip, 1.0)
