import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from tests.support import flaws
from vrcanvas.instruments.guide.choosing import Manner, Pull, choose, movement
from vrcanvas.instruments.guide.ensemble import Ensemble, performed
from vrcanvas.instruments.guide.recipe import BODY, Rule, Step
from vrcanvas.instruments.guide.repertoire import LIMBS, repertoire
from vrcanvas.motion import layering
from vrcanvas.motion.builtin.repertoire import MAKERS
from vrcanvas.motion.clip import concatenate
from vrcanvas.motion.graph import building
from vrcanvas.motion.graph.study import Given, study
from vrcanvas.motion.path import evenly
from vrcanvas.motion.splice import jolt


@pytest.fixture(scope="module")
def stock(clips):
    graph = building.build([clips[name] for name in MAKERS])
    return repertoire(graph, graph.clip)


def names(moves, pulls, **manner):
    answer = choose(moves, moves.graph.after(0), pulls, Manner(**manner))
    return [moves.graph.actions[action].name for action in answer.actions]


def straight(limb, *way, share=1.0):
    return Pull(LIMBS.index(limb), np.array([way], float), share)


def askew(way, degrees, dice):
    axis = np.cross(way, dice.normal(size=3))
    return Rotation.from_rotvec(axis / np.linalg.norm(axis) * degrees, degrees=True).apply(way)


def accuracy(moves, dice, tries=40):
    """Of pulls that are 20° off, and a fifth too long or short at most, on the busiest limb."""
    hits = []
    for index, action in enumerate(moves.graph.actions):
        clip = moves.graph.clip[action.first : action.last + 1]
        anatomy = clip.skeleton.anatomy
        ends = clip.points()[:, [limb.end for limb in anatomy.arms + anatomy.legs]]
        far = np.linalg.norm(ends - ends[0], axis=2)
        frame, limb = np.unravel_index(far.argmax(), far.shape)
        back = Rotation.from_euler("z", -clip.stance(0).heading)
        way = back.apply(ends[frame, limb] - ends[0, limb])
        for _ in range(tries):
            pull = Pull(limb, askew(way, 20, dice)[None] * dice.uniform(0.8, 1.2))
            hits.append(
                choose(moves, moves.graph.leaving[action.start], [pull], Manner()).actions
                == [index]
            )
    return np.mean(hits)


def test_noisy_pulls_pick_the_intended_action(stock):
    assert accuracy(stock, np.random.default_rng(1)) >= 0.9


@pytest.mark.parametrize("pattern", ["05_03*", "05_11*", "*dance*"])
def test_noisy_pulls_pick_the_intended_action_of_a_dance(data, pattern):
    graph = building.build([vrcanvas.load(path) for path in sorted((data / "cmu").glob(pattern))])
    assert len(graph.actions) >= len(graph.leaving) + 3  # there is something to choose
    assert accuracy(repertoire(graph, graph.clip), np.random.default_rng(2)) >= 0.9


def test_an_arm_that_is_pulled_is_not_answered_by_a_kick_that_swings_it(stock):
    assert names(stock, [straight("left arm", 0.4, 0, 0.45)]) == ["left arm side"]


def test_the_weights_decide_between_angle_and_length(stock):
    pull = [straight("left leg", 0, -0.95, 0.33)]  # as long as a kick, and nearer a step in angle
    assert names(stock, pull, length=0.0, depth=1) == ["step forward"]
    assert names(stock, pull, angle=0.3, length=2.0, depth=1) == ["left kick front"]


def test_looking_ahead_adds_actions_up_to_a_long_pull(stock):
    pull = [straight("right leg", 0, -1.7, 0)]
    assert names(stock, pull) == ["step forward"] * 3 and len(names(stock, pull, depth=1)) == 1


def test_a_curve_is_followed_round_its_corner(stock):
    corner = np.array([[0, 0, 0], [0, 0.55, 0], [0.72, 0.55, 0]])
    assert names(stock, [Pull(2, corner)], curved=True) == ["step back", "jump left"]
    for index, action in enumerate(stock.graph.actions):
        limb = int(stock.minor[index].argmin())
        assert names(stock, [Pull(limb, movement(stock, [index], limb))], curved=True) == [
            action.name
        ]


