"""A desk's window: its docks and layouts, its menus and search, and its camera."""

import json
import math

import numpy as np
import pytest

from tests.support import puppets, studios
from tests.support.deliveries import paused_at, wardrobe_of
from tests.support.panels import open_panels, pixel_of, right_drag, stage_part
from tests.support.studios import line, notices
from tools import sketching
from tools.pointing import OnPanel
from tools.scripted import on_sheet
from vrcanvas import settings
from vrcanvas.controls import parameters, space
from vrcanvas.controls.state import Key, Modifiers, WindowSize
from vrcanvas.editor import arrangement
from vrcanvas.editor.messages import Open
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.render import pictures

WINDOWS = [(1280, 720), (1366, 768), (1920, 1080), (2560, 1440), (3440, 1440), (3840, 2160)]


def overlap(first, second):
    across = min(first.right, second.right) - max(first.x, second.x)
    return max(across, 0) * max(min(first.bottom, second.bottom) - max(first.y, second.y), 0)


def drag_splitter(hands, across):
    """The one between the board and the stage."""
    x, y, _, height = stage_part(hands)
    hands.drag([OnPanel(x - 1.5 + across * i / 4, y + height / 2) for i in range(5)])
    hands.wait(0.6)


@pytest.mark.parametrize("pixels", WINDOWS)
def test_every_tab_fits_every_window_and_the_sheet_can_be_drawn_on(mouse, pixels):
    mouse.frame(WindowSize(*pixels))
    mouse.wait(0.3)
    window = mouse.overlay.viewpoint.window
    assert 1280 <= window.width <= 3440 and 720 <= window.height <= 1200
    assert mouse.overlay.panels.sheet.rect.width > 0.26 * window.width
    assert mouse.draw("walk", line()) in mouse.document[CURVES]
    for tab in ("stage", "shot", "guide", "sketch", "gait", "show"):
        mouse.use(tab)
        mouse.wait(0.2)
        stage, panels = stage_part(mouse), list(open_panels(mouse).values())
        assert stage.width * stage.height > 0.22 * window.width * window.height, tab
        for index, rect in enumerate(panels):
            assert overlap(rect, window) == pytest.approx(rect.width * rect.height, rel=0.01)
            assert not any(overlap(rect, other) for other in (stage, *panels[:index]))
        for widget in mouse.widgets:
            if widget.name and widget.view:
                assert widget.rect.right <= widget.view.right + 2, (tab, widget.name)


def test_each_tab_turns_to_its_layout_and_any_layout_can_be_chosen(mouse):
    animating = {"library", "board", "scene", "inspector", "timeline"}
    assert open_panels(mouse).keys() == animating
    mouse.tab("shot")
    assert open_panels(mouse).keys() == {"monitor", "scene", "inspector", "timeline"}
    mouse.tab("show")
    assert open_panels(mouse).keys() == {"board", "monitor", "inspector"}
    mouse.click("layout:animate")
    mouse.wait(0.1)
    assert open_panels(mouse).keys() == animating and mouse.seat.tab == "show"


def test_tab_turns_between_the_panels_the_room_and_the_stage(mouse):
    docked = stage_part(mouse)
    mouse.key("tab")
    mouse.wait(0.2)
    assert stage_part(mouse) is None and mouse.draw("run", line()) in mouse.document[CURVES]
    mouse.key("tab")
    assert stage_part(mouse).width == 1600 and not open_panels(mouse) and mouse.showing("play")
    mouse.key("tab")
    assert stage_part(mouse) == docked


def test_a_panel_fills_the_window_and_goes_back(mouse):
    before = mouse.overlay.panels.sheet
    mouse.point(on_sheet(0.5, 0.5))
    mouse.key("ctrl+space")
    mouse.wait(0.1)
    assert mouse.overlay.panels.sheet.rect.width > 1550 and stage_part(mouse) is None
    mouse.drag([on_sheet(1.5, 0.3), on_sheet(2.0, 0.4)])
    assert len(mouse.document[CURVES]) == 1
    mouse.key("ctrl+space")
    mouse.wait(0.1)
    assert mouse.overlay.panels.sheet == before


