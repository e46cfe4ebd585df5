"""Run each kernel that playing and posing a shot uses, so that no frame compiles one."""

from vrcanvas.engine.act import prepare
from vrcanvas.engine.shots import aims, limbs
from vrcanvas.engine.shots.curves import Curves, KeyedChannel, Trait
from vrcanvas.engine.shots.key_layer import KeyLane
from vrcanvas.engine.shots.lanes import KEYS, ShotLane
from vrcanvas.engine.tracks import mix, takes
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.motion import full_body
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed


def warm_up() -> None:
    skeleton = figure.skeleton()
    rig = rig_for(prepare(posed("rest", skeleton, skeleton.rest)))
    pose, morphs = mix.at_ease(rig)
    mix.MixedTake(rig, takes.of_clip(0, rig.act.clip)).lay(0.0, pose, morphs)
    curves = Curves([(0, KeyedChannel(0, Trait(limbs.HIPS, "turn z"), value=1.0))])
    KeyLane(rig, ShotLane(0, "", KEYS, 0.0), curves).lay(0.0, pose, morphs)
    aims.reach(rig, pose, limbs.by_name(rig)["left hand"], (2.0, 0.0, 1.0), 0.5)
    full_body.warm_up(rig.act.clip)
