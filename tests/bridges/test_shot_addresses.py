"""OSC's addresses for playback and recording act on the current shot, and its live camera."""

import math

import pytest

from tests.support.deliveries import mixer_of
from tools import puppetry, shooting
from vrcanvas.controls import space
from vrcanvas.editor.messages import Command, Refusal, Reply
from vrcanvas.engine.shots.lanes import TAKE
from vrcanvas.engine.shots.operations import shots, strips, things
from vrcanvas.engine.shots.records import LANES, STRIPS, current_key


def send(hands, address, argument=None):
    """Returns any reply's value."""
    hands.effects.clear()
    hands.frame(Command(address, argument, 0))
    assert not [effect for effect in hands.effects if isinstance(effect, Refusal)]
    return next((effect[2] for effect in hands.effects if isinstance(effect, Reply)), None)


@pytest.fixture
def second_shot(mouse):
    """From 1 s to 3 s at 24 a second, after a first that is longer."""
    shooting.add(mouse, "add-clip", "idle")
    shots.add_shot(mouse.project, "Second")
    shooting.add(mouse, "add-clip", "walk")
    shots.set_rate(mouse.project, 24)
    shots.set_range(mouse.project, 1.0, 3.0)
    mouse.settle()
    send(mouse, "/playback/pause")
    return mouse


@pytest.mark.parametrize("tab", ["shot", "show"])
def test_playback_keeps_to_the_current_shots_range_and_rate(second_shot, tab):
    hands = second_shot
    hands.tab(tab)
    send(hands, "/playback/position", 0.25)
    assert hands.seen.time == pytest.approx(1.5)
    send(hands, "/playback/step-on")
    assert hands.seen.time == pytest.approx(1.5 + 1 / 24)
    assert send(hands, "/playback/position") == pytest.approx(0.25 + 1 / 48)
    send(hands, "/playback/rewind")
    assert hands.seen.time == 1
    send(hands, "/playback/play")
    hands.wait(2.5)
    assert hands.seen.time == pytest.approx(1.5, abs=0.1), "it has looped"


def test_a_take_is_recorded_into_the_current_shot(second_shot):
    hands = second_shot
    first, second = sorted({lane.shot for lane in hands.document[LANES].values()})
    tracks = {}
    for shot in (first, second):
        shots.go_to_shot(hands.project, shot)
        tracks[shot] = puppetry.add_track(hands, "stage")
    shots.go_to_shot(hands.project, first)
    hands.frame()
    send(hands, "/record/count-in", 0)
    send(hands, "/record/arm", hands.document[LANES][tracks[first]].name)
    send(hands, "/record/start")
    hands.wait(0.5)
    assert send(hands, "/record/active")
    send(hands, "/record/stop")
    hands.settle()
    (take,) = (strip for strip in hands.document[STRIPS].values() if strip.kind == TAKE)
    assert take.lane == tracks[current_key(hands.document)] == tracks[first]


def test_the_cameras_addresses_work_whichever_is_live(second_shot):
    hands, mixer = second_shot, mixer_of(second_shot)
    wide, close = (
        things.add_camera(mixer, space.Placement((0.0, -distance, 1.5)), 35) for distance in (8, 3)
    )
    strips.cut_to(mixer, close, 2.0)
    send(hands, "/playback/position", 0.75)
    before = hands.seen.cameras
    assert send(hands, "/camera/view") == pytest.approx(before[close].view)
    send(hands, "/camera/view", 20.0)
    assert hands.seen.camera[:2] == (before[close].placement, 20)
    send(hands, "/camera/height", 2.5)
    assert math.dist(hands.seen.camera.placement.position, (0, -3, 2.5)) < 1e-6
    send(hands, "/playback/rewind")
    assert hands.seen.camera.key == wide and hands.seen.camera[:2] == before[wide][:2]
    assert send(hands, "/camera/height") == pytest.approx(1.5)
    assert hands.seen.cameras[close].view == 20
