from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vrcanvas.motion import anatomy_search
from vrcanvas.motion.joint_tree import JointTree

NAMES = ["idle", "walk", "run", "turn", "jump", "wave"]


def track(clip, name):
    return clip.world_positions()[:, clip.skeleton.names.index(name)]


@pytest.mark.parametrize("name", NAMES)
def test_each_shifts_its_weight_and_moves_spine_and_arms(clips, name):
    clip = clips[name]
    for joint in ("Hips", "Spine1", "Head", "LeftArm", "RightForeArm"):
        turns = Rotation.from_quat(clip.rotations[:, clip.skeleton.names.index(joint)])
        assert np.degrees((turns[0].inv() * turns).magnitude().max()) > 2, joint
    between_feet = (track(clip, "LeftFoot") + track(clip, "RightFoot")) / 2
    assert np.ptp(track(clip, "Hips") - between_feet, axis=0)[:2].max() > 0.04


@pytest.mark.parametrize("name", NAMES)
def test_feet_stay_on_the_floor_and_out_of_it(clips, name):
    clip = clips[name]
    assert clip.points()[..., 2].min() > -0.005
    for toe in (track(clip, "LeftToe"), track(clip, "RightToe")):
        planted = np.abs(toe[:, 2] - 0.02) < 0.0002
        speeds = np.linalg.norm(np.diff(toe, axis=0), axis=1)[planted[1:] & planted[:-1]] * clip.fps
        assert len(speeds) > 10 and np.percentile(speeds, 90) < 0.02


def test_each_does_what_its_name_says(clips):
    assert list(clips)[:6] == NAMES
    speeds = {
        name: np.linalg.norm(c.root[-1] - c.root[0]) / c.duration for name, c in clips.items()
    }
    assert speeds["idle"] < 0.01 and 1.1 < speeds["walk"] < 1.5 and speeds["run"] > 2.5
    lowest = {name: clip.points()[..., 2].min(axis=1).max() for name, clip in clips.items()}
    assert lowest["walk"] < 0.025 and lowest["run"] > 0.04 and lowest["jump"] > 0.25
    heading = np.degrees(clips["turn"].skeleton.anatomy.heading(clips["turn"].points()))
    assert heading[-1] - heading[0] == pytest.approx(90, abs=3)
    assert (track(clips["wave"], "RightHand") - track(clips["wave"], "Head"))[:, 2].max() > 0
    for name in ("idle", "walk", "run"):
        assert np.allclose(clips[name].rotations[0], clips[name].rotations[-1], atol=0.01), (
            "it loops"
        )


def test_anatomy_is_found_without_names(clips):
    named = clips["walk"].skeleton
    nameless = replace(named, names=[f"j{index}" for index in range(len(named.names))])
    found = nameless.anatomy
    assert [named.names[j] for j in found.legs[0][:3]] == ["LeftUpLeg", "LeftLeg", "LeftFoot"]
    assert [named.names[j] for j in found.arms[1][:3]] == ["RightArm", "RightForeArm", "RightHand"]
    assert found.stature == pytest.approx(1.75, abs=0.05)
    assert anatomy_search.find(JointTree(["a", "b"], [-1, 0], np.eye(3)[:2]), {}) is None
