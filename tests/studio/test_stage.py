"""The transport, performers and takes."""

import math

import numpy as np
import pytest

from tests.support.canvases import clip_shown, viewport
from tests.support.engines import is_playing
from tests.support.studios import line, names, one_step, shown
from vrcanvas.controls import space
from vrcanvas.engine import operations, scenery
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CHUNKS, CLIP_DRAFTS, CLIPS, PERFORMERS
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.motion.stance import Stance


def test_play_pause_step_and_loop(hands):
    hands.choose("run")
    hands.click("play")
    frame = hands.seat.playhead.frame
    hands.wait(0.3)
    for button in ("step-on", "step-on", "step-back"):
        hands.click(button)
    assert not is_playing(hands) and hands.seat.playhead.frame == frame + 1
    hands.click("play")
    hands.wait(2.5)
    assert is_playing(hands) and hands.seat.playhead.time < 2.1
    hands.click("loop")
    hands.wait(2.5)
    assert not is_playing(hands) and hands.seat.playhead.frame == 126
    hands.click("play")
    assert is_playing(hands) and hands.seat.playhead.frame < 10


def test_controller_buttons(ray):
    ray.drag(line())
    ray.pulse("right", primary=True)
    assert not is_playing(ray)
    frame = ray.seat.playhead.frame
    ray.pulse("right", stick=(1.0, 0.0))
    assert ray.seat.playhead.frame == frame + 1
    ray.pulse("right", secondary=True)
    assert not ray.document[CURVES]
    ray.pulse("left", secondary=True)
    assert ray.document[CURVES]
    pan = viewport(ray).pan
    ray.pulse("left", stick=(1.0, 0.0))
    assert viewport(ray).pan[0] < pan[0]


def test_hovering_the_library_previews_without_choosing(hands):
    hands.point(hands.widget("clip:wave"))
    hands.wait(0.5)
    assert shown(hands).act.clip.name == "wave" and shown(hands).time > 0.5
    hands.point(hands.widget("fit"))
    assert shown(hands).act.clip.name == "idle"


def test_performers_are_placed_by_hand_and_keep_their_own_clips(hands):
    first = hands.seat.performer
    hands.click("add-performer")
    hands.choose("wave")
    second, marks = hands.seat.performer, hands.document[PERFORMERS]
    assert [clip_shown(hands, key).name for key in (first, second)] == [
        "idle",
        "wave",
    ]

    before = marks[first]
    start = hands.performer(first)
    hands.point_at(start)
    assert "choose this performer" in hands.seat.hint
    assert any(
        ring[:2] == pytest.approx(hands.seen.place_of(first)[:2], abs=0.02)
        for ring in hands.overlay.rings
    )
    hands.press()
    aside = space.rotate(hands.around.floor.rotation, (0.6, 0, 0))
    hands.point_at(space.add(start, aside))
    hands.scroll(2)
    hands.release()
    assert hands.seat.performer == first
    assert marks[first].x == pytest.approx(before.x + 0.6, abs=0.15)
    assert marks[first].heading == pytest.approx(before.heading + math.radians(30))
    assert math.dist(hands.seen.place_of(first)[:2], marks[first][:2]) < 0.15
    hands.click("undo")
    assert marks[first] == before
    hands.click("remove-performer")
    assert hands.seen.performers == (second,)
    hands.click("undo")
    assert clip_shown(hands, first).name == "idle"


def test_a_stage_is_set_by_operations_and_each_is_one_undo_step(mouse):
    scene, workspace, first = mouse.scene, mouse.workspace, mouse.seat.performer
    wave = next(key for key, act in mouse.document[CLIPS].items() if act.name == "wave")
    with one_step(mouse):
        second = operations.add_performer(scene, SourceChoice(CLIP, wave))
    with one_step(mouse):
        steps = operations.add_prop(workspace, scenery.built_in("steps"))
    with one_step(mouse):
        operations.move_mark(workspace, second, Stance(2, 1))
    with one_step(mouse):
        for _ in range(2):
            operations.turn_mark(workspace, second, 0.25)
    assert mouse.seen.props == (steps,) and mouse.seen.marks[second] == Stance(2, 1, 0.5)
    assert clip_shown(mouse, second).name == "wave"
    with one_step(mouse):
        operations.remove_prop(workspace, steps)
    operations.move_mark(workspace, steps, Stance(1, 1))  # it has gone, so nothing is moved
    for performer in (first, second):
        operations.remove_performer(workspace, performer)
    mouse.frame()
    assert mouse.seen.performers == (second,) and not mouse.seen.props, "the last one stays"


def test_a_desk_follows_a_runner_and_a_headset_does_not(mouse, ray):
    for hands, follows in ((mouse, True), (ray, False)):
        hands.choose("run")
        hands.wait(1.8)
        away = math.dist(hands.performer(hands.seat.performer)[:2], hands.around.stage.position[:2])
        assert (away < 0.6) == follows


def test_a_take_holds_what_the_performer_did(hands):
    curve = hands.draw("jump", line())
    hands.point(hands.widget("record"))
    hands.press()
    pressed, performer, seen = hands.time, hands.seat.performer, []
    hands.release()
    began = hands.time if hands.style == "mouse" else pressed  # a mouse acts as it lets go
    for spot in hands.along(curve, 0.9, 0.1, 40):
        hands.glide([spot])
        mark = space.standing(*hands.document[PERFORMERS][performer])
        seen.append((hands.time - began, mark.inward(hands.seen.place_of(performer))))
    hands.point(hands.widget("clip:run"))
    assert shown(hands).act.clip.name == "jump", "browsing does not spoil a take"
    hands.click("record")
    take = hands.workspace.last_made
    assert names(hands)[-1] == "Mannequin take" and take.fps == 60
    for time, place in seen:
        assert np.allclose(take.root[round(time * 60)], place, atol=1e-3)
    assert take.root[:, 2].max() > 1.25
    document = hands.document
    assert not document[CLIP_DRAFTS] and not document[CHUNKS]
    hands.click("undo")
    assert "Mannequin take" not in names(hands)
