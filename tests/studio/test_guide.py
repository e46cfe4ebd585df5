import math
from itertools import pairwise

import numpy as np
import pytest

from tests.support.driven import (
    built_graph,
    ensemble,
    exported_stage,
    lit_curve,
    playing,
    readout,
    reopen,
    ring_spot,
    second_seat,
    sequence,
    skeleton_of,
    tints,
)
from tests.support.studios import (
    document,
    graph,
    live,
    names,
    notices,
    one_step,
    started,
    until,
)
from tools.guiding import (
    draw_out,
    guide_job,
    guide_of,
    guided,
    let_go,
    limb_at,
    mark_of,
    pinch,
    pull,
)
from tools.make_examples import EXAMPLES
from vrcanvas import load
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.document import database
from vrcanvas.editor.messages import Open
from vrcanvas.editor.ui.items import DOUBLE_CLICK
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.instruments.guide.records import GRAPHS, RECIPES, RULES
from vrcanvas.motion.clip import concatenate
from vrcanvas.motion.graph import building
from vrcanvas.motion.splice import jolt

ARM_UP, KICK, STEP = (0.0, -0.45, 0.7), (0.0, -0.7, 0.7), (0.0, -0.55, 0.0)


def authoring(hands):
    hands.use("guide")
    hands.click("guide:author")
    hands.wait(2.2)


def joint(clip, name):
    return clip.world_positions()[:, clip.skeleton.names.index(name)]


def check_example(clip):
    hand, foot = joint(clip, "LeftHand")[:, 2], joint(clip, "RightFoot")[:, 2]
    assert hand.max() > 1.6 and foot.max() > 0.7 and hand.argmax() < foot.argmax()
    start = clip.stance(0).inverse()
    assert start.then(clip.stance(int(foot.argmax())))[:2] == pytest.approx((0, 0), abs=0.12)
    assert start.then(clip.stance(-1)) == pytest.approx((0, -0.55, 0), abs=0.02)
    assert jolt(clip) < 80


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_three_pulls_author_a_clip(style, tmp_path):
    hands = started(style, tmp_path)
    guide_job(hands)
    assert names(hands)[-1] == "left arm front + right kick front + step forward"
    check_example(hands.workspace.last_made)
    with one_step(hands):
        hands.click("take-back")
    assert sequence(hands) == ["left arm front", "right kick front"]


@pytest.mark.parametrize(("style", "file"), [("ray", "CesiumMan.glb"), ("touch", "Godette.vrm")])
def test_a_kick_is_pulled_from_a_character_in_their_own_body(style, file, tmp_path, data):
    hands = started(style, tmp_path)
    hands.frame(Open([str(data / "gltf" / file)]))
    hands.settle()
    hands.by_nib = style == "touch"
    hands.use("guide")
    hands.wait(0.3)  # a warning comes and then goes, and moves the buttons under it
    hands.click("keep-body")
    hands.wait(0.3)
    authoring(hands)
    assert skeleton_of(hands).model
    pull(hands, "right leg", KICK)
    assert sequence(hands) == ["right kick front"]


def test_the_example_replays(tmp_path):
    assert main(["replay", str(EXAMPLES / "guide.input"), "-o", str(tmp_path / "out.bvh")]) == 0
    check_example(load(tmp_path / "out.bvh"))


def test_a_limb_turns_green_then_red_and_the_preview_shows_the_answer(ray):
    authoring(ray)
    ray.point_at(limb_at(ray, "right leg"))
    assert "near" in tints(ray) and "held" not in tints(ray)
    pinch(ray, "right leg")
    draw_out(ray, [(-0.3, -0.6, 0.7)])
    assert {"held", "guide", "candidate", "best"} <= {*tints(ray)} and "near" not in tints(ray)
    assert "right kick front" in ray.seat.hint and ray.overlay.ghosts.tints[0][0] == "best"
    ray.key("escape")
    let_go(ray)
    assert not sequence(ray) and playing(ray) is None


