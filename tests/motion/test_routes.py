"""Routes over the floor, laps that repeat, and strides that are carried along a course."""

from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support import rigs
from tests.support.strides import on_the_spot, velocity
from vrcanvas.errors import UserError
from vrcanvas.formats.clips import load_all
from vrcanvas.motion import floors, laps, plants, resting, routes, soles, splice
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.conform import conform
from vrcanvas.motion.course_walking import walked
from vrcanvas.motion.skeleton import Pose, Skeleton
from vrcanvas.motion.stance import Stance

FPS = 60.0
WINDING = np.array([[0, 0], [0, -2], [1.5, -3.5], [3, -2], [4.5, -1], [6, -3.0]])


def straight(metres):
    return np.array([[0.0, 0.0], [0.0, -metres]])


def speeds(course):
    return np.linalg.norm(np.diff(course[:, :2], axis=0), axis=1) * FPS


def onward_speeds(course):
    ahead = np.column_stack([np.sin(course[:-1, 2]), -np.cos(course[:-1, 2])])
    return (np.diff(course[:, :2], axis=0) * ahead).sum(axis=1) * FPS


def distances(points, line):
    return np.linalg.norm(points[:, None] - line, axis=2).min(axis=1)


def repeated(lap, count):
    chain = [lap]
    for _ in range(count - 1):
        chain.append(lap.standing_at(chain[-1].stance(-1)))
    return concatenate([*(each[:-1] for each in chain), chain[-1][-1:]])


def measured(checker, clip):
    """Slide and pop, as the independent checker has them."""
    joints, balls = clip.world_positions(), plants.balls_of(clip).swapaxes(0, 1)
    names = ["joint"] * joints.shape[1] + ["toe"] * balls.shape[1]
    motion = checker.Motion(names, np.hstack([joints, balls])[..., [0, 2, 1]], clip.fps)
    return checker.slide(motion), checker.pop(motion)


def capture(data, name):
    clip = vrcanvas.load(data / "cmu" / f"{name}.bvh")
    return clip.carried(Stance(), -floors.level(clip))


