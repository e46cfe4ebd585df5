"""Carrying the canvas and the stage, and whether the board can be read and hit from the head."""

import math

import numpy as np
import pytest

from tests.support import studios
from tests.support.canvases import viewport
from tools.scripted import on_sheet
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.panels import TEXT
from vrcanvas.instruments.canvas.records import CURVES


def grip(hands, **places):
    for side, place in places.items():
        hands.held[side] = {"squeeze": 1.0, "grip": Placement(place)}
    hands.frame()


def let_go(hands):
    hands.held = {"left": {}, "right": {}}
    hands.frame()


def test_one_hand_carries_whichever_it_points_at(ray):
    places = ray.around.room.places
    for name, target in (
        ("board", ray.to_room(on_sheet(0.5, 0.5))),
        ("stage", (3, 1, 0)),
    ):
        before = dict(places)
        ray.point_at(target)
        grip(ray, right=(0, 0.3, 1.2))
        grip(ray, right=(0.1, 0.4, 1.5))
        let_go(ray)
        assert places[name].position == pytest.approx(
            space.add(before[name].position, (0.1, 0.1, 0.3))
        )
        assert [key for key in places if places[key] != before[key]] == [name]
    assert not ray.document[CURVES]


@pytest.mark.parametrize(("name", "ratio"), [("board", 1.5), ("stage", 0.2)])
def test_two_hands_turn_and_scale_about_the_point_between_them(ray, name, ratio):
    places, middle = ray.around.room.places, (0.0, 0.4, 1.2)
    before, pan = places[name], viewport(ray).pan
    ray.point_at(before.position)
    grip(ray, left=(-0.3, 0.4, 1.2), right=(0.3, 0.4, 1.2))
    grip(ray, left=(0, 0.4 - 0.3 * ratio, 1.2), right=(0, 0.4 + 0.3 * ratio, 1.2))
    let_go(ray)
    after = places[name]
    assert after.scale == pytest.approx(ratio)
    assert after.inward(middle) == pytest.approx(before.inward(middle))
    x, y, z = space.rotate(before.rotation, space.RIGHT)
    assert space.rotate(after.rotation, space.RIGHT) == pytest.approx((-y, x, z))
    for side in ("left", "right"):  # works wherever the board has got to
        ray.held[side] = {"stick": (0.0, -1.0)}
    ray.wait(1.1)
    assert places[name] == before and viewport(ray).pan == pan


def test_tabletop_and_life_size(ray):
    ray.click("settings")
    ray.click("tabletop")
    head = ray.performer(ray.seat.performer)
    assert ray.around.stage.scale < 0.2 and math.dist(head, ray.head.position) < 1.0
    ray.click("life-size")
    assert ray.around.stage.scale == 1 and ray.around.stage.position[2] == 0


def test_recentring_follows_a_seated_user_who_has_turned(ray):
    ray.click("settings")
    ray.click("/room/seated")
    ray.click("done")
    ray.head = Placement((0.1, 0.0, 1.15), space.about(space.UP, 0.5))
    ray.click("recentre")
    panel = ray.panel
    x, y, _ = ray.head.inward(panel.placement.position)
    assert x < 0 < y and panel.to_room(0, panel.height)[2] > 0.6, "it clears a lap"


@pytest.mark.parametrize("seated", ["true", "false"])
@pytest.mark.parametrize("page", [None, "open", "export", "settings"])
def test_text_and_targets_are_large_enough_for_a_headset(tmp_path, page, seated):
    hands = studios.started("ray", tmp_path, room_seated=seated)
    if page:
        hands.click(page)
    panel = hands.panel
    targets = [widget for widget in panel.widgets if widget.name]
    for widget in panel.widgets[1:]:
        metres = math.dist(panel.to_room(*widget.rect.centre), hands.head.position)
        assert metres > 0.4 and TEXT / metres >= 20
        assert panel.holds(widget.rect[:2]) and panel.holds(
            tuple(np.add(widget.rect[:2], widget.rect[2:]))
        )
        if widget.name:
            assert min(widget.rect[2:]) / metres >= 64, widget.name
            assert [other for other in targets if other.rect.holds(widget.rect.centre)] == [widget]
