"""Strips of motion: their edits, their joins and their paths."""

import random

import numpy as np
import pytest

from tests.support import rigs
from tests.support.shots import (
    FPS,
    clip_key,
    everything_in,
    joint_index,
    joints,
    jolts,
    length_of,
    on_the_shot_tab,
    place,
    put_aim,
    put_clip,
    recast_as,
    rig_of,
    slide,
    times_of,
)
from tests.support.studios import notices
from vrcanvas.engine import operations, outfit_operations
from vrcanvas.engine.shots.curves import WEIGHT
from vrcanvas.engine.shots.lanes import LOOK, MOTION, USUAL_FADE, AimPoint
from vrcanvas.engine.shots.operations import keys, lanes, routes, shots, strips, timing
from vrcanvas.engine.shots.operations.ripple import OWNER, SHOT
from vrcanvas.engine.shots.records import STRIPS, shots_of
from vrcanvas.errors import UserError
from vrcanvas.motion.stance import Stance

BEND = ((-2.0, 2.0), (-0.4, 1.0), (0.0, -1.0))


@pytest.fixture
def shot(tmp_path):
    return on_the_shot_tab(tmp_path)


def walk_on(hands, points=BEND, end=None, name="walk", **fields):
    key = put_clip(hands, name, **fields)
    routes.set_path(hands.mixer, key, points, end)
    hands.settle()
    return key


def edit(hands, key, **fields):
    strips.edit_strips(hands.mixer, [key], "edit", **fields)
    hands.settle()


def retime(hands, key, how, seconds, *reach):
    timing.retime(hands.mixer, [key], how, seconds, *reach)
    hands.settle()


def spans(points):
    """A pose as the distances between its joints, which no move over the floor changes."""
    return np.linalg.norm(points[..., None, :] - points[..., None, :, :], axis=-1)


def add_lane(hands, **fields):
    added, lane = [], lanes.usual_lane(hands.cast[0], MOTION)._replace(**fields)
    lanes.add_lane(hands.mixer, lane, added.append)
    hands.settle()
    return added[0]


def test_a_strip_plays_its_clip_from_its_start_and_holds_each_end(shot, clips):
    put_clip(shot, "wave", 1.0)
    wave = clips["wave"]
    count = len(wave.skeleton.names)
    for time, frame in ((0.0, 0), (2.5, round(1.5 * wave.fps)), (9.0, -1)):
        expected = spans(wave.points()[frame, :count])
        assert spans(joints(shot, [time])[0]) == pytest.approx(expected, abs=1e-3)


def test_each_edit_of_time_shows_the_frame_that_it_should(shot):
    key = put_clip(shot, "wave", 0.0)
    expected, length = spans(joints(shot, [1.5])[0]), shot.mixer.strips[key].seconds
    edits = [
        (timing.MOVE, 2.0, 3.5),
        (timing.TRIM_START, 0.5, 1.5),
        (timing.TRIM_END, -1.0, 1.5),
        (timing.SLIP, 0.5, 2.0),
        (timing.STRETCH_END, length, 3.0),
        (timing.STRETCH_START, length / 2, length / 2 + 0.75),
    ]
    for how, seconds, now_at in edits:
        retime(shot, key, how, seconds)
        assert spans(joints(shot, [now_at])[0]) == pytest.approx(expected, abs=1e-4), how
        shot.key("ctrl+z")


def test_standing_for_seven_seconds_is_one_strip_with_no_pop(shot):
    key = put_clip(shot, "idle")
    retime(shot, key, timing.TRIM_END, 7.0)
    points = joints(shot, times_of(0, 13))
    assert shot.mixer.strips[key].repeats
    assert np.ptp(points[-60:], axis=0).max() > 0.003
    assert jolts(points).max() < 2


@pytest.mark.parametrize("on_a_path", [False, True])
def test_a_split_changes_nothing_and_a_held_frame_only_waits(shot, on_a_path):
    put_clip(shot, "idle", 0.0, 1.0)
    key = walk_on(shot) if on_a_path else put_clip(shot, "walk", seconds=4.0)
    put_clip(shot, "wave")
    times = times_of(0, 6)[::3]
    before = joints(shot, times)
    strips.split_strips(shot.mixer, [key], 2.0)
    shot.settle()
    assert joints(shot, times) == pytest.approx(before, abs=2e-3)
    shot.key("ctrl+z")
    strips.hold_frame(shot.mixer, key, 2.0)
    shot.settle()
    later = np.where(times > 2, times + strips.FROZEN, times)
    assert joints(shot, later) == pytest.approx(before, abs=2e-3)
    assert joints(shot, [2.7]) == pytest.approx(joints(shot, [2.0]), abs=1e-4)


