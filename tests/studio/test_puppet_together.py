"""Several puppet tracks in one pair of imperfect hands, and a walk through the real interface."""

import math

import numpy as np
import pytest

from tests.support import puppets, studios
from tools import puppetry
from tools.puppetry import add_track
from vrcanvas import save
from vrcanvas.controls import space
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import posed

NONE = (0.0, 0.0, 0.0)
TOGETHER = ("Glove puppet", "Face", "Left arm")


def turned(hands, name):
    """A part's own turn from at ease, as a rotation vector in degrees."""
    index = puppets.rig(hands).doll.targets[name][0][0]
    now = hands.seen.pose_of(hands.seat.performer)[0].rotations[index].tolist()
    ease = puppets.rig(hands).doll.pose[index, :4].tolist()
    return np.degrees(space.to_vector(space.multiply(now, space.inverse(ease))))


@pytest.mark.parametrize("order", [TOGETHER, TOGETHER[::-1]])
def test_one_person_plays_mouth_eyes_head_and_an_arm_in_one_take(tmp_path, order):
    save(posed("avatar", avatar.skeleton(), avatar.skeleton().rest), tmp_path / "avatar.bvh")
    hands = studios.started("ray", tmp_path, [tmp_path / "avatar.bvh"], puppets.wobble())
    for name in order:
        add_track(hands, name)
    assert puppets.armed_names(hands) == list(order)
    puppetry.play(hands, puppetry.still, 0.1)
    puppetry.press_record(hands)
    hands.head = hands.head._replace(rotation=space.about(space.UP, math.radians(-30)))
    puppetry.hold(hands, "right", (0, 0, 40), NONE, trigger=1.0)
    puppetry.hold(hands, "left", (60, 0, 0), NONE)
    hands.wait(2.5)
    played = [
        ("Jaw", 0),
        ("LeftEye", 2),
        ("Neck", 2),
        ("left upper arm", 0),
        ("right upper arm", 0),
    ]
    angles = [turned(hands, name)[axis] for name, axis in played]
    assert angles == pytest.approx([31.5, -18, 40, -60, 0], abs=2.5)
    puppetry.press_record(hands)
    puppetry.let_go(hands)
    hands.settle()
    assert all(puppets.take(hands, name) for name in order)


def test_a_vrm_talks_without_blinking_and_blinks_without_smiling(tmp_path):
    hands = puppets.imperfect(tmp_path, "vrm")
    for name in TOGETHER:
        puppets.add_still_track(hands, name)
    shapes = puppets.rig(hands).doll.shapes
    for pulled, shape in (("right", "a"), ("left", "blink")):
        for side in ("left", "right"):
            puppetry.hold(hands, side, NONE, NONE, trigger=float(side == pulled))
        hands.wait(0.7)
        assert hands.seen.pose_of(hands.seat.performer)[1] == pytest.approx(shapes[shape], abs=0.05)


def test_tracks_that_must_have_the_same_control_or_part_still_disarm_each_other(ray):
    for name, armed in (
        ("Legs", ["Legs"]),
        ("Finger walk", ["Finger walk"]),
        ("Legs", ["Legs"]),
        ("Left arm", ["Left arm"]),
        ("Glove puppet", ["Left arm", "Glove puppet"]),
        ("Face", ["Left arm", "Glove puppet", "Face"]),
    ):
        add_track(ray, name)
        assert [name.removesuffix(" 2") for name in puppets.armed_names(ray)] == armed


@pytest.mark.filterwarnings("ignore:.*as BVH cannot hold them")
@pytest.mark.parametrize("body", [None, "knight"])
def test_a_recorded_walk_is_exported_with_still_toes(tmp_path, checker, body):
    hands = puppets.imperfect(tmp_path, body)
    add_track(hands, "Legs")
    puppetry.play(hands, puppetry.still, 0.1)
    puppetry.press_record(hands)
    puppetry.play(hands, puppetry.still, 2)
    puppets.play_imperfectly(hands, puppetry.walking(3.6), 3.6, seed=1)
    puppetry.press_record(hands)
    puppetry.let_go(hands)
    hands.settle()
    hands.click("keep")
    made = hands.workspace.last_made
    save(made, tmp_path / "walk.bvh")
    motion = checker.read(tmp_path / "walk.bvh", 0.01)
    assert made.root[0, 1] - made.root[-1, 1] > 3 * made.skeleton.anatomy.leg_length
    assert checker.slide(motion) < 0.1


def test_a_hand_shows_in_the_legs_in_the_frame_in_which_it_moves(tmp_path):
    hands = puppets.imperfect(tmp_path)
    add_track(hands, "Legs")
    puppetry.play(hands, puppetry.still, 0.3)
    raised = {"left": ((60, 0, 0), (0, 0, 0.1)), "right": (NONE, NONE)}
    puppetry.play(hands, lambda _, side: raised[side], 1e-3)
    assert turned(hands, "LeftUpLeg")[0] < -20
