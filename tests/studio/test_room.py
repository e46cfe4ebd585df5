"""Panels in a headset: carrying them and the stage, calling them back, reading and hitting them."""

import math
import re

import numpy as np
import pytest

from tests.support import studios
from tests.support.canvases import viewport
from tests.support.panels import floating, look_towards, raise_other_hand
from tools import puppetry
from tools.pointing import OnPanel
from tools.scripted import on_sheet
from vrcanvas.controls import space
from vrcanvas.controls.parameters import BLEND
from vrcanvas.controls.space import Placement
from vrcanvas.editor.ui.theme import FLOATING
from vrcanvas.engine.operations import move_mark
from vrcanvas.engine.records import CLIPS
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.motion.stance import Stance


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
    ray.wait(0.1)
    x, y, _ = ray.head.inward(floating(ray)["board"].placement.position)
    assert x < 0 < y
    for panel in floating(ray).values():
        assert panel.to_room(panel.rect.x, panel.rect.bottom)[2] > 0.6, "it clears a lap"


PAGES = ["open", "export", "settings", "gear", "menu", "search"]
TABS = ["clips", "stage", "shot", "guide", "sketch", "gait", "show"]


@pytest.mark.parametrize("seated", ["true", "false"])
def test_text_and_targets_are_large_enough_for_a_headset(tmp_path, seated):
    hands, em = studios.started("ray", tmp_path, room_seated=seated), FLOATING.font / 1.21
    for name in (*TABS, *PAGES):
        hands.use(name if name in TABS else "clips")
        if name in PAGES:
            hands.click(name)
        hands.wait(0.2)
        seen = [widget for widget in hands.widgets if widget.is_in_view]
        targets = [widget for widget in seen if widget.name]
        for widget in seen:
            centre = OnPanel(*widget.rect.centre)
            panel, slack = hands.panel_at(centre), FLOATING.gap  # a target reaches into the gaps
            metres = math.dist(hands.to_room(centre), hands.head.position)
            size = panel.placement.scale / metres
            assert metres > 0.4 and em * size >= 20, (name, widget.name, widget.text)
            if widget.name:
                assert panel.holds(centre) and widget.rect.right <= panel.rect.right
                assert (min(widget.rect[2:]) + slack) * size >= 64, (name, widget.name)
                assert [other for other in targets if other.rect.holds(centre)] == [widget]
        if name in PAGES:
            hands.click("close")


def test_a_panel_that_the_performer_is_behind_is_see_through_until_it_is_pointed_at(ray):
    ray.choose("idle")
    inspector, eyes, ray.target = floating(ray)["inspector"], ray.head.position, None
    beyond = space.add(eyes, space.subtract(inspector.placement.position, eyes), 4)
    x, y, _ = ray.around.floor.inward(beyond)
    move_mark(ray.workspace, ray.seat.performer, Stance(x, y))
    ray.wait(0.3)
    faded = {name: panel.opacity for name, panel in floating(ray).items() if panel.opacity < 1}
    assert faded == {"inspector": 0.25}
    ray.click("mirrored")
    assert floating(ray)["inspector"].opacity == 1 and ray.project.undo_label == "change a motion"


def test_no_panel_hides_the_performer_on_any_tab(ray):
    for tab in TABS:
        ray.use(tab)
        ray.wait(3)
        eyes, floor = ray.head.position, ray.around.floor
        for panel in floating(ray).values():
            near = panel.from_room(eyes)
            for joint in ray.seen.joints_of(ray.seat.performer).tolist():
                far = panel.from_room(floor.outward(joint))
                share = near[2] / (near[2] - far[2])
                crossing = space.add(near, space.subtract(far, near), share)[:2]
                assert not (0 < share < 1 and panel.holds(crossing)), (tab, panel.name)


