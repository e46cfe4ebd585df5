"""Keep long pauses out of frames: compile before the first, and collect garbage when idle."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Sequence

import numpy as np

from vrcanvas.app.instruments import INSTALLED
from vrcanvas.app.studio import Studio
from vrcanvas.bridges.osc import profiles
from vrcanvas.bridges.osc.decoder import Decoder
from vrcanvas.bridges.osc.streams import Template
from vrcanvas.bridges.osc.vmc_bones import normalised
from vrcanvas.controls.space import Placement
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.ui import meshes
from vrcanvas.engine import footing, voxels
from vrcanvas.engine.act import prepare
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.props import physics
from vrcanvas.engine.shots import warm_up as shots
from vrcanvas.engine.springs import warm_up as springs
from vrcanvas.motion import blending, face, followers, handles
from vrcanvas.motion.builtin import avatar, figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.fitting import live
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.stretch import Scaling
from vrcanvas.render import warming

COLD = 10.0  # seconds; a start that takes longer has been compiling, and may as well finish
COLLECT_EVERY = 20.0  # seconds, at most


def _poses() -> None:
    skeleton = figure.skeleton()
    clip = posed("rest", skeleton, skeleton.rest)
    Cast().pose([Showing(prepare(clip), 0.0, Stance())])
    springs.warm_up(clip)
    followers.warm_up(clip)
    clip.sampled(np.zeros(1))
    face.warm_up()
    unscaled = Scaling(skeleton.parents[:1], np.eye(3)[None], np.ones((1, 3)), np.eye(3))
    unscaled.stretches(clip.rotations[:, :1], np.ones((1, 1, 3)))
    for handle in handles.handles(skeleton):
        handles.pulled(clip, handle, np.ones((1, 3)))


def _bodies() -> None:
    skeleton = avatar.skeleton()
    pose = posed("rest", skeleton, skeleton.rest)
    live.warm_up(Retargeting(skeleton, figure.skeleton()).of(pose), pose)
    blending.blend_rotations(pose.rotations, pose.rotations, np.zeros(1), pose.rotations.copy())
    normalised(pose.rotations[0, :1], np.ones((1, 4)), np.zeros(1, np.intp))
    decoder = Decoder(profiles.load([]))
    bones = Template([("/VMC/Ext/Bone/Pos", [name], 7) for name in skeleton.names]).filled(
        np.ones(1)
    )
    for packet in bones * 2:
        decoder.feed(packet, ("", 0), 0.0)
    decoder.take()


def _ground() -> None:
    footing.warm_up()
    physics.warm_up()


def _lines() -> None:
    warming.lines()
    meshes.warm_up()


def _volumes() -> None:
    voxels.grid_of(voxels.VolumeContents(Placement(), [], []), (1, 1, 1))


def _of_instruments(late: bool) -> list[Callable[[], None]]:
    chosen = (each for each in INSTALLED if each.warm_up and each.warms_up_late == late)
    return [instrument.load(instrument.warm_up) for instrument in chosen]


def _at_the_start() -> list[Callable[[], None]]:
    return [_poses, _bodies, shots.warm_up, _ground, _lines, _volumes, *_of_instruments(late=False)]


def _later() -> None:
    for step in _of_instruments(late=True):
        step()


def _run(steps: Sequence[Callable[[], None]]) -> None:
    shown = sys.stderr is not None and sys.stderr.isatty()
    for number, step in enumerate(steps, start=1):
        if shown:
            print(f"Preparing vrcanvas: step {number} of {len(steps)}", end="\r", file=sys.stderr)
        step()
    if shown:
        print(" " * 40, end="\r", file=sys.stderr)


def compile_kernels() -> None:
    """Run each kernel that frames use. Only the first start after installing has to compile."""
    _run((*_at_the_start(), _later))


class WarmUp:
    """As `compile_kernels`, but what is slow to load waits until tracks are in use."""

    def __init__(self) -> None:
        began = time.perf_counter()
        _run(_at_the_start())
        if time.perf_counter() - began > COLD:
            _run([_later])
            gc.collect()  # compiling leaves much behind
        self._thread = threading.Thread(target=_later, daemon=True)

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    def see(self, studio: Studio) -> None:
        if self._thread.ident is None and (
            studio.host.seat.tab == SHOT_TAB or studio.engine.tracks.mixer.lanes
        ):
            self._thread.start()


class Collector:
    """Young objects are collected as usual, which is quick. Old ones wait for a quiet moment."""

    def __init__(self) -> None:
        self._thresholds, self._interval = gc.get_threshold(), sys.getswitchinterval()
        gc.freeze()
        gc.set_threshold(700, 3, 2**30)
        sys.setswitchinterval(0.0005)  # the longest that another thread can keep a frame waiting
        self._last = 0.0

    def freeze(self) -> None:
        gc.collect()
        gc.freeze()

    def tidy(self, now: float, quiet: bool) -> None:
        if quiet and now - self._last > COLLECT_EVERY:
            self._last = now
            gc.collect()

    def close(self) -> None:
        gc.unfreeze()
        gc.set_threshold(*self._thresholds)
        sys.setswitchinterval(self._interval)
