"""IK, keys, layers, mirroring, retiming and loops, against positions worked out from the result."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from vrcanvas.motion import handles, ik, layering, matching, mirror, resting, timing
from vrcanvas.motion.splice import Blend, cycle, splice
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.warp import Keyframe, warped


def jolt(clip):
    return np.linalg.norm(np.diff(clip.points(), 2, axis=0), axis=2).max()


def pose(clip, frame):
    return clip[frame : frame + 1].standing_at(Stance())


@pytest.mark.parametrize("seed", range(5))
def test_stances_compose_like_matrices_and_follow_a_moved_clip(clips, seed):
    def matrix(s):
        turn = Rotation.from_euler("z", s.heading).as_matrix()
        turn[:2, 2] = s[:2]
        return turn

    a, b = (Stance(*row) for row in np.random.default_rng(seed).uniform(-3, 3, (2, 3)))
    assert np.allclose(matrix(a.then(b.inverse())), matrix(a) @ np.linalg.inv(matrix(b)))
    turn = clips["turn"]
    assert np.allclose(
        matrix(turn.carried(a).stance(150)), matrix(a.then(turn.stance(150))), atol=1e-5
    )
    hips = turn.skeleton.anatomy.heading(turn.points())
    assert turn.stance(150).heading == pytest.approx(hips[150], abs=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_limbs_reach_what_they_can_and_point_at_the_rest(clips, seed):
    clip, anatomy = clips["run"], clips["run"].skeleton.anatomy
    limb, before = (anatomy.legs + anatomy.arms)[seed], clip.points()
    length = np.linalg.norm(np.diff(before[0, list(limb[:3])], axis=0), axis=1).sum()
    directions = Rotation.random(clip.frames, random_state=seed).apply((1, 0, 0))
    distances = np.linspace(0.2, 1.5, clip.frames)[:, None] * length
    after = ik.reach(clip, limb, before[:, limb.upper] + directions * distances).points()
    expected = before[:, limb.upper] + directions * np.minimum(distances, length)
    assert np.abs(after[:, limb.end] - expected).max() < 1e-4
    others = [p for p in range(before.shape[1]) if p not in limb.chain]
    assert np.array_equal(after[:, others], before[:, others])
    assert np.array_equal(ik.reach(clip, limb, before[:, limb.end]).rotations, clip.rotations)


def test_a_straight_knee_bends_forwards_and_the_foot_stays_flat(clips):
    rest = clips["idle"].with_frames(*(part[None] for part in clips["idle"].skeleton.rest))
    rest, leg = rest.carried(Stance(heading=np.pi / 2)), rest.skeleton.anatomy.legs[0]  # faces +X
    crouch = handles.pulled(rest, handles.Handle("root", 0), rest.root - (0, 0, 0.3)).points()[0]
    assert np.allclose(
        crouch[list(leg.extremity)], rest.points()[0, list(leg.extremity)], atol=1e-4
    )
    assert crouch[leg.middle, 0] > 0.25


def test_a_head_is_led_by_the_whole_spine(clips):
    clip = pose(clips["idle"], 0)
    head = next(handle for handle in handles.handles(clip.skeleton) if handle.name == "head")
    target = clip.points()[:, head.point] + (0, -0.35, -0.14)
    bowed = handles.pulled(clip, head, target)
    assert np.linalg.norm(bowed.points()[:, head.point] - target) < 0.03
    turned = Rotation.from_quat(bowed.rotations[0]) * Rotation.from_quat(clip.rotations[0]).inv()
    assert (turned.magnitude() > 0.02).sum() >= 3 and turned.magnitude().max() < 0.6


def test_a_head_pulled_straight_down_crouches_rather_than_folding(clips):
    clip = pose(clips["walk"], 10)
    head = next(handle for handle in handles.handles(clip.skeleton) if handle.name == "head")
    lowered = handles.pulled(clip, head, clip.points()[:, head.point] - (0, 0, 0.2))
    assert (clip.points() - lowered.points())[0, [0, head.point], 2] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_keys_are_met_and_frames_outside_their_falloff_do_not_change(clips, seed):
    generator, clip = np.random.default_rng(seed), clips["turn"]
    frames = generator.choice(clip.frames, 3, replace=False).tolist()
    keys = [Keyframe(f, pose(clips["jump"], f % 160), generator.uniform(0.05, 0.8)) for f in frames]
    result, untouched = warped(clip, keys), np.ones(clip.frames, bool)
    for frame, wanted, falloff in keys:
        x, y, heading = clip.stance(frame)
        placed = np.add(Rotation.from_euler("z", heading).apply(wanted.points()[0]), (x, y, 0))
        assert np.abs(result.points()[frame] - placed).max() < 1e-4
        untouched &= np.abs(np.arange(clip.frames) - frame) >= falloff * 60
    assert np.array_equal(result.rotations[untouched], clip.rotations[untouched])
    assert np.array_equal(result.root[untouched], clip.root[untouched])


def test_a_key_eases_in_and_one_that_was_pulled_from_there_changes_nothing(clips):
    walk = clips["walk"]
    assert jolt(warped(walk, [Keyframe(90, pose(clips["wave"], 90), 0.6)])) < 1.5 * jolt(walk)
    assert np.allclose(
        warped(walk, [Keyframe(50, pose(walk, 50), 1)]).points(), walk.points(), atol=1e-5
    )


@pytest.mark.parametrize("fps", [60, 24])
def test_a_layer_plays_its_part_at_its_own_pace_and_leaves_the_rest(clips, fps):
    walk, wave = clips["walk"], clips["wave"]
    result = layering.layered(walk, wave[:121].at_rate(fps), "right arm", 30)
    arm = np.array([name.startswith("Right") and "Leg" not in name for name in walk.skeleton.names])
    arm[[walk.skeleton.names.index(name) for name in ("RightFoot", "RightToe")]] = False
    assert np.array_equal(result.rotations[:, ~arm], walk.rotations[:, ~arm])
    assert np.allclose(result.rotations[90, arm], wave.rotations[60, arm], atol=1e-5)
    assert np.allclose(result.rotations[:31], walk.rotations[:31], atol=1e-6)
    assert np.allclose(result.rotations[150:], walk.rotations[150:], atol=1e-6)


def test_mirroring_reflects_every_point_even_with_no_names(clips):
    turn = clips["turn"].standing_at(Stance())
    names = turn.skeleton.names
    swapped = [
        names.index(n.replace("Left", "#").replace("Right", "Left").replace("#", "Right"))
        for n in names
    ]
    nameless = replace(
        turn, skeleton=replace(turn.skeleton, names=[f"j{i}" for i in range(len(names))])
    )
    for clip in (turn, nameless):
        expected = turn.world_positions()[:, swapped] * (-1, 1, 1)
        assert np.allclose(mirror.mirrored(clip).world_positions(), expected, atol=1e-4)


def test_mirroring_real_rigs_reflects_their_limbs_and_twice_is_no_change(data):
    paths = [*sorted((data / "bvh-dialects").glob("*.bvh")), data / "cmu" / "135_04_front_kick.bvh"]
    for clip in (vrcanvas.load(path).spread(20).standing_at(Stance()) for path in paths):
        once = mirror.mirrored(clip, Stance())
        assert np.allclose(
            mirror.mirrored(mirror.mirrored(clip)).points(), clip.points(), atol=1e-4
        ), clip.name
        if anatomy := clip.skeleton.anatomy:
            for left, right in (anatomy.legs, anatomy.arms):
                ours = np.diff(once.points()[:, list(left[:3])], axis=1)
                theirs = np.diff(clip.points()[:, list(right[:3])], axis=1) * (-1, 1, 1)
                cosines = (
                    (ours * theirs).sum(2)
                    / np.linalg.norm(ours, axis=2)
                    / np.linalg.norm(theirs, axis=2)
                )
                assert cosines.min() > np.cos(np.radians(2)), clip.name


def test_beats_are_footfalls(clips):
    landings = np.arange(1, 7) * 0.55  # as the walk was built
    assert np.allclose(np.array(timing.beats(clips["walk"])) / 60, landings, atol=0.04)


@pytest.mark.parametrize("seed", range(8))
def test_retimed_beats_land_within_a_frame_and_time_never_runs_back(clips, seed):
    generator, walk = np.random.default_rng(seed), clips["walk"]
    beats, taps = np.array(timing.beats(walk), float), 7 + np.cumsum(generator.uniform(0.1, 2, 6))
    sources = timing.time_map(walk, beats, taps)
    assert (np.diff(sources) >= 0).all() and (sources[0], sources[-1]) == (0, walk.frames - 1)
    landed = np.array([np.flatnonzero(np.isclose(sources, beat))[0] for beat in beats]) / 60
    assert np.abs(landed - landed[0] - (taps - taps[0])).max() < 1 / 60


@pytest.mark.parametrize(
    "names", [["turn"], ["walk", "run"], ["walk", "turn", "run"], ["jump", "idle"]]
)
def test_a_cycle_ends_as_it_begins_and_does_not_jolt_going_round(clips, names):
    parts = [clips[name][5:-9] for name in names]
    loop = cycle(parts, [Blend()] * len(parts)).clip
    again = loop.standing_at(loop.stance(-1))
    assert np.allclose(again.points()[0], loop.points()[-1], atol=1e-4)
    assert jolt(splice([loop, loop]).clip) < 1.25 * max(map(jolt, parts))
    assert splice([loop, loop]).clip.frames == 2 * loop.frames - 1


@pytest.mark.parametrize("lengths", [(1,), (2,), (5,), (1, 1), (1, 40), (40, 1), (3, 3, 3)])
def test_a_cycle_of_scraps_is_sound(clips, lengths):
    loop = cycle([clips["run"][:count] for count in lengths], [Blend()] * len(lengths)).clip
    assert loop.frames and np.isfinite(loop.points()).all()


def test_a_sketched_blend_is_followed(clips):
    a, b = (clips["wave"][np.full(90, frame)] for frame in (0, 90))
    shape = (0, 0.8, 0.9, 1)
    result = splice([a, b], [Blend(0.5, shape)]).clip
    turns = Rotation.from_quat(result.rotations[:, a.skeleton.names.index("RightArm")])
    shares = (turns[0].inv() * turns).magnitude() / (turns[0].inv() * turns[-1]).magnitude()
    during = shares[(shares > 1e-3) & (shares < 1 - 1e-3)]
    assert np.allclose(
        during, np.interp(np.arange(1, 31) / 31, np.linspace(0, 1, 4), shape), atol=2e-3
    )


def test_good_places_are_where_the_strides_agree(clips):
    walk = clips["walk"]
    leaving, arriving = matching.good_places(walk, walk[20:120])
    for places, frame in ((leaving, 20 + 16), (arriving, 119 - 16)):  # a blend is 16 frames here
        strides = [(share * 198 - frame) / 66 for share, grade in places if grade == "good"]
        assert len(strides) >= 2 and np.allclose(strides, np.round(strides), atol=0.05)
    assert matching.good_places(clips["idle"], clips["run"]) == ([], [])


@pytest.mark.parametrize("frames", [1, 5, 127])
def test_a_motion_leaves_its_rest_pose_and_comes_back(clips, frames):
    rest = resting.at_ease(clips["run"])
    hands = rest.world_positions()[
        0, [rest.skeleton.names.index(f"{s}Hand") for s in ("Left", "Right")]
    ]
    assert (hands[:, 2] < 1).all() and (np.abs(hands[:, 0]) < 0.35).all()
    result = resting.from_rest(clips["run"][:frames], rest)
    for end in (0, result.frames - 1):
        assert np.allclose(pose(result, end).points(), rest.points(), atol=1e-4)


def test_a_splice_leaves_out_the_frames_before_a_capture_locks_on(data):
    bad, good = (
        vrcanvas.load(data / "cmu" / f"{n}.bvh") for n in ("07_12_brisk_walk", "02_01_walk")
    )
    assert np.array_equal(splice([bad, good]).clip.root[0], bad.root[1])
    assert np.array_equal(splice([good, bad]).clip.root[0], good.root[0])
