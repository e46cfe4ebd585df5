"""The Shot tab through real input, at a desk and with controllers."""

import math

import numpy as np
import pytest

from tests.support import flaws
from tests.support.shots import (
    joint_index,
    joints,
    length_of,
    on_the_shot_tab,
    place,
    put_aim,
    put_clip,
    rig_of,
    show,
    slide,
    times_of,
)
from tests.support.studios import line, live, notices, one_step, select, shown
from tools import guiding, shooting, sketching
from tools.pointing import OnPanel
from tools.scripted import on_sheet
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.messages import Open
from vrcanvas.editor.shot import gizmo, times
from vrcanvas.engine import operations, scenery
from vrcanvas.engine.records import CLIPS, PROPS
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import STEPPED, Trait
from vrcanvas.engine.shots.lanes import REACH, AimPoint
from vrcanvas.engine.shots.records import CHANNELS, STRIPS, shots_of
from vrcanvas.errors import UserError
from vrcanvas.instruments.canvas.records import FIGURES
from vrcanvas.instruments.sketch.parameters import SWING

OTHER_BODIES = [("ray", "RobotExpressive.glb"), ("touch", "Godette.vrm")]


@pytest.fixture(params=["mouse", "ray"])
def shot(request, tmp_path):
    return on_the_shot_tab(tmp_path, request.param)


@pytest.fixture
def desk(tmp_path):
    return on_the_shot_tab(tmp_path)


def edges(hands, key):
    strip = hands.mixer.strips[key]
    return pytest.approx((strip.start, strip.end), abs=0.11)


def only_strip(hands):
    (strip,) = hands.mixer.strips.values()
    return strip


def keys_of(hands, part, name):
    return next(c.keys for c in hands.document[CHANNELS].values() if c.trait == Trait(part, name))


def posing(hands, time=1.0):
    put_clip(hands, "idle", 0.0, 4.0)
    hands.click("pose")
    shooting.go_to(hands, time)
    hands.wait(0.6)


def turn_by_typing(hands, time, degrees):
    shooting.go_to(hands, time)
    hands.click("pick-joint")
    hands.click("pick:head")
    hands.enter("value:turn z", str(degrees))


def test_the_knight_and_the_fox_make_a_shot_that_reopens_the_same(data, tmp_path):
    paths = [data / "gltf" / name for name in ("Fox.glb", "KayKit_Knight.glb")]
    project, moments = tmp_path / "shot.vrcanvas", times_of(0, 17)[::3]
    with live("mouse", paths, project) as hands:
        hands.choose("Idle")
        hands.click("add-performer")
        hands.choose("Walk")
        shooting.shot_job(hands, ("Walking_A", "Idle", "Running_A"), "Walk")
        hands.cast = list(hands.seen.performers)
        knight, fox = (joints(hands, moments, who) for who in hands.cast)
        hips, hand = (knight[:, joint_index(hands, name)] for name in ("hips", "right hand"))
        assert slide(hands, times_of(0, 7)) < 0.06
        camera = show(hands, 3.0).camera
    assert hips[[0, 80], :2] == pytest.approx(np.array([(-2.6, 2.4), (0, -0.6)]), abs=0.12)
    assert hand[120, 2] > hand[100, 2] + 0.4
    assert np.linalg.norm(fox[:, :, :2].mean(axis=1) - hips[:, :2], axis=1).max() < 1.7
    with live("mouse", (), project) as hands:
        for who, before in zip(hands.seen.performers, (knight, fox), strict=True):
            assert joints(hands, moments, who) == pytest.approx(before, abs=1e-3)
        assert show(hands, 3.0).camera.placement.forward == pytest.approx(
            camera.placement.forward, abs=1e-4
        )


def test_the_job_is_done_in_a_headset_with_a_real_hands_shake(tmp_path):
    hands = on_the_shot_tab(tmp_path, "ray", performers=2)
    shooting.shot_job(hands, ("walk", "idle", "run"), "walk")
    paths = [strip.route.points for strip in hands.mixer.strips.values() if strip.route]
    assert max(map(len, paths)) <= 4, "the shake has put kinks in a plain bend"
    assert place(hands, "hips", 8.0)[:2] == pytest.approx((0, -0.6), abs=0.2)
    assert place(hands, "right hand", 12.0)[2] > place(hands, "right hand", 10.0)[2] + 0.4
    assert show(hands, 3.0).camera.key is not None
    assert not hands.player.problems