def test_docks_that_were_resized_or_closed_are_so_at_the_next_start_until_they_are_reset():
    with studios.live() as hands:
        usual = stage_part(hands)
        drag_splitter(hands, 120)
        hands.click("panel:scene")
        hands.wait(0.6)
        hands.settle()
        changed = stage_part(hands)
        assert changed.x == pytest.approx(usual.x + 120, abs=2)
        assert not hands.project.undo_label
    assert json.loads(arrangement.user_file().read_text())["rearranged"] == ["animate"]
    with studios.live() as hands:
        hands.wait(0.2)
        assert stage_part(hands) == changed and "scene" not in open_panels(hands)
        hands.click("reset-layout")
        hands.wait(0.2)
        assert stage_part(hands) == usual and "scene" in open_panels(hands)


def test_a_panel_is_pulled_out_over_the_stage_and_keeps_the_mouse_from_it(mouse):
    scene, stage = open_panels(mouse)["scene"], stage_part(mouse)
    start, end = np.array([scene.x + 40, scene.y + 12]), np.array([stage.x + 60, stage.y + 250])
    mouse.drag([OnPanel(*(start + (end - start) * i / 12)) for i in range(13)])
    mouse.wait(0.2)
    pulled = open_panels(mouse)["scene"]
    assert overlap(pulled, stage_part(mouse)) == pulled.width * pulled.height
    head = mouse.seat.head
    mouse.point(OnPanel(pulled.centre[0], pulled.bottom - 20))
    mouse.scroll(3)
    assert mouse.seat.head == head


def test_menus_show_shortcuts_and_a_click_that_closes_one_does_nothing_else(mouse):
    mouse.click("menu:File")
    lines = {widget.name: widget.detail for widget in mouse.shown("menu item")}
    assert (lines["open"], lines["export"]) == ("Ctrl+O", "Ctrl+E")
    mouse.drag(line(0.9))
    assert not mouse.shown("menu item") and not mouse.document[CURVES]
    mouse.click("menu:Edit")
    mouse.key("escape")
    assert not mouse.shown("menu item")


def test_a_tooltip_comes_after_a_moment_with_the_shortcut(mouse):
    mouse.point(mouse.widget("cut"))
    assert not mouse.shown("tooltip")
    mouse.wait(1.0)
    assert [widget.text for widget in mouse.shown("tooltip")] == ["Cut a curve in two (C)"]


def test_the_stage_has_a_menu_which_a_drag_does_not_open(mouse):
    right_drag(mouse, -80, 0)
    assert not mouse.shown("menu item")
    x, y, *_ = stage_part(mouse)
    mouse.open_menu_of(OnPanel(x + 30, y + 120))
    assert mouse.showing("add-performer").kind == "menu item"
    mouse.click("add-performer")
    assert len(mouse.document[PERFORMERS]) == 2


def test_the_search_finds_any_tabs_command_and_its_letters_are_no_shortcuts(mouse):
    def search(words, *keys):
        mouse.key("ctrl+k")
        mouse.wait(0.1)
        for letter in words:  # a keyboard gives both
            mouse.frame(Key("space" if letter == " " else letter))
            mouse.type(letter)
        for key in (*keys, "enter"):
            mouse.key(key)
        mouse.wait(0.2)

    search("onion sk")
    assert mouse.value(parameters.ONION) and len(mouse.document[PERFORMERS]) == 1
    search("metronome")
    assert mouse.value(parameters.METRONOME) and mouse.seat.tab == "shot"
    search("no such thing")
    assert "No command has those words." in [widget.text for widget in mouse.widgets]
    mouse.key("escape")
    assert not mouse.showing("field")


@pytest.mark.parametrize(
    ("typed", "seconds"), [("0.8", 0.8), ("125 ms", 0.125), ("1,5s", 1.5), (" .01 min", 0.6)]
)
def test_a_number_is_typed_in_any_unit_of_its_kind_and_undone(mouse, typed, seconds):
    before = mouse.value(parameters.BLEND)
    mouse.click("settings")
    mouse.enter("/splice/blend:value", typed)
    assert mouse.value(parameters.BLEND) == seconds
    mouse.click("done")
    mouse.click("undo")
    assert mouse.value(parameters.BLEND) == before


@pytest.mark.parametrize(
    ("typed", "cause"), [("3 s", "use 0 to 2 s"), ("4 cm", "in 'cm'; use s"), ("nan", "a number")]
)
def test_a_number_that_cannot_be_used_changes_nothing_and_says_why(mouse, typed, cause):
    mouse.click("settings")
    mouse.enter("/splice/blend:value", typed)
    assert cause in notices(mouse) and not mouse.project.undo_label


