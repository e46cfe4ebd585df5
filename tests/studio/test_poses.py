"""Poses, keys, layers, trails and regions, on the sheet and in the room."""

import math

import numpy as np
import pytest

import vrcanvas
from tests.support import studios
from tests.support.bvh import TEXT
from tests.support.canvases import motion, points_seen, poses_in, viewport
from tests.support.studios import (
    BUILT_IN,
    line,
    names,
    notices,
    one_step,
    played,
    select,
    shown,
)
from tools.scripted import loop, on_sheet, pull_pose, wavy
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import TIP
from vrcanvas.engine.operations import delete_clip
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, REGIONS
from vrcanvas.motion.handles import handles
from vrcanvas.motion.stance import Stance


def upright(clip, frame=0):
    """A frame's points, wherever on the floor it stands and whichever way it faces."""
    points = clip[[frame]].standing_at(Stance()).points()[0]
    return points - points[0]


def on_stage(hands, name):
    point = points_seen(hands)[shown(hands).act.clip.skeleton.names.index(name)]
    return np.array(hands.around.floor.outward(tuple(point)))


def line_through(start, end, steps=8):
    return [tuple(point) for point in np.linspace(start, end, steps).tolist()]


def test_a_pose_dropped_on_a_curve_is_a_key_with_an_adjustable_falloff(hands, clips):
    walk, jump = hands.draw("walk", line(0.35)), hands.draw("jump", line(0.8))
    hands.click("pose")
    with one_step(hands):
        key = pull_pose(hands, jump, 0.27, on_sheet(0.8, 0.6))
    figure = hands.document[FIGURES][key]
    assert viewport(hands).to_sheet(figure.at) == pytest.approx(on_sheet(0.8, 0.6), abs=6)
    source = int(figure.act.clip.name.split()[1]) - 1
    assert source == pytest.approx(44, abs=3)
    with one_step(hands):
        hands.drag(wavy(on_sheet(0.8, 0.6), hands.on_curve(walk, 0.5), 0))
    for _ in range(2):
        pin = hands.document[FIGURES][key].pin
        clip = motion(hands)
        frame = round(pin.share * 198)
        assert np.abs(upright(clip, frame) - upright(clips["jump"], source)).max() < 1e-3
        changed = np.flatnonzero((clip.rotations != clips["walk"].rotations).any(axis=(1, 2)))
        assert np.abs(changed - frame).max() == pytest.approx(pin.falloff * 60 - 1)
        hands.slide("falloff", 0.4)
    assert pin.falloff > 1
    x, y = hands.on_curve(walk, pin.share)
    hands.drag(wavy((x, y - 62), on_sheet(0.8, 0.3), 0))
    assert np.array_equal(played(hands, walk).rotations, clips["walk"].rotations)


def test_keys_follow_their_frames_through_cuts_and_reversals(mouse):
    walk, wave = mouse.draw("walk", line(0.35)), mouse.draw("wave", line(0.8))
    mouse.click("pose")
    key = pull_pose(mouse, wave, 0.5, mouse.on_curve(walk, 0.8))
    mouse.click("cut")
    mouse.tap(mouse.on_curve(walk, 0.4))
    tail = mouse.document[FIGURES][key].pin.curve
    select(mouse, tail)
    mouse.click("reversed")
    mouse.click("mirrored")
    figure, clip = mouse.document[FIGURES][key], played(mouse, tail)
    assert tail != walk and figure.pin.share == pytest.approx(1 / 3, abs=0.02)
    posed = upright(clip, round(figure.pin.share * (clip.frames - 1)))
    assert posed[clip.skeleton.names.index("LeftHand"), 2] > 0.6


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_posing_on_stage_by_ik_and_putting_it_on_the_canvas(tmp_path, style):
    hands = studios.started(style, tmp_path)
    hands.tab("stage")
    hands.click("room:body")
    order = [handle.name for handle in handles(shown(hands).act.clip.skeleton)]
    start, head = hands.wire_point(0, order.index("left foot")), on_stage(hands, "Head")
    with one_step(hands):
        hands.carry(line_through(start, np.add(start, (0, 0, 0.35))))
    assert on_stage(hands, "LeftFoot")[2] == pytest.approx(start[2] + 0.35, abs=0.05)
    assert np.allclose(on_stage(hands, "Head"), head, atol=1e-4)
    feet, root = on_stage(hands, "RightFoot"), hands.wire_point(0, 0)
    hands.carry(line_through(root, np.add(root, (0, 0, -0.25))))
    assert np.allclose(on_stage(hands, "RightFoot"), feet, atol=1e-3)
    assert on_stage(hands, "Head")[2] == pytest.approx(head[2] - 0.25, abs=0.04)
    posed = shown(hands).act.clip
    with one_step(hands):
        hands.click("to-canvas")
    (figure,) = hands.document[FIGURES].values()
    assert figure.act.clip is posed and len(figure.at) == 2


