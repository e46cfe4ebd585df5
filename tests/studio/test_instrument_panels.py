"""The guide, the sketch and the gait among the panels: what is in sight, and what they say."""

import numpy as np
import pytest

from tests.support.driven import (
    copy_flesh,
    in_sight,
    is_unhidden,
    meanings,
    performer_flesh,
    play_scaled,
    ring_spot,
    sequence,
    skeleton_of,
    words_of,
)
from tests.support.studios import document, names, notices, one_step, started
from tools.guiding import limb_at
from tools.sketching import arc, arrow, bone, move_to
from vrcanvas.controls.state import WindowSize
from vrcanvas.instruments.guide.records import RULES

AHEAD = np.array([0.0, -1.0, 0.0])
WAYS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.radians(range(0, 360, 15))]).T


def check_apart(hands):
    """Returns the share of a desk's view that the copy spans, the longer way."""
    hands.wait(0.8)
    copy, performer = copy_flesh(hands), performer_flesh(hands)
    seen = in_sight(hands, [*copy, *performer])
    first, second = seen[: len(copy)], seen[len(copy) :]
    assert ((first @ WAYS).min(axis=0) > (second @ WAYS).max(axis=0)).any()  # a line parts them
    if hands.style == "mouse":
        assert is_unhidden(hands, [*copy, *performer])
    return (np.ptp(first, axis=0) / hands.around.desk.half_view).max() / 2


@pytest.mark.parametrize("style", ["mouse", "ray"])
@pytest.mark.parametrize(
    ("file", "scale"),
    [
        (None, 1),
        ("KayKit_Knight.glb", 1),
        ("Quaternius_Horse.glb", 1),
        ("CesiumMan.glb", 0.1),
        ("CesiumMan.glb", 6),
    ],
)
def test_the_still_copy_is_clear_of_the_performer(style, file, scale, data, tmp_path):
    hands = started(style, tmp_path, [data / "gltf" / file] if file and scale == 1 else [])
    if scale != 1:
        play_scaled(hands, data / "gltf" / file, scale)
    hands.use("sketch")
    share = check_apart(hands)
    if style == "mouse":
        assert share > 0.28
        hands.key("shift+3")  # from the side
        check_apart(hands)
        hands.key("tab")
    else:
        assert is_unhidden(hands, copy_flesh(hands))
        hands.click("menu")
        hands.click("tabletop")
    check_apart(hands)


def test_the_sketch_takes_the_camera_back_and_makes_room_for_everyone(mouse):
    mouse.frame(WindowSize(1280, 720))
    mouse.click("add-performer")
    mouse.point_at(mouse.performer(mouse.seat.performer))
    mouse.scroll(8)
    for _ in range(2):
        mouse.use("sketch")
        assert check_apart(mouse) > 0.28
        mouse.click("next-performer")


@pytest.mark.parametrize("tab", ["guide", "sketch", "gait"])
def test_the_inspector_explains_a_tab_that_only_offers(hands, tab):
    hands.tab(tab)
    offer = hands.showing("use").text
    assert offer in words_of(hands, "text") and "How it works" in words_of(hands, "heading")
    hands.click("use")
    assert "How it works" not in words_of(hands, "heading")