@pytest.mark.parametrize("style", ["ray", "touch"])
def test_a_panel_is_closed_and_called_back_from_the_hand_to_where_the_user_looks(tmp_path, style):
    hands = studios.started(style, tmp_path)
    hands.click("close:library")
    assert floating(hands).keys() == {"board", "inspector", "controls"}
    look_towards(hands, -150)
    raise_other_hand(hands)
    menu = floating(hands)["hand menu"]
    metres = math.dist(menu.placement.position, hands.head.position)
    assert metres > 0.4 and FLOATING.font / 1.21 * menu.placement.scale / metres >= 20
    assert (FLOATING.row + FLOATING.gap) * menu.placement.scale >= max(32, 64 * metres)
    hands.click("hand:panel:library")
    hands.held["left"] = {}
    hands.wait(0.2)
    across, ahead, _ = hands.head.inward(floating(hands)["library"].placement.position)
    assert abs(across) < 0.01 and 0.5 < ahead < 0.7 and "hand menu" not in floating(hands)


def test_a_panel_is_resized_by_its_corner_and_carried_and_is_so_when_reopened(tmp_path):
    path = tmp_path / "room.vrcanvas"
    with studios.live("ray", project=path) as hands:
        before = floating(hands)["inspector"]
        x, y = before.rect.right - 8, before.rect.bottom - 8
        hands.drag([OnPanel(x + 20 * step, y - 30 * step) for step in range(6)])
        hands.wait(0.1)
        after = floating(hands)["inspector"]
        assert np.subtract(after.rect[2:], before.rect[2:]) == pytest.approx((100, -150), abs=8)
        assert after.to_room(*after.rect[:2]) == before.to_room(*before.rect[:2])
        hands.point(OnPanel(*after.rect.centre))
        grip(hands, right=(0, 0.3, 1.2))
        grip(hands, right=(0, 0.3, 1.4))
        let_go(hands)
        moved = floating(hands)["inspector"]
        assert moved.placement.position[2] == pytest.approx(before.placement.position[2] + 0.2)
    with studios.live("ray", project=path) as hands:
        hands.wait(0.2)
        again = floating(hands)["inspector"]
        assert again.rect == moved.rect
        assert again.placement.position == pytest.approx(moved.placement.position)


def test_the_monitor_is_large_and_is_brought_near_by_the_stick(ray):
    def seen():
        monitor = floating(ray)["monitor"]
        metres = math.dist(monitor.placement.position, ray.head.position)
        return metres, ray.overlay.panels.monitor.width * monitor.placement.scale / 1000 / metres

    ray.tab("shot")
    ray.wait(0.1)
    far, width = seen()
    assert math.degrees(2 * math.atan(width / 2)) > 35
    picture = ray.overlay.panels.monitor
    ray.point(OnPanel(picture.centre[0], picture.y + 20))
    grip(ray, right=(0, 0.3, 1.2))
    ray.held["right"]["stick"] = (0.0, -1.0)
    ray.wait(0.8)
    let_go(ray)
    assert seen()[0] < far / 3 and seen()[1] == pytest.approx(width)


def test_a_board_that_an_old_project_had_moved_brings_its_neighbours_along(ray):
    usual = floating(ray)
    stored = {"board": [1.0, -0.5, -0.2, *space.about(space.UP, 2.0), 1.4]}
    ray.project.set_state("room", stored)
    ray.around.room.restore()
    ray.frame()
    now = floating(ray)
    assert now["board"].placement.position == pytest.approx((1.0, -0.5, 1.4))
    for name in ("library", "controls"):
        was, same = (p["board"].placement.relative(p[name].placement) for p in (usual, now))
        assert same.position == pytest.approx(was.position)


def test_a_list_scrolls_by_the_stick(ray):
    first = ray.shown("card")[0]
    ray.point(OnPanel(*first.rect.centre))
    ray.held["right"] = {"stick": (0.0, -1.0)}
    ray.wait(0.5)
    assert first.name not in [widget.name for widget in ray.shown("card") if widget.is_in_view]