@pytest.mark.parametrize("style", ["mouse", "ray", "touch"])
def test_strips_are_moved_trimmed_stretched_and_slipped_by_dragging(style, tmp_path):
    shot = on_the_shot_tab(tmp_path, style)
    key = put_clip(shot, "wave", 1.0)
    with one_step(shot):
        shooting.drag_along(shot, "Motion", 2.5, 3.5)
    assert edges(shot, key) == (2.0, 5.6)
    shooting.drag_along(shot, "Motion", shot.mixer.strips[key].start + 0.05, 3.05)
    assert edges(shot, key) == (3.0, 5.6)
    assert shot.mixer.strips[key].slip == pytest.approx(1.0, abs=0.11)
    for how, first, last in (("stretch", 5.55, 6.85), ("slip", 5.0, 5.75)):
        shot.click("dragging")
        shot.click(f"drag:{how}")
        shooting.drag_along(shot, "Motion", first, last)
    assert edges(shot, key) == (3.0, 6.9)
    assert only_strip(shot).speed == pytest.approx(2 / 3, abs=0.05)
    assert only_strip(shot).slip == pytest.approx(0.5, abs=0.15)


def test_a_drag_snaps_to_a_marker_and_escape_gives_one_up(desk):
    key = put_clip(desk, "wave", 0.0)
    shooting.go_to(desk, 2.0)
    desk.key("ctrl+m")
    shooting.go_to(desk, 7.0)
    shooting.drag_along(desk, "Motion", 1.0, 3.04)
    assert desk.mixer.strips[key].start == 2.0
    desk.point(shooting.on_lane(desk, "Motion", 3.0))
    desk.press()
    desk.glide([shooting.on_lane(desk, "Motion", time) for time in (3.5, 4.0)])
    assert desk.mixer.strips[key].start > 2.5
    desk.key("escape")
    desk.release()
    assert desk.mixer.strips[key].start == 2.0


def test_several_strips_are_boxed_moved_copied_split_and_deleted(desk):
    first, second = put_clip(desk, "run", 1.0), put_clip(desk, "jump")
    desk.drag([shooting.on_lane(desk, "Motion", time) for time in (0.3, 2.0, 4.0)])
    assert desk.bench.strips == {first, second}
    shooting.drag_along(desk, "Motion", 2.0, 1.5)
    assert (edges(desk, first), edges(desk, second)) == ((0.5, 2.6), (2.3, 5.0))
    desk.key("ctrl+c")
    shooting.go_to(desk, 6.0)
    desk.key("ctrl+v")
    shooting.go_to(desk, 7.0)
    desk.key("s")
    starts = sorted(strip.start for strip in desk.mixer.strips.values())
    assert starts == pytest.approx([0.5, 2.3, 6.0, 7.0, 7.8], abs=0.05)
    desk.key("delete")
    assert len(desk.mixer.strips) == 4


def test_a_clip_is_dropped_on_a_performers_row(desk):
    desk.around.arrangement.open("library")
    desk.wait(0.2)
    row = next(w.name for w in desk.widgets if w.name.startswith("track:")).removeprefix("track:")
    start, end = desk.widget("clip:walk"), shooting.on_lane(desk, row, 2.0)
    desk.drag([OnPanel(*np.add(start, np.subtract(end, start) * n / 8)) for n in range(9)])
    assert only_strip(desk).start == pytest.approx(2.0, abs=0.05)


