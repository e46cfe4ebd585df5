"""The seven tasks of the paper's user study, and what its users tripped on."""

import math
from functools import partial

import numpy as np
import pytest

from tests.support import strokes
from tests.support.driven import (
    exported_stage,
    floor_place,
    is_lit,
    meanings,
    readout,
    reopen,
    second_seat,
    seen_joint,
    skeleton_of,
    still_bones,
    tints,
)
from tests.support.studios import (
    document,
    graph,
    live,
    names,
    notices,
    one_step,
    select,
    started,
    until,
)
from tools.make_examples import EXAMPLES
from tools.pointing import OnPanel
from tools.sketching import (
    arc,
    arrow,
    bone,
    draw,
    head,
    move_to,
    path,
    ring,
    ring_character,
    sketch_job,
    sketch_of,
    swing_legs,
    view_axes,
)
from vrcanvas import load
from vrcanvas.cli.main import main
from vrcanvas.controls.signals import BodyPose
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.instruments.sketch.records import MARKS, SLOTS
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.footlock import slide
from vrcanvas.motion.path import evenly
from vrcanvas.motion.quaternions import unit

UP = np.array([0.0, 0.0, 1.0])
ALONG = np.linspace(0, 1, 30)
BEND = np.column_stack([0.55 * (1 - np.cos(np.pi * ALONG)), -2.6 * ALONG])
CIRCLE = 1.2 * np.column_stack([1 - np.cos(6.1 * ALONG), -np.sin(6.1 * ALONG)])


def sketching(hands):
    hands.use("sketch")
    hands.wait(0.3)
    return hands


@pytest.fixture(params=["mouse", "ray"])
def pen(request, tmp_path):
    return sketching(started(request.param, tmp_path))


@pytest.fixture
def desk(mouse):
    return sketching(mouse)


def kept(hands):
    hands.click("keep")
    return hands.workspace.last_made


def angles(clip, joint, child, axis, rest=None):
    """Degrees by which a bone has turned about an axis, as the character faces."""
    places, index = clip.world_positions(), clip.skeleton.names.index
    bones = places[:, index(child)] - places[:, index(joint)]
    across = (bones @ (1, 1j, 0)) * np.exp(
        [-1j * clip.stance(f).heading for f in range(clip.frames)]
    )
    bones = np.column_stack([across.real, across.imag, bones[:, 2]])
    rest = bones[0] if rest is None else rest
    rest = rest - axis * (axis @ rest)
    return np.degrees(np.unwrap(np.arctan2(np.cross(rest, bones) @ axis, bones @ rest)))


def ahead(hands):
    """Square to the screen; or in the air, to an upright plane that faces the user."""
    away = view_axes(hands)[2]
    return away if hands.style == "mouse" else unit(away * (1, 1, 0))


def raise_arm(hands, side="Left", degrees=90, double=False):
    axis = ahead(hands) * (-1 if side == "Left" else 1)
    line = arc(hands, f"{side}Arm", axis, 0, degrees)
    arrow(hands, line, axis, double)
    return axis, line


def check_legs(clip):
    left, right = (
        angles(clip, f"{s}UpLeg", f"{s}Leg", np.eye(3)[0], -UP) for s in ("Left", "Right")
    )
    assert np.corrcoef(left, right)[0, 1] < -0.95
    assert [np.ptp(left), np.ptp(right)] == pytest.approx([56, 56], abs=12)


def check_path(clip, points):
    root, line = clip.root[:, :2], evenly(points, 400)
    assert np.linalg.norm(root[:, None] - line, axis=2).min(axis=1).max() < 0.15
    steps = np.diff(root, axis=0)
    steps = steps[np.linalg.norm(steps, axis=1) > 0]
    assert np.linalg.norm(steps, axis=1)[:-1] * clip.fps == pytest.approx(1.1, abs=0.03)
    facing = np.array([clip.stance(frame).heading for frame in range(len(steps))])
    assert np.cos(facing - np.arctan2(steps[:, 0], -steps[:, 1])).min() > 0.99


def test_task_1_an_arrow_turns_an_arm_as_far_as_its_tip(pen):
    move_to(pen, bone(pen, "LeftArm", 0.8))
    assert "Left upper arm" in pen.seat.hint and "near" in tints(pen)
    with one_step(pen):
        axis, _ = raise_arm(pen)
    clip = kept(pen)
    turned = angles(clip, "LeftArm", "LeftForeArm", axis)
    assert (
        clip.duration == 3
        and turned[-1] == pytest.approx(90, abs=6)
        and np.diff(turned).min() > -1e-3
    )
    assert (
        np.ptp(clip.world_positions()[:, clip.skeleton.names.index("RightHand")], axis=0).max()
        < 1e-5
    )


