"""Under the lock nothing edits the project or leaves the show, and GO and Panic are in reach."""

import random

import pytest

from tests.support import osc, shows
from tests.support.shows import saved, tell, with_cues
from tests.support.studios import notices
from tools import puppetry
from tools.cueing import add_cue, go
from tools.pointing import OnPanel
from vrcanvas.controls.parameters import DOUBLE_GO
from vrcanvas.controls.state import Key, Text
from vrcanvas.editor.messages import Command, Dropped, Perform, Quit
from vrcanvas.show.cue import Cue

BOTH = pytest.mark.parametrize("style", ["mouse", "ray"])
CUES = [Cue(str(number)) for number in range(1, 5)]
KEYS = ["space", "delete", "ctrl+z", "n", "r", "1", "2", "t", "u", "ctrl+k", "ctrl+o", "ctrl+g"]
RUNNING = {"go", "stop", "panic", "blackout", "freeze", "standby-back", "standby-on", "lock"}
RUNNING |= {"microphone", "players"}
LOOKING = ("view", "maximise", "frame", "from:", "timings", "panel:", "recentre", "tab:show")


def assert_still_in_the_show(hands):
    assert hands.project.locked and hands.seat.tab == "show"
    assert hands.around.arrangement.layout == "show"
    assert not (hands.studio.recording or shows.has_a_page_open(hands))


@BOTH
def test_under_the_lock_nothing_can_be_edited(style, tmp_path):
    hands, dice = shows.in_demo(tmp_path, style), random.Random(1)
    before, addresses = saved(hands), [*osc.addresses(hands)]
    for name in ("library", "scene", "timeline", "activity", "versions"):
        shows.toggle_panel(hands, name)
    hands.wait(0.2)
    for _ in range(100):
        # Whatever is there, even if it is dimmed: pressed, dragged off, or asked for its menu.
        unlock = hands.showing("lock")
        spots = [OnPanel(*widget.rect.centre) for widget in hands.widgets if widget.is_in_view]
        spots = [spot for spot in spots if not (unlock and unlock.rect.inset(-20, -20).holds(spot))]
        spot, how = dice.choice(spots), dice.choice(["press", "press", "drag", "menu"])
        if how == "menu":
            hands.open_menu_of(spot)
        else:
            hands.drag([spot] if how == "press" else [spot, hands.performer(hands.seen.lead)])
        hands.frame(Key(dice.choice(KEYS)), Command(dice.choice(addresses), 1, 0))
        assert_still_in_the_show(hands)
    assert saved(hands) == before
    assert not [effect for effect in hands.effects if isinstance(effect, Quit)]


def test_under_the_lock_the_menus_offer_only_running_and_looking(tmp_path):
    hands, offered = with_cues(tmp_path, CUES), set()
    hands.click("lock")
    for menu in [widget for widget in hands.shown("menu") if widget.name]:
        hands.tap(OnPanel(*menu.rect.centre))
        hands.wait(0.1)
        offered |= {line.name for line in hands.shown("menu item") if line.enabled}
        hands.key("escape")
        hands.wait(0.6)
    assert {name for name in offered if not name.startswith(LOOKING)} == RUNNING


@BOTH
def test_a_locked_list_has_no_menu_and_no_page_and_unlocking_takes_two_presses(style, tmp_path):
    hands = with_cues(tmp_path, CUES, style)
    hands.click("lock")
    hands.double_click("cue:2")
    hands.open_menu_of(hands.widget("cue:3"))
    assert_still_in_the_show(hands)
    assert not (hands.shown("menu item") or hands.showing("edit:1") or hands.shown("slider"))
    hands.click("lock")
    assert hands.project.locked
    hands.click("lock")
    assert not hands.project.locked


def test_a_project_that_is_dropped_on_a_locked_show_is_not_opened(tmp_path):
    hands = with_cues(tmp_path, CUES)
    hands.click("lock")
    before = saved(hands)
    hands.frame(Dropped([str(shows.small(tmp_path / "other.vrcanvas"))]))
    hands.settle()
    assert_still_in_the_show(hands)
    assert "show is locked" in notices(hands) and saved(hands) == before


@pytest.mark.parametrize("how", ["closed", "maximised", "stage", "room"])
def test_go_and_panic_are_in_reach_whatever_is_done_to_the_panels(how, tmp_path):
    hands = with_cues(tmp_path, CUES)
    hands.click("lock")
    if how == "closed":
        hands.click("panel:board")
    elif how == "maximised":
        hands.point(OnPanel(*hands.shown("monitor")[0].rect.centre))
        hands.key("ctrl+space")
    else:
        for _ in range(2 if how == "stage" else 1):
            hands.key("tab")
    if how == "room":
        for name in ("board", "controls"):
            shows.toggle_panel(hands, name)
    hands.wait(0.2)
    assert not hands.showing("go")
    hands.click("bar:go")
    hands.click("bar:panic")
    hands.wait(2.2)
    assert (tell(hands, "/cue/current"), hands.seen.output.master) == ("1", 0)


def test_a_show_opens_with_its_cue_list_even_if_that_was_closed(tmp_path):
    hands = with_cues(tmp_path, CUES)
    hands.click("panel:board")
    hands.frame(Perform("", False))
    hands.wait(0.2)
    assert hands.showing("go") and hands.showing("cue:1")


def test_space_is_one_go_whatever_was_pressed_or_had_the_keyboard(tmp_path):
    hands = with_cues(tmp_path, CUES)
    hands.workspace.set_value(DOUBLE_GO, 0.0)
    for fired, name in (("1", "blackout"), ("3", "go")):
        hands.click(name)
        hands.frame(Key("space"), Text(" "))
        hands.wait(0.3)
        assert (tell(hands, "/cue/current"), tell(hands, "/blackout")) == (fired, 1)
    hands.click("/light/level:value")
    hands.type("0")
    before = saved(hands)
    hands.frame(Perform("", False), Key("space"), Text(" "))
    hands.wait(0.3)
    assert tell(hands, "/cue/current") == "4" and saved(hands) == before


@BOTH
@pytest.mark.parametrize(("least", "fired"), [(0.3, "1"), (0.0, "2")])
def test_a_double_click_on_go_obeys_the_least_time_between_gos(style, least, fired, tmp_path):
    hands = with_cues(tmp_path, CUES, style)
    hands.workspace.set_value(DOUBLE_GO, least)
    hands.click("lock")
    hands.double_click("go")
    assert tell(hands, "/cue/current") == fired and ("too soon" in notices(hands)) == bool(least)


def test_while_the_puppeteer_grips_the_panels_fade_but_the_monitor_stays(ray):
    def panels():
        return {panel.name for panel in ray.around.panels}

    track = puppetry.add_track(ray, "Arms")
    add_cue(ray, "add:hand", f"pick:{track}", "pick:0")
    ray.click("lock")
    go(ray)
    ray.target = None
    puppetry.play(ray, puppetry.swinging(2), 0.5)
    assert panels() == {"monitor", "controls"} and ray.showing("bar:panic")
    puppetry.let_go(ray)
    ray.wait(0.3)
    assert panels() == {"monitor", "controls", "board", "inspector"}