@pytest.mark.parametrize("style", ["ray", "touch"])
def test_a_number_is_typed_on_the_keyboard_with_recorded_wobble(tmp_path, data, style):
    wobble = studios.real_tremor(sorted((data / "controllers").glob("*.json"))[0])
    hands = studios.started(style, tmp_path, tremor=wobble)
    hands.click("settings")
    hands.click("/splice/blend:value")
    hands.type("7500")
    hands.click("key:backspace")
    hands.type(" ms")
    hands.click("key:enter")
    hands.wait(0.2)
    assert hands.value(BLEND) == 0.75 and "keyboard" not in floating(hands)


def test_no_hint_in_a_headset_names_a_key_or_is_cut_off(ray):
    keys = re.compile(r"\b(Ctrl|Shift|Alt|Esc|Space|Enter|Tab|F3|[Ww]heel|[Rr]ight-\w+|[Cc]lick)\b")
    for tab in TABS:
        ray.use(tab)
        for widget in [None, *(w for w in ray.widgets if w.name and w.is_in_view)]:
            ray.target = widget and OnPanel(*widget.rect.centre)
            ray.wait(0.1)
            (hint,) = ray.shown("hint")
            assert not keys.search(hint.text), (tab, hint.text)
            assert hint.rect.bottom <= floating(ray)["controls"].rect.bottom


def test_a_panel_that_is_open_behind_the_user_is_fetched_and_one_in_sight_is_closed(ray):
    look_towards(ray, 180)
    raise_other_hand(ray)
    ray.click("hand:panel:controls")
    assert ray.head.inward(floating(ray)["controls"].placement.position)[1] > 0.5
    ray.wait(0.6)
    ray.click("hand:panel:controls")
    assert "controls" not in floating(ray)


def test_the_monitor_is_moved_by_its_title_while_a_puppet_is_armed(ray):
    puppetry.add_track(ray, "Arms")
    before = floating(ray)["monitor"].placement
    title = ray.to_room(ray.widget("move:monitor"))
    ray.carry([space.add(title, space.RIGHT, step / 16) for step in range(33)])
    after = floating(ray)["monitor"].placement
    assert 1.5 < after.position[0] - before.position[0] < 2.1 and after.scale == before.scale
    assert "monitor" in ray.document.state["room"]


def test_a_clip_can_be_dropped_on_a_large_head(tmp_path, data):
    hands = studios.started("ray", tmp_path, [data / "gltf" / "KayKit_Knight.glb"])
    hands.point(hands.widget("clip:Cheer"))
    hands.press()
    hands.glide([hands.spot_on("clip:Cheer", 0.9)] * 2)
    x, y, _ = hands.performer(hands.seat.performer)
    hands.point_at((x, y, 1.9))
    hands.release()
    hands.settle()
    assert studios.shown(hands).act.name == "Cheer"


def test_the_stick_brings_the_monitor_near_while_its_title_is_held(ray):
    puppetry.add_track(ray, "Arms")
    ray.point_at(title := ray.to_room(ray.widget("move:monitor")))
    ray.press()
    ray.target = space.add(title, space.RIGHT, 0.5)
    ray.wait(0.2)
    ray.held["right"]["stick"] = (0.0, -1.0)
    ray.wait(0.5)
    assert math.dist(floating(ray)["monitor"].placement.position, ray.head.position) < 3.5


@pytest.mark.parametrize("turn", [0, 8])
def test_panels_that_are_called_to_one_place_each_take_their_own_presses(ray, turn):
    called, clips = ["library", "inspector", "controls"], len(ray.document[CLIPS])
    for count, name in enumerate(called):
        look_towards(ray, 180 + turn * count)
        raise_other_hand(ray)
        ray.click(f"hand:panel:{name}")
        ray.held["left"] = {}
        ray.wait(0.2)
    library, inspector = (ray.head.inward(floating(ray)[n].placement.position) for n in called[:2])
    assert abs(library[0] - inspector[0]) > 0.35, "side by side"
    for tab in ("sketch", "guide", "clips"):
        ray.click(f"tab:{tab}")
        assert ray.showing(f"tab:{tab}").on
    assert len(ray.document[CLIPS]) == clips
