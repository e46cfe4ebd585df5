from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import vrcanvas
from vrcanvas.errors import UserError
from vrcanvas.motion import footlock
from vrcanvas.motion.builtin import repertoire
from vrcanvas.motion.clip import concatenate
from vrcanvas.motion.graph import building, distance, following
from vrcanvas.motion.graph.player import GraphPlayer, Move
from vrcanvas.motion.graph.study import Given, study
from vrcanvas.motion.path import Path, evenly
from vrcanvas.motion.splice import jolt
from vrcanvas.motion.stance import Stance


def cmu(data, pattern):
    return [vrcanvas.load(path) for path in sorted((data / "cmu").glob(pattern))]


@pytest.fixture(scope="module")
def actions(clips):
    return building.build([clips[name] for name in (*repertoire.MAKERS, "walk", "turn")])


@pytest.fixture(scope="module")
def walks(data):
    return building.build(cmu(data, "16_*walk*"))


def test_the_distance_is_what_a_search_over_turns_finds():
    dice = np.random.default_rng(1)
    points, weights = dice.normal(size=(40, 6, 3)).astype("f"), dice.dirichlet(np.ones(6))
    clouds = distance.clouds(points, weights, 32.0, np.array([10, 25]))
    a, b = (points[at - 4 : at + 5 : 2].reshape(-1, 3) for at in (10, 25))
    shares, best = np.tile(weights / 5, 5), np.inf
    for turn in Rotation.from_rotvec(np.outer(np.linspace(0, 2 * np.pi, 2000), (0, 0, 1))):
        gap = a - turn.apply(b)
        gap[:, :2] -= shares @ gap[:, :2]
        best = min(best, np.sqrt(shares @ (gap**2).sum(axis=1)))
    assert distance.distances(clouds, clouds) == pytest.approx(
        np.array([[0, best], [best, 0]]), abs=2e-3
    )


def test_the_17_actions_meet_at_one_pose_and_keep_their_feet_still(
    actions, clips, checker, tmp_path
):
    assert [action.name for action in actions.actions] == list(repertoire.MAKERS)
    assert len(actions.actions) == 17 and len(actions.leaving) == 1
    assert actions.report() == [f"Left out walk, turn: {building.ONLY_PATHS}."]
    for name in repertoire.MAKERS:
        assert clips[name].points()[..., 2].min() > -0.005, name
        assert jolt(clips[name]) < 70, name
    vrcanvas.save(clips["left kick front"], tmp_path / "kick.bvh")
    assert (
        checker.slide(checker.read(tmp_path / "kick.bvh", 0.01)) < 0.07
    )  # the best of captured walks


def test_real_walks_are_cut_into_steps_and_joined_on_the_same_foot(walks):
    clip, feet = walks.clip, {}
    toes = clip.points()[:, [leg.ball for leg in clip.skeleton.anatomy.legs]]
    for action in walks.actions:
        assert 0.15 < (action.last - action.first) / clip.fps <= 4
        steps = np.linalg.norm(toes[action.first + 4] - toes[action.first], axis=1)
        if steps.max() > 0.03:
            feet.setdefault(action.start, set()).add(int(steps.argmin()))
    assert all(len(planted) == 1 for planted in feet.values()) and len(walks.actions) > 50
    for goal in range(len(walks.actions)):  # there is no dead end
        route = [0, *walks.route(0, goal)]
        assert all(b in walks.after(a) for a, b in pairwise(route))


def test_clips_that_are_left_out_say_why(data, clips):
    dog = vrcanvas.load(next((data / "dog").glob("*.bvh")))[:200]
    given = [clips["walk"], clips["turn"], clips["left arm side"][:50], clips["idle"][:1], dog]
    reasons = [source.left_out for source in building.build(given).sources]
    assert reasons[:2] == ["", ""] and "no pose and footing" in reasons[2]
    assert "too short" in reasons[3] and "quadruped" in reasons[4]
    with pytest.raises(UserError, match="no clip can make a graph: idle: too short"):
        building.build([clips["idle"][:1]])


def test_clips_that_never_connect_are_explained_and_still_play(clips):
    graph = building.build([clips["jump"][50:92], clips["left kick side"][:36]])
    assert "never connect" in graph.report()[0] and graph.after(len(graph.actions) - 1) == [0]
    assert "the only clip" in building.build([clips["walk"]]).report()[0]


def test_mirroring_gives_a_left_turn_its_right_one(clips):
    def turning(graph):
        turns = [
            graph.clip.stance(a.last)[2] - graph.clip.stance(a.first)[2] for a in graph.actions
        ]
        return np.degrees([min(turns), max(turns)])

    assert turning(building.build([clips["turn"]]))[0] > -10
    right, left = turning(building.build([clips["turn"]], mirrored=True))
    assert right == pytest.approx(-left, abs=3) and left > 25


