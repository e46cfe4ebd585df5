"""The stack, against scipy's rotations."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from vrcanvas.engine.act import prepare
from vrcanvas.engine.layers import ClipLayer, stack
from vrcanvas.engine.tracks import mix, takes
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.instruments.marionette.toys import TOYS
from vrcanvas.motion import builtin, slots
from vrcanvas.motion.stance import Stance


@pytest.fixture(scope="module")
def acts():
    return {clip.name: prepare(clip) for clip in builtin.clips()[:6]}


def between(under, over, weight):
    pairs = zip(under, over, strict=True)
    return Rotation.concatenate([Slerp([0, 1], Rotation.from_quat(pair))(weight) for pair in pairs])


def degrees_apart(ours, theirs):
    return np.degrees((Rotation.from_quat(ours) * theirs.inv()).magnitude()).max()


def test_a_whole_layer_hides_all_beneath_it(acts):
    walk, wave = ClipLayer(acts["walk"], 0.3), ClipLayer(acts["wave"], 1.0, Stance(1, 2, 3))
    assert stack([walk]) is walk
    assert stack([walk, wave._replace(weight=0.5), wave]) is wave


@pytest.mark.parametrize("seed", range(8))
def test_a_weighted_layer_turns_each_joint_part_of_the_way(acts, seed):
    dice = np.random.default_rng(seed)
    under, over = (
        ClipLayer(acts[name], dice.uniform(0, 1), Stance(*dice.uniform(-1, 1, 3)))
        for name in dice.choice(list(acts), 2, replace=False)
    )
    weight = dice.uniform(0.05, 0.95)
    low, high, got = under.pose(), over.pose(), stack([under, over._replace(weight=weight)]).pose()
    expected = between(low.rotations[0], high.rotations[0], weight)
    assert degrees_apart(got.rotations[0], expected) < 0.05
    assert got.root == pytest.approx(low.root + weight * (high.root - low.root), abs=1e-5)


@pytest.mark.parametrize("weight", [0.4, 1.0])
def test_a_take_moves_only_its_part_of_whatever_lies_beneath(acts, weight):
    rig, walk = rig_for(acts["idle"]), ClipLayer(acts["walk"], 0.4)
    pose, morphs = mix.at_ease(rig)
    mix.MixedTake(rig, takes.of_clip(1, walk.pose())).lay(0.0, pose, morphs)
    wave = mix.MixedTake(rig, takes.of_clip(2, acts["wave"].clip), "upper body")
    wave.lay(1.0, pose, morphs, weight)
    got, inside = pose[:, slots.TURN], rig.parts["upper body"]
    under, over = walk.pose().rotations[0], ClipLayer(acts["wave"], 1.0).pose().rotations[0]
    assert degrees_apart(got[~inside], Rotation.from_quat(under[~inside])) < 0.05
    assert degrees_apart(got[inside], between(under[inside], over[inside], weight)) < 0.05
    assert degrees_apart(got[inside], Rotation.from_quat(under[inside])) > 20


def test_a_layer_for_another_body_replaces_it_whatever_its_weight(acts):
    toy = ClipLayer(next(iter(TOYS.values()))(), weight=0.3)
    assert stack([ClipLayer(acts["walk"]), toy]).act is toy.act