def test_pulls_are_answered_at_once_from_any_heading_and_in_mid_action(ray):
    ray.use("guide")
    ray.click("limb:right leg")
    dice, poses = np.random.default_rng(4), []
    for _ in range(6):
        ray.wait(dice.uniform(0.1, 1))
        ensemble(ray).body.turn(dice.uniform(-3, 3))
        ray.point_at(limb_at(ray, "left arm"))  # the menu's limb is pulled, wherever the hand is
        ray.press()
        ensemble(ray).repeating = playing(ray) != "turn around"  # so its heading holds
        ensemble(ray).answer(0, [0])
        draw_out(ray, [(-0.75, 0.0, 0.7)])
        let_go(ray)
        for frame in range(22):
            poses.append(guided(ray).pose)
            ray.frame()
            assert playing(ray) == "right kick side"
            if frame == 8:  # 0.3 s: the foot is leaving the floor
                assert joint(poses[-1], "RightFoot")[0, 2] > 0.13
        assert jolt(concatenate(poses[-22:])[np.arange(22).repeat(2)]) < 150


def test_a_tap_repeats_until_the_next_and_a_still_pull_is_explained(mouse):
    mouse.use("guide")
    mouse.wait(0.5)
    mouse.point_at(limb_at(mouse, "left arm"))
    mouse.press()
    mouse.release()
    action, seen = playing(mouse), set()
    for _ in range(180):
        mouse.frame()
        seen.add(playing(mouse))
    assert seen == {action}
    mouse.point_at(limb_at(mouse, "left arm"))
    mouse.press()
    mouse.release()
    mouse.wait(2.1)
    assert playing(mouse) != action
    pinch(mouse, "left arm")
    mouse.wait(0.6)
    mouse.release()
    assert "went nowhere" in notices(mouse) and playing(mouse)


def second_hand(hands, limb, moved=(0.0, 0.0, 0.0), trigger=1.0):
    """The left hand, right at a limb and then moved from there as the character faces."""
    place = space.add(limb, space.rotate(guided(hands).facing(mark_of(hands)).rotation, moved))
    hands.held["left"] = {"aim": Placement(place, space.looking((0, 1, 0))), "trigger": trigger}
    hands.wait(0.1)


def test_two_hands_pull_two_limbs_or_one_steers(ray):
    authoring(ray)
    hand = limb_at(ray, "right arm")
    second_hand(ray, hand, trigger=0.0)
    second_hand(ray, hand)
    pinch(ray, "left arm")
    second_hand(ray, hand, (0.55, 0.0, 0.0))
    draw_out(ray, [(-0.6, 0.0, 0.0)])
    second_hand(ray, hand, (0.55, 0.0, 0.0), 0.0)
    assert not sequence(ray)  # until both have let go
    let_go(ray)
    assert sequence(ray) == ["turn around"]

    ray.wait(2.5)
    waist, before = limb_at(ray, "waist"), ensemble(ray).body.stance.heading
    second_hand(ray, waist, trigger=0.0)
    second_hand(ray, waist)
    second_hand(ray, waist, (0.4, 0.0, 0.0))
    ray.wait(1.5)
    turned = math.remainder(ensemble(ray).body.stance.heading - before, math.tau)
    assert turned == pytest.approx(math.pi / 2, abs=0.25)


def test_a_curve_guides_a_run_of_actions(ray):
    authoring(ray)
    ray.click("guide:curve")
    pull(ray, "left leg", (0.0, 0.55, 0.0), (0.72, 0.55, 0.0))
    assert sequence(ray) == ["step back + jump left"]


@pytest.mark.parametrize(("limb", "moved"), [("left arm", "LeftHand"), ("waist", "Neck")])
def test_slow_mode_drags_on_top_and_lets_go(ray, limb, moved):
    authoring(ray)
    ray.click("guide:slow")
    before, way = guided(ray).pose, (0.2, -0.1, 0.3 * (limb != "waist"))
    pinch(ray, limb)
    draw_out(ray, [way])
    ray.frame()
    shift = (joint(guided(ray).pose, moved) - joint(before, moved))[0]
    turn = space.about(space.UP, ensemble(ray).body.stance.heading)
    assert shift == pytest.approx(space.rotate(turn, way), abs=0.05)
    assert joint(guided(ray).pose, "LeftFoot") == pytest.approx(joint(before, "LeftFoot"), abs=0.01)
    let_go(ray)
    ray.wait(2)
    assert guided(ray).pose.points() == pytest.approx(before.points(), abs=1e-3)


