import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator
from scipy.spatial.transform import Rotation

from vrcanvas.instruments.canvas import trail
from vrcanvas.instruments.canvas.boxes import BoxIndex
from vrcanvas.instruments.canvas.elements import METHODS, Region
from vrcanvas.instruments.canvas.field import PoseField


def poses(clips, count):
    return [clips["jump"][[20 * index]] for index in range(count)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("count", "dimensions"), [(1, 2), (2, 2), (3, 3), (7, 2), (8, 3)])
def test_each_pose_is_met_exactly(clips, method, count, dimensions):
    places = np.random.default_rng(count).uniform(0, 400, (count, dimensions))
    keys = poses(clips, count)
    met = PoseField(places, keys, method, 2).at(places).points()
    assert np.allclose(met, np.concatenate([key.points() for key in keys]), atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_weights_agree_with_the_formula_and_with_scipy(clips, seed):
    places, points = np.split(np.random.default_rng(seed).uniform(0, 300, (25, 2)), [5])
    plain = np.linalg.norm(points[:, None] - places, axis=2) ** -(seed + 1.0)
    field = PoseField(places, poses(clips, 5), METHODS[0], seed + 1)
    assert np.allclose(field.weights(points), plain / plain.sum(axis=1, keepdims=True))
    expected = RBFInterpolator(places, np.eye(5), kernel="linear", degree=0)(points)
    assert np.allclose(PoseField(places, poses(clips, 5), METHODS[1], 2).weights(points), expected)


def test_halfway_is_the_halfway_turn_whichever_sign_the_quaternions_have(clips):
    a, b = poses(clips, 4)[2:]
    negated = b.with_frames(b.root, -b.rotations, b.offsets)
    middle = PoseField(np.array([[0.0, 0], [2, 0]]), [a, negated], METHODS[0], 2).at(
        np.array([[1.0, 5]])
    )
    first, second = Rotation.from_quat(a.rotations[0]), Rotation.from_quat(b.rotations[0])
    expected = first * Rotation.from_rotvec((first.inv() * second).as_rotvec() / 2)
    assert (expected.inv() * Rotation.from_quat(middle.rotations[0])).magnitude().max() < 1e-5


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("third", [(5.0, 5.0), (90.0, 0.0)])
def test_poses_on_one_spot_share_it(clips, method, third):
    field = PoseField(np.array([(5, 5), (5, 5), third]), poses(clips, 3), method, 8)
    expected = (1 / 3,) * 3 if third == (5, 5) else (0.5, 0.5, 0)
    assert field.weights(np.array([[5.0, 5]]))[0] == pytest.approx(expected, abs=1e-6)
    assert np.isfinite(field.at(np.array([[5, 5], [1e5, 0], [40.0, 3]])).points()).all()


def test_every_lobe_of_a_tangled_region_is_inside():
    eight = Region(np.array([(0.0, 0), (100, 100), (100, 0), (0, 100)]))
    assert eight.holds([(10, 50), (90, 50), (50, 10), (150, 50)]).tolist() == [1, 1, 0, 0]
    turns = np.radians(144 * np.arange(5))
    assert Region(np.column_stack([np.cos(turns), np.sin(turns)])).holds([(0, 0)])[0]


@pytest.mark.parametrize("seed", range(5))
def test_the_index_finds_what_a_search_of_every_box_does(seed):
    generator, index, boxes = np.random.default_rng(seed), BoxIndex(), {}

    def box():
        corner = generator.uniform(-3000, 3000, 2)
        return (*corner, *(corner + 10 ** generator.uniform(0, 4, 2)))

    for key in range(200):
        index.add(key, boxes.setdefault(key, box()))
    for key in range(0, 200, 3):
        index.remove(key)
        del boxes[key]
    for left, top, right, bottom in (box() for _ in range(40)):
        hit = [
            k
            for k, b in boxes.items()
            if b[0] <= right and b[2] >= left and b[1] <= bottom and b[3] >= top
        ]
        assert index.touching((left, top, right, bottom)) == hit[::-1]


@pytest.mark.parametrize("to", [0, 44, 58, 99])
def test_a_slid_bead_stays_on_the_path_and_never_runs_backwards(to):
    line = np.outer(np.arange(100.0), (1, 0, 0))
    along = trail.slid(line, 50, to, 20)[:, 0]
    assert along[50] == pytest.approx(np.clip(to, 37.4, 62.6)) and (np.diff(along) >= 0).all()
    assert np.array_equal(along[:31], line[:31, 0]) and np.array_equal(along[70:], line[70:, 0])