def test_a_path_is_dragged_and_a_spot_is_reached_at_a_frame(shot):
    key = shooting.add(shot, "add-walk", "walk")
    shooting.draw_on_floor(shot, shooting.bend((0.0, 2.0), (1.0, -1.5), 0.0))
    shot.wait(0.6)
    with one_step(shot):
        end = shot.mixer.strips[key].route.points[-1]
        shot.carry([shooting.on_stage(shot, (end[0] + n / 8, end[1], 0.0)) for n in range(9)])
    assert place(shot, "hips", 9.0)[:2] == pytest.approx((2.0, -1.5), abs=0.12)
    shooting.add(shot, "add-clip", "walk")
    shooting.go_to(shot, 7.0)
    shot.click("reach-spot")
    shooting.draw_on_floor(shot, [(1.0, 1.0)])
    assert place(shot, "hips", 7.0)[:2] == pytest.approx((1.0, 1.0), abs=0.12)
    assert math.dist(place(shot, "hips", 6.0)[:2], (1.0, 1.0)) > 0.3


def test_a_foot_bar_is_dragged(desk):
    key = put_clip(desk, "walk", 0.0)
    desk.click("foot-bars")
    bar = desk.mixer.timed[key].motion.bars[1]
    end = desk.spot_on(f"bar:{key}:1", 0.97)
    desk.drag([OnPanel(end.x + 4 * n, end.y) for n in range(5)])
    assert only_strip(desk).bars[1].last > bar.last + 0.05


def test_a_double_click_opens_a_clip_on_the_canvas_and_the_shot_follows_edits(tmp_path):
    hands = on_the_shot_tab(tmp_path, performers=2)
    key = put_clip(hands, "walk", 1.0)
    put_clip(hands, "wave", 0.0, who=hands.cast[1])
    before, other = joints(hands, [2.0]), joints(hands, [2.0], hands.cast[1])
    hands.double_click(f"strip:{key}")
    assert hands.seat.tab == "clips"
    assert joints(hands, [2.0]) == pytest.approx(before, abs=2e-3)
    assert joints(hands, [2.0], hands.cast[1]) == pytest.approx(other)
    curve = hands.mixer.strips[key].spans[0].curve
    x, y = end = hands.on_curve(curve, 1.0)
    jump = hands.draw("jump", [end, (x + 20, y + 60), (x - 40, y + 140)])
    hands.drag(hands.along(curve, 0.1, 1.0) + hands.along(jump, 0.0, 0.9))
    hands.click("to-shot")
    assert (hands.seat.tab, len(hands.mixer.strips[key].spans)) == ("shot", 2)
    heights = joints(hands, times_of(1, hands.mixer.strips[key].end))[:, 0, 2]
    assert heights.max() > heights[0] + 0.15


def test_a_selection_goes_to_the_shot_and_says_when_its_curve_has_gone(mouse):
    curve = mouse.draw("wave", line())
    select(mouse, curve)
    mouse.click("to-shot")
    mixer = shooting.bench_of(mouse).mixer
    ((key, strip),) = mixer.strips.items()
    assert (strip.kind, strip.seconds) == ("selection", pytest.approx(3.6, abs=0.05))
    mouse.tab("clips")
    mouse.click("erase")
    mouse.tap(mouse.on_curve(curve, 0.5))
    mouse.tab("shot")
    assert "has lost its curves" in mouse.reach(f"strip:{key}").text
    mouse.click("undo")
    assert key in mixer.timed


def test_a_sketch_is_a_strip_that_follows_its_arrows(ray):
    ray.use("sketch")
    ray.wait(0.3)
    sketching.swing_legs(ray)
    ray.click("to-shot")
    ray.cast, ray.mixer = [ray.seat.performer], shooting.bench_of(ray).mixer
    moments, foot = times_of(0, only_strip(ray).seconds), joint_index(ray, "left foot")
    before = joints(ray, moments)
    assert np.ptp(before[:, foot] - before[:, 0], axis=0).max() > 0.5
    ray.workspace.set_value(SWING, 2 * ray.value(SWING))
    ray.settle()
    assert only_strip(ray).seconds == pytest.approx(2 * moments[-1], abs=0.1)


def test_a_guided_sequence_is_a_strip(ray):
    ray.use("guide")
    ray.click("guide:author")
    ray.wait(2.0)
    guiding.pull(ray, "left arm", (0.0, -0.45, 0.7))
    ray.wait(2.0)
    ray.click("to-shot")
    ray.cast, ray.mixer = [ray.seat.performer], shooting.bench_of(ray).mixer
    hand = joints(ray, times_of(0, only_strip(ray).end))[:, joint_index(ray, "left hand")]
    assert np.ptp(hand[:, 2]) > 0.4


