"""A controller that is lost for a moment goes on with what it was doing."""

import numpy as np
import pytest

from tests.support import flaws
from tests.support.driven import ring_spot
from tests.support.panels import floating
from tests.support.studios import line, started
from tools.guiding import limb_at
from vrcanvas.controls.filters import LONGEST_DROPOUT
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.gait.parameters import GAIT, STEER

LONGEST = flaws.DROPOUTS[1]
KINDS = pytest.mark.parametrize("is_silent", [False, True], ids=["pose", "pose and buttons"])


@pytest.fixture(params=["ray", "touch"])
def controller(request, tmp_path):
    hands = started(request.param, tmp_path)
    with hands.keeping_time():  # they are lost only when the test says
        yield hands


@KINDS
def test_a_stroke_goes_on_to_its_end(controller, is_silent):
    spots = line()
    controller.point(spots[0])
    controller.press()
    controller.glide(spots[1:4])
    controller.lose(LONGEST, is_silent)
    controller.glide(spots[4:] + spots[-1:] * 3)
    controller.release()
    controller.settle()
    (curve,) = controller.document[CURVES]
    assert np.array(controller.along(curve, 0, 1, 1)) == pytest.approx(
        np.array([spots[0], spots[-1]]), abs=8
    )


@pytest.mark.parametrize("seconds", [LONGEST, 2 * LONGEST_DROPOUT])
def test_a_slider_stays_where_it_was_and_a_held_button_acts_once(controller, seconds):
    controller.use("gait")
    controller.point(controller.spot_on("/gait/gait", 0.1))
    controller.press()
    controller.glide([controller.spot_on("/gait/gait", 0.7)] * 3)
    value = controller.value(GAIT)
    controller.lose(seconds)
    controller.wait(seconds - 0.05)
    assert controller.value(GAIT) == value == pytest.approx(14, abs=1)
    controller.wait_to_be_seen()
    controller.release()

    before = len(controller.seen.performers)
    controller.point(controller.widget("add-herd"))
    controller.press()
    controller.lose(seconds, is_silent=True)
    controller.wait(seconds + 0.2)
    controller.release()
    controller.settle()
    assert len(controller.seen.performers) == before + 4


@KINDS
def test_a_grip_keeps_its_panel(ray, is_silent):
    ray.point(line()[0])
    ray.held["right"] = {"squeeze": 1.0}
    ray.wait(0.1)
    ray.lose(LONGEST, is_silent)
    ray.wait(LONGEST + 0.1)
    before = floating(ray)["board"].placement.position
    ray.head = ray.head._replace(position=(0.2, 0.0, 1.6))  # they step aside, hand and all
    ray.target = None
    ray.frame()
    assert ray.around.room.held == "board"
    assert floating(ray)["board"].placement.position != pytest.approx(before, abs=0.1)


@KINDS
def test_the_reins_hold_their_steering(ray, is_silent):
    ray.use("gait")
    ray.click("reins")
    ray.target, ray.held["right"] = None, {"squeeze": 1.0}
    for aside in (0.0, 0.0, 0.05, 0.1):
        ray.head = ray.head._replace(position=(aside, 0.0, 1.6))
        ray.frame()
    ray.lose(LONGEST, is_silent)
    for _ in range(round(ray.fps * (LONGEST + 0.1))):
        ray.frame()
        assert ray.value(STEER) == pytest.approx(0.5, abs=0.05)


def test_the_ring_stays_where_it_hangs_before_a_panel(ray):
    ray.use("guide")
    ray.click("guide:ring")
    ray.point_at(limb_at(ray, "waist"))
    ray.point_at(lowest := ring_spot(ray, (0.0, 0.0, -1.0)))
    ray.lose(LONGEST)
    ray.wait(LONGEST + 0.1)
    assert ring_spot(ray, (0.0, 0.0, -1.0)) == pytest.approx(lowest)
