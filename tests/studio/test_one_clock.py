"""Simulated motions keep the transport's time, so the studio shows what will be filmed."""

import numpy as np
import pytest

from tests.support.driven import floor_place, reopen
from tests.support.studios import line
from tools import puppetry
from vrcanvas.app.baking import Baking, StageState
from vrcanvas.app.instruments import PARAMETERS


def filmed_at(hands, performer, seconds):
    baking = Baking(StageState(hands.document, PARAMETERS.defaults({})))
    *_, last = baking.frames(30, seconds)
    return complex(*last.place_of(performer)[:2])


def seek(hands, seconds):
    """And wait, paused, for the simulations to get there."""
    transport = hands.scene.transport
    transport.playing = False
    transport.seek(seconds)
    hands.wait(1)


@pytest.fixture(params=["gait", "guide"])
def beside_a_walker(request, mouse):
    mouse.choose("walk")
    mouse.click("add-performer")
    mouse.use(request.param)
    mouse.settle()
    mouse.target = None
    return mouse


def test_a_seek_finds_them_where_a_film_has_them(beside_a_walker):
    hands, performer = beside_a_walker, beside_a_walker.seat.performer
    hands.wait(7)
    for seconds in (2.0, 0.0, 4.0, 2.0):
        seek(hands, seconds)
        assert abs(floor_place(hands) - filmed_at(hands, performer, seconds)) < 0.02


def test_they_are_in_step_again_after_reopening(beside_a_walker, tmp_path):
    hands, performer = beside_a_walker, beside_a_walker.seat.performer
    reopen(hands, tmp_path / "a.vrcanvas")
    hands.wait(0.5)
    seconds = hands.seen.time
    assert abs(floor_place(hands) - filmed_at(hands, performer, seconds)) < 0.05


def test_a_selection_can_go_on_playing_under_a_puppets_arms(mouse):
    mouse.drag(mouse.along(mouse.draw("walk", line()), 0.1, 0.9))
    puppetry.add_track(mouse, "Arms")
    mouse.click("add")
    mouse.click("add-playing")
    places = []
    for _ in range(20):
        mouse.wait(0.1)
        places.append(floor_place(mouse))
    assert np.abs(np.array(places) - places[0]).max() > 0.5