def test_a_hand_in_reach_carries_a_joint_in_all_three_dimensions(ray):
    ray.click("tabletop")
    ray.tab("stage")
    ray.click("room:body")
    order = [handle.name for handle in handles(shown(ray).act.clip.skeleton)]
    start, turn = ray.wire_point(0, order.index("right hand")), space.looking((1, 0.2, -0.6))
    for offset, trigger in ((0, 0.0), (0, 1.0), (1, 1.0), (1, 0.0)):
        nib = np.add(start, np.multiply((-0.012, -0.02, 0.045), offset))
        aim = Placement(space.add(tuple(nib), space.rotate(turn, space.FORWARD), -TIP), turn)
        ray.held["right"] = {"aim": aim, "trigger": trigger}
        ray.wait(0.2)  # a press goes where the hand was a moment before
    assert np.allclose(on_stage(ray, "RightHand"), nib, atol=1e-4)


def test_onion_skins_are_the_moments_before_and_after(hands):
    hands.choose("walk")
    hands.tab("stage")
    hands.click("/stage/onion-skins")
    hands.wait(0.5)
    ghosts = hands.overlay.onion_skins
    away = (ghosts.poses.roots - hands.seen.poses.roots)[:, :2]
    steps = np.array([-3, 3, -2, 2, -1, 1])  # of 0.15 s, at 1.2 m/s
    assert away @ away[1] / np.linalg.norm(away[1]) == pytest.approx(steps * 0.15 * 1.2, abs=0.02)
    assert np.linalg.norm(away, axis=1) == pytest.approx(np.abs(steps) * 0.15 * 1.2, abs=0.02)
    hands.click("/stage/onion-skins")
    assert hands.overlay.onion_skins is None


def with_trail(tmp_path, style, joint, action):
    hands = studios.started(style, tmp_path)
    curve = hands.draw("walk", line())
    select(hands, curve, "stage")
    for button in ("room:trail", f"trail:{joint}", f"trail:{action}"):
        hands.click(button)
    hands.wait(3)
    return hands, curve


def track(clip, joint):
    (handle,) = (handle for handle in handles(clip.skeleton) if handle.name == joint)
    return clip.points()[:, handle.point]


@pytest.mark.parametrize("style", ["mouse", "ray"])
@pytest.mark.parametrize(
    ("joint", "rise"), [("right hand", 0.3), ("left foot", 0.25), ("root", -0.2), ("head", -0.15)]
)
def test_bending_a_trail_moves_its_joint_softly(tmp_path, clips, style, joint, rise):
    hands, curve = with_trail(tmp_path, style, joint, "bend")
    start = hands.wire_point(0, 118)
    with one_step(hands):
        hands.carry(line_through(start, np.add(start, (0, 0, rise))))
    change = track(played(hands, curve), joint) - track(clips["walk"], joint)
    moved = np.flatnonzero(np.abs(change).max(axis=1) > 1e-5)
    assert change[np.abs(change[:, 2]).argmax(), 2] == pytest.approx(rise, abs=0.06)
    assert len(moved) < 60 and abs(moved.mean() - 118) < 12
    if joint == "root":
        assert np.allclose(
            track(played(hands, curve), "left foot")[:, 2],
            track(clips["walk"], "left foot")[:, 2],
            atol=2e-3,
        )


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_redrawing_a_stretch_of_a_trail_in_the_air(tmp_path, clips, style):
    hands, curve = with_trail(tmp_path, style, "right hand", "redraw")
    arch = np.linspace(hands.wire_point(0, 70), hands.wire_point(0, 140), 25)
    arch[:, 2] += 0.45 * np.sin(np.linspace(0, np.pi, 25))
    hands.carry([tuple(point) for point in arch.tolist()])
    change = track(played(hands, curve), "right hand") - track(clips["walk"], "right hand")
    shake = hands.miss_at(arch[12])  # the top of the arch is wherever the ray was
    assert change[:, 2].max() == pytest.approx(0.45, abs=math.hypot(0.12, shake))
    assert np.abs(change[:60]).max() < 1e-5 and np.abs(change[152:]).max() < 1e-5


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_sliding_a_bead_changes_when_but_not_where(tmp_path, clips, style):
    hands, curve = with_trail(tmp_path, style, "root", "beads")
    hands.carry([hands.wire_point(0, frame) for frame in (*range(96, 107), *[106] * 5)])
    before, after = clips["walk"].root, played(hands, curve).root
    assert np.linalg.norm(before - after[96], axis=1).argmin() == pytest.approx(106, abs=2)
    assert len(after) == len(before) and np.array_equal(after[:60], before[:60])
    assert np.linalg.norm(after[:, None] - before, axis=2).min(axis=1).max() < 0.011


