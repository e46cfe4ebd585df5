"""The scenarios of section 4.1 of "The Animation Canvas": each is recorded, replayed and saved."""

import contextlib

import numpy as np
import pytest

from tests.support import projects
from tests.support.canvases import in_window, motion, selection, viewport
from tests.support.imperfect import ImperfectHands
from tests.support.studios import graph, joined, line, names, one_step, select, shown
from tools.scripted import Hands, canvas_job, on_sheet, pull_pose, wavy
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls.state import Controls
from vrcanvas.devices import recording
from vrcanvas.document import database
from vrcanvas.editor.messages import Open, Opened
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, WINDOWS


def viewing_windows(hands):
    def drag_from(key, dx, dy, by):
        x, y, width, height = hands.document[WINDOWS][key][:4]
        start = (x + dx % width, y + dy % height)
        with one_step(hands):
            hands.drag(wavy(start, (start[0] + by[0], start[1] + by[1]), 0))

    jump = hands.draw("jump", line(0.8))
    select(hands, jump, "stage")
    hands.click("window")
    (first,) = hands.document[WINDOWS]
    before = hands.document[WINDOWS][first]
    drag_from(first, 60, 22, (-400, 20))
    drag_from(first, -20, -20, (40, 30))
    drag_from(first, 100, 120, (-60, 0))
    hands.point((before.x - 300, before.y + 140))
    hands.scroll(2)
    after = hands.document[WINDOWS][first]
    assert np.subtract(after[:4], before[:4]) == pytest.approx((-400, 20, 40, 30), abs=8)
    assert after.yaw == pytest.approx(1, abs=0.15) and after.distance < before.distance
    assert viewport(hands).zoom == 1

    hands.tap((after.x + 60, after.y + 22))
    hands.click("clone")
    hands.click("pin")
    second = max(hands.document[WINDOWS])
    assert hands.document[WINDOWS][second][2:] == (*after[2:7], jump)
    hands.choose("wave")
    assert [in_window(hands, key).act.clip.name for key in (first, second)] == ["wave", "jump"]
    hands.point(hands.on_curve(jump, 0.5))
    assert in_window(hands, first).time == shown(hands).time == pytest.approx(1.35, abs=0.06)
    with one_step(hands):
        hands.tap((after.x + after.width - 22, after.y + 22))
    assert list(hands.document[WINDOWS]) == [second]


def drawing_a_motion_curve(hands):
    curve = hands.draw("jump", line())
    hands.drag(hands.along(curve, 0.25, 0.7))
    hands.click("keep")
    again = hands.draw(names(hands)[-1], line(0.7))
    hands.point(hands.on_curve(again, 0.5))
    assert shown(hands).act.clip.duration == pytest.approx(0.45 * 2.7, abs=0.08)


def combining_motion_curves(hands):
    one, two = joined(hands, "run", "jump")
    hands.drag(hands.along(one, 0.3, 1) + hands.along(two, 0, 0.7))
    hands.click("keep")
    assert names(hands)[-1] == "run + jump" and hands.workspace.last_made.root[:, 2].max() > 1.2


def annotation_and_panning(hands):
    curve = hands.draw("walk", line())
    hands.click("ink")
    with one_step(hands):
        hands.drag(wavy(on_sheet(0.2, 0.1), on_sheet(0.3, 0.6)))
    hands.tap(on_sheet(0.6, 0.2))
    hands.click("note")
    for text in ("first", "take 2, ok" if hands.style == "mouse" else "take 2"):
        with one_step(hands):
            hands.tap(on_sheet(0.6, 0.7))
            hands.type(text)
            hands.click("accept")
        assert [note.text for note in hands.document[NOTES].values()] == [text]
    hands.click("move")
    hands.drag(wavy(on_sheet(0.6, 0.9), on_sheet(0.8, 0.9), 0))
    assert hands.on_curve(curve, 0)[0] == pytest.approx(on_sheet(0.28, 0)[0], abs=8)
    hands.click("draw")
    hands.drag(hands.along(curve, 0.2, 0.8))
    assert [span.curve for span in selection(hands)] == [curve], "ink is not in the way"
    hands.click("erase")
    hands.tap(on_sheet(0.8, 0.2))
    assert len(hands.document[INKS]) == 1


def spatial_keyframing(hands):
    with hands.keeping_time():  # the clip is as long as its performance
        canvas_job(hands)
    clip = hands.workspace.last_made
    assert clip.name == "jump + wave blend" and clip.duration == pytest.approx(2.6, abs=0.1)
    assert np.ptp(clip.root[:, 2]) > 0.25
    assert [bool(f.pin) for f in hands.document[FIGURES].values()] == [True, False, False, False]


def a_motion_graph(hands):
    first, back, branch = graph(hands)
    crossing = hands.draw("idle", wavy(on_sheet(0.3, 0.9), on_sheet(0.33, 0.06), 0))
    hands.click("pose")
    pull_pose(hands, branch, 0.6, on_sheet(0.8, 0.5))
    hands.choose("wave")
    hands.click("layer")
    hands.drag(wavy(hands.on_curve(branch, 0.4), on_sheet(0.62, 0.8), 0))
    hands.click("draw")
    hands.drag(
        hands.along(back, 0.3, 1, 20) + hands.along(first, 0, 1, 20) + hands.along(branch, 0, 0.6)
    )
    spans = selection(hands)
    assert [span.curve for span in spans] == [back, first, branch]
    assert crossing in hands.document[CURVES]
    assert (spans[0].first, spans[2].last) == pytest.approx((0.3, 0.6), abs=0.03)


def watching(player):
    return Hands(player.studio, player.step)


def stored(contents):
    return {(table, key): projects.encoded((table, key), value) for table, key, value in contents}


@pytest.mark.parametrize("style", ["mouse", "ray", "touch"])
@pytest.mark.parametrize(
    "scenario",
    [
        viewing_windows,
        drawing_a_motion_curve,
        combining_motion_curves,
        annotation_and_panning,
        spatial_keyframing,
        a_motion_graph,
    ],
)
def test_it_works_replays_alike_and_is_saved(tmp_path, scenario, style):
    header = recording.Header({})
    live = Player(header)
    with contextlib.closing(recording.InputRecorder(tmp_path / "a.input", header)) as recorder:

        def drive(controls, events):
            recorder.add(controls, events)
            live.step(recording.as_replayed(controls), events)

        hands = ImperfectHands(live.studio, drive, style, seed=4)
        hands.frame(Open([]))
        hands.settle()
        scenario(hands)
    assert not live.problems
    expected = stored(hands.document.contents())

    replayed = Player(header)
    for frame in recording.read(tmp_path / "a.input", SCHEMA)[1]:
        replayed.step(*frame)
    assert stored(watching(replayed).document.contents()) == expected

    database.create(tmp_path / "a.vrcanvas", hands.document.contents(), SCHEMA)
    kept, reopened = database.read(tmp_path / "a.vrcanvas", SCHEMA), Player(header)
    assert stored(kept.contents()) == expected
    reopened.step(Controls(0.0), [Opened("a", kept)])
    reopened.settle()
    assert np.allclose(motion(hands).rotations, motion(watching(reopened)).rotations, atol=1e-5)
