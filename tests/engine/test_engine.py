"""The engine alone, and each performer's one choice of source."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.support import needs
from tests.support.studios import graph, line, live, started
from tools import puppetry, sketching
from vrcanvas.controls.state import Key
from vrcanvas.engine.records import CHOICES

TABS = ("clips", "stage", "shot", "guide", "sketch", "gait", "show")
BY_KEY = dict(zip("12345678", ("clips", *TABS), strict=True))  # 2 is the canvas's Inspector
NOT_FOR_AN_ENGINE = r"(panda3d|vrcanvas\.(editor|render|devices|bridges|instruments\.\w+\.tools))\b"


def select(hands):
    hands.drag(hands.along(hands.draw("run", line(0.85)), 0.1, 0.9))


def roam(hands):
    graph(hands)
    hands.tab("stage")
    hands.click("roam")


def sketch(hands):
    hands.use("sketch")
    hands.wait(1)
    ahead = sketching.view_axes(hands)[2]
    sketching.arrow(hands, sketching.arc(hands, "LeftArm", ahead, 0, 70, 0.6), ahead)
    hands.wait(1.5)


def take(hands):
    """A stage track's take of a jump, after which it is all that plays."""
    hands.choose("jump")
    puppetry.add_track(hands, "stage")
    hands.click("record")
    hands.wait(4)
    hands.click("record")


GIVING = {
    "clip": lambda hands: hands.choose("wave"),
    "selection": select,
    "roam": roam,
    "guide": lambda hands: hands.use("guide"),
    "sketch": sketch,
    "gait": lambda hands: hands.use("gait"),
    "take": take,
}


def cast_everyone(hands):
    performers = {}
    for name, give in GIVING.items():
        if performers:
            hands.tab("clips")
            hands.click("add-performer")
        give(hands)
        performers[name] = hands.seat.performer
    return performers


def test_it_plays_every_source_with_no_editor_window_or_panda3d(mouse, tmp_path):
    performers = cast_everyone(mouse)
    (tmp_path / "contents").write_bytes(pickle.dumps(mouse.document.contents()))
    script = Path(__file__).with_name("without_an_editor.py")
    command = [sys.executable, script, tmp_path / "contents"]
    found = json.loads(
        subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=needs.ROOT).stdout
    )
    assert not [name for name in found["modules"] if re.match(NOT_FOR_AN_ENGINE, name)]
    for name, key in performers.items():
        joints = np.array(found["joints"][str(key)])
        assert np.ptp(joints, axis=0).max() > 0.05, name
        assert joints.shape[1:] == mouse.seen.joints_of(key).shape, name


def test_no_tab_changes_what_plays(tmp_path):
    """Two studios are set up alike. One then goes through every tab, and the other stays."""
    roving, staying = studios = [started("mouse", tmp_path) for _ in range(2)]
    for hands in studios:
        cast_everyone(hands)
        hands.target = None
    for key in (*BY_KEY, "1"):
        roving.frame(Key(key))
        staying.frame()
        assert roving.seat.tab == BY_KEY[key]
        for _ in range(20):
            for hands in studios:
                hands.frame()
            assert np.array_equal(roving.seen.poses.places, staying.seen.poses.places)
    assert roving.project.undo_label == staying.project.undo_label


@pytest.mark.parametrize("tab", TABS)
def test_a_performer_plays_their_take_whichever_tab_is_open(mouse, tab):
    mouse.choose("walk")
    puppetry.add_track(mouse, "Arms")
    mouse.click("record")
    mouse.wait(4)
    mouse.click("record")
    performer, stood = mouse.seat.performer, mouse.seen.place_of(mouse.seat.performer)
    mouse.tab(tab)
    mouse.target = None
    mouse.wait(3)
    assert mouse.seen.place_of(performer) == pytest.approx(stood, abs=0.01)


def body_and_choice(hands):
    hands.settle()
    hands.target = None
    hands.wait(0.2)
    return hands.seen.poses.bodies, hands.document[CHOICES][hands.seat.performer]


@pytest.mark.parametrize("style", ["mouse", "ray"])
@pytest.mark.parametrize("tab", ["guide", "sketch", "gait"])
def test_changing_what_a_performer_plays_is_undone_and_redone(style, tab, tmp_path):
    hands = started(style, tmp_path)
    hands.choose("wave")
    waving = body_and_choice(hands)
    hands.use(tab)
    given = body_and_choice(hands)
    assert given[1].source == tab and (given[0] != waving[0]) == (tab == "gait")
    hands.click("undo")
    assert body_and_choice(hands) == waving and hands.widget("use")
    hands.click("redo")
    assert body_and_choice(hands) == given


def test_undo_gives_a_performer_their_take_back_from_a_clip(mouse):
    take(mouse)
    mouse.choose("run")
    mouse.click("undo")
    mouse.target, heights, places = None, [], []
    for _ in range(20):
        mouse.wait(0.2)
        *place, height = mouse.seen.place_of(mouse.seat.performer)
        heights.append(height), places.append(place)
    assert np.ptp(heights) > 0.3 and np.ptp(places, axis=0).max() < 2, "it jumps, and does not run"


def test_every_choice_is_as_it_was_after_reopening(tmp_path):
    with live(project=tmp_path / "a.vrcanvas") as hands:
        cast_everyone(hands)
        before = body_and_choice(hands), dict(hands.document[CHOICES])
    with live(project=tmp_path / "a.vrcanvas") as hands:
        hands.wait(0.5)
        assert (body_and_choice(hands), dict(hands.document[CHOICES])) == before


def test_a_frame_is_not_changed_by_later_steps(mouse):
    cast_everyone(mouse)
    puppetry.add_track(mouse, "marionette")
    mouse.wait(0.5)
    frame = mouse.seen
    sent = pickle.dumps(frame)
    mouse.wait(1)
    assert frame.strings and pickle.dumps(frame) == sent != pickle.dumps(mouse.seen)