def test_a_layer_whose_clip_is_deleted_in_mid_stroke_is_not_drawn(mouse):
    walk = mouse.draw("walk", line())
    mouse.choose("wave")
    mouse.click("layer")
    stroke = wavy(mouse.on_curve(walk, 0.2), on_sheet(0.6, 0.7))
    mouse.point(stroke[0])
    mouse.press()
    mouse.glide(stroke)
    delete_clip(mouse.scene, mouse.document.state["brush"])
    mouse.release()
    assert list(mouse.document[CURVES]) == [walk]


def test_a_wave_layered_on_a_walk(hands, clips):
    walk, joints = hands.draw("walk", line()), clips["walk"].skeleton.names
    hands.choose("wave")
    hands.click("layer")
    hands.click("part:right arm")
    with one_step(hands):
        hands.drag(wavy(hands.on_curve(walk, 0.2), on_sheet(0.6, 0.7)))
    layer = max(hands.document[CURVES])
    clip = motion(hands)
    start, arm = round(hands.document[CURVES][layer].layer.share * 198), joints.index("RightArm")
    assert np.allclose(clip.rotations[start + 80, arm], clips["wave"].rotations[80, arm], atol=1e-5)
    assert np.array_equal(clip.rotations[:, 14:], clips["walk"].rotations[:, 14:])
    assert np.allclose(played(hands, layer).rotations[80], clip.rotations[start + 80])
    with one_step(hands):
        hands.click("part:head")
    assert np.array_equal(played(hands, walk).rotations[:, arm], clips["walk"].rotations[:, arm])
    hands.click("move")
    (x, y), began = hands.on_curve(layer, 0.7), hands.on_curve(layer, 0)
    hands.drag(wavy((x, y), (x + 80, y), 0))
    # The walk was drawn by a shaking hand, so the spot that is nearest has to be looked for.
    gaps = np.array(hands.along(walk, 0, 1, 200)) - (began[0] + 80, began[1])
    nearest = np.linalg.norm(gaps, axis=1).argmin() / 200
    share = hands.document[CURVES][layer].layer.share
    hands.drag(wavy(hands.on_curve(walk, 0.25), on_sheet(0.4, 0.1), 0))
    assert share == pytest.approx(nearest, abs=0.05) and share > 0.35
    assert hands.on_curve(layer, 0) == pytest.approx(hands.on_curve(walk, share))


SPOTS = [on_sheet(0.62, 0.78), on_sheet(0.75, 0.4), on_sheet(0.88, 0.78)]


def with_region(hands):
    jump = hands.draw("jump", line())
    hands.click("pose")
    keys = [
        pull_pose(hands, jump, s, spot) for s, spot in zip((0.27, 0.45, 0.9), SPOTS, strict=True)
    ]
    hands.click("region")
    with one_step(hands):
        hands.drag(loop(on_sheet(0.75, 0.63), 160, 165))
    return [hands.document[FIGURES][key] for key in keys]


@pytest.mark.parametrize("method", ["inverse distance", "radial basis"])
def test_a_region_meets_each_pose_and_a_tap_makes_another(mouse, method):
    figures = with_region(mouse)
    mouse.click("region")
    mouse.tab("clips")
    mouse.click(f"method:{method}")
    for figure, spot in zip(figures, SPOTS, strict=True):
        mouse.point(spot)
        assert np.allclose(shown(mouse).act.clip.points(), figure.act.clip.points(), atol=1e-4)
    mouse.point(on_sheet(0.75, 0.7))
    blend = shown(mouse).act.clip
    with one_step(mouse):
        mouse.tap(on_sheet(0.75, 0.7))
    assert np.allclose(
        mouse.document[FIGURES][max(mouse.document[FIGURES])].act.clip.points(), blend.points()
    )
    heights = [figure.act.clip.root[0, 2] for figure in figures]
    assert min(heights) + 0.1 < blend.root[0, 2] < max(heights) - 0.1


