"""Cycles on the spot get their travel from their feet, and nothing else does."""

from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support.strides import on_the_spot, velocity
from vrcanvas.cli.main import main
from vrcanvas.engine import delivery
from vrcanvas.engine.act import prepare
from vrcanvas.formats.clips import load_all
from vrcanvas.instruments.sketch.stride import stride_of
from vrcanvas.motion import footlock, resting, soles, splice, travel
from vrcanvas.motion.graph import building, following
from vrcanvas.motion.stance import Stance

STRAIGHT = np.array([[0.0, 0.0], [0.0, -3.0]])


@pytest.fixture(scope="module")
def knight(data):
    return {clip.name: clip for clip in load_all(data / "gltf" / "KayKit_Knight.glb")}


@pytest.mark.parametrize("name", ["walk", "run"])
def test_the_travel_that_was_taken_out_is_found_again_whichever_way_it_went(clips, name):
    for heading in np.random.default_rng(0).uniform(-np.pi, np.pi, 4):
        for clip in (clips[name], clips[name][::-1]):
            clip = clip.carried(Stance(3, -2, heading))
            found, true = velocity(travel.with_travel(on_the_spot(clip))), velocity(clip)
            assert np.linalg.norm(found - true) < 0.08 * np.linalg.norm(true)


@pytest.mark.parametrize("file", ["cmu/16_15_walk.bvh", "cmu/16_35_run_jog.bvh"])
def test_a_capture_on_a_treadmill_gets_the_speed_that_it_had(file, data):
    clip = vrcanvas.load(data / file)[10:]
    found = velocity(travel.with_travel(on_the_spot(clip)))
    assert np.linalg.norm(found - velocity(clip)) < 0.1 * np.linalg.norm(velocity(clip))


def test_whatever_travels_or_stands_is_left_alone(clips, data):
    dances = [vrcanvas.load(path) for path in sorted((data / "cmu").glob("*dance*"))]
    assert all(travel.with_travel(clip) is clip for clip in (*clips.values(), *dances))


def test_of_all_a_games_clips_only_the_walks_and_runs_travel(knight, data):
    going = {name for name, clip in knight.items() if travel.pace(clip) is not None}
    assert going == {name for name in knight if name.startswith(("Walking", "Running"))}
    ways = [travel.pace(knight[name])[0] for name in ("Walking_Backwards", "Running_Strafe_Left")]
    assert ways[0][1] > 0.5 and ways[1][0] > 3
    for file, wanted in (("Quaternius_Horse", 3), ("Fox", 2)):
        animal = load_all(data / "gltf" / f"{file}.glb")
        assert sum(travel.pace(clip) is not None for clip in animal) == wanted


def test_a_cycle_is_closed_if_its_file_left_its_last_frame_out_or_held_it(clips):
    walk = clips["walk"]
    spot = on_the_spot(walk)
    held = spot[np.minimum(np.arange(2 * spot.frames), spot.frames - 1)]
    for clip in (spot[:-1], held):
        stride = travel.as_stride(clip, walk.fps)
        assert stride.loops and stride.frames == walk.frames
        assert np.allclose(stride.rotations[0], stride.rotations[-1], atol=1e-4)
        assert velocity(stride) == pytest.approx(velocity(walk), abs=0.05)


def test_the_knights_run_follows_a_path_at_a_steady_speed(data, tmp_path):
    run, path = (data / "reported" / name for name in ("knight_run.bvh", "straight.csv"))
    assert not main(["graph", str(run), "--follow", str(path), "-o", str(tmp_path / "out.bvh")])
    walk = vrcanvas.load(tmp_path / "out.bvh")
    speeds = -np.diff(walk.root[:, 1]) * walk.fps
    assert speeds.min() > 4.3 and speeds.max() < 4.8
    assert np.abs(walk.skeleton.anatomy.heading(walk.points())).max() < 0.7
    assert walk.root[:, 2].mean() == pytest.approx(vrcanvas.load(run).root[:, 2].mean(), abs=0.003)


