"""A character's offsets in the Inspector, and tracked bodies on a character's own mesh."""

import math

import numpy as np
import pytest

import vrcanvas
from tests.support import stout, studios
from tests.support.deliveries import paused_at
from tests.support.studios import document, one_step, shown
from vrcanvas.app.instruments import INSTALLED
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.signals import BodyPose
from vrcanvas.document import database
from vrcanvas.engine import delivery
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.deferred_act import with_bearing
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.records import CLIPS
from vrcanvas.motion import quaternions, soles
from vrcanvas.motion.bearing import Bearing
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import posed


@pytest.fixture
def hero(tmp_path, monkeypatch, clips):
    """Its file, with two clips of its own."""
    monkeypatch.chdir(tmp_path)
    delivery.save(
        [clips["idle"][:9], clips["wave"][:9]], tmp_path / "hero.glb", onto=stout.character()
    )
    return tmp_path / "hero.glb"


def pose_shown(hands):
    pose, _ = hands.seen.pose_of(hands.seat.performer)
    return posed("shown", shown(hands).act.clip.skeleton, pose)


def span(hands, limbs):
    hands.settle()
    paused_at(hands, 0.5)
    pose = pose_shown(hands)
    left, right = pose.points()[0, [limb.end for limb in getattr(pose.skeleton.anatomy, limbs)]]
    return np.linalg.norm(left - right)


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_offsets_show_are_undone_and_are_kept(hero, clips, tmp_path, style):
    vrcanvas.save(clips["idle"], tmp_path / "mocap.bvh")
    with studios.live(style, [hero, tmp_path / "mocap.bvh"]) as hands:
        hands.choose("wave")
        hands.tab("clips")
        hands.click("wear")
        hands.choose("mocap")
        hands.click("fold:performer")
        hands.click("fold:offsets")
        wrists, ankles = span(hands, "arms"), span(hands, "legs")
        with one_step(hands):
            hands.slide("offsets-arm_spacing", 0.9)
        hands.slide("offsets-stance", 0.6)
        assert span(hands, "arms") > wrists + 0.2 and span(hands, "legs") > ankles + 0.15

        hands.click("offsets-save")
        hands.click("accept")
        studios.until(hands, lambda: "Saved the map" in studios.notices(hands))
        wanted = vrcanvas.load(hero).skeleton.bearing
        assert np.degrees(wanted) == pytest.approx((36, 9, 0), abs=1)
        database.create(tmp_path / "a.vrcanvas", document(hands).contents(), SCHEMA)
        kept = {
            act.name: act.clip.skeleton.bearing
            for act in database.read(tmp_path / "a.vrcanvas", SCHEMA)[CLIPS].values()
        }
        assert kept["wave"] == kept["idle"] == pytest.approx(wanted, abs=1e-4) and not any(
            kept["mocap"]
        )

        hands.click("offsets-reset")
        assert span(hands, "arms") == pytest.approx(wrists, abs=1e-4)


def test_a_stored_clip_takes_offsets_and_its_soles_without_its_file(hero, tmp_path):
    hands = studios.started("mouse", tmp_path, [hero])
    database.create(tmp_path / "a.vrcanvas", document(hands).contents(), SCHEMA)
    hero.unlink()
    stored = next(iter(database.read(tmp_path / "a.vrcanvas", SCHEMA)[CLIPS].values()))
    changed = with_bearing(stored, Bearing(0.1, 0.2, 0.3))
    assert not changed.is_prepared and changed.clip.skeleton.bearing == (0.1, 0.2, 0.3)
    assert not any(stored.clip.skeleton.bearing)
    assert len(changed.clip.skeleton.skin.joints) == len(stout.character().skeleton.skin.joints)


def test_a_tracked_body_neither_sinks_nor_puts_its_hands_in_its_hips(hero, tmp_path):
    hands, names = studios.started("mouse", tmp_path, [hero]), avatar.skeleton().names
    rotations = np.tile(np.float32([0, 0, 0, 1]), (len(names), 1))
    rotations[names.index("LeftFoot")] = quaternions.about(quaternions.X, 0.6)  # on tiptoe
    rotations[names.index("LeftUpperArm")] = quaternions.about(quaternions.Y, math.radians(105))
    for hips in (0.96, 0.8):  # the second is a sender whose legs are shorter
        for _ in range(3):
            hands.frame(BodyPose("suit", (0.0, 0.0, hips), rotations, ("body",)))
        pose = pose_shown(hands)
        lowest = soles.heights(pose)[0]
        assert lowest.min() == pytest.approx(0, abs=0.002) and (hips < 0.9 or lowest.max() < 0.01)
        wrist, pelvis = pose.points()[0, [pose.skeleton.anatomy.arms[0].end, 0]]
        assert np.linalg.norm((wrist - pelvis)[:2]) > 0.2, "its arm would take it to 10 cm"
    hands.click("fold:performer")
    assert hands.showing("fold:offsets")


def test_a_kept_body_shows_at_once_and_has_its_own_limbs_page(hero, clips, tmp_path):
    vrcanvas.save(clips["walk"], tmp_path / "mocap.bvh")
    hands = studios.started("mouse", tmp_path, [hero, tmp_path / "mocap.bvh"])
    hands.click("wear")
    body, mocap = shown(hands).act.body, max(hands.document[CLIPS])
    hands.scene.casting.assign(hands.seat.performer, SourceChoice(CLIP, mocap))
    fresh = Engine(hands.workspace, INSTALLED)  # as on opening the project, before any job
    assert fresh.step(0.0).poses.bodies == (body.key,)
    hands.click("fold:performer")
    hands.click("kept-limbs")
    assert "Limbs of Hero" in [title.text for title in hands.shown("title")]