def test_a_higher_power_keeps_closer_to_the_nearest_pose(mouse):
    crouch, near = with_region(mouse)[0].act.clip, on_sheet(0.69, 0.7)
    mouse.tab("clips")
    errors = []
    for share in (0.0, 0.9):
        mouse.slide("power", share)
        mouse.point(near)
        errors.append(abs(shown(mouse).act.clip.root[0, 2] - crouch.root[0, 2]))
    assert errors[1] < errors[0] / 10


def test_a_drag_records_its_own_timing_at_an_even_rate(hands):
    figures = with_region(hands)
    hands.point(SPOTS[0])
    hands.press()
    began = hands.time
    hands.glide(wavy(SPOTS[0], SPOTS[1], 0, 8))
    top = hands.time - began
    hands.time += 0.2  # a slow frame
    hands.glide(wavy(SPOTS[1], SPOTS[2], 0, 45)[4:])
    hands.release()
    duration = hands.time - began
    hands.settle()
    clip = hands.workspace.last_made
    assert names(hands)[-1] == "jump blend" and clip.fps == 60
    assert clip.duration == pytest.approx(duration, abs=1 / 120)
    for frame, figure in zip((0, round(top * 60), -1), figures, strict=True):
        assert np.allclose(clip.points()[frame], figure.act.clip.points()[0], atol=0.01)


def test_a_region_moves_with_its_poses(hands):
    with_region(hands)
    hands.click("move")
    x, y = on_sheet(0.75, 0.63)
    with one_step(hands):
        hands.drag(wavy((x - 160, y), (x - 260, y), 0))
    (region,) = hands.document[REGIONS]
    assert len(poses_in(hands, region)) == 3


def test_empty_flat_and_tangled_regions(hands):
    hands.click("region")
    hands.drag(wavy(on_sheet(0.1, 0.1), on_sheet(0.8, 0.1), 0))
    assert not hands.document[REGIONS] and "encloses nothing" in notices(hands)
    corners = [on_sheet(*at) for at in ((0.2, 0.3), (0.8, 0.8), (0.8, 0.3), (0.2, 0.8))]
    hands.drag(corners)
    for across in (0.25, 0.75):
        hands.drag(wavy(on_sheet(across, 0.5), on_sheet(across, 0.6), 0))
    assert len(hands.document[REGIONS]) == 1 and "no poses yet" in notices(hands)
    assert len(names(hands)) == BUILT_IN


def test_other_hierarchies_are_refused_by_name(tmp_path, clips):
    (tmp_path / "stick.bvh").write_text(TEXT)
    vrcanvas.save(clips["walk"], tmp_path / "walk.bvh")
    hands = studios.started("mouse", tmp_path, [tmp_path])
    walk, stick = hands.draw("walk", line(0.3)), hands.draw("stick", line(0.8))
    hands.click("pose")
    key = pull_pose(hands, stick, 0.4, hands.on_curve(walk, 0.5))
    assert hands.document[FIGURES][key].pin is None and "walk and stick" in notices(hands)
    pull_pose(hands, walk, 0.2, SPOTS[0])
    pull_pose(hands, stick, 0.9, SPOTS[2])
    hands.click("region")
    hands.drag(loop(on_sheet(0.75, 0.63), 160, 165))
    hands.point(SPOTS[2])
    assert shown(hands).act.clip.skeleton.names == clips["walk"].skeleton.names
    assert "walk 41 and stick" in notices(hands) or "walk 40 and stick" in notices(hands)
    hands.choose("stick")
    hands.click("layer")
    for curve, why in ((walk, "cannot mix walk and stick:"), (stick, "no arms and legs")):
        hands.drag(wavy(hands.on_curve(curve, 0.8), on_sheet(0.5, 0.55)))
        assert why in notices(hands) and len(hands.document[CURVES]) == 2


def test_a_ray_stops_at_a_hung_pose_though_a_panel_is_behind_it(ray):
    ray.tab("stage")
    ray.click("room:space")
    for _ in range(6):
        ray.click("hang")
    places = [ray.around.space.outward(figure.at) for figure in ray.document[FIGURES].values()]
    assert len(places) == 6
    for place in places:
        ray.point_at(place)
        assert "hang this blend" in ray.seat.hint


