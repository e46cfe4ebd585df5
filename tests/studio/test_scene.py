"""The scene list, and what the Inspector shows of each thing in it."""

import itertools
import math

import numpy as np
import pytest

from tests.support import studios
from tests.support.studios import export, line, notices, one_step
from vrcanvas import settings
from vrcanvas.app import pictures
from vrcanvas.controls.parameters import CAMERA, LEVEL, SHOT
from vrcanvas.engine import bounds, labels, operations
from vrcanvas.engine.choice import CLIP, SourceChoice
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS
from vrcanvas.formats.gltf.asset import Asset


@pytest.fixture(params=["mouse", "ray"])
def pointing(request, tmp_path):
    hands = studios.started(request.param, tmp_path)
    if hands.style == "ray":
        hands.click("panel:scene")
    return hands


def listed(hands):
    kinds = ("performer", "prop", "light", "camera")
    return [row.text for row in hands.shown("row") if row.detail in kinds]


def chosen(hands):
    return [row.text for row in hands.shown("row") if row.on and row.text in listed(hands)]


def test_performers_are_named_after_their_characters(data, tmp_path):
    paths = [data / "gltf" / "Fox.glb", data / "cmu" / "02_01_walk.bvh"]
    hands = studios.started("mouse", tmp_path, paths)
    for _ in range(2):
        hands.click("add-performer")
    assert listed(hands) == ["Fox", "Fox 2", "Fox 3", "Light", "Camera"]
    hands.point(hands.widget("clip:02_01_walk"))
    assert listed(hands)[2] == "Fox 3", "a preview renames nobody"
    hands.choose("02_01_walk")
    hands.enter("scene-name", "Fox")
    assert listed(hands)[:3] == ["Fox 2", "Fox 3", "Fox"], "a name that was given comes first"
    hands.click("undo")
    assert listed(hands)[:3] == ["Fox", "Fox 2", "Mannequin"]


def test_each_thing_is_chosen_and_renamed_in_the_list(pointing):
    pointing.click("add-performer")
    pointing.click("add:steps")
    assert chosen(pointing) == ["Steps"]
    for row, name in (("performer:1", "ann"), ("prop:1", "dais"), ("scene:light", "sun")):
        with one_step(pointing):
            pointing.double_click(row)
            pointing.type(name)
            pointing.key("enter")
            pointing.wait(0.2)
        assert chosen(pointing) == [name]
    assert pointing.seat.performer == pointing.seen.performers[0]
    assert labels.performer_name(pointing.scene, pointing.seen.performers[1]) == "Mannequin 2"


def test_hiding_is_only_for_the_studios_own_view(pointing):
    first = pointing.seat.performer
    pointing.click("add-performer")
    pointing.wait(1)
    with one_step(pointing):
        pointing.click("hide:performer:1")
    assert set(pointing.overlay.hidden) == {first}
    assert first in pointing.seen.performers and not pointing.seen.offstage
    pointing.carry([pointing.performer(first)])
    assert pointing.seat.performer != first, "nobody is clicked who cannot be seen"
    pointing.open_menu_of(pointing.widget("performer:2"))
    pointing.click("scene-show-all")
    assert not pointing.overlay.hidden


def test_a_hidden_prop_is_not_drawn(mouse):
    def stage():
        picture = pictures.of_studio(mouse.studio, settings.read(), (1280, 720))
        return picture[150:400, 650:950].astype(int)

    def share_changed(before, after):
        return (np.abs(before - after).max(axis=2) > 8).mean()

    mouse.click("play")
    mouse.wait(5)  # for the floor to come to rest
    mouse.click("add:steps")
    mouse.click("performer:1")
    showing = stage()
    mouse.click("hide:prop:1")
    hidden = stage()
    mouse.click("prop:1")
    mouse.click("remove-prop")
    assert share_changed(showing, hidden) > 0.05 and share_changed(hidden, stage()) < 0.001


def test_names_and_hiding_are_saved_and_exports_lose_nobody(tmp_path):
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        hands.click("add-performer")
        hands.enter("scene-name", "Åsa ## 2")
        hands.open_menu_of(hands.widget("performer:2"))
        hands.click("scene-hide-others")
        export(hands, str(tmp_path / "stage.glb"), "/export/what:stage")
    assert len(Asset((tmp_path / "stage.glb").read_bytes()).json["skins"]) == 2
    with studios.live(project=tmp_path / "a.vrcanvas") as hands:
        hands.wait(0.2)
        assert listed(hands)[:2] == ["Mannequin", "Åsa ## 2"]
        assert set(hands.overlay.hidden) == {hands.seen.performers[0]}