def test_task_2_a_double_arrow_repeats_and_can_be_flipped(pen):
    axis, _ = raise_arm(pen, double=True)
    rest = bone(pen, "LeftArm", 1) - bone(pen, "LeftArm", 0)
    turned = angles(kept(pen), "LeftArm", "LeftForeArm", axis, rest)
    assert [turned.min(), turned.max()] == pytest.approx([0, 90], abs=7) and turned[5] > turned[0]
    assert turned[72:] == pytest.approx(turned[:-72], abs=0.1)
    assert "best" in tints(pen)
    pen.click("flip")
    assert np.diff(angles(kept(pen), "LeftArm", "LeftForeArm", axis))[0] < 0


def test_task_3_legs_alternate_though_both_are_drawn_alike(pen):
    swing_legs(pen)
    check_legs(clip := kept(pen))
    assert np.ptp(clip.root, axis=0).max() == 0


def test_task_4_a_path_is_followed_evenly_to_its_tip(pen):
    path(pen, BEND)
    check_path(clip := kept(pen), BEND)
    assert math.dist(clip.root[-1, :2], BEND[-1]) < 0.15


@pytest.mark.parametrize("headless", [False, True])
def test_task_5_a_closed_path_loops(pen, headless):
    if headless:
        ring_character(pen)
        draw(pen, np.pad(CIRCLE, ((0, 0), (0, 1))))
    else:
        path(pen, CIRCLE)
    check_path(clip := kept(pen), CIRCLE)
    assert clip.points()[-1] == pytest.approx(clip.points()[0], abs=1e-3)
    pen.wait(8)
    before = floor_place(pen)
    pen.wait(0.5)
    assert readout(pen)[1] == "round and round"
    assert abs(floor_place(pen) - before) == pytest.approx(0.55, abs=0.05)


def test_task_6_a_path_and_swinging_legs_make_a_walk(pen):
    sketch_job(pen)
    assert names(pen)[-1] == "thigh swing on a path"
    check_legs(clip := pen.workspace.last_made)
    check_path(clip, BEND)


def test_the_example_replays(tmp_path):
    assert main(["replay", str(EXAMPLES / "sketch.input"), "-o", str(tmp_path / "out.bvh")]) == 0
    check_legs(clip := load(tmp_path / "out.bvh"))
    assert math.dist(clip.root[-1, :2], BEND[-1]) < 0.15


def group(hands, centre, ticks, across=0.2, up=0.25):
    outline = ring(hands, centre, across, up)
    draw(hands, outline)
    for spot in outline[5 : 5 + 2 * ticks : 2]:
        draw(hands, centre + np.outer(np.linspace(0.75, 1.25, 6), spot - centre))


def ordered(hands):
    (left, first), (right, second) = raise_arm(hands), raise_arm(hands, "Right")
    group(hands, first.mean(axis=0), 2)
    group(hands, second.mean(axis=0), 1)
    return lambda clip: (
        angles(clip, "LeftArm", "LeftForeArm", left),
        angles(clip, "RightArm", "RightForeArm", right),
    )


def test_task_7_ticks_put_two_arms_in_order(pen):
    left, right = ordered(pen)(clip := kept(pen))
    assert clip.duration == 6 and [c.text for c in pen.overlay.captions] == ["2", "1"]
    assert [left[180], right[180], left[-1], right[-1]] == pytest.approx([0, 90, 90, 90], abs=6)


def test_slots_are_dragged_stretched_and_muted(desk):
    arms = ordered(desk)
    x, y, width, height = next(w.rect for w in desk.widgets if w.name == "slot:2")
    second, y = width / 8, y + height / 2
    with one_step(desk):
        desk.drag([OnPanel(x + at * second, y) for at in (4, 3, 1)])
    desk.drag([OnPanel(x + at * second, y) for at in (2.9, 2, 0.9)])
    assert desk.document[SLOTS][2] == (0, 1, False)
    desk.click("mute:1")
    left, right = arms(kept(desk))
    assert [left[60], right[-1]] == pytest.approx([90, 0], abs=6)


