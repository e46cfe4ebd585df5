"""Rigs of every kind find their limbs, and their skin follows whatever moves those."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import marionettes, puppets, rigs
from tools import puppetry
from vrcanvas.controls import space
from vrcanvas.engine import delivery, stored_clips
from vrcanvas.engine.act import prepare
from vrcanvas.engine.tracks import mix, takes
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.errors import UserError
from vrcanvas.instruments.marionette.armature import armature_of
from vrcanvas.instruments.puppet.channels import Playing
from vrcanvas.instruments.puppet.grip import Held
from vrcanvas.instruments.puppet.puppeteer import Puppeteer
from vrcanvas.instruments.puppet.walking import Walker
from vrcanvas.motion import handles, layering, naming, skin_check, slots
from vrcanvas.motion.conform import conform
from vrcanvas.motion.followers import brought_along

JOINTED = [kind for kind in rigs.KINDS if kind != "one bone"]
SHUT = 2e-4  # metres


@pytest.fixture(scope="module")
def bodies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rigs")
    return {kind: vrcanvas.load(rigs.write(folder / f"{kind}.gltf", kind)) for kind in rigs.KINDS}


@pytest.fixture(scope="module")
def walk(clips):
    return clips["walk"][:150].at_rate(30)


def walked(walk, body, **options):
    return conform(walk, replace(body, fps=walk.fps), **options)


def roles_of(skeleton):
    roles = skeleton.anatomy.roles().items()
    return {role: skeleton.names[joint] for role, joint in roles if joint < len(skeleton.names)}


@pytest.mark.parametrize("kind", JOINTED)
def test_a_body_walks_the_same_however_it_is_rigged(bodies, walk, kind):
    plain, result = (walked(walk, bodies[name], lock_feet=False) for name in ("plain", kind))
    assert np.abs(rigs.skin_of(result) - rigs.skin_of(plain)).max() < 0.005
    locked = walked(walk, bodies[kind])
    assert rigs.widest_seam(locked) < SHUT and skin_check.left_behind(locked) == []
    assert np.abs(rigs.skin_of(locked)[:, :, 2].min(axis=1)).max() < 0.018


@pytest.mark.parametrize("kind", ["plain", "loose feet", "loose limbs", "controls", "one bone"])
def test_limbs_and_the_head_are_found_with_no_names(bodies, tmp_path, kind):
    numbers = {name: f"j{number}" for number, name in enumerate(rigs.sided(rigs.KINDS[kind]))}
    unnamed = vrcanvas.load(rigs.write(tmp_path / "a.gltf", kind, numbers.get)).skeleton
    named = roles_of(bodies[kind].skeleton)
    assert named["head"] == "head" and not any("ORG" in name for name in named.values())
    assert roles_of(unnamed) == {role: numbers[name] for role, name in named.items()}


def test_a_body_with_no_head_joint_does_not_take_a_shoulder_for_one(tmp_path):
    bones = {name: bone for name, bone in rigs.BODY.items() if name not in ("neck", "head", "bun")}
    bones["pad.L"] = rigs.Bone("chest", (0.15, 0, 1.5), (0.25, 0, 1.55))
    skeleton = vrcanvas.load(rigs.write(tmp_path / "a.gltf", bones)).skeleton
    assert skeleton.anatomy.head is None and replace(skeleton, model=None).anatomy.head is None


@pytest.mark.parametrize(
    "names",
    [
        "lShldrBend lForearmBend lHand lThighBend lShin lFoot",
        "arm_stretch.l forearm_stretch.l hand.l thigh_stretch.l leg_stretch.l foot.l",
        "upperarm01.L lowerarm01.L wrist.L upperleg01.L lowerleg01.L foot.L",
        "L_armUpper_bind_JNT L_armLower_bind_JNT L_hand_bind_JNT L_legUpper_JNT L_legLower L_foot",
        "左腕 左ひじ 左手首 左足 左ひざ 左足首",
    ],
)
def test_more_tools_names_are_known(names):
    found = naming.roles(["root", *names.split()], [-1, 0, 1, 2, 0, 4, 5])
    parts = [part for parts in naming.LIMBS.values() for part in parts]
    assert found == {f"left {part}": joint for joint, part in enumerate(parts, start=1)}


def test_limbs_of_one_bone_point_where_whole_limbs_do_and_stay_above_the_floor(bodies, walk):
    result = walked(walk, bodies["one bone"], lock_feet=False)
    ours, theirs = result.skeleton.anatomy, walk.skeleton.anatomy
    for limb, other in zip(ours.legs + ours.arms, theirs.legs + theirs.arms, strict=True):
        a, b = (
            clip.points()[:, each.end] - clip.points()[:, each.upper]
            for clip, each in ((result, limb), (walk, other))
        )
        assert limb.is_one_bone and np.abs(np.cross(a, b)).max() < 1e-3
    ends = result.points()[:, [leg.end for leg in ours.legs], 2]
    assert -0.01 < ends.min() < 0.02 and ours.leg_length == pytest.approx(0.6, abs=0.01)
    back = conform(result, walk)
    assert np.isfinite(back.points()).all() and np.ptp(back.root[:, 1]) > 1


@pytest.mark.parametrize(
    "turned", [{"spine": (0, 0.5, 0.3), "thigh.L": (1, 0, 0)}, {"hips": (2, 0, 1)}]
)
def test_a_character_saved_in_the_middle_of_a_motion_walks_from_its_bind_pose(
    bodies, walk, tmp_path, turned
):
    body = vrcanvas.load(rigs.write(tmp_path / "a.gltf", "plain", turned=turned))
    ours, plain = (rigs.skin_of(walked(walk, each)) for each in (body, bodies["plain"]))
    assert np.abs(ours - plain).max() < 0.005


@pytest.mark.parametrize("kind", rigs.KINDS)
def test_followers_stay_on_through_pulls_and_layers(bodies, clips, walk, kind):
    clip, random = walked(walk[:8], bodies[kind]), np.random.default_rng(1)
    for handle in handles.handles(clip.skeleton):
        targets = clip.points()[:, handle.point] + random.normal(0, 0.08, 3)
        pulled = handles.pulled(clip, handle, targets)
        assert rigs.widest_seam(pulled) < SHUT, handle.name
        again = brought_along(pulled, clip)
        assert np.abs(again.points() - pulled.points()).max() < 1e-5, handle.name
    assert rigs.widest_seam(layering.layered(clip, clips["wave"][60:90], "upper body", 0)) < SHUT


def test_a_follower_keeps_what_its_animator_gave_it(bodies, walk):
    clip = walked(walk[:8], bodies["helpers"])
    offsets, names = clip.offsets.copy(), clip.skeleton.names
    offsets[:, names.index("ik_hand.L")] += (0.1, 0, 0)
    clip = clip.with_frames(clip.root, clip.rotations, offsets)
    hand = next(handle for handle in handles.handles(clip.skeleton) if handle.name == "left hand")
    points = handles.pulled(clip, hand, clip.points()[:, hand.point] + (0, -0.2, 0.2)).points()
    gaps = np.linalg.norm(points[:, hand.point] - points[:, names.index("ik_hand.L")], axis=1)
    assert gaps == pytest.approx(0.1, abs=1e-4)


def test_a_twist_bone_takes_its_share_of_a_hands_roll(bodies):
    body = bodies["helpers"]
    skeleton, rotations = body.skeleton, body.rotations.copy()
    hand, twist = (skeleton.names.index(name) for name in ("hand.L", "forearm_twist.L"))
    axis = np.subtract(rigs.WRIST, rigs.ELBOW) / np.linalg.norm(np.subtract(rigs.WRIST, rigs.ELBOW))
    at_rest = Rotation.from_quat(skeleton.rest_turns)
    roll = Rotation.from_rotvec(at_rest[hand].inv().apply(axis))
    rotations[0, hand] = (Rotation.from_quat(rotations[0, hand]) * roll).as_quat()
    rolled = brought_along(body.with_frames(body.root, rotations, body.offsets), body)
    turn = Rotation.from_quat(slots.in_world(skeleton.parents, slots.pack(rolled)[0])[twist, :4])
    assert (turn * at_rest[twist].inv()).as_rotvec() == pytest.approx(0.5 * axis, abs=0.01)


@pytest.mark.parametrize("kind", rigs.KINDS)
def test_every_puppet_mapping_plays_it_in_one_piece(bodies, kind):
    rig, gesture = rig_for(prepare(bodies[kind])), puppetry.walking(1)
    for name in puppets.MAPPINGS:
        puppeteer, walker = Puppeteer(rig.doll, puppets.wiring(name)), Walker(rig.doll)
        joints, poses = list(puppeteer.joints), []
        for time in np.arange(0, 0.6, 0.05):
            moves = {side: gesture(time, side) for side in ("left", "right")}
            grips = {
                side: Held(space.from_vector(np.radians(spin).tolist()), shift)
                for side, (spin, shift) in moves.items()
            }
            pose, _ = puppeteer.play(Playing(grips), rig.doll.pose, 0.05)
            poses.append(
                walker.step(pose, 0.05, 0.0, lambda *_: 0.0, False) if puppeteer.walks else pose
            )
        rows = [np.concatenate([np.zeros(takes.HEAD), pose[joints].ravel()]) for pose in poses]
        played = [played_back(rig, joints, row) for row in rows]
        clip = slots.unpack(rig.doll.clip, np.array(played))
        assert rigs.widest_seam(clip) < SHUT, name
        if name == "Legs":
            lowest = rigs.skin_of(clip)[:, :, 2].min(axis=1)
            assert np.ptp(clip.root[:, 1]) > 0.03 and np.abs(lowest).max() < 0.06


def played_back(rig, joints, row):
    take = takes.Take(1, takes.Layout(tuple(joints)), row[None].astype(np.float32))
    pose, morphs = mix.at_ease(rig)
    mix.MixedTake(rig, take).lay(0.0, pose, morphs)
    return pose


@pytest.mark.parametrize("kind", ["loose feet", "controls", "flat", "one bone"])
def test_a_marionette_hangs_together(bodies, kind):
    rig = rig_for(prepare(bodies[kind]))
    bench = marionettes.Bench(armature_of(rig.doll.clip, rig.flesh, rig.act.body.probes[:, 0]))
    before = bench.run(0.05)[0]
    after = bench.run(0.6, lambda time: ((0, -0.5 * time, 0.3 * time), (0.2, 0, 0), 0.5))[-1]
    pose = slots.unpack(rig.doll.clip, bench.marionette.pose(bench.world)[None])
    assert rigs.widest_seam(pose) < SHUT and np.linalg.norm(after - before, axis=1).max() > 0.1


@pytest.mark.parametrize("kind", ["loose feet", "controls", "flat", "one bone"])
def test_an_export_plays_as_the_studio_does(bodies, walk, tmp_path, kind):
    assert delivery.save([walk], tmp_path / "out.glb", onto=bodies[kind]) == []
    back = vrcanvas.load(tmp_path / "out.glb").at_rate(walk.fps)
    assert np.abs(rigs.skin_of(back) - rigs.skin_of(walked(walk, bodies[kind]))).max() < 0.003


def test_skin_that_is_left_behind_is_named(tmp_path, walk):
    bones = rigs.KINDS["plain"] | {"hips": rigs.BODY["hips"]._replace(girth=0.2)}
    bones |= {
        "wing.L": rigs.Bone("chest", (0.1, 0.3, 1.4)),
        "tip.L": rigs.Bone("wing.L", (0.3, 0.6, 1.4)),
    }
    path = rigs.write(tmp_path / "hero.gltf", bones)
    joints = {"left upper arm": "wing.L", "left forearm": "tip.L"}
    limb_map = {"format": "vrcanvas-limbs", "version": 1, "joints": joints}
    path.with_suffix(".limbs").write_text(json.dumps(limb_map))
    (warning,) = delivery.save([walk], tmp_path / "out.glb", onto=vrcanvas.load(path))
    assert "the skin of hero does not follow the motion at the left upper arm" in warning


def test_the_check_sees_feet_that_stay_with_the_root(bodies, walk):
    clip = walked(walk, bodies["loose feet"])
    skeleton, offsets = clip.skeleton, clip.offsets.copy()
    foot = skeleton.names.index("foot.R")
    offsets[:, foot] = skeleton.offsets[foot]
    assert skin_check.left_behind(clip.with_frames(clip.root, clip.rotations, offsets)) == [
        "right foot"
    ]


def test_the_reported_rigs_walk_with_their_skin_and_their_helpers(data, walk):
    found = {}
    for name in ("rigify_default", "loose_feet", "unreal"):
        found[name] = clip = walked(walk, vrcanvas.load(data / "reported" / f"{name}.glb"))
        skin = rigs.skin_of(clip)
        shoes = skin[:, skin[0, :, 2] < 0.1, 1] - clip.root[:, 1:2]
        assert np.ptp(shoes, axis=0).min() > 0.4 and skin_check.left_behind(clip) == [], name
    roles = roles_of(found["rigify_default"].skeleton)
    assert roles["head"] == "DEF-spine.006" and all(n.startswith("DEF-") for n in roles.values())
    assert rigs.strayed(found["loose_feet"], "foot_l", "calf_l") < SHUT
    for helper, leader in (
        ("ik_foot_l", "foot_l"),
        ("ik_hand_l", "hand_l"),
        ("ik_hand_r", "hand_r"),
    ):
        assert rigs.strayed(found["unreal"], helper, leader) < SHUT


@pytest.mark.parametrize("kind", ["loose feet", "one bone"])
def test_a_skeleton_that_was_stored_with_guessed_tips_gains_and_keeps_its_motion(
    bodies, walk, kind
):
    clip = walked(walk[:10], bodies[kind])
    guessed = replace(clip.skeleton, tip_offsets=clip.skeleton.tip_offsets * np.float32(0.3))
    stored, arrays = stored_clips.store_clip(replace(clip, skeleton=guessed))
    back = stored_clips.PackedClip(stored, arrays, guessed.model).unpack()
    assert np.array_equal(back.world_positions(), clip.world_positions())
    assert np.abs(rigs.skin_of(walked(walk[:10], back)) - rigs.skin_of(clip)).max() < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_a_rig_hung_together_at_random_is_searched_to_an_end(walk, tmp_path, seed):
    random, names = np.random.default_rng(seed), list(rigs.BODY)
    order = ["root", *random.permutation(names[1:]).tolist()]
    parents = {}
    for index, name in enumerate(order[1:], start=1):
        own = rigs.BODY[name].parent
        parents[name] = own if own in order[:index] else str(random.choice(order[:index]))
    bones = rigs.rehung(parents)
    bones = {name: bones[name] for name in order}
    body = vrcanvas.load(rigs.write(tmp_path / "a.gltf", bones))
    if anatomy := body.skeleton.anatomy:
        assert sorted(body.skeleton.body_order) == list(range(len(body.skeleton.names)))
        assert np.isfinite(walked(walk[:10], body).points()).all() and anatomy.leg_length > 0
    else:
        with pytest.raises(UserError, match="name them with Limbs"):
            walked(walk, body)


def test_a_leg_that_zigzags_bends_at_its_knee_and_not_at_its_hock(tmp_path):
    knee, hock = (0.1, -0.2, 0.65), (0.1, 0.15, 0.4)
    bones = {name: bone for name, bone in rigs.BODY.items() if name != "shin.L"} | {
        "thigh.L": rigs.Bone("hips", rigs.HIP, knee),
        "mid.L": rigs.Bone("thigh.L", knee, hock),
        "shin.L": rigs.Bone("mid.L", hock, rigs.ANKLE),
    }
    skeleton = vrcanvas.load(rigs.write(tmp_path / "a.gltf", bones)).skeleton
    assert [roles_of(skeleton)[role] for role in ("left shin", "left foot")] == ["mid.L", "foot.L"]