@pytest.mark.parametrize(
    ("corners", "actions"),
    [
        ([(0, 0, 0), (0, 0.55, 0), (0.72, 0.55, 0)], ["step back", "jump left"]),
        ([(0, 0, 0), (0, 0.55, 0)], ["step back"]),
        ([(0, 0, 0), (0.4, 0.4, 0)], ["step back left"]),
    ],
)
def test_a_curve_at_the_end_of_a_shaking_ray_means_the_same(stock, corners, actions):
    meant, far, right = evenly(np.array(corners), 60), (0.0, 4.0, 0.0), 0
    for seed in range(40):
        error = flaws.AimError(np.random.default_rng(seed))
        drawn = meant + [error.at(frame / 60).outward(far) for frame in range(60)] - far
        right += names(stock, [Pull(2, np.vstack([meant[:1], drawn]))], curved=True) == actions
    assert right >= 38


def test_a_second_hand_tells_two_actions_apart(stock):
    left = straight("left arm", -0.6, 0, 0)
    assert names(stock, [left, straight("right arm", -0.6, 0, 0)]) == ["jump right"]
    assert names(stock, [left, straight("right arm", 0.55, 0, 0)]) == ["turn around"]


def run(ensemble, seconds):
    seen, poses = [], []
    for _ in range(int(60 * seconds)):
        ensemble.advance(1 / 60)
        poses.append(ensemble.pose())
        seen.append(
            {k: v.graph.actions[v.action].name for k, v in ensemble.voices.items() if v.live}
        )
    return seen, concatenate(poses)


def test_chance_is_seeded_never_stops_and_stays_near_the_mark(stock):
    runs = []
    for seed in "aab":
        ensemble = Ensemble({BODY: stock.graph}, seed)
        ensemble.homeward = True
        seen, clip = run(ensemble, 60)
        runs.append([playing[BODY] for playing in seen])
        assert len(set(runs[-1])) > 10 and jolt(clip) < 80
        assert np.linalg.norm(clip.root[:, :2], axis=1).max() < 2.6
    assert runs[0] == runs[1] != runs[2]


@pytest.fixture(scope="module")
def parted(clips):
    like = clips["idle"]
    joints = tuple(np.flatnonzero(layering.joints_of("left arm", like)).tolist())
    arm = [Given(0, clips[name]) for name in ("left arm front", "left arm side")]
    studies = [result for given in arm for result in study(given, like, False, joints)]
    legs = [clips[name] for name in ("step forward", "step back", "right kick front")]
    return {BODY: building.build(legs), 7: building.link(studies, joints)}


def test_parts_play_together_under_their_rules(parted):
    free, ruled = Ensemble(parted, "a"), Ensemble(parted, "a")
    ruled.rules = [
        Rule("together", (BODY, "right kick front"), (7, "left arm side")),
        Rule("never", (7, "left arm front"), (BODY, "step back")),
    ]
    clash = {BODY: "step back", 7: "left arm front"}
    assert clash in run(free, 40)[0]
    seen, clip = run(ruled, 40)
    assert clash not in seen and jolt(clip) < 150
    assert {playing.get(7) for playing in seen if playing[BODY] == "right kick front"} == {
        "left arm side"
    }
    assert {BODY: "step forward", 7: "left arm front"} in seen


def test_a_sequence_has_each_action_whole_and_parts_at_once(parted, clips):
    steps = [Step(((BODY, "step forward"), (7, "left arm side"))), Step(((BODY, "step forward"),))]
    clip = performed(parted, [], [*steps, Step(((BODY, "gone"),))])
    assert clip.root[-1, :2] - clip.root[0, :2] == pytest.approx((0, -1.1), abs=0.01)
    hand = clip.world_positions()[:, clip.skeleton.names.index("LeftHand"), 2]
    assert hand[:90].max() > 1.55 > hand[110:].max()
