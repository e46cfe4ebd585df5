"""Runs each of the puppet's kernels once, so that no frame has to compile one."""

from vrcanvas.engine.act import prepare
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.puppet.legs import DollLegs
from vrcanvas.instruments.puppet.walking import Walker
from vrcanvas.motion import slots
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed


def run_kernels() -> None:
    skeleton = figure.skeleton()
    doll = rig_for(prepare(posed("rest", skeleton, skeleton.rest))).doll
    Walker(doll).step(doll.pose, 0.0, 0.0, Ground().height, False)
    world = slots.in_world(skeleton.parents, doll.pose)
    DollLegs(doll).move_ankles(doll.pose.copy(), world, [(0.0, 0.0, 0.01)] * len(doll.feet))
