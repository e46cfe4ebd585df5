"""What the panels and a desk's camera do while a puppet or a marionette is played."""

import math

import numpy as np
import pytest

from tests.support import puppets, studios
from tests.support.puppets import joint, over_the_stage, readout
from tools import puppetry
from tools.puppetry import add_track, play, press_record, still
from tools.strings import on_string, played
from vrcanvas.controls import space
from vrcanvas.controls.state import Modifiers, Scroll, WindowSize
from vrcanvas.editor.floating_places import STAGE_TURN, facing

NONE = (0.0, 0.0, 0.0)
CHARACTERS = ("KayKit_Knight.glb", "Godette*.vrm")


def panels(hands):
    return {panel.name for panel in hands.overlay.panels.panels}


def bar_of(hands):
    """In the room."""
    return hands.around.floor.carrying(played(hands).frames()["bar"]).position


def hiding(hands, points):
    """The panels that stand between the eyes and any of these points of the room."""
    found = set()
    for panel in hands.overlay.panels.panels:
        eyes = np.array(panel.from_room(hands.head.position))
        for end in (np.array(panel.from_room(point)) for point in points):
            crossing = eyes + (end - eyes) * eyes[2] / (eyes[2] - end[2])
            if eyes[2] * end[2] < 0 and panel.rect.holds(tuple(crossing[:2])):
                found.add(panel.name)
    return found


@pytest.mark.parametrize("character", CHARACTERS)
@pytest.mark.parametrize("name", ["Arms", "marionette"])
def test_no_panel_hides_what_is_played_and_the_floor_says_how_to_stop(
    tmp_path, data, character, name
):
    tremor = studios.real_tremor(data / "controllers" / "tracked-recording.json")
    hands = studios.started("ray", tmp_path, [next(data.rglob(character))], tremor)
    add_track(hands, name)
    play(hands, still, 0.4)
    assert panels(hands) == {"controls", "monitor"}
    press_record(hands)
    assert hands.overlay.captions[0].text == "Recording in 4"
    puppetry.let_go(hands)
    hands.wait(3.2)
    assert panels(hands) == {"controls", "monitor"}, "a take keeps them away, with no grip"
    assert [caption.text for caption in hands.overlay.captions] == [
        f"Recording {name.title()} · 0:01",
        "The left hand's lower button stops",
    ]
    mark = hands.around.floor.carrying(space.standing(*hands.seen.marks[hands.seat.performer]))
    points = [mark.outward(tuple(joint(hands, each))) for each in puppets.joint_names(hands)]
    points += [caption.at for caption in hands.overlay.captions]
    assert not hiding(hands, points + ([bar_of(hands)] if name == "marionette" else []))
    hands.click("record")
    hands.wait(0.3)
    assert {"timeline", "inspector"} < panels(hands) and not hands.overlay.captions
    assert puppets.take(hands, name.title()).span[1] > 1


def brush(hands, name):
    """A controller's tip goes through a widget, with nothing pressed."""
    hands.style = "touch"
    hands.click(name)
    hands.style = "ray"


def test_a_hand_that_brushes_a_panel_presses_nothing_in_a_take_or_with_the_latch_on(ray):
    add_track(ray, "Arms")
    brush(ray, "latch")
    brush(ray, "mute:Arms")
    assert ray.showing("latch").on and not puppets.track(ray, "Arms").mute
    ray.click("latch")
    brush(ray, "record")
    ray.wait(2.2)
    for name in ("record", "undo", "tab:clips"):
        brush(ray, name)
    assert readout(ray).startswith("Recording Arms") and puppets.open_tab(ray) == "shot"
    ray.click("record")
    assert puppets.take(ray, "Arms")


def test_a_string_is_pointed_at_with_the_monitor_behind_it(ray):
    add_track(ray, "marionette")
    ray.wait(1)
    behind = facing(ray.head.position, STAGE_TURN, 0.0, 6.0)
    ray.around.room.places["monitor"] = behind._replace(scale=7.0)
    ray.point_at(on_string(ray, "left hand"))
    assert ray.seat.hint.startswith("left hand") and "push the stick to reel" in ray.seat.hint


def test_a_pinch_on_the_bar_clears_the_panels_as_a_grip_does(ray):
    add_track(ray, "marionette")
    for trigger, shows in ((0.0, True), (1.0, False), (0.0, True)):
        puppetry.hold(ray, "right", NONE, NONE, squeeze=0.0, trigger=trigger)
        ray.wait(0.4)
        assert ("timeline" in panels(ray)) == shows


@pytest.mark.parametrize("character", CHARACTERS)
def test_a_desk_frames_the_bar_and_holds_still_between_takes(tmp_path, data, character):
    hands = studios.started("mouse", tmp_path, [next(data.rglob(character))])
    add_track(hands, "marionette")
    hands.wait(1.5)
    camera, (across, up) = hands.around.desk.camera, hands.around.desk.half_view
    x, ahead, z = camera.inward(bar_of(hands))
    assert abs(x) < across * ahead and 0.5 < z / (up * ahead) < 0.9
    hands.click("arm:Marionette")
    hands.wait(1)
    assert hands.around.desk.camera == camera
    hands.click("arm:Marionette")
    hands.key("tab")
    hands.wait(1)
    hands.head = hands.around.desk.camera
    assert "monitor" in panels(hands) and not hiding(hands, [bar_of(hands)]), "in the room's view"


def drag(mouse, right, *held):
    """From a part of the stage that is clear of the marionette."""
    mouse.frame(Modifiers(list(held)))
    mouse.drag([over_the_stage(mouse, 0.28 + right * step / 10, 0) for step in range(11)])
    mouse.frame(Modifiers([]))
    mouse.wait(0.3)


@pytest.mark.parametrize("size", [(1280, 720), (3840, 2160)])
def test_a_drag_carries_the_bar_as_far_to_the_left_however_the_stage_is_seen(mouse, size):
    mouse.frame(WindowSize(*size))
    add_track(mouse, "marionette")
    mouse.wait(1)

    def carried():
        """Over the floor, which scrolls after it, and as the camera sees that."""
        before = played(mouse).frames()["bar"].position
        drag(mouse, -0.05)
        moved = space.subtract(played(mouse).frames()["bar"].position, before)
        return space.rotate(mouse.around.desk.camera.relative(mouse.around.floor).rotation, moved)

    assert carried() == pytest.approx((-0.35, 0, 0), abs=0.01)
    place, stage = played(mouse).bar.place, mouse.around.stage
    drag(mouse, -0.15, "alt")
    assert played(mouse).bar.place == place and mouse.around.stage != stage
    assert carried() == pytest.approx((-0.35, 0, 0), abs=0.01)
    mouse.click("from:top")
    mouse.wait(1)
    assert carried() == pytest.approx((-0.35, 0, 0), abs=0.01)
    mouse.click("from:side")
    mouse.click("maximise")
    mouse.wait(1)
    assert carried() == pytest.approx((-0.35, 0, 0), abs=0.01)


def test_with_alt_the_wheel_zooms_and_leaves_the_bar(mouse):
    add_track(mouse, "marionette")
    mouse.wait(1)
    mouse.point(over_the_stage(mouse, 0.28, 0))
    place, far = played(mouse).bar.place, math.dist(mouse.seat.head.position, bar_of(mouse))
    mouse.frame(Modifiers(["alt"]), Scroll(2))
    mouse.wait(0.3)
    assert played(mouse).bar.place == place
    assert math.dist(mouse.seat.head.position, bar_of(mouse)) < 0.85 * far