def test_a_mirrored_wave_is_the_other_hands(shot):
    operations.move_mark(shot.workspace, shot.cast[0], Stance())
    key = put_clip(shot, "wave", 0.0)
    x, y, z = place(shot, "right hand", 1.5)
    edit(shot, key, mirrored=True)
    assert place(shot, "left hand", 1.5) == pytest.approx((-x, y, z), abs=0.01)


def test_a_muted_strip_is_left_out(shot):
    put_clip(shot, "idle", 0.0, 6.0)
    alone = joints(shot, [3.0])
    key = put_clip(shot, "jump", 2.0)
    assert np.abs(joints(shot, [3.0]) - alone).max() > 0.1
    edit(shot, key, mute=True)
    assert joints(shot, [3.0]) == pytest.approx(alone)


@pytest.mark.parametrize("body", ["mannequin", "loose feet", "helpers"])
def test_strips_carry_on_from_each_other_with_planted_feet(tmp_path, body):
    hands = on_the_shot_tab(tmp_path)
    order = [("walk", 2.5), ("run", 2.0), ("walk", 2.0), ("idle", 1.5), ("turn", 0), ("walk", 2.0)]
    added = [put_clip(hands, name, seconds=seconds) for name, seconds in order]
    if body != "mannequin":
        rigs.write(tmp_path / "other.gltf", body)
        recast_as(hands, tmp_path / "other.gltf")
    strips.match_steps(hands.mixer, added)
    times = times_of(0, length_of(hands))
    points = joints(hands, times)
    hips = points[:, joint_index(hands, "hips")]
    in_joins = np.zeros(len(times), bool)
    for key in added[1:]:
        in_joins |= np.abs(times - hands.mixer.strips[key].start - 0.15) < 0.25
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 4.5 / FPS
    assert jolts(points)[in_joins[1:-1]].max() < 1.3 * jolts(points)[~in_joins[1:-1]].max()
    assert slide(hands, times) < 0.1  # captured walks give 0.05 to 0.21


def test_any_order_of_times_gives_the_same_frames(shot):
    walk_on(shot)
    for name in ("turn", "run", "wave"):
        put_clip(shot, name, seconds=2.0)
    put_aim(shot, LOOK, 3.0, 4.0, target=AimPoint(place=(2.0, -3.0, 2.0)))
    times = times_of(0, 8)[::5]
    forwards = joints(shot, times)
    shot.key("ctrl+z")
    shot.key("ctrl+y")
    order = random.Random(1).sample(range(len(times)), len(times))
    assert joints(shot, times[order]) == pytest.approx(forwards[order], abs=1e-6)


@pytest.mark.parametrize("scale", [1.0, 0.5])
def test_a_walk_goes_through_its_points_and_arrives_on_time(shot, scale):
    operations.move_mark(shot.workspace, shot.cast[0], Stance(1.0, 0.5, 2.0))
    outfit_operations.set_scale(shot.scene, shot.cast[0], scale)
    walk_on(shot, end=5.0)
    points = joints(shot, times_of(0, 5))
    hips = points[:, joint_index(shot, "hips"), :2]
    assert np.linalg.norm(hips[[0, -1]] - np.array(BEND)[[0, -1]], axis=1).max() < 0.05
    assert np.linalg.norm(hips - BEND[1], axis=1).min() < 0.06
    assert slide(shot, times_of(0, 5)) < 0.06


def test_a_slower_walk_ripples_and_all_after_it_is_where_it_was(shot):
    walk = walk_on(shot)
    put_clip(shot, "idle", seconds=3.0)
    run = walk_on(shot, [(3.0, 1.0)], name="run")
    look = put_aim(shot, LOOK, 5.0, 1.0, target=AimPoint(place=(2.0, -3.0, 2.0)))
    shots.add_marker(shot.project, 6.0)
    times = times_of(shot.mixer.strips[walk].end + 0.5, shot.mixer.strips[run].end)[::6]
    before = joints(shot, times)
    retime(shot, walk, timing.TRIM_END, 2.0, SHOT)
    assert joints(shot, times + 2) == pytest.approx(before, abs=0.02)
    assert (shot.mixer.strips[look].start, shot.mixer.shot.markers[0].time) == (7.0, 8.0)


