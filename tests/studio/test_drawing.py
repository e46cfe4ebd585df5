import math
import re

import numpy as np
import pytest

import vrcanvas
from tests.support import flaws, studios
from tests.support.bvh import TEXT
from tests.support.canvases import (
    is_playing,
    lines_shown,
    lit_ends,
    motion,
    playheads,
    selection,
    viewport,
    widget,
)
from tests.support.studios import BUILT_IN, joined, line, names, notices, one_step, played, shown
from tools.pointing import OnPanel
from tools.scripted import on_sheet, wavy
from vrcanvas.controls.state import Buzz
from vrcanvas.instruments.canvas.records import CURVES


def curves(hands):
    return hands.document[CURVES]


@pytest.mark.parametrize("length", [0.2, 0.85])
def test_hovering_shows_the_frame_in_proportion_whatever_the_length(hands, length):
    curve = hands.draw("jump", [on_sheet(0.08 + length * i / 8, 0.5) for i in range(9)])
    hands.point(on_sheet(0.5, 0.9))
    # A nib is off by as much as the hand itself shakes: this share of the curve.
    shake = flaws.widest_miss(0.0) / (0.702 * length) if hands.style == "touch" else 0.0
    slack = np.hypot(0.03, shake)
    for share in (0.25, 0.7):
        hands.point(hands.on_curve(curve, share))
        clip, time = shown(hands).act.clip, shown(hands).time
        assert clip.name == "jump" and time / clip.duration == pytest.approx(share, abs=slack)
        hands.frame()  # the panels are laid out before the hand is followed
        (tip,) = (widget for widget in hands.widgets if widget.kind == "tooltip")
        assert (tip.text, tip.detail) == (
            "jump",
            f"frame {round(time * 60) + 1} / 163 · {time:.2f} s",
        )


def test_an_arrowhead_lights_up_and_a_curve_begun_on_it_joins(hands):
    first = hands.draw("walk", line())
    x, y = hands.on_curve(first, 1.0)
    hands.point((x + 60, y))
    assert lit_ends(hands) == []
    hands.point((x + 14, y))
    assert lit_ends(hands) == [(first, 1)] and "join" in hands.seat.hint
    second = hands.draw("run", wavy((x + 14, y), on_sheet(0.9, 0.5)))
    loose = hands.draw("run", line(0.8))
    assert curves(hands)[second].start == curves(hands)[first].end != curves(hands)[loose].start
    assert hands.on_curve(second, 0.0) == pytest.approx((x, y))


def test_a_selection_cuts_plays_and_goes_to_the_library(hands, clips):
    curve = hands.draw("jump", line())
    hands.click("play")
    hands.drag(hands.along(curve, 0.25, 0.75))
    hands.wait(0.5)
    assert is_playing(hands) and 0.4 < shown(hands).time < 0.7
    assert playheads(hands)[0].share == pytest.approx(0.25 + shown(hands).time / 2.7, abs=0.03)
    hands.click("keep")
    hands.click("keep")
    cut = hands.workspace.last_made
    first, last = map(int, names(hands)[-2].removeprefix("jump ").split("-"))
    assert (first, last) == pytest.approx((41, 122), abs=4)
    assert names(hands)[-1] == f"{names(hands)[-2]} 2"
    assert (cut.rotations == clips["jump"].rotations[first - 1 : last]).all()


def test_a_click_selects_a_whole_curve_and_one_on_paper_lets_go(hands):
    curve = hands.draw("walk", line())
    hands.tap(hands.on_curve(curve, 0.5))
    assert selection(hands) == ((curve, 0.0, 1.0),)
    hands.tap(on_sheet(0.7, 0.8))
    assert selection(hands) == () and len(curves(hands)) == 1, "a dot is no curve"


def test_selecting_and_letting_go_are_undo_steps(hands):
    curve = hands.draw("walk", line())
    hands.choose("wave")
    with one_step(hands):
        hands.tap(hands.on_curve(curve, 0.5))
    with one_step(hands):
        hands.tap(on_sheet(0.7, 0.8))
    hands.click("undo")
    assert selection(hands) == ((curve, 0.0, 1.0),) and shown(hands).act.clip.name == "walk"
    hands.click("undo")
    assert selection(hands) == () and shown(hands).act.clip.name == "wave"


def test_the_playhead_runs_across_a_join(mouse):
    one, two = joined(mouse)
    mouse.drag(mouse.along(two, 0.9, 0.2) + mouse.along(one, 0.9, 0.3))
    visited = []
    for _ in range(int(shown(mouse).act.clip.duration * 30) - 4):
        mouse.frame()
        visited.append(playheads(mouse)[0])
    assert visited == sorted(visited) and {spot.curve for spot in visited} == {one, two}