def test_a_graph_of_all_a_games_clips_walks_a_path_and_can_be_asked_to_run(knight):
    graph = building.build(list(knight.values()))
    assert {"Idle", "Walking_A", "Running_A"} <= {
        graph.sources[a.source].name for a in graph.actions
    }
    walk = following.follow(graph, STRAIGHT, Stance())
    speeds = -np.diff(walk.root[:, 1]) * walk.fps
    assert walk.root[-1, :2] == pytest.approx(STRAIGHT[-1], abs=0.01)
    assert speeds.min() > 0.9 * speeds.max() and footlock.slide(walk) < 0.1
    assert abs(np.percentile(soles.heights(walk).min(axis=1), 25)) < 0.012


def test_a_walk_backwards_takes_a_path_backwards(knight):
    backwards = knight["Walking_Backwards"]
    walk = following.follow(building.build([backwards]), STRAIGHT)
    assert np.cos(walk.skeleton.anatomy.heading(walk.points())).max() < -0.9
    assert abs(stride_of(backwards, resting.at_ease(backwards)).way) == pytest.approx(
        np.pi, abs=0.1
    )


def test_a_sketchs_run_keeps_an_even_pace(knight):
    stride = stride_of(knight["Running_A"], resting.at_ease(knight["Idle"]))
    assert stride.metres == pytest.approx(3.6, abs=0.2)
    assert np.ptp(stride.clip.root[:, :2], axis=0).max() < 1e-6


def test_joined_cycles_travel_and_each_stands_as_it_did_alone(data):
    husky = {c.name.split("|")[1]: c for c in load_all(data / "gltf" / "Quaternius_Husky.glb")}
    parts = [husky["Walk"], husky["Idle"]]
    joined = splice.splice(parts).clip
    assert joined.root[-1, 1] < -1 and np.ptp(joined.root[-20:], axis=0).max() < 1e-6
    shown = soles.heights(joined[-1:]).min() - prepare(parts[0]).centre[2]
    alone = soles.heights(parts[1][-1:]).min() - prepare(parts[1]).centre[2]
    assert shown == pytest.approx(alone, abs=1e-4)
    assert abs(soles.heights(resting.at_ease(joined)).min()) < 1e-5


def test_a_cycle_that_is_looped_or_has_its_feet_locked_stays_on_the_spot(knight):
    walk = knight["Walking_A"]
    assert np.abs(velocity(splice.looped(walk, splice.Blend(always=True)).clip)).max() < 1e-6
    locked = delivery.finished(walk, delivery.Options(lock_feet=True))
    assert locked.root == pytest.approx(walk.root, abs=1e-9)
    assert np.abs(locked.points()[0] - locked.points()[-1]).max() < 0.003, "it still loops"
    before, after = (footlock.slide(travel.with_travel(clip)) for clip in (walk, locked))
    assert after < 0.6 * before


def test_root_motion_is_exported_only_when_it_is_asked_for(clips, tmp_path):
    walk, source = clips["walk"], tmp_path / "spot.glb"
    vrcanvas.save(replace(on_the_spot(walk), name="walk"), source)
    for flags, wanted in (([], (0, 0)), (["--root-motion"], velocity(walk))):
        out = tmp_path / f"out{len(flags)}.glb"
        assert not main(["convert", str(source), str(out), *flags])
        read = vrcanvas.load(out)
        assert velocity(read) == pytest.approx(wanted, abs=0.05)
        assert read.rotations == pytest.approx(vrcanvas.load(source).rotations, abs=1e-5)


def test_blended_poses_never_go_backwards_in_the_air(knight):
    carried = travel.carried_by_feet(splice.repeated(knight["Running_B"], 3))
    assert np.diff(carried.root[5:, 1]).max() <= 0


@pytest.mark.parametrize("metres", [1, 2, 2.5, 4])
def test_a_path_of_less_than_a_stride_is_not_taken_for_sliding(knight, metres):
    graph = building.build([knight["Running_A"]])
    run = following.follow(graph, np.array([(0.0, 0.0), (0.0, -metres)]), Stance())
    assert run.root[-1, :2] == pytest.approx((0, -metres), abs=0.02)