def test_a_sliders_drag_is_one_undo_step(mouse):
    before = mouse.value(parameters.BLEND)
    mouse.click("settings")
    mouse.drag([mouse.spot_on("/splice/blend", share) for share in (0.3, 0.5, 0.6, 0.75)])
    assert mouse.value(parameters.BLEND) == 1.5
    mouse.click("done")
    mouse.click("undo")
    assert mouse.value(parameters.BLEND) == before and not mouse.project.undo_label


def test_a_drag_orbits_and_with_shift_pans_and_the_wheel_zooms(mouse):
    mouse.wait(1)

    def view():
        return mouse.around.floor.relative(mouse.seat.head)

    def apart():
        return math.dist(view().position, (0, 0, 1))

    start, distance = view(), apart()
    right_drag(mouse, -150, 40)
    assert apart() == pytest.approx(distance, rel=0.02)
    assert view().position[0] > start.position[0] + 1 and view().position[2] > start.position[2]
    before, turn = pixel_of(mouse, mouse.around.floor.outward((0, 0, 1.05))), view().rotation
    right_drag(mouse, -60, 90, "shift")
    after = pixel_of(mouse, mouse.around.floor.outward((0, 0, 1.05)))
    assert (
        np.subtract(after, before) == pytest.approx((-60, 90), rel=0.1) and view().rotation == turn
    )
    distance = apart()
    mouse.scroll(3)
    assert apart() == pytest.approx(distance * 0.88**3, rel=0.03)


@pytest.mark.parametrize(
    ("key", "way"), [("shift+1", (0, 1, 0)), ("shift+3", (-1, 0, 0)), ("shift+7", (0, 0, -1))]
)
def test_front_side_and_top(mouse, key, way):
    right_drag(mouse, -70, 30)
    mouse.key(key)
    assert mouse.around.floor.relative(mouse.seat.head).forward == pytest.approx(way, abs=0.002)


@pytest.mark.parametrize("units", ["cm", "cmu", "dm", "ft"])
def test_a_character_of_any_size_is_whole_and_large_in_the_view(tmp_path, data, units):
    hands = studios.started(
        "mouse", tmp_path, [data / "cmu" / "02_01_walk.bvh"], source_units=units
    )
    hands.key("space")
    for key in ("shift+a", "shift+f", "shift+3", "shift+f"):
        hands.key(key)
        hands.wait(1)
        joints = hands.seen.joints_of(hands.seat.performer).tolist()
        pixels = [pixel_of(hands, hands.around.floor.outward(joint)) for joint in joints]
        part, (_, height) = stage_part(hands), np.ptp(pixels, axis=0)
        assert all(map(part.holds, pixels)) and height > part.height / 3, key


def test_a_chosen_performer_is_framed_and_then_everyone(mouse):
    def in_view():
        mouse.wait(1)
        hips = (mouse.performer(key) for key in mouse.seen.performers)
        return [stage_part(mouse).holds(pixel_of(mouse, point)) for point in hips]

    mouse.choose("idle")
    for _ in range(2):
        mouse.key("n")
    assert in_view() == [True, True, True]
    x, y, *_ = stage_part(mouse)
    mouse.point(OnPanel(x + 20, y + 100))
    mouse.key("f")
    assert in_view() == [False, False, True]
    mouse.click("frame-all")
    assert in_view() == [True, True, True]


def test_with_alt_the_left_button_orbits_and_moves_nobody(mouse):
    marks, start = dict(mouse.document[PERFORMERS]), mouse.around.floor
    hips = mouse.performer(mouse.seat.performer)
    mouse.frame(Modifiers(["alt"]))
    mouse.carry([space.add(hips, space.RIGHT, step / 10) for step in range(6)])
    assert mouse.document[PERFORMERS] == marks and mouse.around.floor.rotation != start.rotation


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_panels_that_take_turns_show_what_they_would_all_at_once(tmp_path, style):
    hands = studios.started(style, tmp_path)
    hands.click("play")
    hands.fps = 144
    hands.draw("run", line())
    hands.click("add-performer")
    hands.target = None
    hands.wait(11)

    def seen():
        view = (hands.seen, wardrobe_of(hands), hands.overlay, settings.read(), (800, 450))
        return [widget[:7] for widget in hands.widgets], pictures.of_seat(*view).astype(int)

    widgets, picture = seen()
    hands.fps = 10
    hands.frame()
    assert seen()[0] == widgets and (np.abs(seen()[1] - picture).max(axis=2) > 8).sum() < 5


