"""Performers who blink, breathe, shift their weight and look at things by themselves."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.support import deliveries, gltf, needs, puppets, rigs, shots, shows, vrm
from tests.support.studios import one_step, started
from tools import puppetry, shooting
from vrcanvas.app.baking import Baking
from vrcanvas.controls.parameters import SHOT
from vrcanvas.engine import operations, scenery
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.shots.lanes import HOLD, LOOK, AimPoint
from vrcanvas.motion import kinematics
from vrcanvas.motion.stance import Stance

TIMES = np.arange(0, 14, 0.1)


def with_an_avatar(folder, style="mouse", performers=1):
    path = gltf.write(folder / "avatar.vrm", vrm.avatar(1))
    return shots.on_the_shot_tab(folder, style, [path], performers)


def life(hands, name, who=0):
    return f"/performer/{hands.cast[who]}/life/{name}"


def nod(time, side):
    return (12 * np.sin(3 * time), 0.0, 20 * np.sin(time)), (0.0, 0.0, 0.0)


def with_a_played_head(folder, paths):
    hands = started("ray", folder, paths, puppets.wobble())
    hands.cast = list(hands.seen.performers)
    puppetry.add_track(hands, "Head" if "Fox" in str(paths) else "Glove puppet")
    puppetry.record(hands, puppets.unsteady(nod, 1), 0.6)
    return hands


def points(hands, frames):
    poses = (frame.pose_of(hands.cast[0], sprung=False)[0] for frame in frames)
    like = shots.rig_of(hands).act.clip
    return like.with_frames(*map(np.array, zip(*poses, strict=True))).points()


@pytest.mark.parametrize("body", [None, "KayKit_Knight.glb", "Godette.vrm", "Fox.glb"])
def test_a_puppet_whose_head_alone_is_played_stirs_on_still_feet(tmp_path, body):
    hands = with_a_played_head(tmp_path, [needs.shared() / "data/gltf" / body] if body else [])
    anatomy = shots.rig_of(hands).act.clip.skeleton.anatomy
    alive = points(hands, deliveries.frames_at(hands, TIMES + 1))
    travel = np.linalg.norm(np.ptp(alive, axis=0), axis=1) / anatomy.leg_length
    assert 0.02 < travel[anatomy.pelvis] < 0.08
    assert max(travel[foot.ball] for foot in anatomy.feet) < 0.002
    assert np.linalg.norm(np.diff(alive, 2, axis=0), axis=2).max() / 0.1**2 < 0.8  # m/s²
    backwards = points(hands, deliveries.frames_at(hands, TIMES[::-1] + 1))
    assert np.abs(backwards[::-1] - alive).max() < 1e-6
    with one_step(hands):
        hands.click("alive")
    assert np.ptp(points(hands, deliveries.frames_at(hands, TIMES + 1)), axis=0).max() < 1e-6


def test_legs_that_are_played_are_left_as_the_hands_have_them(tmp_path):
    hands = puppets.imperfect(tmp_path, "robot")
    hands.cast = list(hands.seen.performers)
    puppetry.add_track(hands, "Legs")
    puppetry.record(hands, puppets.unsteady(puppetry.walking(1.5), 2), 1.5)
    anatomy, times = shots.rig_of(hands).act.clip.skeleton.anatomy, TIMES[:40]
    alive = points(hands, deliveries.frames_at(hands, times))
    hands.click("alive")
    change = np.abs(points(hands, deliveries.frames_at(hands, times)) - alive).max(axis=(0, 2))
    assert change[[joint for leg in anatomy.legs for joint in leg.chain]].max() < 1e-6
    assert change[anatomy.head] > 0.002


def blink_of(frame, hands, who=0):
    names = [morph.name for morph in hands.scene.stage.act_of(hands.cast[who]).clip.skeleton.morphs]
    return frame.pose_of(hands.cast[who])[1][len(names) - 1 - names[::-1].index("blink")]


def test_an_export_and_a_flattened_clip_blink_and_breathe_as_the_stage_does(tmp_path):
    hands = with_an_avatar(tmp_path, "ray")
    puppetry.add_track(hands, "Glove puppet")
    puppetry.record(hands, nod, 5.0)
    baked = list(Baking(deliveries.stage_state(hands)).frames(20, 4.5))
    shown = deliveries.frames_at(hands, np.arange(len(baked)) / 20)
    assert np.abs(points(hands, baked) - points(hands, shown)).max() < 1e-5
    lids = np.array([[blink_of(frame, hands) for frame in frames] for frames in (baked, shown)])
    assert lids[0] == pytest.approx(lids[1], abs=1e-4)
    assert lids.max() > 0.9 and np.mean(lids > 0) < 0.2
    hands.click("keep")
    flat = hands.document[CLIPS][max(hands.document[CLIPS])].clip
    assert np.abs(flat.points()[::3][: len(shown)] - points(hands, shown)).max() < 1e-4


def test_a_live_puppet_breathes_on_through_a_pause_and_a_jump(tmp_path):
    hands = with_an_avatar(tmp_path, "ray")
    puppetry.add_track(hands, "Glove puppet")
    hands.scene.transport.playing, frames = False, []
    for count in range(240):
        if count == 120:
            hands.scene.transport.seek(9.0)
        hands.frame()
        frames.append(hands.seen)
    chest = points(hands, frames)[:, shots.joint_index(hands, "head")]
    assert np.ptp(chest, axis=0).max() > 0.003 > 3 * np.abs(np.diff(chest, axis=0)).max()


def test_what_they_hold_goes_with_their_hand(tmp_path):
    hands = shots.on_the_shot_tab(tmp_path)
    prop = operations.add_prop(hands.workspace, scenery.built_in("staff"))
    shots.put_aim(hands, HOLD, 0.0, 20.0, key=prop, limb="right hand")
    hands.click("alive")
    frames = deliveries.frames_at(hands, TIMES + 1)
    hand = shots.joint_index(hands, "right hand")
    wrists = np.array([frame.joints_of(hands.cast[0])[hand] for frame in frames])
    gaps = np.linalg.norm([frame.carried[prop].position for frame in frames] - wrists, axis=1)
    assert np.ptp(wrists, axis=0).max() > 0.01 and np.ptp(gaps) < 1e-4


def miss(hands, frame, target, who=0):
    """Degrees between the avatar's asked gaze and a point, worked out from the frame alone."""
    key = hands.cast[who]
    skeleton = hands.scene.stage.act_of(key).clip.skeleton
    poses, head = frame.poses, skeleton.anatomy.head
    index = frame.performers.index(key)
    given = (
        poses.offsets[poses.rows(index)],
        poses.roots[index],
        poses.rotations[poses.rows(index)],
    )
    _, turns = kinematics.world_transforms(skeleton.parents, *(part[None] for part in given))
    facing = (
        Rotation.from_quat(turns[0, head]) * Rotation.from_quat(skeleton.rest_turns[head]).inv()
    )
    left, up = frame.pose_of(key)[1][-2:]
    gaze = facing.apply(Rotation.from_euler("ZX", [left, -up]).apply((0, -1, 0)))
    way = np.subtract(target, frame.joints_of(key)[head] + facing.apply((0, -0.06, 0.07)))
    return np.degrees(np.arccos(gaze @ way / np.linalg.norm(way)))