def test_enclosing_a_bone_takes_its_arrow_from_another_side(desk):
    raise_arm(desk)
    move_to(desk, bone(desk, "Spine", 0.5))
    desk.scroll(-3)
    group(desk, bone(desk, "LeftArm", 0.35), 0, 0.07, 0.16)
    (members,) = [mark.members for mark in document(desk)[MARKS].values() if mark.kind == "group"]
    assert [document(desk)[MARKS][key].joint for key in members] == ["LeftArm"]


def test_a_curling_arrow_turns_over_half_a_turn(pen):
    axis, _ = raise_arm(pen, degrees=270)
    assert angles(kept(pen), "LeftArm", "LeftForeArm", axis)[-1] == pytest.approx(270, abs=8)


def test_a_hand_follows_its_arrow_and_a_tap_reads_it_another_way(pen):
    right, up, away = view_axes(pen)
    start, shares = bone(pen, "LeftHand", 0.3), ALONG[:, None]
    line = start + 0.55 * shares * up + 0.2 * np.sin(np.pi * shares) * right
    arrow(pen, line, away)
    clip = kept(pen)
    hand = clip.world_positions()[:, clip.skeleton.names.index("LeftHand")]
    assert (
        np.linalg.norm((hand - hand[0])[:, None] - (evenly(line, 99) - start), axis=2)
        .min(axis=1)
        .max()
        < 0.04
    )
    seen = meanings(pen)
    for _ in range(4):
        (glyph,) = sketch_of(pen).glyphs.values()
        draw(pen, glyph.line[[12, 12]])
        seen += meanings(pen)
    assert [words.split()[2] for words in seen] == [
        "follows",
        "follows,",
        "turns",
        "swings",
        "follows",
    ]


def test_a_scribble_deletes_on_any_plane_and_nonsense_says_so(pen):
    _, line = raise_arm(pen)
    raise_arm(pen, "Right")
    sketch_of(pen).stand.yaw += 0.5
    pen.frame()
    zigzag = (strokes.scribble(np.random.default_rng(0)) - 0.5) * 0.22
    with one_step(pen):
        draw(pen, line.mean(axis=0) + zigzag @ view_axes(pen)[:2])
    assert [words[:15] for words in meanings(pen)] == ["Right upper arm"]
    draw(
        pen,
        UP + evenly(np.array([[0, 0], [0.2, 0.3], [0.4, 0], [0.6, 0.3]]), 20) @ view_axes(pen)[:2],
    )
    pen.wait(2.4)
    assert "not understood" in notices(pen) and len(meanings(pen)) == 1


def test_a_palette_walk_is_matched_to_the_distance_over_scenery(desk):
    path(desk, np.column_stack([0 * ALONG, -2.6 * ALONG]))
    desk.click("walk")
    desk.click("pick:walk")
    clip = kept(desk)
    assert (
        slide(clip[25:-25]) < 0.15
        and np.ptp(angles(clip, "LeftUpLeg", "LeftLeg", np.eye(3)[0])) > 30
    )
    desk.tab("stage")
    desk.click("slope")
    desk.use("sketch")
    mark = document(desk)[PERFORMERS][desk.seat.performer]
    (x, y), (sin, cos) = (-mark.x, 3.0 - mark.y), (math.sin(mark.heading), math.cos(mark.heading))
    path(desk, np.outer(ALONG, (cos * x + sin * y, cos * y - sin * x)))
    assert kept(desk).root[-1, 2] - clip.root[-1, 2] == pytest.approx(0.48, abs=0.05)


def test_a_sketch_lies_on_top_of_a_motion(mouse, clips):
    mouse.choose("walk")
    raise_arm(sketching(mouse), "Right")
    mouse.click("on-top")
    clip, walk = kept(mouse), clips["walk"]
    hand, foot = map(walk.skeleton.names.index, ("RightHand", "LeftFoot"))
    assert clip.world_positions()[:, foot, 2] == pytest.approx(
        walk.world_positions()[:, foot, 2], abs=0.01
    )
    assert clip.world_positions()[-1, hand, 2] > 1.25
    mouse.choose("run")
    mouse.point(mouse.widget("play"))  # off the library, which shows what it points at
    assert readout(mouse) == ("run", "live")