def test_the_ring_previews_and_a_touch_plays(ray):
    authoring(ray)
    ray.click("guide:ring")
    ray.point_at(limb_at(ray, "waist"))
    assert len(ray.overlay.models.frames) >= 17
    spot = ring_spot(ray, (1.0, 0.0, 0.0))
    ray.point_at(spot)
    assert ray.overlay.captions[0].text == "right arm side"
    assert ray.overlay.ghosts.tints[0][0] == "best"
    assert not sequence(ray)
    aim = ray.controls().right.aim
    for share in np.linspace(0, 0.9, 12):
        ray.held["right"] = {
            "aim": aim._replace(
                position=space.add(aim.position, space.subtract(spot, aim.position), share)
            )
        }
        ray.frame()
    assert sequence(ray) == ["right arm side"]


def test_a_path_on_the_floor_is_walked_and_kept(hands):
    authoring(hands)
    hands.click("guide:path")
    line = np.array([(0.5 * math.sin(s * 2), -0.6 - s, 0.0) for s in np.linspace(0, 1.8, 16)])
    hands.carry([hands.around.floor.outward(tuple(point)) for point in line.tolist()])
    route = []
    for _ in range(150):
        hands.frame()
        route.append(hands.seen.place_of(hands.seat.performer)[:2])
    off = np.linalg.norm(line[5:, None, :2] - np.array(route), axis=2).min(axis=1)
    assert off.max() < 0.3 and math.dist(route[-1], line[-1, :2]) < 0.15
    assert sequence(hands) == ["path"]
    hands.click("keep")
    kept = hands.workspace.last_made
    assert np.linalg.norm(kept.root[-1, :2] - kept.root[0, :2]) > 1.8 and jolt(kept) < 150


def test_clips_are_chosen_and_cuts_corrected_by_hand(mouse, clips):
    mouse.is_hasty = False  # a panel shows the cut on the stage
    authoring(mouse)
    mouse.click("clips:whole body")
    mouse.click("use:wave")
    assert "wave" in built_graph(mouse).by_name

    def cuts():
        return next(source.cuts for source in built_graph(mouse).sources if source.name == "wave")

    middle, later = (mouse.spot_on("cuts:wave", share) for share in (0.5, 0.75))
    mouse.tap(middle)
    assert cuts() == pytest.approx([1.8], abs=0.03)
    wave = clips["wave"].sampled(np.array([1.8 * clips["wave"].fps]))
    heights = mouse.seen.joints_of(mouse.seat.performer)[:, 2]
    assert heights == pytest.approx(wave.world_positions()[0, :, 2], abs=0.03)
    mouse.drag([middle, mouse.spot_on("cuts:wave", 0.6), later])
    assert cuts() == pytest.approx([2.7], abs=0.05)
    mouse.tap(later)
    assert cuts() == ()
    mouse.click("mirror")
    assert "wave mirrored" in built_graph(mouse).by_name
    mouse.click("none")
    assert "it has no clips" in notices(mouse) and guided(mouse)


def test_a_part_has_its_own_graph_and_rules(mouse):
    authoring(mouse)
    mouse.click("add-part")
    mouse.click("joint:LeftShoulder")
    mouse.click("accept")
    mouse.settle()
    part = max(document(mouse)[RECIPES])
    assert document(mouse)[RECIPES][part].joints == (
        "LeftShoulder",
        "LeftArm",
        "LeftForeArm",
        "LeftHand",
    )
    pull(mouse, "left arm", ARM_UP)
    assert (playing(mouse), playing(mouse, part)) == (None, "left arm front")
    mouse.click("rule:together")
    mouse.click("action:right kick front")
    mouse.click("action:LeftShoulder:left arm side")
    mouse.wait(2)
    mouse.click("action:right kick front")
    assert mouse.showing("action:right kick front").on
    assert mouse.reach("action:LeftShoulder:left arm side").on
    assert readout(mouse)[0] == "right kick front + left arm side"
    mouse.click("clips:LeftShoulder")
    mouse.click("delete-part")
    assert not document(mouse)[RULES] and list(ensemble(mouse).voices) == [0]
    assert "Deleted the part LeftShoulder" in notices(mouse)


def test_the_graph_goes_to_the_canvas_and_edits_there_count(mouse):
    authoring(mouse)
    with one_step(mouse):
        mouse.click("to-canvas")
    curves = document(mouse)[CURVES]
    assert len(curves) == 17 and len({curve.start for curve in curves.values()}) == 1
    pull(mouse, "right leg", KICK)
    curve, name = lit_curve(mouse)
    assert name == "right kick front"
    mouse.tab("clips")
    mouse.click("erase")
    mouse.tap(mouse.on_curve(curve, 0.5))
    mouse.use("guide")
    mouse.settle()
    actions = ensemble(mouse).voices[0].graph.by_name
    assert len(actions) == 16 and "right kick front" not in actions