@pytest.mark.parametrize("is_a_puppet", [False, True])
def test_eyes_go_to_the_camera_a_point_and_another_performer(tmp_path, is_a_puppet):
    hands = with_an_avatar(tmp_path, performers=2)
    first, second = hands.cast
    for key, mark in ((first, Stance()), (second, Stance(2.0, -0.5))):
        operations.move_mark(hands.workspace, key, mark)
    shooting.choose(hands, first)
    if is_a_puppet:
        puppetry.add_track(hands, "Glove puppet")
        shows.tell(hands, "/performer/1/life/glances", 0)
    hands.workspace.set_value(SHOT[0], 25.0)
    hands.wait(0.1)
    camera = hands.seen.camera.placement.position
    assert miss(hands, hands.seen, camera) > 15
    hands.click(life(hands, "eyes"))
    hands.click(f"{life(hands, 'eyes')}:camera")
    hands.wait(0.5)
    assert miss(hands, hands.seen, camera) < 1
    baked = next(Baking(deliveries.stage_state(hands)).frames(30))
    assert miss(hands, baked, camera) < 1

    shows.tell(hands, "/performer/1/life/eyes", "point")
    hands.enter("value:place x", "-2")
    hands.wait(0.5)
    assert miss(hands, hands.seen, (-2, -4, 1.5)) < 1

    shows.tell(hands, "/performer/1/life/head", 1)
    shows.tell(hands, "/performer/1/life/eyes", "performer")
    hands.wait(0.5)
    head = hands.scene.stage.act_of(second).clip.skeleton.anatomy.head
    assert miss(hands, hands.seen, hands.seen.joints_of(second)[head]) < 1


def test_a_look_in_a_shot_turns_the_eyes_as_far_as_the_head_falls_short(tmp_path):
    hands, spot = with_an_avatar(tmp_path), (0.3, -0.3, 0.0)
    shots.put_aim(hands, LOOK, 0.0, 2.0, target=AimPoint(place=spot))
    frame = shots.show(hands, 1.0)
    assert miss(hands, frame, spot) < 1 and frame.pose_of(hands.cast[0])[1][-1] < -0.2


def test_eye_joints_of_any_rig_turn_and_a_body_with_none_turns_its_head(tmp_path):
    eyes = {"eye.L": rigs.Bone("head", (0.03, -0.08, 1.65), (0.03, -0.11, 1.65), 0.01)}
    for name, bones, turning in (
        ("eyed", rigs.BODY | eyes, "eye"),
        ("bare", rigs.BODY, "head"),
    ):
        rigs.write(tmp_path / f"{name}.gltf", bones)
        hands = shots.on_the_shot_tab(tmp_path, paths=[tmp_path / f"{name}.gltf"])
        operations.move_mark(hands.workspace, hands.cast[0], Stance())
        hands.frame()
        skeleton = hands.scene.stage.act_of(hands.cast[0]).clip.skeleton
        before = hands.seen.pose_of(hands.cast[0])[0].rotations
        hands.workspace.set_value(SHOT[0], 25.0)
        shows.tell(hands, "/performer/1/life/eyes", "camera")
        hands.wait(0.6)
        after = hands.seen.pose_of(hands.cast[0])[0].rotations
        turns = np.degrees(
            (Rotation.from_quat(before).inv() * Rotation.from_quat(after)).magnitude()
        )
        assert skeleton.names[turns.argmax()].startswith(turning) and 8 < turns.max() < 30