def test_the_ring_is_in_sight_and_a_figure_before_a_panel_can_be_chosen(hands):
    hands.use("guide")
    hands.click("guide:author")
    hands.click("guide:ring")
    hands.wait(0.8)
    hands.point_at(limb_at(hands, "waist"))
    spots = [ring_spot(hands, (x, 0.0, z)) for x, z in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    assert is_unhidden(hands, spots)
    for spot in spots:
        hands.point_at(spot)
        hands.press()
        hands.release()
    assert len(set(sequence(hands))) == 4


@pytest.mark.parametrize(("tab", "tool"), [("guide", "guide:path"), ("gait", "path")])
def test_a_desk_looks_down_on_the_floor_while_a_path_is_drawn(mouse, tab, tool):
    mouse.use(tab)
    level = mouse.seat.head.forward[2]
    mouse.click(tool)
    mouse.wait(0.8)
    floor = [mouse.around.stage.outward((x, y, 0.0)) for x in (-2, 2) for y in (-2, 2)]
    assert is_unhidden(mouse, floor) and mouse.seat.head.forward[2] < -0.5
    mouse.tab("clips")
    assert mouse.seat.head.forward[2] == pytest.approx(level)


def test_an_animal_stays_in_a_desks_view_as_it_turns(mouse):
    mouse.use("gait")
    mouse.enter("/gait/steer:value", "0.6")
    for _ in range(16):
        mouse.wait(0.5)
        joints = mouse.seen.joints_of(mouse.seat.performer).tolist()
        assert is_unhidden(mouse, [mouse.around.floor.outward(joint) for joint in joints])


def test_every_joint_is_in_sight_while_an_animal_is_shaped(hands):
    hands.use("gait")
    hands.click("add-herd")
    hands.wait(2)
    hands.click("edit-shape")
    hands.wait(2.5)
    beads = next(wire for wire in hands.overlay.wires if wire.tint == "handle")
    assert is_unhidden(hands, [beads.frame.outward(point) for point in beads.points.tolist()])
    assert hands.showing("page:shape").on


def test_a_change_of_body_is_told_and_can_be_refused(mouse, data):
    play_scaled(mouse, data / "gltf" / "CesiumMan.glb", 1.0)
    mouse.use("guide")
    mouse.wait(0.2)
    assert not skeleton_of(mouse).model
    assert "CesiumMan has changed into Mannequin" in notices(mouse)
    mouse.click("keep-body")
    mouse.wait(0.2)
    assert skeleton_of(mouse).model and not mouse.showing("keep-body")
    mouse.click("guide:author")
    mouse.click("action:jump left")
    mouse.click("keep")
    assert names(mouse)[-1] == "CesiumMan guided jump left"


def test_the_guide_says_what_it_left_out_and_what_was_deleted(hands):
    hands.use("guide")
    assert "changed into" not in notices(hands)
    report = words_of(hands, "report")
    assert report.startswith("Left out walk, turn: ") and "…" not in report
    hands.click("guide:author")
    for action in ("jump left", "step back", "turn around"):
        hands.click(f"action:{action}")
    assert words_of(hands, "sequence").split("  →  ") == sequence(hands)
    hands.click("take-back")
    assert "Took back turn around" in notices(hands)
    with one_step(hands):
        hands.click("clear")
        assert "Cleared the sequence of 2 steps" in notices(hands) and not sequence(hands)


def test_a_rule_is_listed_and_deleted(hands):
    hands.use("guide")
    for name in (
        "add-part",
        "part:arms",
        "accept",
        "rule:never",
        "action:jump left",
        "action:arms:turn around",
    ):
        hands.click(name)
    (key,) = document(hands)[RULES]
    rule = "jump left (whole body) is never with turn around (arms)"
    assert words_of(hands, "rule") == rule
    hands.click(f"drop-rule:{key}")
    assert not document(hands)[RULES] and f"Deleted the rule that {rule}" in notices(hands)


def test_a_search_narrows_what_all_and_none_choose(mouse):
    mouse.use("guide")
    mouse.click("clips:whole body")
    mouse.enter("clips-search", "kick")
    assert len(mouse.shown("cuts")) == 4
    mouse.click("none")
    mouse.click("done")
    assert len(mouse.shown("action")) == 13 and "kick" not in words_of(mouse, "action")


def test_sketches_are_named_and_their_deletion_is_told(hands):
    hands.use("sketch")
    hands.wait(0.8)
    move_to(hands, bone(hands, "LeftArm", 0.8))
    assert ("Scroll" in hands.seat.hint) == (hands.style == "mouse")
    for joint, degrees in (("LeftArm", 90), ("RightArm", -90), ("RightUpLeg", -50)):
        arrow(hands, arc(hands, joint, AHEAD, 0, degrees), AHEAD)
        hands.wait(2.4)
        hands.click("keep")
    assert names(hands)[-3:] == [
        "left upper arm turn",
        "upper arm turn",
        "upper arm and thigh turn",
    ]
    first = next(widget for widget in hands.widgets if widget.name.startswith("mark:"))
    hands.open_menu_of(hands.widget(first.name))
    hands.click("delete-mark")
    assert f"Deleted “{first.text}”" in notices(hands) and len(meanings(hands)) == 2
    hands.click("clear-sketch")
    assert "Deleted 2 sketches" in notices(hands) and not meanings(hands)


def test_the_footfalls_follow_the_gait(mouse):
    def diagonal_lag():
        mouse.wait(2)
        lands = {lane.text: float(lane.detail.split()[0]) for lane in mouse.shown("footfall")}
        return abs((lands["left hind"] - lands["right fore"] + 0.5) % 1 - 0.5)

    mouse.use("gait")
    assert diagonal_lag() > 0.15
    mouse.enter("/gait/gait:value", "10")
    assert diagonal_lag() < 0.05 and mouse.showing("/gait/gait").text == "Gait: trot"
