"""Skin that is left behind opens the Limbs page, on which any rig can be mended."""

import json

import numpy as np
import pytest

import vrcanvas
from tests.support import rigs, studios
from tests.support.studios import notices, shown
from tools import guiding, sketching
from vrcanvas.engine import operations
from vrcanvas.engine.records import CLIPS, PERFORMERS
from vrcanvas.formats import limbs

WINGS = {
    "wing.L": rigs.Bone("chest", (0.1, 0.3, 1.4)),
    "tip.L": rigs.Bone("wing.L", (0.3, 0.6, 1.4)),
}


def dressed(style, folder, clips, path, in_a_show=False):
    """A studio in which a walk is played on a character."""
    vrcanvas.save(clips["walk"][:120], folder / "walk.bvh")
    hands = studios.started(style, folder, [path, folder / "walk.bvh"])
    character, performer = min(hands.document[CLIPS]), max(hands.document[PERFORMERS])
    hands.choose("walk")
    hands.point(hands.spot_on("tab:show", 0.5))  # off the list, which previews its clips
    if in_a_show:
        hands.tab("show")
    operations.set_costume(hands.workspace, performer, character)
    hands.settle()
    hands.wait(0.1)
    return hands


def mapped_to_wings(folder):
    path = rigs.write(folder / "hero.gltf", rigs.BODY | WINGS)
    joints = {"left upper arm": "wing.L", "left forearm": "tip.L"}
    limb_map = {"format": "vrcanvas-limbs", "version": 1, "joints": joints}
    path.with_suffix(".limbs").write_text(json.dumps(limb_map))
    return path


def pick(hands, role, joint):
    hands.click(f"role:{role}")
    names = shown(hands).act.clip.skeleton.names
    hands.click(f"pick:{names.index(joint) if joint else 'none'}")


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_an_arm_that_is_left_behind_is_named_and_mended(tmp_path, clips, style):
    hands = dressed(style, tmp_path, clips, mapped_to_wings(tmp_path))
    assert "The skin of hero does not follow the motion at the left upper arm" in notices(hands)
    assert hands.showing("role:left upper arm").on and not hands.showing("role:left thigh").on
    pick(hands, "left upper arm", "upper_arm.L")
    pick(hands, "left forearm", "forearm.L")
    hands.click("accept")
    hands.settle()
    clip = shown(hands).act.clip
    assert clip.points()[:, clip.skeleton.names.index("hand.L"), 2].max() < 1.1
    assert not hands.showing("role:head")
    hands.key("ctrl+z")
    hands.settle()
    clip = shown(hands).act.clip
    assert clip.points()[:, clip.skeleton.names.index("hand.L"), 2].min() > 1.2


def test_nothing_opens_until_a_show_is_over(tmp_path, clips):
    hands = dressed("mouse", tmp_path, clips, mapped_to_wings(tmp_path), in_a_show=True)
    assert "skin" not in notices(hands) and not hands.showing("role:head")
    hands.tab("clips")
    hands.settle()
    assert hands.showing("role:head")


def test_a_limb_is_made_one_bone_and_the_map_keeps_that(tmp_path, clips):
    path = rigs.write(tmp_path / "hero.gltf", "controls")
    hands = studios.started("mouse", tmp_path, [path])
    hands.tab("clips")
    hands.click("limbs")
    for side in ("left", "right"):
        pick(hands, f"{side} shin", None)
    hands.click("accept")
    hands.settle()
    limbs.write(shown(hands).act.clip.skeleton, path.with_suffix(".limbs"))
    for body in (shown(hands).act.clip, vrcanvas.load(path)):
        assert all(leg.is_one_bone for leg in body.skeleton.anatomy.legs)
        assert not body.skeleton.anatomy.arms[0].is_one_bone


@pytest.mark.parametrize("kind", ["flat", "one bone"])
def test_a_sound_rig_walks_with_no_word(tmp_path, clips, kind):
    hands = dressed("mouse", tmp_path, clips, rigs.write(tmp_path / "hero.gltf", kind))
    clip = shown(hands).act.clip
    assert "skin" not in notices(hands) and clip.skeleton.model and clip.frames == 120
    assert np.ptp(clip.root[:, 1]) > 0.5 and rigs.widest_seam(clip) < 1e-3


@pytest.mark.parametrize("kind", ["flat", "one bone"])
def test_a_sketch_swings_its_legs_and_walks_a_path(tmp_path, kind):
    hands = studios.started("touch", tmp_path, [rigs.write(tmp_path / "hero.gltf", kind)])
    hands.use("sketch")
    hands.wait(0.3)
    thigh, left = "thigh.L" if kind == "flat" else "leg.L", np.array([1.0, 0.0, 0.0])
    sketching.arrow(hands, sketching.arc(hands, thigh, left, 28, -28), left, double=True)
    hands.wait(1.0)
    sketching.path(hands, np.column_stack([np.zeros(30), np.linspace(0, -2, 30)]))
    hands.click("keep")
    hands.settle()
    clip = hands.workspace.last_made
    ankle = clip.points()[:, clip.skeleton.anatomy.legs[0].end] - clip.root
    assert np.ptp(ankle[:, 1]) > 0.3 and np.ptp(clip.root[:, 1]) > 1.5
    assert rigs.widest_seam(clip) < 1e-3


@pytest.mark.parametrize("kind", ["flat", "one bone"])
def test_a_guided_limb_goes_with_the_hand(tmp_path, clips, kind):
    hands = dressed("ray", tmp_path, clips, rigs.write(tmp_path / "hero.gltf", kind))
    hands.use("guide")
    hands.click("guide:author")
    hands.wait(2.2)
    hands.click("guide:slow")
    guiding.pinch(hands, "left arm")
    before = guiding.limb_at(hands, "left arm")
    guiding.draw_out(hands, [(0.0, -0.3, 0.3)])
    hands.frame()
    clip = shown(hands).act.clip
    assert clip.skeleton.model and guiding.limb_at(hands, "left arm")[2] > before[2] + 0.02
    assert rigs.widest_seam(clip) < 0.01
