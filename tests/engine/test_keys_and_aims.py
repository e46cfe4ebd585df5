"""Keyed curves and poses; looks, reaches, holds and plants; and cameras, props and the light."""

import math

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import rigs
from tests.support.shots import (
    joint_index,
    joints,
    jolts,
    on_the_shot_tab,
    place,
    put_aim,
    put_clip,
    recast_as,
    rig_of,
    show,
    times_of,
)
from vrcanvas.controls import space
from vrcanvas.controls.parameters import LIGHTS
from vrcanvas.controls.space import Placement
from vrcanvas.engine import operations, scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.records import PROPS
from vrcanvas.engine.shots import limbs, things
from vrcanvas.engine.shots.curves import LINEAR, STEPPED, ChannelKey, Curves, KeyedChannel, Trait
from vrcanvas.engine.shots.lanes import (
    CAMERA,
    HOLD,
    KEYS,
    LIGHT,
    LOOK,
    PLANT,
    PROP,
    REACH,
    AimPoint,
)
from vrcanvas.engine.shots.operations import keys, lanes, strips
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.engine.shots.pose_keys import Poser
from vrcanvas.engine.tracks.rig import rig_for
from vrcanvas.motion import soles
from vrcanvas.motion.stance import Stance

BODIES = ["mannequin", "plain", "loose feet", "helpers"]


def curve(*channel_keys):
    curves = Curves([(1, KeyedChannel(0, Trait("", "x"), channel_keys))])
    return lambda times: curves.sampled(np.array(times, float))[:, 0]


def standing(folder, body="mannequin", performers=1):
    """On a mark at the origin, facing −Y."""
    hands = on_the_shot_tab(folder, performers=performers)
    operations.move_mark(hands.workspace, hands.cast[0], Stance())
    put_clip(hands, "idle", 0.0, 8.0)
    if body != "mannequin":
        rigs.write(folder / "other.gltf", body)
        recast_as(hands, folder / "other.gltf")
    return hands


def key_pose(hands, time, values):
    def put(lane):
        keys.set_values(hands.mixer, lane, values, time)

    lanes.with_lane(hands.mixer, hands.cast[0], KEYS, put)
    hands.settle()


def facing(hands, time):
    """The way that the face points: its turn from standing at ease, applied to ahead."""
    rig, head = rig_of(hands), joint_index(hands, "head")
    pose, _ = show(hands, time).pose_of(hands.cast[0])
    turn, joint = Rotation.identity(), head
    while joint >= 0:
        turn = Rotation.from_quat(pose.rotations[joint]) * turn
        joint = rig.act.clip.skeleton.parents[joint]
    return (turn * Rotation.from_quat(rig.doll.world[head].rotation).inv()).apply((0, -1, 0))


def degrees_between(one, other):
    return math.degrees(math.acos(np.dot(one, other) / np.linalg.norm(one) / np.linalg.norm(other)))


@pytest.mark.parametrize("seed", range(5))
def test_smooth_keys_are_scipys_monotone_curve_and_rest_at_each_end(seed):
    dice = np.random.default_rng(seed)
    times, values = np.cumsum(dice.uniform(0.1, 2, 7)), dice.normal(size=7)
    slopes = PchipInterpolator(times, values).derivative()(times) * [0, 1, 1, 1, 1, 1, 0]
    at = np.linspace(times[0], times[-1], 200)
    ours = curve(*map(ChannelKey, times.tolist(), values.tolist()))
    assert ours(at) == pytest.approx(CubicHermiteSpline(times, values, slopes)(at), abs=1e-6)
    assert ours([0, 99]) == pytest.approx(values[[0, -1]])


def test_keys_may_be_linear_or_stepped_or_have_tangents_of_their_own():
    mixed = curve(
        ChannelKey(0, 0, LINEAR),
        ChannelKey(1, 2, STEPPED),
        ChannelKey(2, 0, slopes=(0.0, 3.0)),
        ChannelKey(3, 0, slopes=(-1.0, 0.0)),
    )
    assert mixed([0.25, 1, 1.99, 2]) == pytest.approx([0.5, 2, 2, 0])
    assert mixed([2.3]) == pytest.approx(CubicHermiteSpline([2, 3], [0, 0], [3, -1])([2.3]))