def test_a_path_follows_a_change_to_what_comes_before_it(shot):
    first = put_clip(shot, "walk", 0.0, 2.0)
    walks = [walk_on(shot, [spot]) for spot in ((2.0, -3.0), (3.0, 0.0), (0.0, 2.0))]
    retime(shot, first, timing.TRIM_END, 1.0, OWNER)
    end = shot.mixer.strips[walks[-1]].end
    hips = joints(shot, times_of(0, end))[:, joint_index(shot, "hips"), :2]
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 2.2 / FPS
    assert hips[-1] == pytest.approx((0.0, 2.0), abs=0.05)


def test_one_keeps_beside_another_however_the_leader_is_revised(tmp_path):
    hands = on_the_shot_tab(tmp_path, performers=2)
    leader, follower = hands.cast
    walk = walk_on(hands, ((0.0, 3.0), (0.0, -2.0)))
    key = put_clip(hands, "walk", who=follower)
    routes.keep_beside(hands.mixer, key, leader)
    hands.settle()
    retime(hands, walk, timing.TRIM_END, 2.0)
    routes.change_route(hands.mixer, walk, points=((1.0, 3.0), (1.0, -2.0)))
    hands.settle()
    beside, hips = hands.mixer.strips[key], joint_index(hands, "hips")
    assert beside.end == pytest.approx(hands.mixer.strips[walk].end)
    times = times_of(0, beside.end)[::5]
    apart = joints(hands, times, follower)[:, hips, :2] - joints(hands, times, leader)[:, hips, :2]
    assert np.abs(apart - (beside.route.offset[0], 0)).max() < 0.2
    with pytest.raises(UserError, match="keeping beside them"):
        routes.keep_beside(hands.mixer, walk, follower)
    operations.remove_performer(hands.workspace, leader)
    hands.settle()
    assert np.isfinite(joints(hands, times, follower)).all()


def test_a_motion_that_goes_nowhere_cannot_walk_a_path(shot):
    with pytest.raises(UserError, match="does not travel"):
        walk_on(shot, name="wave")


def test_a_lane_plays_its_part_by_a_keyed_weight_or_adds_to_the_rest(shot):
    put_clip(shot, "walk", 0.0, 4.0)
    foot, hand = (place(shot, name, 1.5) for name in ("left foot", "right hand"))
    lane = add_lane(shot, part="upper body")
    put_clip(shot, "wave", 0.0, lane=lane)
    raised = place(shot, "right hand", 1.5)[2]
    assert place(shot, "left foot", 1.5) == pytest.approx(foot, abs=1e-5)
    assert raised > hand[2] + 0.5
    for time, weight in ((1.5, 0.0), (2.0, 1.0)):
        keys.set_values(shot.mixer, lane, {WEIGHT: weight}, time)
    assert place(shot, "right hand", 1.5) == pytest.approx(hand, abs=1e-5)
    lanes.make_additive(shot.project, lane, True)
    assert place(shot, "right hand", 2.0)[2] > hand[2] + 0.4


def test_a_corrected_contact_holds_the_foot_still(shot):
    key = put_clip(shot, "walk", 0.0)
    bars = list(shot.mixer.timed[key].motion.bars)
    bar = next(bar for bar in bars if bar.first > 0.5)
    ball = rig_of(shot).act.clip.skeleton.anatomy.feet[bar.foot].ball
    times = times_of(bar.last, bar.last + 0.06)

    def moved():
        return np.ptp(joints(shot, times)[:, ball, :2], axis=0).max()

    assert moved() > 0.02
    routes.set_bars(shot.mixer, key, [*bars, bar._replace(last=bar.last + 0.08)])
    shot.settle()
    assert moved() < 0.01


def test_copies_and_deletions_ripple(shot):
    first, second = (put_clip(shot, name, seconds=2.0) for name in ("idle", "walk"))
    start = shot.mixer.strips[second].start
    (copy,) = strips.paste_strips(shot.mixer, [shot.mixer.strips[first]], start, reach=OWNER)
    assert shot.mixer.strips[second].start == pytest.approx(start + 2 - USUAL_FADE)
    strips.delete_strips(shot.mixer, [copy], OWNER)
    assert shot.mixer.strips[second].start == pytest.approx(start)