def test_a_gait_trots_along_a_path_and_follows_its_controls(data, tmp_path):
    hands = on_the_shot_tab(tmp_path, paths=[data / "gltf/Quaternius_Husky.glb"])
    key = shooting.add(hands, "add-walk", "Gait: walk")
    shooting.draw_on_floor(hands, shooting.bend((-2.0, 1.0), (2.0, 0.0), 0.6))
    moments = times_of(0, only_strip(hands).end)
    before = joints(hands, moments)
    assert slide(hands, moments) < 0.1
    hands.double_click(f"strip:{key}")
    assert hands.seat.tab == "gait"
    hands.enter("/gait/gait:value", "10")
    hands.click("to-shot")
    after = joints(hands, moments)
    assert hands.mixer.name_of(key) == "trot"
    assert np.abs(after - before).max() > 0.1
    assert after[-1, 0] == pytest.approx(before[-1, 0], abs=0.1)


def test_an_instrument_records_into_the_shot_from_the_playhead(desk):
    put_clip(desk, "walk", 0.0, 6.0)
    early, there = joints(desk, [1.0]), place(desk, "hips", 3.0)
    desk.choose("wave")
    show(desk, 3.0)
    desk.key("shift+r")
    desk.wait(4.5)
    desk.key("r")
    desk.tab("shot")
    take = desk.document[STRIPS][max(desk.document[STRIPS])]
    assert (take.kind, take.start) == ("take", pytest.approx(3.0, abs=0.05))
    assert joints(desk, [1.0]) == pytest.approx(early, abs=1e-4)
    assert place(desk, "hips", 3.6)[:2] == pytest.approx(there[:2], abs=0.3)


def test_a_hand_is_pulled_while_the_feet_stay_and_the_pose_is_mirrored_and_kept(shot):
    posing(shot)
    feet = [place(shot, name, 1.0) for name in ("left foot", "right foot")]
    start = shooting.joint(shot, "right hand")
    with one_step(shot):
        shooting.pull(shot, "right hand", (0.0, 0.0, 0.6))
    assert shooting.joint(shot, "right hand")[2] == pytest.approx(start[2] + 0.6, abs=0.04)
    for name, foot in zip(("left foot", "right foot"), feet, strict=True):
        assert place(shot, name, 1.0) == pytest.approx(foot, abs=1e-3)
    raised = place(shot, "right hand", 1.0)[2]
    shot.click("keep-pose")
    shot.click("mirror-pose")
    assert place(shot, "left hand", 1.0)[2] == pytest.approx(raised, abs=0.01)
    shooting.go_to(shot, 3.0)
    shot.click("kept-poses")
    shot.click(f"pick:{shot.document[CLIPS][max(shot.document[CLIPS])].name}")
    assert place(shot, "right hand", 3.0)[2] == pytest.approx(raised, abs=0.01)


@pytest.mark.parametrize(("style", "file"), OTHER_BODIES)
def test_a_tap_on_a_joint_keys_nothing_and_a_pull_moves_it(style, file, data, tmp_path):
    hands = on_the_shot_tab(tmp_path, style, [data / "gltf" / file])
    hands.by_nib = style == "touch"
    hands.click("pose")
    for _ in range(3):
        shooting.pull(hands, "left hand", (0.0, 0.0, 0.0))
    assert not hands.document[CHANNELS]
    start = shooting.joint(hands, "left hand")
    across = space.unit(space.cross(space.UP, space.subtract(start, hands.head.position)))
    way = space.scaled(across, 0.1)  # a ray cannot pull along itself
    shooting.pull(hands, "left hand", way)
    assert shooting.joint(hands, "left hand") == pytest.approx(space.add(start, way), abs=0.04)


@pytest.mark.parametrize(("style", "file"), OTHER_BODIES)
def test_a_controller_turns_a_joint_by_a_ring_of_the_gizmo(style, file, data, tmp_path):
    hands = on_the_shot_tab(tmp_path, style, [data / "gltf" / file])
    hands.by_nib = style == "touch"
    hands.click("pose")
    # The ray's error at both ends of the drag, as an angle round the ring.
    slack = math.degrees(2 * flaws.WATCHED / gizmo.SIZE[True])
    turns = sorted(map(abs, head_turned_by_a_ring(hands, first=16)))
    assert turns == pytest.approx([0, 0, 30], abs=slack)