@pytest.mark.parametrize("style", ["mouse", "ray", "nib"])
def test_poses_hung_in_the_room_are_blended_by_a_hand_among_them(tmp_path, style):
    hands = studios.started("mouse" if style == "mouse" else "ray", tmp_path)
    jump = hands.draw("jump", line())
    hands.click("play")
    hands.tab("stage")
    hands.click("room:space")
    for share in (0.27, 0.45, 0.8):
        hands.tap(hands.on_curve(jump, share))
        with one_step(hands):
            hands.click("hang")
    figures = list(hands.document[FIGURES].values())
    path = [hands.around.space.outward(figure.at) for figure in figures]
    path = line_through(path[0], path[1], 15) + line_through(path[1], path[2], 15)
    if style == "nib":
        for index, point in enumerate([path[0], *path, path[-1]]):
            aim = Placement(space.add(point, space.FORWARD, -TIP))
            hands.held["right"] = {"aim": aim, "trigger": float(0 < index <= len(path))}
            hands.frame()
        hands.held["right"] = {}
        hands.settle()
    else:
        hands.make_ideal("each frame of the clip is compared with a pose, to 5 mm")
        hands.carry(path)
    clip = hands.workspace.last_made
    assert clip.name == "jump blend" and clip.duration == pytest.approx(1, abs=0.07)
    for frame, figure in zip((0, 29, -1), figures, strict=True):
        assert np.allclose(clip.points()[frame], figure.act.clip.points()[0], atol=0.005)

    with one_step(hands):
        hands.carry([hands.around.space.outward((0.0, 0.0, 0.02))])
    hands.click("arrange")
    higher = np.add(path[-1], (0, 0, 0.1 * hands.around.space.scale))
    hand = hands.controls().right.aim.position
    with one_step(hands):
        hands.carry(line_through(path[-1], higher))
    expected = hand + (higher - hand) * math.dist(path[-1], hand) / math.dist(higher, hand)
    moved = list(hands.document[FIGURES].values())[2]
    assert hands.around.space.outward(moved.at) == pytest.approx(expected, abs=0.01)


def error_at_key(hands, key):
    """The least that any frame of the selection differs from a key."""
    clip = motion(hands)
    pose = hands.document[FIGURES][key].act.clip
    return min(np.abs(upright(clip, frame) - upright(pose)).max() for frame in range(clip.frames))


@pytest.mark.parametrize(("which", "share"), [(0, 0.85), (0, 0.99), (1, 0.01), (1, 0.1)])
def test_a_key_near_a_join_is_still_met(mouse, which, share):
    curves, jump = studios.joined(mouse, "walk", "turn"), mouse.draw("jump", line(0.85))
    mouse.click("pose")
    key = pull_pose(mouse, jump, 0.27, mouse.on_curve(curves[which], share))
    mouse.click("draw")
    mouse.drag(mouse.along(curves[0], 0.3, 1) + mouse.along(curves[1], 0, 0.7))
    assert (
        mouse.document[FIGURES][key].pin.curve == curves[which] and error_at_key(mouse, key) < 1e-3
    )


def with_key_and_layer(mouse, looped=False):
    walk = mouse.draw("turn", wavy(on_sheet(0.08, 0.35), on_sheet(0.92, 0.35), 10))
    jump = mouse.draw("jump", line(0.9))
    if looped:
        select(mouse, walk)
        mouse.click("looped")
    mouse.click("pose")
    key = pull_pose(mouse, jump, 0.27, mouse.on_curve(walk, 0.97 if looped else 0.5))
    mouse.choose("wave")
    mouse.click("layer")
    mouse.click("part:right arm")
    mouse.drag(wavy(mouse.on_curve(walk, 0.7 if looped else 0.1), on_sheet(0.6, 0.7)))
    return walk, key, motion(mouse)


@pytest.mark.parametrize("looped", [False, True])
def test_a_cut_through_a_key_and_a_layer_changes_nothing(mouse, looped):
    walk, _, whole = with_key_and_layer(mouse, looped)
    mouse.click("cut")
    mouse.tap(mouse.on_curve(walk, 0.8 if looped else 0.55))
    mouse.click("draw")
    mouse.drag(mouse.along(walk, 0, 1) + mouse.along(max(mouse.document[CURVES]), 0, 1))
    halves = motion(mouse)
    assert np.allclose(halves.points(), whole.points(), atol=1e-3) and halves.loops == looped


def test_keys_and_layers_reach_round_the_seam_of_a_loop(mouse):
    _, _, clip = with_key_and_layer(mouse, looped=True)
    assert clip.loops and np.allclose(upright(clip, 0), upright(clip, -1), atol=1e-4)
    assert upright(clip, 20)[clip.skeleton.names.index("RightHand"), 2] > 0.5


def test_a_reversed_curve_keeps_its_layer_over_the_same_frames(mouse):
    walk, _, _ = with_key_and_layer(mouse)
    select(mouse, walk)
    mouse.click("reversed")
    (layer,) = (curve.layer for curve in mouse.document[CURVES].values() if curve.layer)
    assert layer.share == pytest.approx(0.9 - 3.6 / 4.4, abs=0.01)
