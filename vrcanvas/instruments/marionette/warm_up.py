"""Runs each of the marionette's kernels once, so that no frame has to compile one."""

from vrcanvas.engine.act import prepare
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.marionette import model, usual
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.instruments.marionette.world import World
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.stance import Stance


def run_kernels() -> None:
    skeleton = figure.skeleton()
    rig = rig_for(prepare(posed("rest", skeleton, skeleton.rest)))
    armature = armature_for(rig)
    marionette = Marionette(1, armature, Stance())
    marionette.strings = usual.strings_of(armature)
    built = model.build({1: model.Hung(armature, Stance(), marionette.ties(set()))}, {})
    world = World(built, {1: armature}, None)
    marionette.aim(world, {}, 0.01)
    world.step(0.01, (1, 0, (0.0, 0.0, 1.0)), {1: (marionette.lead(marionette.pose(world)), 1.0)})