def head_turned_by_a_ring(hands, first):
    """Degrees about each axis, after a drag of 30° from one of the green ring's points."""
    hands.click("pick-joint")
    hands.click("pick:head")
    rings = [wire for wire in hands.overlay.wires if wire.radius == gizmo.THICKNESS]
    ring = next(wire for wire in rings if wire.tint == "centre" and len(wire.points) > 2)
    hands.carry([ring.frame.outward(point) for point in ring.points[first : first + 5].tolist()])
    return [math.degrees(keys_of(hands, "head", f"turn {axis}")[0].value) for axis in "xyz"]


def test_a_ring_of_the_gizmo_turns_a_joint(desk):
    posing(desk)
    assert head_turned_by_a_ring(desk, first=4)[1] == pytest.approx(30, abs=3)


def test_a_finger_is_turned_in_the_hand(data, tmp_path):
    hands = on_the_shot_tab(tmp_path, "ray", [data / "gltf/Godette.vrm"])
    hands.click("pose")
    skeleton = rig_of(hands).act.clip.skeleton
    wrist = joint_index(hands, "right hand")
    finger = np.flatnonzero(skeleton.moved_by([wrist]))[-2]
    name = limbs.joint_names(rig_of(hands))[finger]
    at = shooting.joint(hands, name)
    for frame, curl in enumerate([0.0] * 8 + [0.1, 0.2, 0.3, 0.4, 0.4]):
        turn = space.multiply(space.about(space.FORWARD, curl), space.looking((0.0, 0.0, -1.0)))
        aim = Placement(space.add(at, space.rotate(turn, space.FORWARD), -0.03), turn)
        hands.held["right"] = {"aim": aim, "grip": aim, "trigger": float(frame > 5)}
        hands.frame()
    hands.held["right"] = {}
    hands.settle()
    turned = [keys_of(hands, name, f"turn {axis}")[0].value for axis in "xyz"]
    assert math.hypot(*turned) == pytest.approx(0.4, abs=0.1)


def test_keys_make_a_motion_from_nothing_and_are_edited_in_the_sheet_and_as_curves(shot):
    shot.click("pose")
    for time, degrees in ((1.0, 10), (3.0, 50), (5.0, 20)):
        turn_by_typing(shot, time, degrees)
    with one_step(shot):
        shooting.drag_along(shot, "Keys", 3.0, 2.0)
    assert keys_of(shot, "head", "turn z")[1].time == pytest.approx(2.0, abs=0.07)
    shot.click("curves")
    frame = round(30 * keys_of(shot, "head", "turn z")[1].time)
    x, y = shot.widget(f"point:head turn z:{frame}")
    shot.drag([OnPanel(x, y + 6 * n) for n in range(6)])
    assert math.degrees(keys_of(shot, "head", "turn z")[1].value) < 47
    x, y = shot.widget("tangent:out")
    shot.drag([OnPanel(x, y - 6 * n) for n in range(6)])
    assert keys_of(shot, "head", "turn z")[1].slopes[1] > 0
    shot.click("ease:stepped")
    assert keys_of(shot, "head", "turn z")[1].ease == STEPPED
    assert joints(shot, [2.5]) == pytest.approx(joints(shot, [4.9]))


def test_a_bead_on_a_trail_changes_its_key(desk):
    posing(desk)
    for time, way in ((1.0, (-0.3, 0.0, 0.3)), (2.0, (0.0, 0.0, 0.5))):
        shooting.go_to(desk, time)
        shooting.pull(desk, "right hand", way)
    bead = shooting.on_stage(desk, place(desk, "right hand", 1.0).tolist())
    shooting.go_to(desk, 2.0)
    desk.wait(1.0)
    desk.carry([space.add(bead, space.UP, 0.02 * n) for n in range(6)])
    assert desk.bench.now == 1.0
    assert shooting.joint(desk, "right hand")[2] == pytest.approx(bead[2] + 0.1, abs=0.02)


