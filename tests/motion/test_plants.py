"""Bars say when feet are down, and a motion can be made to keep to them."""

from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support import rigs
from tests.support.strides import on_the_spot
from vrcanvas.formats.clips import load_all
from vrcanvas.motion import laps, plants, resting, soles, splice
from vrcanvas.motion.conform import conform
from vrcanvas.motion.plants import FootBar
from vrcanvas.motion.stance import Stance


def frames_of(clip, bar):
    return slice(round(bar.first * clip.fps), round(bar.last * clip.fps) + 1)


def check_held(clip, bars, within):
    balls, heights = plants.balls_of(clip), soles.heights(clip)
    assert bars
    for bar in bars:
        assert np.ptp(balls[bar.foot, frames_of(clip, bar), :2], axis=0).max() < within
        assert np.abs(heights[frames_of(clip, bar), bar.foot]).max() < within


def steps_of(lap, foot):
    """A bar at each end is one step."""
    bars = [bar for bar in plants.bars_of(lap) if bar.foot == foot]
    return len(bars) - (bars[0].first == 0 and bars[-1].last == lap.duration)


@pytest.mark.parametrize(("name", "least", "most"), [("walk", 0.5, 0.7), ("run", 0.2, 0.45)])
def test_there_is_one_bar_a_step_even_with_noise_or_on_the_spot(clips, name, least, most):
    clip = clips[name]
    noise = np.random.default_rng(0).normal(0, 0.001, clip.root.shape)
    noise[-1] = noise[0]
    for each in (clip, on_the_spot(clip), replace(clip, root=clip.root + noise)):
        assert [steps_of(each, foot) for foot in range(2)] == [3, 3]
        down = sum(bar.last - bar.first for bar in plants.bars_of(each))
        assert least < down / (2 * clip.duration) < most


def test_each_foot_of_a_games_cycle_steps_once(data):
    for file, name in (("KayKit_Knight", "Walking_A"), ("Fox", "Walk")):
        clip = next(c for c in load_all(data / "gltf" / f"{file}.glb") if c.name == name)
        lap = laps.lap_of(clip)
        assert {steps_of(lap, foot) for foot in range(len(lap.skeleton.anatomy.feet))} == {1}


@pytest.mark.parametrize("frames", [1, 2, 100])
def test_a_stand_has_one_bar_a_foot(clips, frames):
    pose = resting.at_ease(clips["walk"])
    clip = pose.carried(Stance(), -soles.heights(pose).min())[np.zeros(frames, int)]
    bars = plants.bars_of(clip)
    assert bars == (FootBar(0, 0, clip.duration), FootBar(1, 0, clip.duration))
    assert np.abs(plants.planted(clip, bars, True).points() - clip.points()).max() < 0.01


@pytest.mark.parametrize("name", ["walk", "run"])
def test_a_clean_clip_is_changed_little_by_its_own_bars(clips, name):
    clip = clips[name]
    for each in (clip, on_the_spot(clip)):
        held = plants.planted(each, plants.bars_of(each), loops=True)
        assert np.abs(held.points() - each.points()).max() < 0.03
        assert splice.jolt(held) < 1.2 * splice.jolt(each)


@pytest.mark.parametrize("kind", [None, "plain", "loose feet"])
@pytest.mark.parametrize("loops", [False, True])
def test_feet_that_slide_and_hover_are_held_on_the_floor(clips, tmp_path, kind, loops):
    walk = clips["walk"]
    if kind:
        walk = laps.lap_of(conform(walk, vrcanvas.load(rigs.write(tmp_path / "a.gltf", kind))))
    bars = plants.bars_of(walk)
    spoilt = replace(walk, root=walk.root * (1, 1.15, 1) + (0, 0, 0.04))
    held = plants.planted(spoilt, bars, loops)
    check_held(held, bars, 0.008)
    assert splice.jolt(held) < 1.5 * splice.jolt(walk) and soles.heights(held).min() > -0.015
    if loops:
        last = held[-1:].standing_at(held.stance(0))
        assert np.allclose(last.points(), held[:1].points(), atol=1e-4)


def test_a_bar_that_is_drawn_longer_keeps_the_foot_down_longer(clips):
    walk = clips["walk"]
    bars = list(plants.bars_of(walk))
    bars[1] = bars[1]._replace(last=bars[1].last + 0.08)
    held = plants.planted(walk, bars, loops=False)
    check_held(held, bars, 0.01)
    assert splice.jolt(held) < 3 * splice.jolt(walk)


def test_bars_outside_the_clip_or_for_other_feet_change_nothing(clips):
    walk = clips["walk"]
    bars = [FootBar(3, 0, 1), FootBar(0, 50, 60), FootBar(1, -3, -2)]
    assert np.abs(plants.planted(walk, bars, False).points() - walk.points()).max() < 1e-3