def test_changing_the_blend_splices_again_and_is_one_undo_step(hands):
    one, two = joined(hands)
    hands.drag(hands.along(one, 0.2, 1) + hands.along(two, 0, 0.8))
    before = motion(hands).frames
    hands.click("settings")
    hands.drag([hands.spot_on("/splice/blend", share) for share in (0.2, 0.35, 0.5)])
    hands.click("done")
    assert hands.document.parameters["/splice/blend"] == pytest.approx(1, abs=0.051)
    assert motion(hands).frames < before - 10
    hands.click("undo")
    assert motion(hands).frames == before


def test_erasing_and_undo_and_redo_all_the_way(hands):
    one, two = joined(hands)
    hands.drag(hands.along(one, 0.2, 1) + hands.along(two, 0, 0.8))
    hands.click("keep")
    hands.click("erase")
    hands.tap(hands.on_curve(two, 0.5))
    assert list(curves(hands)) == [one] and selection(hands) == ()
    assert "Deleted the curve run. Undo brings it back." in notices(hands)
    hands.click("undo")
    assert len(selection(hands)) == 2
    for _ in range(6):  # two clips chosen and drawn, the selection, and its clip
        assert hands.project.undo_label
        hands.click("undo")
    assert hands.project.undo_label is None and shown(hands).act.clip.name == "idle"
    assert not curves(hands) and len(names(hands)) == BUILT_IN
    for _ in range(7):
        hands.click("redo")
    assert list(curves(hands)) == [one] and len(names(hands)) == BUILT_IN + 1


def test_keys_at_a_desk(mouse):
    one, two = joined(mouse)
    mouse.point(mouse.on_curve(one, 0.5))
    mouse.key("delete")
    assert list(curves(mouse)) == [two]
    mouse.key("ctrl+z")
    assert len(curves(mouse)) == 2
    mouse.point(line(0.8)[0])
    mouse.press()
    mouse.glide(line(0.8))
    mouse.key("escape")
    mouse.release()
    assert len(curves(mouse)) == 2
    for view in ("room", "stage", "panels"):
        mouse.key("tab")
        assert mouse.around.desk.view == view
        mouse.click("play")
    assert not is_playing(mouse)


def test_pan_zoom_and_fit(hands):
    curve = hands.draw("walk", line())
    spot = hands.on_curve(curve, 0.5)
    hands.point(spot)
    hands.scroll(3)
    assert viewport(hands).zoom == pytest.approx(1.2**3)
    assert hands.on_curve(curve, 0.5) == pytest.approx(spot, abs=5)
    hands.click("move")
    hands.drag([on_sheet(0.9, 0.5), on_sheet(0.5, 0.5), on_sheet(0.1, 0.5)])
    assert hands.on_curve(curve, 0.5)[0] == pytest.approx(spot[0] - 0.8 * 702, abs=12)
    hands.click("fit")
    spots = np.array(hands.along(curve, 0, 1, 100))
    middle = (spots.min(axis=0) + spots.max(axis=0)) / 2
    assert middle == pytest.approx(hands.around.sheet.visible.centre, abs=8)


def test_a_join_across_skeletons_is_refused(tmp_path, clips):
    (tmp_path / "stick.bvh").write_text(TEXT)
    vrcanvas.save(clips["walk"], tmp_path / "walk.bvh")
    hands = studios.started("mouse", tmp_path, [tmp_path])
    first = hands.draw("walk", line())
    hands.choose("stick")
    hands.drag(wavy(hands.on_curve(first, 1.0), on_sheet(0.9, 0.5)))
    assert len(curves(hands)) == 1 and "cannot mix walk and stick" in notices(hands)


def test_a_press_goes_where_the_ray_was_before_the_trigger_jerked_it(ray):
    ray.point(ray.widget("move"))
    ray.target = ray.to_room(ray.widget("erase"))
    ray.press()
    ray.frame()
    assert widget(ray, "move").on and not widget(ray, "erase").on
    assert any(isinstance(effect, Buzz) and effect.side == "right" for effect in ray.effects)


def test_a_trigger_that_is_down_when_tracking_returns_draws_nothing(ray):
    ray.held["right"] = {"tracked": False}
    ray.point(line()[0])
    ray.press()
    ray.held["right"] = {}
    ray.glide(line())
    ray.release()
    assert not curves(ray)


def test_a_drag_back_from_an_arrowhead_selects(hands):
    one, two = joined(hands)
    hands.drag(hands.along(two, 0.98, 0) + hands.along(one, 1, 0.4))
    assert [span.curve for span in selection(hands)] == [one, two] == list(curves(hands))


def test_a_sweep_of_the_eraser_says_all_that_went_and_is_one_undo_step(hands):
    first, last = hands.draw("walk", line(0.2)), hands.draw("run", line(0.5))
    hands.click("ink")
    hands.drag(line(0.35))
    hands.click("erase")
    with one_step(hands):
        hands.drag(wavy(hands.on_curve(first, 0.5), hands.on_curve(last, 0.5), 0, 20))
        assert notices(hands) == "Deleted 2 curves and 1 ink line. Undo brings them back."