def test_a_camera_is_looked_through_moved_and_keyed_at_a_desk(desk):
    put_clip(desk, "idle", 0.0, 4.0)
    shooting.add(desk, "add-camera")
    desk.click("look-through")
    desk.key("k")
    shooting.go_to(desk, 2.0)
    first = show(desk, 2.0).camera.placement
    desk.point(OnPanel(*desk.around.desk.stage_part.centre))
    desk.scroll(3)
    last = show(desk, 2.0).camera.placement
    assert first.inward(last.position)[1] > 0.3
    assert show(desk, 0.0).camera.placement.position == pytest.approx(first.position)
    desk.frame()
    seen_from = desk.around.floor.relative(desk.around.desk.camera)
    assert seen_from.position == pytest.approx(first.position, abs=1e-6)


def test_a_camera_is_recorded_in_the_hand(tmp_path):
    hands = on_the_shot_tab(tmp_path, "ray")
    put_clip(hands, "idle", 0.0, 4.0)
    shooting.add(hands, "add-camera")
    hands.click("hand-held")
    hands.key("r")
    while hands.seen.time < 2.0:
        aim = Placement((0.0, 0.3, 1.0 + 0.25 * max(hands.seen.time, 0)))
        hands.held["left"] = {"aim": aim, "grip": aim}
        hands.frame()
    hands.key("r")
    heights = [show(hands, time).camera.placement.position[2] for time in (0.5, 1.5)]
    assert heights == pytest.approx([1.125, 1.375], abs=0.04)


def test_shots_are_added_named_and_given_a_rate_and_a_range(desk):
    put_clip(desk, "walk", 0.0)
    desk.click("shots")
    desk.click("new-shot")
    for name, text in (("name", "入場 ##2"), ("rate", "23.976"), ("last", "4:00"), ("first", "12")):
        desk.enter(f"shot-{name}", text)
    shot = list(shots_of(desk.document).values())[1]
    assert (shot.name, shot.fps) == ("入場 ##2", 24000 / 1001)
    assert (shot.first * shot.fps, shot.last * shot.fps) == pytest.approx((12, 96))
    desk.enter("shot-first", "200")
    assert "must end after it begins" in notices(desk)
    desk.click("shots")
    desk.click("shot:1")
    assert length_of(desk) == pytest.approx(3.3, abs=0.05)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("48", 2), (" 48 f", 2), ("2:12", 2.5), ("00:01:02;06", 62.25), ("1,5 s", 1.5), ("４８", 2)],
)
def test_a_time_is_typed_as_frames_timecode_or_seconds(text, seconds):
    assert times.parsed(text, "Start", 24) == pytest.approx(seconds)
    assert times.parsed(times.timecode(seconds, 24), "Start", 24) == pytest.approx(seconds)


@pytest.mark.parametrize("text", ["soon", "2:24", "nan", "9" * 400, "1e999 s", "1:2:3:4:5"])
def test_a_time_that_is_none_is_refused(text):
    with pytest.raises(UserError, match="Start"):
        times.parsed(text, "Start", 24)


def test_typing_what_a_field_already_holds_changes_nothing(shot):
    for _ in range(2):
        shot.enter("playhead-time", "120")
        assert shot.bench.now == 4.0


def test_a_source_is_opened_and_left_by_buttons_with_the_panels_in_their_docks(desk):
    put_clip(desk, "wave", 0.0)
    desk.tap(shooting.on_lane(desk, "Motion", 2.0))
    desk.click("fold:lane")
    docked = [(panel.detail, panel.rect) for panel in desk.shown("panel")]
    desk.click("open-source")
    desk.click("to-shot")
    desk.wait(0.3)
    assert [(panel.detail, panel.rect) for panel in desk.shown("panel")] == docked


def test_a_duplicate_makes_room_and_an_end_before_the_start_is_refused(desk):
    first, second = put_clip(desk, "walk", 0.0, 2.0), put_clip(desk, "idle")
    desk.tap(shooting.on_lane(desk, "Motion", 1.0))
    desk.enter("strip-end", "-5")
    assert "must end after it begins" in notices(desk) and edges(desk, first) == (0, 2)
    desk.key("ctrl+d")
    assert desk.mixer.strips[second].start == pytest.approx(3.4)