def test_cuts_given_by_hand_stay_where_they_are(clips):
    studies = study(Given(1, clips["walk"], (0.5, 1.6, 2.7)), clips["walk"], False)
    assert building.link(studies).sources[0].cuts == (0.5, 1.6, 2.7)


@pytest.mark.parametrize("which", ["actions", "walks"])
def test_leaving_at_any_moment_makes_no_pop(which, request):
    graph, dice = request.getfixturevalue(which), np.random.default_rng(3)
    moves = [Move(graph.clip, action.first, action.last) for action in graph.actions]
    moves = [
        move for move in moves if jolt(move.clip[move.first : move.last]) < 70
    ]  # no bad captures
    player, poses = GraphPlayer(moves[0], Stance()), []
    for _ in range(60):
        player.go(moves[dice.integers(len(moves))])
        for _ in range(min(dice.integers(3, 80), int(player.left * graph.clip.fps))):
            poses.append(player.pose())
            player.advance(1 / graph.clip.fps)
    clip = concatenate(poses)
    assert jolt(clip) < 150  # what a captured walk can have; a hard cut has 400 or more
    assert footlock.soles(clip)[..., 2].min() > -0.06


ROUND = np.linspace(0, 2 * np.pi, 120)
RING = 2 * np.column_stack([np.cos(ROUND) - 1, np.sin(ROUND)])
PATHS = {
    "left": RING,
    "eight": np.vstack([RING * (1, -1), RING * -1]) + np.array([40, -7]),
    "line": np.array([[1.0, 1.0], [1.0, 1.0], [-6, 4]]),
    "corners": np.array([[0.0, 0], [4, 0], [4, 4], [8, 4]]),
}


@pytest.mark.parametrize("pattern", ["16_*walk*", "16_15*"])
@pytest.mark.parametrize("name", PATHS)
def test_a_path_is_walked_closely_to_its_end(name, pattern, walks, data, checker, tmp_path):
    graph = walks if "walk" in pattern else building.build(cmu(data, pattern))
    vrcanvas.save(following.follow(graph, PATHS[name]), tmp_path / "walk.bvh")
    motion = checker.read(tmp_path / "walk.bvh", 0.056444)
    root, line = motion.positions[:, 0, ::2] * (1, -1), evenly(PATHS[name], 2000)
    off = np.linalg.norm(root[::4, None] - line, axis=2).min(axis=1)
    assert off.mean() < 0.15 and off.max() < 0.35
    assert root[[0, -1]] == pytest.approx(line[[0, -1]], abs=0.01)
    assert checker.slide(motion) < 0.15 and checker.pop(motion) < 150


def test_a_path_is_joined_from_any_stance_without_a_sharp_turn():
    path, dice = Path.smooth(PATHS["corners"], 0.3), np.random.default_rng(5)
    for x, y, heading in dice.uniform(-3.2, 3.2, (40, 3)):
        way = path.joined_from(Stance(x, y, heading), 0.6)
        assert way[0] == pytest.approx((x, y)) and way[-1] == pytest.approx((8, 4))
        assert following.walkable(way, 1.75).length < 24


def test_paths_that_cannot_be_walked_are_explained(actions, clips):
    for points, why in (
        ([[0, 0], [0, 0]], "less than a step"),
        ([[0, 0], [3, 0], [0, 0.1]], "doubles back"),
    ):
        with pytest.raises(UserError, match=why):
            following.follow(actions, np.array(points, float))
    with pytest.raises(UserError, match="keeps walking"):
        following.follow(building.build([clips["wave"], clips["idle"]]), PATHS["line"])


def test_a_cartwheel_is_no_walk_and_a_walk_on_the_spot_is(data):
    with pytest.raises(UserError, match="no clip in the graph"):
        following.follow(building.build(cmu(data, "49_06*") + cmu(data, "16_01*")), PATHS["eight"])
    walk = following.follow(
        building.build([vrcanvas.load(data / "gltf" / "CesiumMan.glb")]), PATHS["line"]
    )
    assert (
        walk.root[-1, :2] == pytest.approx(PATHS["line"][-1], abs=0.01)
        and footlock.slide(walk) < 0.15
    )


def test_a_graph_of_real_walks_is_the_same_when_it_is_drawn(walks):
    curves = [
        (i, walks.clip[a.first : a.last + 1], a.start, a.end, 1.0)
        for i, a in enumerate(walks.actions)
    ]
    assert [a[4:6] for a in building.drawn(curves).actions] == [a[4:6] for a in walks.actions]
