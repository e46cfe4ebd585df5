"""Keep long pauses out of frames: compile before the first, and collect garbage when idle."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Sequence

import numpy as np

from vrcanvas.app.studio import Studio
from vrcanvas.bridges.osc import profiles
from vrcanvas.bridges.osc.decoder import Decoder
from vrcanvas.bridges.osc.streams import Template
from vrcanvas.bridges.osc.vmc_bones import normalised
from vrcanvas.controls.space import Placement
from vrcanvas.editor.toolbox import TRACKS_TAB
from vrcanvas.engine import terrain, voxels
from vrcanvas.engine.act import prepare
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.tracks import mix, takes, track
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.canvas import graph as canvas
from vrcanvas.instruments.canvas.curve import Curve, smoothed
from vrcanvas.instruments.canvas.elements import Region
from vrcanvas.instruments.gait import blend, following
from vrcanvas.instruments.gait.blend import Settings
from vrcanvas.instruments.gait.build import build_of
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.shape import PRESETS
from vrcanvas.instruments.guide import choosing
from vrcanvas.instruments.guide.ensemble import Ensemble
from vrcanvas.instruments.guide.repertoire import repertoire
from vrcanvas.instruments.marionette import model, usual
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.instruments.marionette.world import World
from vrcanvas.instruments.puppet.walking import Walker
from vrcanvas.instruments.sketch.bones import bones_of
from vrcanvas.instruments.sketch.marks import Mark
from vrcanvas.instruments.sketch.recognition import recognize
from vrcanvas.instruments.sketch.score import Score, Tempo
from vrcanvas.motion import blending, handles
from vrcanvas.motion.builtin import avatar, figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.graph.graph import Graph, GraphAction
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.stretch import Scaling
from vrcanvas.render import ink, theme, wires

COLD = 10.0  # seconds; a start that takes longer has been compiling, and may as well finish
COLLECT_EVERY = 20.0  # seconds, at most


def _poses() -> None:
    skeleton = figure.skeleton()
    clip = posed("rest", skeleton, skeleton.rest)
    Cast().pose([Showing(prepare(clip), 0.0, Stance())])
    clip.sampled(np.zeros(1))
    unscaled = Scaling(skeleton.parents[:1], np.eye(3)[None], np.ones((1, 3)), np.eye(3))
    unscaled.stretches(clip.rotations[:, :1], np.ones((1, 1, 3)))
    for handle in handles.handles(skeleton):
        handles.pulled(clip, handle, np.ones((1, 3)))


def _bodies() -> None:
    skeleton = avatar.skeleton()
    pose = posed("rest", skeleton, skeleton.rest)
    Retargeting(skeleton, figure.skeleton()).of(pose)
    blending.blend_rotations(pose.rotations, pose.rotations, np.zeros(1), pose.rotations.copy())
    normalised(pose.rotations[0, :1], np.ones((1, 4)), np.zeros(1, np.intp))
    decoder = Decoder(profiles.load([]))
    bones = Template([("/VMC/Ext/Bone/Pos", [name], 7) for name in skeleton.names]).filled(
        np.ones(1)
    )
    for packet in bones * 2:
        decoder.feed(packet, ("", 0), 0.0)
    decoder.take()


def _tracks() -> None:
    skeleton = figure.skeleton()
    rig = track.rig_for(prepare(posed("rest", skeleton, skeleton.rest)))
    Walker(rig.doll).step(rig.doll.pose, 0.0, 0.0, Ground().height, False)
    heard = mix.MixedTake(rig, track.Track(0, "", "clip", 0), takes.of_clip(0, rig.act.clip))
    mix.mixed(rig, [heard], 0.0)


def _marionettes() -> None:
    skeleton = figure.skeleton()
    rig = track.rig_for(prepare(posed("rest", skeleton, skeleton.rest)))
    armature = armature_for(rig)
    marionette = Marionette(1, armature, Stance())
    marionette.strings = usual.strings_of(armature)
    built = model.build({1: model.Hung(armature, Stance(), marionette.ties(set()))}, {})
    world = World(built, {1: armature}, None)
    marionette.aim(world, {}, 0.01)
    world.step(0.01, (1, 0, (0.0, 0.0, 1.0)), {1: (marionette.lead(marionette.pose(world)), 1.0)})


def _guides() -> None:
    skeleton = figure.skeleton()
    clip = posed("rest", skeleton, skeleton.rest)[np.zeros(3, int)]
    graph = Graph(clip, (), (GraphAction("", 0, 0, 2, 0, 0),))
    Ensemble({0: graph}, "").advance(0.01)
    choosing.choose(
        repertoire(graph, clip), [0], [choosing.Pull(0, np.ones((1, 3)))], choosing.Manner()
    )


def _sketches() -> None:
    skeleton = figure.skeleton()
    pose, line = posed("rest", skeleton, skeleton.rest), np.linspace((0, 0, 0), (1, 0, 0), 9)
    recognize([line[:, :2], np.array([[0.8, 0.2], [1, 0], [0.8, -0.2]])])
    recognize([line[:, :2]])
    swing = Mark(0, "turn", line, np.array([0.0, 1.0, 0.0]), "Head", repeats=True)
    Score(bones_of(pose), [(swing, None)], Tempo(), None).over(pose, np.zeros(1))


def _gaits() -> None:
    herd = Herd(build_of(PRESETS["horse"].skeleton()), [Settings()])
    marks, ranks = np.zeros((1, 3)), np.arange(1)
    following.follow(herd.wanted, herd.bodies, marks, marks, ranks, (0.0,) * 8, (0.0,) * 5)
    herd.hold_to(1.0)
    herd.advance(blend.table(Library().twelve()), 0.01)
    terrain.lift(np.zeros((1, 1), np.float32), (1.0,) * 5, np.zeros((1, 2)), *np.zeros((2, 1)))


def _curves() -> None:
    points = smoothed(np.array([[0.0, 0.0], [50.0, 0.0]]))
    canvas.CurveGraph({1: Curve(0, points, 0, 0)}).pick((0.0, 0.0), 1.0)
    Region(points).holds(points)
    ink.strokes(np.zeros((1, 4)), np.ones(1), np.ones((1, 4)))
    ink.ribbon(points, 1.0, 1.0, theme.CURVE)
    wires.quads_of([Wire(Placement(), np.zeros((1, 3)), 1.0, "left")])


def _volumes() -> None:
    voxels.grid_of(voxels.VolumeContents(Placement(), [], []), (1, 1, 1))


_AT_THE_START = (_poses, _bodies, _tracks, _guides, _sketches, _gaits, _curves, _volumes)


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
    _run((*_AT_THE_START, _marionettes))


class WarmUp:
    """As `compile_kernels`, but MuJoCo is loaded beside the frames once tracks are in use."""

    def __init__(self) -> None:
        began = time.perf_counter()
        _run(_AT_THE_START)
        if time.perf_counter() - began > COLD:
            _run([_marionettes])
            gc.collect()  # compiling leaves much behind
        self._thread = threading.Thread(target=_marionettes, daemon=True)

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    def see(self, studio: Studio) -> None:
        if self._thread.ident is None and (
            studio.host.seat.tab == TRACKS_TAB or studio.engine.tracks.mixer.tracks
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