def test_a_gesture_is_scaled(desk):
    desk.click("pose")
    for time, degrees in ((1.0, 10), (2.0, 40)):
        turn_by_typing(desk, time, degrees)
    shooting.drag_along(desk, "Keys", 0.3, 3.0)
    desk.enter("key-scale", "150%")
    turns = [math.degrees(key.value) for key in keys_of(desk, "head", "turn z")]
    assert turns == pytest.approx([15, 60])


def test_a_hold_lasts_and_a_reach_that_falls_short_says_so(desk):
    put_clip(desk, "walk", 0.0, 8.0)
    staff = operations.add_prop(desk.workspace, scenery.built_in("staff"))
    desk.settle()
    shooting.add(desk, "add:hold", staff)
    assert math.dist(show(desk, 7.0).carried[staff].position, place(desk, "right hand", 7.0)) < 1
    for spot, captions in (((0.0, 9.0, 1.0), ["Out of reach"]), (place(desk, "head", 3.0), [])):
        put_aim(desk, REACH, 2.0, 2.0, limb="left hand", target=AimPoint(place=tuple(spot)))
        shooting.go_to(desk, 3.0)
        assert [caption.text for caption in desk.overlay.captions] == captions
        desk.key("ctrl+z")


def test_a_person_with_no_lanes_becomes_an_animal(data, tmp_path):
    hands = on_the_shot_tab(tmp_path, performers=2)
    hands.frame(Open([str(data / "gltf/Fox.glb")]))
    hands.settle()
    hands.click("recast")
    hands.click("pick:Fox")
    assert shown(hands).act.clip.skeleton.anatomy.on_all_fours
    assert "own body" not in notices(hands)


def test_a_strip_is_dragged_straight_after_a_click_on_it(shot):
    key = put_clip(shot, "wave", 1.0)
    shot.tap(shooting.on_lane(shot, "Motion", 2.5))
    shot.press()
    shot.glide([shooting.on_lane(shot, "Motion", time) for time in (3.0, 3.5, 3.5)])
    shot.release()
    assert (shot.seat.tab, edges(shot, key)) == ("shot", (2.0, 5.6))


def test_a_key_of_the_canvas_shows_on_its_strip_and_is_moved_there(mouse):
    walk, wave = mouse.draw("walk", line()), mouse.draw("wave", line(0.7))
    mouse.click("pose")
    mouse.drag([mouse.on_curve(wave, 0.45), on_sheet(0.25, 0.5), mouse.on_curve(walk, 0.3)])
    select(mouse, walk)
    mouse.click("to-shot")
    mouse.cast, mouse.mixer = [mouse.seat.performer], shooting.bench_of(mouse).mixer
    (key,), moments = mouse.document[FIGURES], times_of(0, only_strip(mouse).end)

    def raised_at():
        return moments[joints(mouse, moments)[:, joint_index(mouse, "right hand"), 2].argmax()]

    was = raised_at()
    mouse.wait(0.6)
    mouse.drag([mouse.widget(f"canvas-key:{key}"), shooting.on_lane(mouse, "Motion", was + 1)])
    assert raised_at() == pytest.approx(was + 1, abs=0.1)
    assert mouse.document[FIGURES][key].pin.share == pytest.approx(0.6, abs=0.05)


def test_a_prop_is_recorded_as_it_is_dragged(desk):
    put_clip(desk, "idle", 0.0, 4.0)
    staff = operations.add_prop(desk.workspace, scenery.built_in("staff"))
    desk.settle()
    desk.click("prop:1")
    desk.click("hand-held")
    desk.key("r")
    desk.wait(2.5)
    middle = shooting.on_stage(desk, (*desk.document[PROPS][staff].mark[:2], 0.7))
    desk.carry([space.add(middle, space.UP, n / 30) for n in range(16)])
    desk.wait(0.3)
    desk.key("r")
    heights = [show(desk, time).carried[staff].position[2] for time in (0.2, 3.0)]
    assert heights == pytest.approx([0, 0.5], abs=0.05)