def test_the_ruler_scrubs_whatever_the_performer_shows(mouse):
    def playhead():
        return [float(word) for word in mouse.shown("playhead")[0].detail.split()[::2]]

    mouse.choose("walk")
    mouse.key("space")
    mouse.slide("scrub", 0.5)
    mouse.wait(0.1)
    time, seconds = playhead()
    assert time == pytest.approx(seconds / 2, abs=0.02)
    assert f"{time:.2f} s" in mouse.shown("readout")[0].detail
    mouse.key("space")
    sketching.sketch_job(mouse)
    mouse.key("space")
    mouse.slide("scrub", 0.75)
    mouse.wait(0.1)
    time, seconds = playhead()
    assert time == pytest.approx(0.75 * seconds, abs=0.02)
    assert f"{time:.1f} of {seconds:.1f} s" in mouse.shown("readout")[0].detail
    mouse.use("gait")
    mouse.wait(0.2)
    assert not mouse.shown("playhead")


def test_tab_goes_from_one_number_to_the_next_and_the_view_takes_in_the_new_place(mouse):
    mouse.choose("idle")
    mouse.click("performer:1")
    assert mouse.shown("title")[0].detail == "Performer"
    mouse.click("mark:x")
    for typed, key in (("8 ft", "tab"), ("-50 cm", "enter")):
        mouse.type(typed)
        mouse.key(key)
    mouse.wait(1)
    assert mouse.document[PERFORMERS][mouse.seat.performer][:2] == (2.4384, -0.5)
    assert stage_part(mouse).holds(pixel_of(mouse, mouse.performer(mouse.seat.performer)))


def test_delete_takes_the_performer_who_is_pointed_at_and_not_their_curve(mouse):
    studios.select(mouse, mouse.draw("walk", line()))
    mouse.click("add-performer")
    first, _ = mouse.document[PERFORMERS]
    mouse.click("performer:1")
    mouse.key("delete")
    assert first not in mouse.document[PERFORMERS] and len(mouse.document[CURVES]) == 1


def test_opening_files_disturbs_neither_a_selection_nor_a_search(mouse, data):
    studios.select(mouse, mouse.draw("walk", line()))
    mouse.enter("library-search", "kick")
    choice, listed = mouse.seat.choice, [card.name for card in mouse.shown("card")]
    mouse.target = None
    mouse.frame(Open([str(data / "cmu" / "02_01_walk.bvh")]))
    mouse.settle()
    mouse.wait(0.2)
    assert "02_01_walk" in studios.names(mouse) and mouse.seat.choice == choice
    assert [card.name for card in mouse.shown("card")] == listed


def test_an_animal_beside_others_is_whole_from_every_side(tmp_path, data):
    hands = studios.started("mouse", tmp_path, [data / "gltf" / "Quaternius_Horse.glb"])
    for key in ("n", "n", "space", "shift+1", "shift+3", "shift+7"):
        hands.key(key)
        hands.wait(1)
        joints = [hands.around.floor.outward(joint) for joint in hands.seen.poses.places.tolist()]
        assert all(stage_part(hands).holds(pixel_of(hands, joint)) for joint in joints), key


@pytest.mark.parametrize("side", ["front", "side", "top"])
def test_two_performers_at_opposite_edges_of_the_stage_are_both_in_view(mouse, side):
    mouse.choose("idle")
    for across, upstage in (("-6", "2"), ("6", "-5")):
        mouse.key("n")
        mouse.enter("mark:x", across)
        mouse.enter("mark:y", upstage)
    mouse.click(f"from:{side}")
    mouse.wait(1)
    for key in mouse.seen.performers:
        assert stage_part(mouse).holds(pixel_of(mouse, mouse.performer(key)))


def test_all_takes_in_someone_who_has_walked_off(mouse):
    mouse.choose("run")
    mouse.key("n")
    mouse.choose("idle")
    runner = mouse.seen.performers[0]
    paused_at(mouse, 2.0)
    mouse.click("frame-all")
    mouse.wait(1)
    head_and_feet = mouse.seen.joints_of(runner).tolist()
    pixels = [pixel_of(mouse, mouse.around.floor.outward(joint)) for joint in head_and_feet]
    assert all(map(stage_part(mouse).holds, pixels))


def test_no_key_does_two_things_on_one_tab(mouse):
    for number in "12345678":
        mouse.key(number)
        keys = puppets.shortcuts(mouse)
        assert {key for key in keys if keys.count(key) > 1} == set(), mouse.seat.tab
