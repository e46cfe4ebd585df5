"""Motions that carry on from one another, and performers who roam the graph."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from tests.support import studios
from tests.support.canvases import roamers, signs
from tests.support.studios import graph, line, notices, one_step, select, shown
from tools.scripted import on_sheet, pull_pose
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.canvas.records import FIGURES


def places(hands, seconds):
    seen = []
    for _ in range(round(seconds * 30)):
        hands.frame()
        seen.append(hands.seen.poses.roots)
    return np.array(seen)


def route(hands, seconds):
    """The curves that each performer takes."""
    routes = {}
    for _ in range(round(seconds * 30)):
        hands.frame()
        for key, spot in roamers(hands).items():
            if routes.setdefault(key, [])[-1:] != [spot.curve]:
                routes[key].append(spot.curve)
    return list(routes.values())


def test_each_motion_carries_on_from_where_the_last_ended_and_rests(tmp_path, hands):
    hands = studios.started(hands.style, tmp_path, stage_turn_back="false")
    turn, run = hands.draw("turn", line(0.3)), hands.draw("run", line(0.7))
    hands.tab("stage")
    hands.click("/playback/carry-on")
    hands.wait(3)
    rest, start = shown(hands).act.clip.rotations[-1], hands.seat.playhead.stance
    hands.tap(hands.on_curve(turn, 0.5))
    hands.tap(hands.on_curve(run, 0.5))
    path = places(hands, 8)[:, 0]
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 0.2, "it never jumps back"
    assert np.ptp(path[-20:], axis=0).max() == 0
    assert np.allclose(hands.seen.poses.rotations[1:], rest[1:], atol=1e-5)
    ended = start.inverse().then(hands.seat.playhead.stance)
    assert ended.heading == pytest.approx(math.pi / 2, abs=0.1)
    assert ended.x > 6 and -4.5 < ended.y < -1.5, "it ran on in the direction that it turned to"
    hands.click("/playback/carry-on")
    assert math.hypot(*hands.seat.playhead.stance[:2]) < 3.5


def test_any_pose_can_be_the_rest_pose(mouse):
    jump = mouse.draw("jump", line())
    mouse.click("pose")
    crouch = mouse.document[FIGURES][pull_pose(mouse, jump, 0.27, on_sheet(0.7, 0.7))]
    mouse.tab("clips")
    mouse.click("rest")
    mouse.tab("stage")
    mouse.click("/playback/carry-on")
    mouse.wait(4)
    assert np.allclose(mouse.seen.poses.rotations[1:], crouch.act.clip.rotations[0, 1:], atol=1e-5)


def roaming(tmp_path, seed, performers=1, chance=None):
    hands = studios.started("mouse", tmp_path, playback_seed=str(seed))
    curves = graph(hands, "run", "run", "run")
    if chance is not None:
        select(hands, curves[2])
        with one_step(hands):
            hands.slide("chance", chance)
    select(hands, curves[0])
    hands.click("roam-here")
    for _ in range(performers - 1):
        hands.click("add-performer")
    return hands, curves


def test_performers_take_forks_as_often_as_they_are_told_and_stay_on_stage(tmp_path):
    hands, (first, back, branch) = roaming(tmp_path, 0, performers=12, chance=0.8)
    assert signs(hands)[back].chance == pytest.approx(0.2)
    routes = route(hands, 80)
    taken = Counter(step for curves in routes for step in pairwise(curves))
    assert set(taken) == {(first, back), (back, first), (first, branch), (branch, first)}
    forks = taken[first, back] + taken[first, branch]
    assert forks > 200 and taken[first, branch] / forks == pytest.approx(0.8, abs=0.07)
    assert len({tuple(curves) for curves in routes}) == 12
    path = places(hands, 10)
    assert np.linalg.norm(np.diff(path, axis=0), axis=2).max() < 0.11 and np.abs(path).max() < 7


def test_the_seed_decides_the_route(tmp_path):
    first, again, other = (route(roaming(tmp_path, seed)[0], 30) for seed in (3, 3, 4))
    assert first == again != other


def test_a_hand_chooses_the_next_branch(hands):
    first, back, branch = graph(hands)
    apart = hands.draw("wave", line(0.9))
    select(hands, branch)
    hands.slide("chance", 0.0)
    select(hands, first)
    hands.click("roam-here")
    assert route(hands, 9)[0][:3] == [first, back, first]
    hands.tap(hands.on_curve(branch, 0.7))
    assert roamers(hands)
    taken = route(hands, 25)[0]
    assert taken.count(branch) == 1 and taken.index(branch) <= 3
    hands.tap(hands.on_curve(apart, 0.5))
    assert "No path leads there" in notices(hands)
    hands.tab("stage")
    hands.click("roam")
    assert not roamers(hands)


def test_roaming_over_real_walks_keeps_one_body_and_does_not_pop(data, checker, tmp_path):
    walks = ("02_01_walk", "16_21_walk", "35_01_walk")
    hands = studios.started("mouse", tmp_path, [data / "cmu" / f"{name}.bvh" for name in walks])
    select(hands, graph(hands, *walks)[0])
    hands.click("roam-here")
    hands.click("record")
    assert len(set(route(hands, 25)[0])) == 3
    hands.click("record")

    def pop(clip):
        clip = clip.at_rate(30)
        return checker.pop(checker.Motion([], clip.world_positions(), 30))

    *sources, take = (act.clip for act in hands.document[CLIPS].values())
    assert take.name == "Mannequin roam"
    assert pop(take) < 1.25 * max(map(pop, sources))
