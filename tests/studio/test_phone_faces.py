"""A phone's face on the stage: over a clip and a puppet, lost, recorded and replayed."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import gltf, osc, vrm
from tests.support.phones import ifacialmocap, live_link, with_a_phone
from tests.support.studios import ever_said, notices, started
from tools.puppetry import add_track
from vrcanvas.cli.main import main
from vrcanvas.controls.signals import Tracker


def head_yaw(hands, performer=0):
    """Degrees to their left, against the chest, if their joints are unturned at rest."""
    key = hands.seen.performers[performer]
    skeleton, (pose, _) = osc.skeleton_of(hands.studio, key), hands.seen.pose_of(key)
    line, turn = skeleton.line_to(skeleton.anatomy.head), Rotation.identity()
    for joint in line[line.index(skeleton.anatomy.trunk[-1]) + 1 :]:
        turn *= Rotation.from_quat(pose.rotations[joint])
    return turn.as_euler("ZXY", degrees=True)[0]


def morph(hands, name):
    key = hands.seen.performers[0]
    names = [channel.name for channel in osc.skeleton_of(hands.studio, key).morphs]
    return hands.seen.pose_of(key)[1][names.index(name)]


def looking(hands, degrees):
    """From now on, with no socket."""
    frame, head = hands.frame, Tracker("face 1/head", None, tuple(osc.about("z", degrees).tolist()))
    hands.frame = lambda *events: frame(head, *events)
    hands.wait(0.4)
    return frame


def test_the_body_walks_on_exactly_as_it_would_have(tmp_path):
    plain, played = started("mouse", tmp_path), started("mouse", tmp_path)
    looking(played, 30)
    plain.wait(0.4)
    (before, _), (after, _) = (h.seen.pose_of(h.seat.performer) for h in (plain, played))
    changed = np.flatnonzero((before.rotations != after.rotations).any(axis=1))
    assert {*changed} <= {*osc.skeleton_of(plain.studio, plain.seat.performer).anatomy.neck}
    assert (before.root == after.root).all() and not osc.driven(played)
    assert head_yaw(played) == pytest.approx(30, abs=0.1)


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_the_faces_tab_mirrors_centres_and_hands_over(tmp_path, style):
    hands = started(style, tmp_path)
    hands.click("add-performer")
    looking(hands, 30)
    for name in ("gear", "gear:faces", "face-mirror:face 1"):
        hands.click(name)
    assert head_yaw(hands) == pytest.approx(-30, abs=0.1)
    hands.click("face-of:face 1:2")
    assert head_yaw(hands, 1) == pytest.approx(-30, abs=0.1)
    first = hands.seen.performers[0]
    clip, time = hands.scene.stage.shown[first].act.clip, hands.scene.stage.shown[first].time
    own = clip.sampled(np.array([time * clip.fps])).rotations[0, 1:]
    assert hands.seen.pose_of(first)[0].rotations[1:] == pytest.approx(own, abs=1e-6)
    hands.click("face-ahead:face 1")
    assert head_yaw(hands, 1) == pytest.approx(0, abs=0.1)


def test_a_face_goes_over_a_puppet_and_eases_out_when_it_is_lost(tmp_path):
    hands = started("ray", tmp_path)
    add_track(hands, "Arms")
    hands.frame = looking(hands, 40)
    yaws = [(hands.frame(), head_yaw(hands))[1] for _ in range(90)]
    assert yaws[0] == pytest.approx(40, abs=0.1) and abs(yaws[-1]) < 1
    assert np.abs(np.diff(yaws)).max() < 8 and "face 1 is lost" in notices(hands)


def test_a_stage_track_records_a_face_and_plays_it_back_over_the_phone(tmp_path):
    with with_a_phone(paths=[gltf.write(tmp_path / "a.vrm", vrm.avatar(0))]) as hands:
        hands.gear = lambda: [live_link((0.5, 0, 0), jawOpen=0.8)]
        add_track(hands, "stage")
        hands.click("record")
        hands.wait(3)
        hands.click("record")
        hands.gear = lambda: [live_link()]
        hands.settle()
        hands.wait(0.2)
        assert head_yaw(hands) == pytest.approx(np.degrees(0.5), abs=0.1)
        assert morph(hands, "aa") == pytest.approx(1)


def test_a_face_shows_in_the_next_frame_is_recorded_as_a_clip_and_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with with_a_phone(record=tmp_path / "a.input") as hands:
        hands.gear = lambda: [ifacialmocap()]
        hands.wait(0.4)
        hands.click("record")
        hands.gear = lambda: [ifacialmocap(), ifacialmocap((0, 35, 0))]
        hands.frame()
        assert head_yaw(hands) == pytest.approx(-35, abs=0.1)
        hands.wait(0.3)
        hands.click("record")
        hands.settle()
        assert "face 1 drives performer 1" in ever_said(hands)
        vrcanvas.save(take := hands.workspace.last_made, "take.bvh")
    head = take.rotations[-1, take.skeleton.anatomy.head]
    assert Rotation.from_quat(head).as_rotvec(degrees=True)[2] < -20
    assert main(["replay", "a.input", "-o", "again.bvh"]) == 0
    assert (tmp_path / "again.bvh").read_bytes() == (tmp_path / "take.bvh").read_bytes()