@pytest.mark.parametrize(
    ("file", "joint"),
    [
        ("gltf/Fox.glb", "b_Tail02_013"),
        ("gltf/RobotExpressive.glb", "UpperLeg.L"),
        ("gltf/RiggedSimple.glb", "node2"),
    ],
)
def test_any_rig_can_be_sketched_on(file, joint, data, tmp_path):
    hands = sketching(started("ray", tmp_path, [data / file]))
    bones = still_bones(hands)
    index, spoke = bones.named(joint), bone(hands, joint, 1) - bone(hands, joint, 0)
    axis = np.cross(spoke, (0.1, 1, 0.4))
    axis /= np.linalg.norm(axis)
    line = arc(hands, joint, axis, 0, 80, 0.7)
    arrow(hands, line, axis, size=0.25 * np.linalg.norm(line[-1] - line[0]))
    ends = kept(hands).points()[-1, [bones.joints[index], bones.points[index]]]
    way, wanted = ends[1] - ends[0], line[-1] - bone(hands, joint, 0)
    assert way @ wanted / np.linalg.norm(way) / np.linalg.norm(wanted) > 0.97


@pytest.mark.parametrize("file", ["CesiumMan.glb", "RobotExpressive.glb"])
def test_a_swing_that_starts_on_no_bone_takes_the_one_at_its_middle(file, data, tmp_path):
    hands = sketching(started("mouse", tmp_path, [data / "gltf" / file]))
    bones, away = still_bones(hands), view_axes(hands)[2]
    (joint,) = (
        n for n in map(bones.name, range(len(bones.joints))) if bones.label(n) == "Left upper arm"
    )
    line = arc(hands, joint, away, -35, 35, 0.65)
    arrow(hands, line, away, double=True, size=0.3 * np.linalg.norm(line[-1] - line[0]))
    assert [(mark.joint, mark.repeats) for mark in document(hands)[MARKS].values()] == [
        (joint, True)
    ]


def test_several_characters_share_one_order_and_are_saved(tmp_path):
    with live(project=tmp_path / "a.vrcanvas") as hands:
        raise_arm(sketching(hands))
        hands.click("add-performer")
        sketching(hands)
        group(hands, raise_arm(hands, "Right")[1].mean(axis=0), 2)
    with live(project=tmp_path / "a.vrcanvas") as hands:
        first, second = hands.seen.performers

        def reach(performer, hand):
            """Metres from their mark, over the floor."""
            return math.dist(
                seen_joint(hands, hand, performer)[:2], hands.seen.marks[performer][:2]
            )

        hands.tab("sketch")
        until(hands, lambda: readout(hands)[1] == "3.1 of 6.0 s")
        assert reach(first, "LeftHand") > 0.6 and reach(second, "RightHand") < 0.4
        hands.wait(3)
        assert reach(second, "RightHand") > 0.6


def test_barbs_drawn_one_by_one_make_a_swing_and_a_stray_line_is_dropped(pen):
    axis = -ahead(pen)
    line = arc(pen, "LeftArm", axis, 0, 90)
    barbs = [
        half
        for shaft in (line, line[::-1])
        for whole in [head(shaft, axis, 0.08)]
        for half in (whole[:5], whole[4:])
    ]
    draw(pen, arc(pen, "RightUpLeg", axis, 0, -30), line, *barbs)
    assert [words.rsplit(" ", 1)[0] for words in meanings(pen)] == ["Left upper arm swings"]


def test_an_arrow_drawn_again_replaces_it_and_a_ring_drawn_thrice_deletes_nothing(desk):
    raise_arm(desk)
    _, line = raise_arm(desk, degrees=55)
    draw(desk, np.tile(ring(desk, line.mean(axis=0), 0.2, 0.25)[1:], (3, 1)))
    assert [words.split()[:2] for words in meanings(desk)] == [
        ["Left", "upper"],
        ["Group:", "tick"],
    ]


def test_a_walk_of_another_rate_keeps_the_paths_time(data, tmp_path):
    hands = sketching(started("mouse", tmp_path, [data / "cmu" / "02_01_walk.bvh"]))
    path(hands, BEND)
    seconds = kept(hands).duration
    hands.click("walk")
    hands.click("pick:02_01_walk")
    assert kept(hands).duration == seconds


def choose_source(hands, source):
    if source == "clip":
        hands.choose("walk")
    elif source == "selection":
        hands.drag(hands.along(graph(hands)[0], 0.1, 0.9))
    elif source == "roam":
        select(hands, graph(hands)[0])
        hands.click("roam-here")
    else:
        hands.use(source)


