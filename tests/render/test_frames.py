"""All that is drawn comes from plain values."""

import pickle
import sys

import numpy as np
import pytest

from tests.render import elsewhere
from tests.support import needs, shows
from tests.support.deliveries import wardrobe_of, windows_in
from tools.scripted import canvas_job
from vrcanvas import settings
from vrcanvas.controls.parameters import FILL, LEVEL
from vrcanvas.editor.messages import Command
from vrcanvas.engine.drawing import InkLayer
from vrcanvas.engine.frame import Output
from vrcanvas.engine.freeze import Freeze
from vrcanvas.instruments.canvas.tools.draw_lists import DrawListKeeper
from vrcanvas.render import pictures

ABOVE_THE_ENGINE = {"app", "bridges", "cli", "devices", "editor", "instruments", "show"}


def seen(hands):
    return hands.seen, wardrobe_of(hands), hands.overlay


def check_elsewhere(folder, frames, wardrobe, overlay, expected):
    path = folder / "frames.pickle"
    path.write_bytes(pickle.dumps((frames, wardrobe, overlay)))
    needs.passes([sys.executable, "-m", "tests.render.elsewhere", path])
    made, modules = pickle.loads(path.read_bytes())
    for name, picture in expected.items():
        assert picture.std() > 1 and np.array_equal(made[name], picture), name
    packages = {name.split(".")[1] for name in modules if name.startswith("vrcanvas.")}
    assert "render" in packages and not packages & ABOVE_THE_ENGINE


@pytest.fixture
def on_strings(tmp_path):
    hands = shows.in_demo(tmp_path)
    hands.frame(Command("/cue/4/start", None, 0))
    hands.wait(2.5)
    hands.settle()
    assert hands.seen.strings
    return hands


def test_a_kept_frame_looks_the_same_later_and_in_another_process(on_strings, tmp_path):
    frame, wardrobe, overlay = seen(on_strings)
    expected = elsewhere.outputs([frame], wardrobe, overlay)
    on_strings.frame(Command("/volume/across", 0.5, 0))
    on_strings.wait(1)
    later = on_strings.seen
    assert not np.array_equal(later.strings[0].points, frame.strings[0].points)
    check_elsewhere(tmp_path, [later, frame], wardrobe, overlay, expected)


def test_strings_and_bars_go_dark_with_the_stage(on_strings):
    def brightest_string():
        frame, wardrobe, _ = seen(on_strings)
        strung, bare = elsewhere.projected([frame, frame._replace(strings=())], wardrobe)
        return (strung.astype(int) - bare).max()

    assert brightest_string() > 40
    for light in (LEVEL, FILL):
        on_strings.workspace.set_value(light, 0.0)
    on_strings.wait(0.2)
    assert brightest_string() <= 1


def test_a_full_canvas_and_its_aids_look_the_same_in_another_process(mouse, tmp_path):
    canvas_job(mouse)
    mouse.tab("stage")
    for button in ("draw", "window", "/stage/onion-skins", "room:space", "hang"):
        mouse.click(button)
    frame, wardrobe, overlay = seen(mouse)
    assert overlay.onion_skins and overlay.hung_poses and windows_in(overlay)
    picture = pictures.of_seat(frame, wardrobe, overlay, settings.read(), elsewhere.SIZE)
    mouse.key("ctrl+z")
    mouse.wait(0.5)
    check_elsewhere(tmp_path, [frame], wardrobe, overlay, {"seat": picture})


def test_a_freeze_holds_the_frame_before_it_and_still_fades(on_strings):
    wardrobe, freeze, frames = wardrobe_of(on_strings), Freeze(), []
    for output in (Output(), Output(frozen=True), Output(0.0, True, True), Output()):
        on_strings.wait(0.3)
        frames.append(freeze.shown(on_strings.seen._replace(output=output), wardrobe)[0])
    before, held, dark, after = elsewhere.projected(frames, wardrobe)
    assert np.array_equal(held, before) and not dark.any()
    assert after.any() and not np.array_equal(after, before)


def test_a_performer_is_hidden_from_a_seat_as_one_offstage_is(mouse):
    frame, wardrobe, overlay = seen(mouse)
    everyone = frozenset(frame.performers)
    shown, hidden, offstage = (
        pictures.of_seat(given, wardrobe, guides, settings.read(), elsewhere.SIZE)
        for given, guides in (
            (frame, overlay),
            (frame, overlay._replace(hidden=everyone)),
            (frame._replace(offstage=everyone), overlay),
        )
    )
    assert np.array_equal(hidden, offstage) and (shown != hidden).any(axis=2).sum() > 500


def test_a_draw_list_draws_only_what_has_changed_and_a_little_at_a_time():
    keeper = DrawListKeeper((InkLayer.LINES,), lambda look: ([look],), most=2)
    keeper.show({1: "a", 2: "b", 3: "c"})
    first = keeper.next_list()
    assert list(first.drawings) == [1, 2] and not keeper.complete
    whole = keeper.next_list()
    assert keeper.complete and keeper.next_list() is whole
    keeper.change({1: "a", 2: None, 3: "d"})
    edited = keeper.next_list()
    assert (edited.since, edited.changed) == (whole.revision, [2, 3])
    assert edited.drawings == {1: (["a"],), 3: (["d"],)} and len(whole.drawings) == 3
