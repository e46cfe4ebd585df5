"""The transport, performers and takes."""

import math

import numpy as np
import pytest

from tests.support.studios import line, names, shown
from vrcanvas.controls import space
from vrcanvas.engine.records import CHUNKS, CLIP_DRAFTS, PERFORMERS
from vrcanvas.instruments.canvas.records import CURVES


def test_play_pause_step_and_loop(hands):
    hands.choose("run")
    stage = hands.engine.stage
    hands.click("play")
    frame = stage.performers[stage.lead].frame
    hands.wait(0.3)
    for button in ("step-on", "step-on", "step-back"):
        hands.click(button)
    assert not stage.playing and stage.performers[stage.lead].frame == frame + 1
    hands.click("play")
    hands.wait(2.5)
    assert stage.playing and stage.performers[stage.lead].time < 2.1
    hands.click("loop")
    hands.wait(2.5)
    assert not stage.playing and stage.performers[stage.lead].frame == 126
    hands.click("play")
    assert stage.playing and stage.performers[stage.lead].frame < 10


def test_controller_buttons(ray):
    ray.drag(line())
    ray.pulse("right", primary=True)
    assert not ray.engine.transport.playing
    frame = ray.seat.playhead.frame
    ray.pulse("right", stick=(1.0, 0.0))
    assert ray.seat.playhead.frame == frame + 1
    ray.pulse("right", secondary=True)
    assert not ray.document[CURVES]
    ray.pulse("left", secondary=True)
    assert ray.document[CURVES]
    pan = ray.canvas.easel.viewport.pan
    ray.pulse("left", stick=(1.0, 0.0))
    assert ray.canvas.easel.viewport.pan[0] < pan[0]


def test_hovering_the_palette_previews_without_choosing(hands):
    hands.point(hands.widget("clip:wave"))
    hands.wait(0.5)
    assert shown(hands).act.clip.name == "wave" and shown(hands).time > 0.5
    hands.point(hands.widget("fit"))
    assert shown(hands).act.clip.name == "idle"


def test_performers_are_placed_by_hand_and_keep_their_own_parts(hands):
    studio = hands.studio
    first = studio.host.seat.performer
    hands.click("add-performer")
    hands.choose("wave")
    second, marks = studio.host.seat.performer, studio.workspace.document[PERFORMERS]
    assert [studio.engine.stage.shown[key].act.clip.name for key in (first, second)] == [
        "idle",
        "wave",
    ]

    before = marks[first]
    start = hands.performer(first)
    hands.point_at(start)
    assert studio.host.placing.hover == first
    hands.press()
    aside = space.rotate(studio.host.surroundings.floor.rotation, (0.6, 0, 0))
    hands.point_at(space.add(start, aside))
    hands.scroll(2)
    hands.release()
    assert studio.host.seat.performer == first
    assert marks[first].x == pytest.approx(before.x + 0.6, abs=0.15)
    assert marks[first].heading == pytest.approx(before.heading + math.radians(30))
    assert math.dist(studio.frame.place_of(first)[:2], marks[first][:2]) < 0.15
    hands.click("undo")
    assert marks[first] == before
    hands.click("remove-performer")
    assert list(studio.engine.stage.shown) == [second]
    hands.click("undo")
    assert studio.engine.stage.shown[first].act.clip.name == "idle"


def test_a_desk_follows_a_runner_and_a_headset_does_not(mouse, ray):
    for hands, follows in ((mouse, True), (ray, False)):
        hands.choose("run")
        hands.wait(1.8)
        away = math.dist(hands.performer(hands.seat.performer)[:2], hands.around.stage.position[:2])
        assert (away < 0.6) == follows


def test_a_take_holds_what_the_performer_did(hands):
    curve = hands.draw("jump", line())
    hands.click("record")
    stage, seen = hands.engine.stage, []
    began = hands.editor.recording.clips.take.start
    for spot in hands.along(curve, 0.9, 0.1, 40):
        hands.glide([spot])
        mark = space.standing(*hands.document[PERFORMERS][stage.lead])
        seen.append((hands.time - began, mark.inward(stage.place_of(stage.lead))))
    hands.point(hands.widget("clip:run"))
    assert shown(hands).act.clip.name == "jump", "browsing does not spoil a take"
    hands.click("record")
    take = hands.workspace.last_made
    assert names(hands)[-1] == "take" and take.fps == 60
    for time, place in seen:
        assert np.allclose(take.root[round(time * 60)], place, atol=1e-3)
    assert take.root[:, 2].max() > 1.25
    document = hands.document
    assert not document[CLIP_DRAFTS] and not document[CHUNKS]
    hands.click("undo")
    assert "take" not in names(hands)