def test_the_context_menu_deletes_what_was_clicked_and_not_what_is_selected(mouse):
    selected, clicked = mouse.draw("walk", line(0.2)), mouse.draw("run", line(0.6))
    mouse.tap(mouse.on_curve(selected, 0.5))
    for spot, left in ((mouse.on_curve(clicked, 0.5), [selected]), (on_sheet(0.8, 0.8), [])):
        mouse.open_menu_of(spot)
        assert mouse.showing("delete").kind == "menu item"
        mouse.click("delete")
        assert list(curves(mouse)) == left
    mouse.open_menu_of(on_sheet(0.5, 0.5))
    assert not mouse.showing("delete").enabled


def test_hints_in_a_headset_name_the_controllers_buttons(ray):
    curve = ray.draw("walk", line())
    ray.tab("stage")
    ray.click("window")
    spots = [ray.on_curve(curve, 0.5), ray.on_curve(curve, 0), on_sheet(0.3, 0.8)]
    hints = set()
    for tool in ("draw", "move", "shape", "cut", "pose", "note", "erase"):
        ray.click(tool)
        for spot in (*spots, on_sheet(0.85, 0.3)):
            ray.point(spot)
            hints.add(ray.seat.hint)
    assert len(hints) > 10 and all("trigger" in hint for hint in hints)
    assert not [hint for hint in hints if re.search("click|scroll|wheel|key", hint.lower())]


def carry(hands, clip, spot):
    """From the library, without letting go."""
    x, y = hands.widget(f"clip:{clip}")
    hands.point(OnPanel(x, y))
    hands.press()
    hands.glide([OnPanel(x + 15, y), OnPanel(x + 40, y), on_sheet(0.3, 0.9), spot])
    hands.wait(0.2)


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_a_clip_dragged_from_the_library_becomes_the_curve_that_was_shown(tmp_path, style):
    hands = studios.started(style, tmp_path)
    for clip, spot in (("run", on_sheet(0.1, 0.2)), ("idle", on_sheet(0.95, 0.6))):
        before = set(curves(hands))
        with one_step(hands):
            carry(hands, clip, spot)
            (promised,) = lines_shown(hands)
            assert set(curves(hands)) == before and f"make {clip} a curve" in hands.seat.hint
            hands.release()
        key = max(curves(hands))
        assert played(hands, key).name == clip and not lines_shown(hands)
        assert np.array_equal(curves(hands)[key].points, promised)
        assert all(map(hands.around.sheet.visible.holds, hands.along(key, 0, 1)))
    (run, short), (_, long) = curves(hands).items()
    assert hands.on_curve(run, 0) == pytest.approx(on_sheet(0.1, 0.2), abs=8)
    assert long.length > 1.5 * short.length and short.end != long.start


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_clips_dropped_on_an_arrowhead_join_on_and_fork_apart(tmp_path, style):
    hands = studios.started(style, tmp_path)
    first = hands.draw("walk", wavy(on_sheet(0.3, 0.5), on_sheet(0.7, 0.5), 10))
    for clip in ("run", "turn"):
        with one_step(hands):
            carry(hands, clip, hands.on_curve(first, 1))
            assert lit_ends(hands) == [(first, 1)]
            hands.release()
    _, run, turn = curves(hands)
    for key in (run, turn):
        assert curves(hands)[key].start == curves(hands)[first].end
        assert hands.on_curve(key, 0) == pytest.approx(hands.on_curve(first, 1))
        assert all(map(hands.around.sheet.visible.holds, hands.along(key, 0, 1)))
    assert math.dist(hands.on_curve(run, 1), hands.on_curve(turn, 1)) > 60


def test_a_dragged_clip_makes_nothing_off_the_sheet_or_on_a_motion_that_it_cannot_join(
    tmp_path, clips
):
    (tmp_path / "stick.bvh").write_text(TEXT)
    vrcanvas.save(clips["walk"], tmp_path / "walk.bvh")
    hands = studios.started("mouse", tmp_path, [tmp_path])
    first = hands.draw("walk", line())
    carry(hands, "stick", on_sheet(0.5, 0.7))
    hands.point(hands.widget("erase"))
    assert not lines_shown(hands)
    hands.release()
    carry(hands, "stick", hands.on_curve(first, 1))
    hands.release()
    assert list(curves(hands)) == [first] and "cannot mix walk and stick" in notices(hands)


def test_a_long_selection_is_named_after_its_ends(mouse):
    keys = [mouse.draw("walk", wavy(on_sheet(0.05, 0.3), on_sheet(0.25, 0.3), 10))]
    for clip, across in (("run", 0.48), ("turn", 0.7), ("jump", 0.92)):
        keys.append(mouse.draw(clip, wavy(mouse.on_curve(keys[-1], 1), on_sheet(across, 0.3), 10)))
    mouse.drag([spot for key in keys for spot in mouse.along(key, 0.45, 0.8)])
    mouse.click("keep")
    assert names(mouse)[-1] == "walk to jump"