def test_a_strip_plays_on_when_its_clip_leaves_the_library(shot):
    put_clip(shot, "wave", 0.0)
    before = joints(shot, [1.5])
    operations.delete_clip(shot.scene, clip_key(shot, "wave"))
    shot.settle()
    assert joints(shot, [1.5]) == pytest.approx(before), notices(shot)


def test_shots_keep_their_own_lanes_and_marks(shot):
    put_clip(shot, "wave", 0.0)
    first, waving = shot.mixer.shot_key, joints(shot, [1.5])
    second = shots.duplicate_shot(shot.mixer)
    shot.settle()
    operations.move_mark(shot.workspace, shot.cast[0], Stance(2.0, 0.0))
    edit(shot, max(shot.document[STRIPS]), mirrored=True)
    other = joints(shot, [1.5])
    for key, expected in ((first, waving), (second, other)):
        shots.go_to_shot(shot.project, key)
        shot.settle()
        assert joints(shot, [1.5]) == pytest.approx(expected)
    assert other[0, 0, 0] > 1.9
    shots.delete_shot(shot.mixer)
    shot.settle()
    assert (list(shots_of(shot.document)), len(shot.document[STRIPS])) == ([first], 1)
    assert joints(shot, [1.5]) == pytest.approx(waving)


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_shot_is_what_a_fresh_studio_makes_of_it(tmp_path, seed):
    """Only what an edit touches is made again, so nothing stale may be left over."""
    dice, hands = random.Random(seed), on_the_shot_tab(tmp_path, performers=2)
    for name in ("walk", "idle", "turn"):
        put_clip(hands, name, seconds=2.0)
        walk_on(hands, [(dice.uniform(-3, 3), dice.uniform(-3, 3))])
    routes.keep_beside(hands.mixer, put_clip(hands, "walk", who=hands.cast[1]), hands.cast[0])
    hows = (timing.MOVE, timing.SLIP, timing.TRIM_START, timing.TRIM_END, timing.STRETCH_END)
    for _ in range(10):
        key, roll = dice.choice(sorted(hands.mixer.strips)), dice.random()
        strip = hands.mixer.strips[key]
        if roll < 0.6:
            reach = dice.choice(("off", OWNER, SHOT))
            retime(hands, key, dice.choice(hows), dice.uniform(-1.5, 1.5), reach)
        elif roll < 0.75:
            strips.split_strips(hands.mixer, [key], strip.start + strip.seconds / 2)
        elif roll < 0.9:
            edit(hands, key, mute=not strip.mute)
        else:
            hands.key("ctrl+z")
        hands.settle()
    fresh = on_the_shot_tab(tmp_path, performers=2)
    fresh.project.command("copy", everything_in(hands.document))
    fresh.settle()
    times = times_of(0, length_of(hands))[::8]
    for who in hands.cast:
        assert joints(hands, times, who) == pytest.approx(joints(fresh, times, who), abs=2e-3)


def test_a_split_of_a_walk_beside_another_is_undone(tmp_path):
    hands = on_the_shot_tab(tmp_path, performers=2)
    walk_on(hands)
    key = put_clip(hands, "walk", who=hands.cast[1])
    routes.keep_beside(hands.mixer, key, hands.cast[0])
    hands.settle()
    before = joints(hands, [3.0], hands.cast[1])
    strips.split_strips(hands.mixer, [key], 2.0)
    hands.key("ctrl+z")
    assert joints(hands, [3.0], hands.cast[1]) == pytest.approx(before, abs=1e-4)


@pytest.mark.parametrize("later_by", [0.0, 1 / FPS])
@pytest.mark.parametrize("seconds", [1.5, 4.0])
def test_a_strip_that_lands_on_anothers_start_makes_no_pop(shot, later_by, seconds):
    put_clip(shot, "idle", 0.0, 2.0)
    put_clip(shot, "run", 1.7, 3.0)
    put_clip(shot, "walk", 1.7 + later_by, seconds)
    assert jolts(joints(shot, times_of(1.4, 2.2))).max() < 100


def test_a_ripple_of_the_shot_leaves_no_gap_in_anothers_lane(tmp_path):
    hands = on_the_shot_tab(tmp_path, performers=2)
    walk = walk_on(hands, end=4.0)
    idle = put_clip(hands, "idle", 0.0, 6.0, who=hands.cast[1])
    wave = put_clip(hands, "wave", who=hands.cast[1])
    retime(hands, walk, timing.TRIM_END, 2.0, SHOT)
    assert (hands.mixer.strips[idle].end, hands.mixer.strips[wave].start) == pytest.approx((8, 7.7))