def test_a_keyed_head_turns_as_far_on_another_character(tmp_path):
    hands, turn = standing(tmp_path), Trait("head", "turn z")
    key_pose(hands, 1.0, {turn: 0.0})
    key_pose(hands, 2.0, {turn: math.radians(50)})
    rigs.write(tmp_path / "other.gltf", "plain")
    for _ in range(2):
        keyed = [facing(hands, time) for time in (1.0, 2.0)]
        lane = lanes.find_lane(hands.mixer, hands.cast[0], KEYS)
        lanes.mute_lane(hands.project, lane, True)
        assert keyed[0] == pytest.approx(facing(hands, 1.0), abs=1e-5)
        assert degrees_between(keyed[1], facing(hands, 2.0)) == pytest.approx(50, abs=1)
        assert np.cross(facing(hands, 2.0), keyed[1])[2] > 0  # to their left
        lanes.mute_lane(hands.project, lane, False)
        recast_as(hands, tmp_path / "other.gltf")


@pytest.mark.parametrize("body", BODIES)
def test_feet_stay_put_between_keys_that_move_the_hips(tmp_path, body):
    hands, times = standing(tmp_path, body), times_of(1, 2)[::3]
    feet = [joint_index(hands, name) for name in ("left foot", "right foot")]
    before, height = joints(hands, times), place(hands, "hips", 2.0)[2]
    key_pose(hands, 1.0, {Trait("hips", "move z"): 0.0})
    key_pose(hands, 2.0, {Trait("hips", "move z"): -0.3, Trait("hips", "turn z"): 0.4})
    assert joints(hands, times)[:, feet] == pytest.approx(before[:, feet], abs=1e-3)
    assert place(hands, "hips", 2.0)[2] == pytest.approx(height - 0.3, abs=1e-3)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("replaces", [False, True])
def test_any_pose_can_be_keyed_over_any_other(tmp_path, body, replaces):
    hands = standing(tmp_path, body)
    put_clip(hands, "jump", 2.0)
    show(hands, 0.0)
    (performance,) = hands.bench.director.plan.performances.values()
    beneath, wanted, rig = performance.beneath(1.0)[0], performance.beneath(2.7)[0], rig_of(hands)
    poser = Poser(rig, beneath, {Trait("body", "turn z"): 0.3}, replaces)
    reached = poser.posed(poser.values | poser.with_pose(wanted))
    shown = [joint_index(hands, name) for name in ("head", "hips", *limbs.by_name(rig))]
    assert limbs.world_of(rig, reached)[shown, 4:] == pytest.approx(
        limbs.world_of(rig, wanted)[shown, 4:], abs=3e-3
    )


@pytest.mark.parametrize("body", BODIES[:2])
def test_a_look_turns_the_face_to_its_target_and_fades(tmp_path, body):
    hands, times, target = standing(tmp_path, body), times_of(1, 5), np.array((2.0, -2.0, 2.3))
    before = joints(hands, times)
    put_aim(hands, LOOK, 2.0, 2.0, target=AimPoint(place=tuple(target)), fade_in=0.5, fade_out=0.5)
    assert degrees_between(facing(hands, 3.0), target - place(hands, "head", 3.0)) < 1
    after, outside = joints(hands, times), np.abs(times - 3) >= 1
    assert after[outside] == pytest.approx(before[outside], abs=1e-6)
    assert jolts(after).max() < 10


def test_a_look_at_one_who_passes_behind_never_flips(tmp_path):
    hands = standing(tmp_path, performers=2)
    operations.move_mark(hands.workspace, hands.cast[1], Stance(-3.0, 1.5, math.pi / 2))
    put_clip(hands, "walk", 0.0, 6.0, who=hands.cast[1])
    put_aim(hands, LOOK, 0.0, 6.0, target=AimPoint(hands.cast[1], "head"))
    ways = np.array([facing(hands, time) for time in times_of(0.5, 5.5)])
    assert ways[:, 0].min() < -0.9 and ways[:, 0].max() > 0.9
    assert max(map(degrees_between, ways[:-1], ways[1:])) < 15


