"""Small props rest on things, and fall and collide, with no studio."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.support.props import FRAME, MUG, SEAT, TABLE, set_with, throw, vertices
from vrcanvas.controls import space
from vrcanvas.engine.props import solids, tumbling


def test_props_rest_on_a_table_a_seat_a_slope_and_each_other_but_not_on_a_staff():
    keeper = set_with(
        ("mug", 0.3, 0.1),
        ("plate", 0.3, 0.1),
        ("table", 0, 0, 0.3),
        ("chair", 2, 0),
        ("mug", 2, -0.05),
        ("slope", 5, 0),
        ("box", 5, -0.4, 1.0),
        ("staff", -3, 0),
        ("staff", -3, 0),
        ("mug", 0, 0.6),
    )
    heights = {key: place.position[2] for key, place in keeper.rests.items()}
    assert heights == pytest.approx({1: TABLE + 0.015, 2: TABLE, 5: SEAT, 7: 0.24}, abs=1e-4)
    corners = vertices("box", keeper.place_of(7))
    over_the_slope = corners[:, 2] - 0.2 * (corners[:, 1] + 1.6)
    assert np.sort(over_the_slope)[:4] == pytest.approx(0, abs=1e-4)


def test_a_prop_flies_as_a_stone_does_and_slides_as_far_as_friction_lets_it():
    keeper = set_with(("box", 0, 0))
    path = throw(keeper, 1, (0, 0, 2.0), (1.0, 0, 2.0))
    time = 60 * FRAME  # it is let go after the first frame
    assert path[60].position == pytest.approx((time, 0, 2 + 2 * time - 4.905 * time**2), abs=0.02)
    slid = throw(set_with(("plate", 0, 0)), 1, (0, 0, 0), (2.0, 0, 0))[-1].position[0]
    assert slid == pytest.approx(2.0**2 / (2 * tumbling.FRICTION * 9.81), rel=0.05)


@pytest.mark.parametrize("name", ["mug", "bottle", "plate", "box", "staff"])
def test_whatever_is_thrown_comes_to_rest_on_something_and_sinks_into_nothing(name):
    generator = np.random.default_rng(3)
    for _ in range(8):
        keeper = set_with((name, 3, 3), ("table", 0, 0))
        start = (*generator.uniform(-0.5, 0.5, 2), 2.4 if name == "staff" else 1.3)
        velocity, spin = tuple(generator.normal(0, 1, 3)), tuple(generator.normal(0, 4, 3))
        path = throw(keeper, 1, start, velocity, spin, Rotation.random(rng=generator).as_quat())
        assert min(vertices(name, place)[:, 2].min() for place in path[::3]) > -0.006
        lowest = vertices(name, path[-1])[:, 2].min()
        assert min(abs(lowest), abs(lowest - TABLE)) < (0.015 if name == "staff" else 0.004)
        assert math.dist(path[-1].position, path[-15].position) < 0.004, "it does not jitter"


def test_a_thrown_mug_knocks_a_bottle_off_the_table_and_leaves_another_alone():
    keeper = set_with(("mug", 3, 3), ("table", 0, 0), ("bottle", 0.5, 0), ("bottle", 0, 0.3))
    throw(keeper, 1, (0.1, 0, TABLE + 0.2), (3.5, 0, 0), (0, 6, 0))
    fallen = keeper.place_of(3)
    assert fallen.position[0] > 0.6 and fallen.position[2] == pytest.approx(0.035, abs=0.002)
    assert abs(space.rotate(fallen.rotation, space.UP)[2]) < 0.02
    assert keeper.noted_by(1, 0.0).keys() == {1, 3}, "the thrower's take has both"


@pytest.mark.parametrize("speed", [2.0, 14.0])
def test_a_thin_wall_stops_a_mug_and_a_table_lets_one_slide_beneath(speed):
    keeper = set_with(("mug", 3, 3), ("wall", 0, 0.5), ("table", 6, 0))
    assert max(place.position[1] for place in throw(keeper, 1, (0, 0, 1), (0, speed, 0))) < 0.5
    under = throw(keeper, 1, (5.3, 0, 0), (2.5, 0, 0))[-1]
    assert 5.6 < under.position[0] < 6.6 and under.position[2] < MUG


@pytest.mark.parametrize(("under", "top"), [("box", 0.2), ("mug", MUG), ("chair", SEAT)])
def test_a_mug_that_is_put_on_another_prop_stays_there(under, top):
    keeper = set_with(("mug", 3, 3), (under, 0, 0))
    place = throw(keeper, 1, (0.005, 0, top + 0.01))[-1]
    assert place.position == pytest.approx((0.005, 0, top), abs=0.004)
    assert 2 not in keeper.kept


def test_a_model_with_no_thickness_has_a_hull():
    sheet = np.array([[(0, 0, 0), (0.2, 0, 0.2), (0, 0.3, 0)]], float)
    for faces in (sheet, sheet * (1, 0, 0), 0 * sheet):
        solid = solids.solid_of(faces)
        outside = (faces[0] - solid.middle) @ solid.planes[:, :3].T - solid.planes[:, 3]
        assert outside.max() < 1e-6