def heights(hands, joint, seconds):
    found = []
    for _ in range(round(30 * seconds)):
        hands.frame()
        found.append(seen_joint(hands, joint)[2])
    return np.array(found)


@pytest.mark.parametrize("source", ["clip", "selection", "roam", "guide"])
def test_on_top_of_any_source_the_arm_rises_while_the_legs_go_on(mouse, source, tmp_path):
    choose_source(mouse, source)
    raise_arm(sketching(mouse), "Right", 130)
    mouse.slide("/sketch/slot", 0)
    with one_step(mouse):
        mouse.click("on-top")
    reopen(mouse, tmp_path / "again.vrcanvas")
    assert mouse.seat.choice.source == source
    assert np.median(heights(mouse, "RightHand", 4)) > 1.3
    assert np.ptp(heights(mouse, "LeftFoot", 4)) > 0.05
    clip = exported_stage(mouse, tmp_path)
    hand, foot = map(clip.skeleton.names.index, ("RightHand", "LeftFoot"))
    places = clip.world_positions()
    assert np.median(places[:, hand, 2]) > 1.3 and np.ptp(places[:, foot, 2]) > 0.05


def test_on_top_of_a_live_body(desk):
    desk.click("on-top")
    rotations = np.tile(np.float32([0, 0, 0, 1]), (len(avatar.skeleton().names), 1))
    outstretched = BodyPose("suit", (0.5, 0.0, 0.96), rotations, ("body",))
    desk.frame = partial(desk.frame, outstretched)
    desk.wait(0.5)
    away = view_axes(desk)[2]
    arrow(desk, arc(desk, "RightUpperArm", away, 0, 90), away)
    assert heights(desk, "RightHand", 4).max() > seen_joint(desk, "LeftHand")[2] + 0.3
    assert abs(floor_place(desk)) == pytest.approx(0.5, abs=0.05)


def test_on_top_of_a_gait_it_is_drawn_on_the_animal(ray, tmp_path):
    ray.use("gait")
    plain = exported_stage(ray, tmp_path)
    (tmp_path / "stage.glb").unlink()
    sketching(ray).click("on-top")
    assert "LeftHindToe" in skeleton_of(ray).names
    left = np.eye(3)[0]
    arrow(ray, arc(ray, "Neck", left, 0, 50), left, double=True)
    assert [mark.joint for mark in ray.document[MARKS].values()] == ["Neck"]
    sketched = exported_stage(ray, tmp_path)
    moved = np.linalg.norm(sketched.world_positions() - plain.world_positions(), axis=2)
    head, toe = map(plain.skeleton.names.index, ("Head", "LeftHindToe"))
    assert moved[1, head] > 0 and moved[:, head].max() > 0.3 and moved[:, toe].max() < 0.005


def test_it_plays_on_reopening_and_is_exported(desk, tmp_path):
    path(desk, BEND)
    reopen(desk, tmp_path / "again.vrcanvas")
    assert desk.seat.tab == "clips"
    desk.wait(3)
    assert abs(floor_place(desk)) == pytest.approx(math.hypot(*BEND[-1]), abs=0.15)
    root = exported_stage(desk, tmp_path).root
    assert math.dist(root[0, :2], root[-1, :2]) == pytest.approx(math.hypot(*BEND[-1]), abs=0.15)


def test_opening_the_tab_does_not_start_it_again(desk):
    raise_arm(desk)
    desk.tab("clips")
    desk.click("undo")
    desk.click("redo")
    desk.wait(2)
    desk.tab("sketch")
    assert float(readout(desk)[1].split()[0]) > 2


def test_a_second_seat_sketches_between_the_strokes_of_the_first(mouse):
    (other,) = mouse.seen.performers
    mouse.click("add-performer")
    guest = second_seat(sketching(mouse))
    guest.seat.choose(other)
    raise_arm(sketching(guest), "Right")
    axis = -view_axes(mouse)[2]
    shaft = arc(mouse, "LeftArm", axis, 0, 90)
    draw(mouse, shaft)
    guest.click("reading")
    draw(mouse, head(shaft, axis, 0.08))
    assert [words.split()[:4] for words in meanings(mouse)] == [["Left", "upper", "arm", "turns"]]
    assert [words.split()[:4] for words in meanings(guest)] == [["Right", "upper", "arm", "swings"]]
    guest.click("on-top")
    assert is_lit(guest, "on-top") and not is_lit(mouse, "on-top")