@pytest.mark.parametrize("body", BODIES[:3])
def test_a_reach_brings_the_palm_there_leaning_if_it_must(tmp_path, body):
    hands = standing(tmp_path, body)
    foot = place(hands, "left foot", 5.0)
    for start, target in (
        (1.0, (-0.3, -0.35, 1.3)),
        (4.0, (-0.1, -0.7, 1.0)),
        (7.0, (-0.3, -0.4, 0.4)),
    ):
        put_aim(hands, REACH, start, 2.0, limb="right hand", target=AimPoint(place=target))
        assert math.dist(place(hands, "right hand", start + 1), target) < 0.09
    assert place(hands, "left foot", 5.0) == pytest.approx(foot, abs=1e-3)
    assert jolts(joints(hands, times_of(0, 10))).max() < 120


def test_a_planted_hand_stays_while_the_body_moves(tmp_path):
    hands, times = standing(tmp_path), times_of(1, 2)[::3]
    key_pose(hands, 1.0, {Trait("hips", "move z"): 0.0})
    key_pose(hands, 2.0, {Trait("hips", "move z"): -0.15})
    put_aim(hands, PLANT, 1.0, 2.0, limb="left hand", fade_in=0.0)
    assert np.ptp(joints(hands, times)[:, joint_index(hands, "left hand")], axis=0).max() < 2e-3


def test_a_prop_passes_from_hand_to_hand_and_stays_where_it_is_left(tmp_path):
    hands = standing(tmp_path, performers=2)
    put_clip(hands, "walk", 0.0, 8.0, who=hands.cast[1])
    staff = operations.add_prop(hands.workspace, scenery.built_in("staff"))
    put_aim(hands, HOLD, 1.0, 2.5, key=staff, limb="right hand")
    put_aim(hands, HOLD, 3.0, 2.0, who=hands.cast[1], key=staff, limb="left hand")

    def off_its_line(who, hand, time):
        x, y, _ = show(hands, time).carried[staff].inward(place(hands, hand, time, who).tolist())
        return math.hypot(x, y)

    mark = hands.document[PROPS][staff].mark
    assert show(hands, 0.5).carried[staff].position == pytest.approx((*mark[:2], 0))
    assert off_its_line(hands.cast[0], "right hand", 2.0) < 0.12
    assert off_its_line(hands.cast[1], "left hand", 4.0) < 0.12
    assert show(hands, 7.0).carried[staff] == show(hands, 5.0).carried[staff]


def test_a_prop_moves_turns_rises_and_grows_by_keys(tmp_path):
    hands = standing(tmp_path)
    staff = operations.add_prop(hands.workspace, scenery.built_in("staff"))
    thing_edits.set_thing(hands.mixer, staff, PROP, {}, 1.0, keyed=True)
    later = dict(zip(things.PLACE, (1.0, 2.0, 0.5), strict=True))
    later |= {things.PAN: 0.0, things.TILT: -math.pi / 2, things.SIZE: 2.0}
    thing_edits.set_thing(hands.mixer, staff, PROP, later, 3.0)
    hands.settle()
    first, middle, last = (show(hands, time).carried[staff] for time in (1.0, 2.0, 3.0))
    assert (first.scale, middle.scale, middle.position[2]) == pytest.approx((1, 1.5, 0.25))
    assert last.outward((0.0, 0.0, 1.0)) == pytest.approx((1.0, 4.0, 0.5))