def test_under_the_lock_everyone_shows_and_the_inspector_edits_nobody(mouse):
    mouse.click("hide:performer:1")
    mouse.tab("show")
    assert mouse.showing("fold:performer")
    mouse.click("lock")
    assert not mouse.overlay.hidden and not mouse.showing("fold:performer")


def test_removing_says_what_went_and_undo_brings_back_its_name(pointing):
    pointing.click("add-performer")
    pointing.enter("scene-name", "bo")
    pointing.open_menu_of(pointing.widget("performer:2"))
    pointing.click("scene-remove")
    assert "Removed bo from the stage. Undo brings them back." in notices(pointing)
    pointing.open_menu_of(pointing.widget("performer:1"))
    assert not pointing.showing("scene-remove").enabled, "the last one stays"
    pointing.key("escape")
    pointing.click("undo")
    assert listed(pointing)[:2] == ["Mannequin", "bo"]
    pointing.click("add:slope")
    pointing.click("remove-prop")
    assert "Removed the prop Slope." in notices(pointing) and not pointing.document[PROPS]
    assert not pointing.showing("remove-prop")


def test_places_and_turns_are_typed_with_units(mouse):
    key = mouse.seat.performer
    with one_step(mouse):
        mouse.enter("mark:x", "40 cm")
    mouse.enter("mark:heading", "-90")
    mouse.enter("mark:y", "30 m")
    assert "Upstage cannot be 30 m; use -7 to 7 m." in notices(mouse)
    assert mouse.seen.marks[key] == pytest.approx((0.4, 0, -math.pi / 2))
    mouse.click("add:steps")
    mouse.enter("mark:y", "10 ft")
    assert [prop.mark.y for prop in mouse.document[PROPS].values()] == [3.048]
    mouse.click("inspect-back")
    assert chosen(mouse) == ["Mannequin"] and not mouse.showing("remove-prop")


def test_the_light_is_set_in_the_inspector_and_undone(pointing):
    before = pointing.seen.look
    pointing.click("scene:light")
    with one_step(pointing):
        pointing.slide(LEVEL.address, 0.2)
    assert max(pointing.seen.look.key) == pytest.approx(0.4, abs=0.06)
    pointing.click("undo")
    assert pointing.seen.look == before


def test_the_camera_is_put_where_the_user_is_and_has_a_marker(pointing):
    pointing.click("scene:camera")
    pointing.click(f"{CAMERA.address}:fixed")
    with one_step(pointing):
        pointing.click("my-view")
    eyes = pointing.around.floor.inward(pointing.seat.head.position)
    assert math.dist(pointing.seen.camera.placement.position, eyes) < 0.15
    assert pointing.value(SHOT[0]) == pytest.approx(
        math.degrees(math.atan2(eyes[0], -eyes[1])), abs=1
    )
    assert not pointing.overlay.wires
    pointing.click("hide:scene:camera")
    (marker,) = pointing.overlay.wires
    assert math.dist(pointing.around.floor.inward(marker.frame.position), eyes) < 0.15


def add_performers(hands, count):
    choice = SourceChoice(CLIP, min(hands.document[CLIPS]))
    for _ in range(count):
        operations.add_performer(hands.scene, choice)
    marks = [mark[:2] for mark in hands.document[PERFORMERS].values()]
    return marks, min(itertools.starmap(math.dist, itertools.combinations(marks, 2)))


def test_new_marks_leave_room_for_wide_bodies_and_keep_to_the_stage(data, tmp_path, mouse):
    assert add_performers(mouse, 5)[1] == pytest.approx(0.9)
    hands = studios.started("mouse", tmp_path, [data / "gltf" / "Quaternius_Horse.glb"])
    length = 2 * bounds.extent_of(hands.seat.playhead.act).radius
    assert 1.5 < length <= add_performers(hands, 5)[1] < length + 0.2
    marks, nearest = add_performers(hands, 94)
    assert len(marks) == 100 and nearest > 0.6 and np.hypot(*np.transpose(marks)).max() < 8


def test_delete_over_the_light_takes_nothing_else(mouse):
    studios.select(mouse, mouse.draw("walk", line()))
    mouse.click("performer:1")
    assert chosen(mouse) == ["Mannequin"]
    mouse.click("scene:light")
    before = mouse.document
    mouse.key("delete")
    assert mouse.document == before and "always has its light" in notices(mouse)