def test_a_curve_goes_smoothly_through_its_points_even_if_some_are_doubled():
    random = np.random.default_rng(0)
    for _ in range(20):
        angles = random.uniform(-1.2, 1.2, 7).cumsum()
        steps = random.uniform(0.5, 3, (7, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        points = steps.cumsum(axis=0)
        curve = routes.curve_through(points.repeat(random.integers(1, 3, 7), axis=0))
        assert distances(points, curve).max() < 1e-9
        moves = np.diff(curve @ (1, 1j))
        assert abs(moves).min() > 0.02 and abs(moves).max() < 0.08
        assert abs(np.angle(moves[1:] / moves[:-1])).max() < 0.35
    assert routes.curve_through(np.ones((3, 2))).tolist() == [[1, 1], [1, 1]]


def test_points_on_a_circle_give_that_circle():
    spots = 2 * np.exp(1j * np.linspace(0, 5, 9))
    curve = routes.curve_through(np.column_stack([spots.real, spots.imag]))
    assert np.abs(np.linalg.norm(curve, axis=1) - 2).max() < 0.04


@pytest.mark.parametrize("shape", ["wave", "eight", "there and back"])
def test_a_shaky_stroke_becomes_a_few_points(shape):
    t = np.linspace(0, 2 * np.pi, 500)
    x, y = {
        "wave": (t, np.sin(t)),
        "eight": (2 * np.sin(t), np.sin(2 * t)),
        "there and back": (2 * np.cos(1.5 * t), 0 * t),
    }[shape]
    meant = np.column_stack([x, y])
    stroke = meant + np.random.default_rng(1).normal(0, 0.012, meant.shape)
    points = routes.control_points(stroke)
    curve = routes.curve_through(points)
    assert len(points) <= 14 and np.allclose(points[[0, -1]], stroke[[0, -1]])
    assert distances(meant, curve).max() < 0.08 and distances(curve, meant).max() < 0.08


def test_a_course_keeps_an_even_pace_between_its_stands():
    course = routes.along(WINDING, 9.0, FPS, None, True, True)
    assert len(course) == 541 and np.array_equal(course[[0, -1], :2], WINDING[[0, -1]])
    pace = speeds(course)
    assert max(pace[0], pace[-1]) < 0.01 and np.ptp(pace[45:-45]) < 0.01
    assert (onward_speeds(course) > 0.98 * pace - 1e-3).all()


def test_a_large_turn_is_begun_on_the_spot_and_goes_the_short_way():
    course = routes.along(straight(5), 6.0, FPS, 3.0 + 2 * np.pi, True, False)
    assert course[[0, -1], 2] == pytest.approx([3.0 + 2 * np.pi, 2 * np.pi])
    assert onward_speeds(course).min() > -1e-3 and abs(np.diff(course[:, 2])).max() * FPS < 3


@pytest.mark.parametrize("seconds", [0.0, 0.02, 0.05, 0.3])
@pytest.mark.parametrize("metres", [0.0, 0.2])
def test_the_shortest_courses_can_be_walked_and_accompanied(clips, seconds, metres):
    course = routes.along(straight(metres), seconds, FPS, 2.0, True, True)
    stride = laps.stride_of(clips["walk"])
    for each in (course, routes.beside(course, FPS, (1, 0), None)):
        clip = walked(stride, resting.at_ease(stride), each, FPS)
        assert clip.frames == round(seconds * FPS) + 1 and np.isfinite(clip.points()).all()


def swaying(course):
    times = np.arange(len(course)) / FPS
    sway = np.outer(np.sin(2 * np.pi * times / 1.1), (0.03, 0.01, 0.12))
    return course + sway + np.random.default_rng(2).normal(0, 0.002, course.shape)


def test_a_companion_keeps_its_place_without_the_leaders_sway():
    leader = routes.along(straight(12), 10.0, FPS, None, False, False)
    course = routes.beside(swaying(leader), FPS, (0.8, 0.5), None)
    assert np.abs(course[:, :2] - leader[:, :2] - (0.8, 0.5)).max() < 0.1
    assert np.abs(course[60:-60, 2]).max() < 0.04 and np.ptp(speeds(course)[60:-60]) < 0.1


def test_a_companion_stands_while_the_leader_turns_on_the_spot():
    leader = np.outer(routes.eased(np.linspace(-1, 2, 360)), (0, 0, 3.0))
    assert not np.ptp(routes.beside(swaying(leader), FPS, (0.8, 0.5), None), axis=0).any()


@pytest.mark.parametrize("side", [-1.2, 1.2])
def test_a_companion_catches_up_and_never_backs_or_spins_in_a_bend(side):
    leader = routes.along(WINDING, 10.0, FPS, 0.0, True, True)
    leader = np.vstack([leader, leader[[-1] * 240]])
    start = Stance(-2, 3, 1)
    course = routes.beside(swaying(leader), FPS, (side, 0), start)
    assert tuple(course[0]) == start and onward_speeds(course).min() >= 0
    assert speeds(course).max() < 2 and speeds(course)[-30:].max() < 1e-3
    assert np.abs(course[120:, 2] - leader[120:, 2]).max() < 2.2
    assert np.linalg.norm(course[-1, :2] - Stance(*leader[-1]).then(Stance(side))[:2]) < 0.35


def test_a_whole_cycle_keeps_its_timing_and_one_on_the_spot_travels(clips):
    walk = clips["walk"]
    assert np.allclose(laps.lap_of(walk).points(), walk.points(), atol=1e-4)
    for clip in (on_the_spot(walk), replace(walk[:-1], loops=False)):
        lap = laps.lap_of(clip)
        assert lap.frames == walk.frames
        assert velocity(lap) == pytest.approx(velocity(walk), abs=0.05)
    pair = walk[:2]
    assert laps.lap_of(pair) is pair


@pytest.mark.parametrize("name", ["16_15_walk", "35_17_run_jog", "16_33_slow_walk_stop"])
def test_a_straight_capture_repeats_straight_with_no_more_slide_or_pop(data, checker, name):
    clip = capture(data, name)
    lap = laps.lap_of(clip)
    many = repeated(lap, 4)
    assert many.stance(-1).heading == pytest.approx(many.stance(0).heading, abs=1e-4)
    assert np.allclose(lap[-1:].standing_at(lap.stance(0)).points(), lap[:1].points(), atol=1e-4)
    (slide, pop), own = measured(checker, many), measured(checker, clip[splice.false_start(clip) :])
    assert slide < own[0] + 0.02 and pop < 1.2 * own[1]


def test_a_real_turn_keeps_turning_and_a_wave_stays_where_it_is(data):
    lap = laps.lap_of(capture(data, "16_17_walk_90_degree_left_turn"))
    assert 1.2 < (lap.stance(-1).heading - lap.stance(0).heading) % (2 * np.pi) < 1.9
    waves = repeated(laps.lap_of(capture(data, "14_24_direct_traffic_wave_point")[:500]), 5)
    assert tuple(waves.stance(-1)) == pytest.approx(tuple(waves.stance(0)), abs=1e-4)


def test_a_games_gestures_are_repeated_whole_on_the_spot_and_have_no_stride(data):
    knight = {clip.name: clip for clip in load_all(data / "gltf" / "KayKit_Knight.glb")}
    for name in ("Idle", "Cheer", "Block", "2H_Ranged_Shoot"):
        lap = laps.lap_of(knight[name])
        assert lap.duration > 0.85 * knight[name].duration
        assert tuple(lap.stance(-1)) == pytest.approx(tuple(lap.stance(0)), abs=1e-4)
        with pytest.raises(UserError, match=name):
            laps.stride_of(knight[name])


def test_what_does_not_travel_has_no_stride(clips):
    still = replace(resting.at_ease(clips["walk"])[np.zeros(90, int)], name="waiting")
    for clip in (still, still[:1]):
        with pytest.raises(UserError, match="waiting does not travel"):
            laps.stride_of(clip)


def courses(speed):
    """Each with its pace, as a share of the stride's own."""
    metres = 6 * speed
    return [
        (0.4, routes.along(straight(0.4 * metres), 6, FPS, None, False, False)),
        (2.0, routes.along(straight(2 * metres), 6, FPS, None, False, False)),
        (1.0, routes.along(WINDING * metres / 12, 6, FPS, None, False, False)),
        (1.0, routes.along(straight(0.6 * metres), 6, FPS, 2.5, True, True)),
    ]


def check_walking(checker, source):
    stride = laps.stride_of(source)
    standing, own_pop = resting.at_ease(stride), measured(checker, repeated(stride, 3))[1]
    lowest = min(soles.heights(stride).min(), 0) - 0.025 * stride.skeleton.anatomy.leg_length
    for pace, course in courses(np.linalg.norm(velocity(stride))):
        clip = walked(stride, standing, course, FPS)
        assert clip.frames == len(course) and clip.fps == FPS
        assert np.abs(clip.root[:, :2] - course[:, :2]).max() < 0.15 * stride.skeleton.size
        slide, pop = measured(checker, clip)
        assert slide < 0.1 and pop < 2 * max(pace, 1) * own_pop
        assert soles.heights(clip).min() > lowest
    for end in (0, -1):
        wanted = standing.carried(Stance(*course[end])).points()[0]
        assert np.abs(clip.points()[end] - wanted).max() < 1e-3


@pytest.mark.parametrize("name", ["walk", "run", "07_01_walk", "16_17_walk_90_degree_left_turn"])
def test_a_person_walks_any_course_with_still_feet(clips, data, checker, name):
    check_walking(checker, clips.get(name) or capture(data, name))


def test_so_does_a_character_with_loose_feet(clips, checker, tmp_path):
    body = vrcanvas.load(rigs.write(tmp_path / "body.gltf", "loose feet"))
    check_walking(checker, conform(clips["walk"], body))


def test_legs_of_one_bone_stay_on_the_floor(clips, tmp_path):
    body = vrcanvas.load(rigs.write(tmp_path / "body.gltf", "one bone"))
    stride = laps.stride_of(conform(clips["walk"], body))
    for _, course in courses(np.linalg.norm(velocity(stride))):
        clip = walked(stride, resting.at_ease(stride), course, FPS)
        assert np.abs(soles.heights(clip).min(axis=1)).max() < 0.06


def test_a_person_leans_into_a_bend_and_an_animal_curves_along_it(clips, data):
    fox = next(clip for clip in load_all(data / "gltf" / "Fox.glb") if clip.name == "Walk")
    for source in (clips["run"], fox):
        stride = laps.stride_of(source)
        speed, turns = np.linalg.norm(velocity(stride)), np.arange(240) / FPS
        course = np.column_stack([speed * (1 - np.cos(turns)), -speed * np.sin(turns), turns])
        heads = walked(stride, resting.at_ease(stride), course, FPS).points()
        heads = heads[:, stride.skeleton.anatomy.head, :2] - course[:, :2]
        to_the_left = heads[:, 0] * np.cos(turns) + heads[:, 1] * np.sin(turns)
        assert to_the_left.mean() > 0.05 * stride.skeleton.size


def test_feet_are_lifted_in_a_turn_on_the_spot(clips):
    stride = laps.stride_of(clips["walk"])
    course = np.outer(routes.eased(np.linspace(-0.5, 1.5, 240)), (0, 0, 3.0))
    heights = soles.heights(walked(stride, resting.at_ease(stride), course, FPS))
    assert (heights.max(axis=0) > 0.025).all() and heights.min(axis=1).max() < 0.015


def test_a_thing_with_no_anatomy_is_carried():
    parents, offsets = np.array([-1], np.int32), np.zeros((1, 3), np.float32)
    rest = Pose(np.zeros(3), np.array([[0, 0, 0, 1]], np.float32), offsets)
    tips = (np.zeros(1, np.int32), np.array([[0, 0, 1]], np.float32))
    cart = Skeleton(["cart"], parents, offsets, *tips, rest)
    root, rotations = np.outer(np.arange(61) / FPS, (0, -1, 0)), np.tile(rest.rotations, (61, 1, 1))
    stride = laps.stride_of(Clip("rolling", cart, FPS, root, rotations, offsets[None]))
    course = routes.along(WINDING, 5, FPS, None, True, True)
    clip = walked(stride, resting.at_ease(stride), course, FPS)
    assert np.allclose(clip.root[:, :2], course[:, :2], atol=1e-6)
    assert clip.stance(-1).heading == pytest.approx(course[-1, 2], abs=1e-4)
    assert plants.bars_of(clip) == ()


def test_a_companion_gets_out_of_the_way_of_a_leader_who_runs_off_to_its_side():
    off = routes.along(np.array([(0, 0), (2.2, 1.0), (3.2, 3.2)]), 1.8, FPS, 0.0, True, True)
    leader = np.vstack([np.zeros((round(2 * FPS), 3)), off])
    apart = np.linalg.norm((routes.beside(leader, FPS, (1.2, 0), None) - leader)[:, :2], axis=1)
    assert apart.min() > 0.6 and apart.max() < 1.7