def test_cameras_are_keyed_aimed_and_cut_between(tmp_path):
    hands = on_the_shot_tab(tmp_path)
    put_clip(hands, "walk", 0.0, 4.0)
    wide, close = (
        thing_edits.add_camera(hands.mixer, Placement((x, -5.0, 1.5)), 24.0) for x in (0.0, 3.0)
    )
    for time, focal in ((0.0, 24.0), (1.0, 50.0)):
        thing_edits.set_thing(hands.mixer, wide, CAMERA, {things.FOCAL: focal}, time, keyed=True)
    put_aim(hands, LOOK, 0.0, 1.0, who=close, target=AimPoint(hands.cast[0], "head"), holds=True)
    strips.cut_to(hands.mixer, close, 2.0)
    before, after = show(hands, 59 / 30).camera, show(hands, 2.0).camera
    assert (before.key, after.key) == (wide, close)
    assert before.view == pytest.approx(22.9, abs=0.05)  # of 50 mm, on 36 mm film cropped to 16:9
    to_head = place(hands, "head", 3.5) - after.placement.position
    assert degrees_between(show(hands, 3.5).camera.placement.forward, to_head) < 0.01
    lanes.delete_lane(hands.mixer, close)
    assert show(hands, 3.0).camera.key == wide


def test_the_light_is_keyed(tmp_path):
    hands, parameter = standing(tmp_path), LIGHTS[0]
    usual = show(hands, 0.0).look
    thing_edits.set_thing(hands.mixer, 0, LIGHT, {}, 1.0, keyed=True)
    thing_edits.set_thing(hands.mixer, 0, LIGHT, {Trait("", parameter.address): 0.2}, 2.0)
    assert show(hands, 1.0).look == usual != show(hands, 2.0).look
    keyed = show(hands, 2.0).look
    lanes.delete_lane(hands.mixer, lanes.find_lane(hands.mixer, 0, LIGHT))
    hands.workspace.set_value(parameter, 0.2)
    assert show(hands, 2.0).look == keyed


@pytest.mark.parametrize("seed", range(5))
def test_a_cameras_angles_are_scipys(seed):
    turn = Rotation.random(random_state=seed)
    angles = things.angles_of(tuple(turn.as_quat()))
    assert Rotation.from_euler("ZXY", angles).approx_equal(turn, atol=1e-6)
    assert space.rotate(things.turn_of(*angles), space.UP) == pytest.approx(turn.apply(space.UP))


def test_steps_that_are_placed_with_no_keys_are_stood_on(tmp_path):
    hands = standing(tmp_path)
    height = place(hands, "hips", 1.0)[2]
    steps = operations.add_prop(hands.workspace, scenery.built_in("steps"))
    under_them = dict(zip((*things.PLACE[:2], things.PAN), (0.0, -0.5, 0.0), strict=True))
    for rise, stood_on in ((0.0, 0.48), (3.0, 0.0), (0.0, 0.48)):
        thing_edits.set_thing(hands.mixer, steps, PROP, under_them | {things.PLACE[2]: rise}, 0.0)
        hands.settle()
        assert place(hands, "hips", 1.0)[2] == pytest.approx(height + stood_on, abs=0.02)


def test_two_who_reach_for_each_others_hands_meet_half_way(tmp_path):
    hands = standing(tmp_path, performers=2)
    operations.move_mark(hands.workspace, hands.cast[1], Stance(0.0, -0.9, math.pi))
    put_clip(hands, "idle", 0.0, 8.0, who=hands.cast[1])
    head = place(hands, "head", 2.0)
    for who, other in (hands.cast, hands.cast[::-1]):
        put_aim(
            hands, REACH, 1.0, 2.0, who, limb="right hand", target=AimPoint(other, "right hand")
        )
    assert math.dist(*(place(hands, "right hand", 2.0, who) for who in hands.cast)) < 0.16
    assert math.dist(place(hands, "head", 2.0), head) < 0.15


@pytest.mark.parametrize("file", ["KayKit_Knight.glb", "RobotExpressive.glb"])
def test_a_rig_stands_on_its_soles_whatever_hangs_lower(data, file):
    rig = rig_for(prepare(vrcanvas.load(data / "gltf" / file)))
    assert soles.heights(rig.act.clip) == pytest.approx(0, abs=1e-3)