def test_a_drawn_graph_is_guided_along_its_own_joins(mouse):
    graph(mouse)
    mouse.use("guide")
    mouse.click("/guide/canvas")
    assert "Nothing follows run" in notices(mouse)
    order = []
    for _ in range(900):
        mouse.frame()
        order += [playing(mouse)] * (order[-1:] != [playing(mouse)])
    pairs = set(pairwise(order[1:]))
    assert (
        pairs <= {("walk", "turn"), ("turn", "walk"), ("walk", "run"), ("run", "walk")}
        and len(pairs) > 2
    )


def test_a_character_keeps_its_own_body_and_a_clip_takes_the_performer_back(tmp_path, data):
    hands = started(
        "mouse", tmp_path, [data / "gltf" / "CesiumMan.glb", *(data / "cmu").glob("16_1*")]
    )
    hands.use("guide")
    assert skeleton_of(hands).model and playing(hands)
    hands.choose("16_15_walk")
    assert readout(hands)[0] == "16_15_walk" and readout(hands)[1] != "live"
    assert guide_of(hands).guided is None


def test_building_can_be_cancelled_and_the_graph_is_kept_in_the_project(tmp_path, monkeypatch):
    project = tmp_path / "show.vrcanvas"
    with live(project=project) as hands:
        hands.tab("guide")
        hands.point(hands.widget("use"))
        hands.press()
        hands.release()
        until(hands, lambda: hands.showing("cancel-build"))
        hands.glide([hands.widget("cancel-build")])
        hands.press()
        hands.release()
        hands.settle()
        assert not document(hands)[GRAPHS] and "Cancelled building" in notices(hands)
        hands.wait(DOUBLE_CLICK)  # Build has come where Cancel was
        hands.click("build")
        until(hands, lambda: guide_of(hands).guided)
        hands.click("guide:author")
        hands.click("action:jump left")
    assert len(database.read(project, SCHEMA)[GRAPHS][0].graph.actions) == 17
    monkeypatch.setattr(building, "link", None)  # which could not be sent to the worker
    with live(project=project) as hands:
        until(hands, lambda: guide_of(hands).guided)
        assert sequence(hands) == ["jump left"] and not notices(hands)


def test_undo_puts_the_character_back_and_repeats_are_steps(mouse):
    authoring(mouse)
    before = ensemble(mouse).body.stance
    mouse.click("action:turn around")
    mouse.wait(2.5)
    mouse.click("undo")
    assert ensemble(mouse).body.stance == pytest.approx(before, abs=0.01)
    mouse.click("action:step back")
    mouse.click("repeat")
    mouse.wait(3.2)
    assert sequence(mouse) == ["step back"] * 3


@pytest.mark.parametrize("on_canvas", [False, True])
def test_it_plays_on_reopening_and_is_exported(mouse, tmp_path, on_canvas):
    mouse.use("guide")
    if on_canvas:
        mouse.click("to-canvas")
    reopen(mouse, tmp_path / "again.vrcanvas")
    assert mouse.seat.tab == "clips"
    actions, highest = set(), 0.0
    for _ in range(235):
        mouse.frame()
        actions.add(playing(mouse))
        highest = max(highest, mouse.seen.joints_of(mouse.seat.performer)[:, 2].max())
    assert len(actions - {None}) > 2
    clip = exported_stage(mouse, tmp_path)
    places = clip.world_positions()
    assert clip.duration == pytest.approx(8) and np.ptp(places, axis=0).max() > 0.5
    assert places[..., 2].max() == pytest.approx(highest, abs=0.03)  # the same seeded actions


def test_a_second_seat_guides_its_own_performer_and_adds_nothing_to_the_sequence(mouse):
    (other,) = mouse.seen.performers
    mouse.click("add-performer")
    authoring(mouse)
    mouse.click("action:step back")
    guest = second_seat(mouse)
    guest.seat.choose(other)
    guest.use("guide")
    guest.wait(2.2)
    pinch(mouse, "right leg")
    guest.click("action:jump left")
    guest.click("guide:path")
    assert playing(guest) == "jump left" and playing(mouse) is None
    draw_out(mouse, [KICK])
    let_go(mouse)
    assert sequence(mouse) == ["step back", "right kick front"]
