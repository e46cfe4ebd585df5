import math

import numpy as np
import pytest
from PIL import Image

from tests.support import needs
from tests.support.driven import (
    animal_stance,
    exported_stage,
    floor_place,
    gait_library,
    herd_traits,
    is_lit,
    readout,
    reopen,
    second_seat,
    seen_joint,
    skeleton_of,
    tints,
)
from tests.support.studios import document, live, names, notices, one_step, started, until
from tools.make_examples import EXAMPLES
from tools.riding import gait_of, rein
from vrcanvas import load, settings
from vrcanvas.app import pictures
from vrcanvas.cli.main import main
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.records import PROPS
from vrcanvas.engine.scenery import Ground
from vrcanvas.instruments.gait.parameters import AGE, GAIT, HEAVINESS, PACE, STEER
from vrcanvas.instruments.gait.records import DESIGNS, PATHS, SHAPES
from vrcanvas.instruments.gait.shape import POINTS, PRESETS


def riding(hands):
    hands.use("gait")
    until(hands, lambda: gait_of(hands).can_keep)


def test_the_example_goes_from_a_walk_to_a_gallop_round_a_curve(tmp_path):
    assert main(["replay", str(EXAMPLES / "gait.input"), "-o", str(tmp_path / "out.bvh")]) == 0
    clip = load(tmp_path / "out.bvh")
    speeds = np.linalg.norm(np.diff(clip.root[::60, :2], axis=0), axis=1)
    headings = np.unwrap([clip.stance(frame).heading for frame in range(clip.frames)])
    assert speeds[0] < 2 and speeds[-1] > 7 and headings[-1] - headings[0] > math.pi / 2
    toe = clip.world_positions()[::2, clip.skeleton.names.index("LeftHindToe")]
    down = (toe[1:, 2] < 0.002) & (toe[:-1, 2] < 0.002)
    assert abs(toe[:, 2].min()) < 0.002  # read back, it stands on the floor
    assert (
        np.median(np.linalg.norm(np.diff(toe, axis=0), axis=1)[down]) * 30 < 0.02
    )  # as played, at 30 Hz


@pytest.mark.parametrize("file", [None, "Quaternius_Husky.glb"])
def test_two_hands_and_their_sticks_drive_it(file, tmp_path):
    ray = started("ray", tmp_path, [needs.shared() / "data" / "gltf" / file] if file else [])
    riding(ray)
    ray.click("reins")
    board, heading = ray.around.main_panel.placement, ray.seen.marks[ray.seat.performer].heading
    rein(ray, "left", [((0.1, 0, -0.1), 0.5)])
    rein(ray, "right", [((0.1, 0.1, 0), 0.5), ((0, 0, 0), 1.0)])
    assert [ray.value(parameter) for parameter in (HEAVINESS, AGE, PACE, STEER)] == pytest.approx(
        [25, -25, 1.5, 0], rel=0.08
    )
    assert animal_stance(ray).heading - heading < -0.3 and ray.around.main_panel.placement == board
    ray.held["right"] = {"stick": (-1.0, -1.0)}
    ray.wait(1)
    assert (ray.value(STEER), ray.value(PACE)) == pytest.approx((-1, 0.8), abs=0.06)


@pytest.mark.parametrize("gait", [0, 10, 20])
def test_a_herd_that_nobody_steers_goes_round_the_other_performers(mouse, gait):
    (bystander,) = mouse.seen.performers
    mouse.click("add-performer")
    riding(mouse)
    mouse.click("add-herd")
    mouse.workspace.set_value(GAIT, gait)
    herd = [key for key in mouse.seen.performers if key != bystander]

    def from_the_bystander(seconds):
        mouse.wait(seconds)
        return [floor_place(mouse, key) - floor_place(mouse, bystander) for key in herd]

    # The leader's mark is 0.9 m from them, and faces past them: it comes no nearer than that line.
    leader = mouse.seen.marks[mouse.seat.performer]
    passing = abs(leader.inverse().then(mouse.seen.marks[bystander]).x)
    setting_off = [from_the_bystander(0.1) for _ in range(12)]
    assert np.abs(setting_off).min() > passing - 0.05
    ways = [from_the_bystander(0.2) for _ in range(150)]
    assert 1.0 < np.abs(ways).min() < np.abs(ways).max() < 10  # a flank is 0.35 m from a pelvis
    assert np.ptp(np.unwrap(np.angle(ways), axis=0), axis=0).min() > math.tau


def test_it_follows_a_path_up_a_slope_and_stops(mouse):
    mouse.tab("stage")
    mouse.click("slope")
    riding(mouse)
    mouse.click("page:shape")
    mouse.click("shape:dog")
    mouse.click("path")
    mouse.wait(2)
    start = np.array(animal_stance(mouse)[:2])
    line = np.vstack(
        [
            np.linspace(start + np.array([0.3, -0.3]), (0.2, -1.0), 8),
            np.linspace((0, -0.2), (0, 3.2), 12),
        ]
    )
    mouse.carry([mouse.around.floor.outward((x, y, 0.0)) for x, y in line.tolist()])
    mouse.wait(16)
    ground = Ground(mouse.document[PROPS].values())
    toes = [seen_joint(mouse, name) for name in POINTS if "Toe" in name]
    assert math.dist(animal_stance(mouse)[:2], line[-1]) < 0.35
    assert all(z > 0.35 and abs(z - ground.height(x, y)) < 0.015 for x, y, z in toes)


def test_a_cycle_is_kept_and_reopened(mouse):
    riding(mouse)
    mouse.enter("/gait/gait:value", "10")
    mouse.click("page:shape")
    mouse.click("shape:tiger")
    with one_step(mouse):
        mouse.click("keep")
    clip = mouse.workspace.last_made
    assert names(mouse)[-1] == "tiger trot" and clip.loops and clip.fps == 60
    mouse.slide("/gait/gait", 0)
    mouse.click("shape:bear")
    mouse.click("reopen")
    mouse.click(f"pick:{max(document(mouse)[DESIGNS])}")
    mouse.wait(0.2)
    assert mouse.value(GAIT) == 10 and readout(mouse)[0].endswith("tiger")
    mouse.enter("/gait/age:value", "35")
    mouse.enter("/gait/weight:value", "-20")
    mouse.click("keep")
    assert names(mouse)[-1] == "old tiger trot"


def shape_points(hands):
    return hands.document[SHAPES][hands.seat.performer].points


def bead(hands, name):
    wire = next(wire for wire in hands.overlay.wires if wire.tint == "handle")
    return wire.frame, wire.points[POINTS.index(name)]


def drag_bead(hands, name, by):
    frame, at = bead(hands, name)
    hands.carry([frame.outward(tuple(at + np.multiply(by, share))) for share in (0, 0.5, 1)])


@pytest.mark.parametrize("style", ["mouse", "ray", "touch"])
def test_joints_are_dragged_alone_or_together_and_mirrored(style, tmp_path):
    hands = started(style, tmp_path)
    hands.by_nib = style == "touch"
    riding(hands)
    hands.click("page:shape")
    hands.click("edit-shape")
    hands.wait(1.5)
    for name in ("Head", "Nose"):
        drag_bead(hands, name, (0, 0, 0))
    with one_step(hands):
        drag_bead(hands, "Nose", (0, 0, 0.3))
    moved = shape_points(hands) - PRESETS["horse"].points
    assert [POINTS[i] for i in np.flatnonzero(moved.any(axis=1))] == ["Head", "Nose"]
    assert moved[POINTS.index("Head")] == pytest.approx((0, 0, 0.3), abs=0.05)
    hands.click("both-sides")
    drag_bead(hands, "RightHindFoot", (0, 0.15, 0))
    hocks = [POINTS.index(f"{side}HindFoot") for side in ("Left", "Right")]
    assert np.ptp(shape_points(hands)[hocks, 1]) > 0.1
    hands.click("mirror:Right")
    assert np.ptp(shape_points(hands)[hocks, 1]) == 0


def test_shapes_and_samples_last_between_projects(tmp_path, data):
    with live(project=tmp_path / "a.vrcanvas") as hands:
        riding(hands)
        hands.click("page:shape")
        hands.click("save-shape")
        hands.type("Rosie")
        hands.key("enter")
        hands.click("samples")
        hands.click("add-file")
        hands.type(str(data / "dog" / "dog_quad_walkrun_005.bvh"))
        hands.key("enter")
        assert "walk, 5 strides, error" in notices(hands)
        hands.click("extreme:old walk")
        hands.click("sample:dog_quad_walkrun_005")
        hands.click("sample:dog walk")
    with live(project=tmp_path / "b.vrcanvas") as hands:
        riding(hands)
        assert gait_library(hands).picked("old walk") == ["dog_quad_walkrun_005", "dog walk"]
        hands.click("page:shape")
        hands.click("load-shape")
        hands.click("pick:Rosie")
        hands.click("delete-shape")
        assert not gait_library(hands).shapes and "Deleted the saved shape Rosie" in notices(hands)
        hands.click("samples")
        hands.double_click("delete:dog_quad_walkrun_005")
        hands.wait(1)
        assert gait_library(hands).samples
        hands.click("delete:dog_quad_walkrun_005")
        assert not gait_library(hands).samples and "Deleted the sample dog_quad" in notices(hands)


def test_a_picture_stands_behind_the_rig_and_lights_replace_the_skin(mouse, tmp_path):
    def picture():
        return pictures.of_studio(mouse.studio, settings.read(), (640, 360)).astype(int)

    def centre(channel):
        others = np.delete(image := picture(), channel, axis=2).max(axis=2)
        return np.nonzero((image[..., channel] > 240) & (others < 10))[1].mean()

    riding(mouse)
    Image.fromarray(
        np.repeat([[(255, 0, 0), (0, 255, 0)]], 40, axis=1).repeat(60, axis=0).astype("u1")
    ).save(tmp_path / "a.png")
    (tmp_path / "b.png").write_text("not a picture")
    mouse.click("page:shape")
    for name in ("b.png", "a.png"):
        mouse.click("picture")
        mouse.type(name)
        mouse.key("enter")
    assert "b.png: cannot read it (it is not a picture)" in " ".join(mouse.player.problems)
    assert centre(0) < centre(1)
    mouse.click("/gait/picture-mirror")
    assert centre(0) > centre(1)
    mouse.click("edit-shape")
    mouse.click("page:view")
    mouse.click("/gait/view:lights")
    mouse.click("region:tail")
    overlay = mouse.overlay
    assert len(overlay.wires) == 6 and not any(wire.joined for wire in overlay.wires)
    assert mouse.seat.performer in overlay.hidden and not mouse.seen.offstage


def test_a_herd_keeps_together_through_a_turn(mouse):
    riding(mouse)
    with one_step(mouse):
        mouse.click("add-herd")
    mouse.slide("/gait/gait", 0.5)
    mouse.slide("/gait/steer", 0.6)
    mouse.wait(12)
    places = np.array([mouse.seen.place_of(key)[:2] for key in mouse.seen.performers])
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    assert len(places) == 5 and gaps.max() < 7 and gaps[gaps > 0].min() > 0.6
    assert len(set(herd_traits(mouse))) == 5


def test_it_plays_on_the_fox_and_a_puppeteer_plays_the_head_on_top(tmp_path, data):
    hands = started("ray", tmp_path, [data / "gltf" / "Fox.glb"])
    riding(hands)
    assert "b_Head_05" in skeleton_of(hands).names
    hands.use("shot")
    for source in ("stage", "puppet:Head"):
        hands.click("add-track")
        hands.click(f"pick:{source}")
    start = seen_joint(hands, "b_Hip_01")

    def nod(pitch):
        hands.head = Placement((0.0, 0.0, 1.6), space.about(space.RIGHT, pitch))
        hands.held["right"] = {"squeeze": 1.0}
        hands.wait(0.6)
        pose, _ = hands.seen.pose_of(hands.seat.performer)
        return pose.rotations[skeleton_of(hands).names.index("b_Head_05")]

    hands.target = None
    assert abs(nod(0.0) @ nod(0.9)) < math.cos(0.15)
    assert math.dist(seen_joint(hands, "b_Hip_01"), start) > 0.8


def draw_path(hands):
    """Ahead of it, and bending to its left. Returns the end, as x + yj."""
    hands.click("path")
    hands.wait(2)
    ahead, metres = (
        np.exp(1j * (animal_stance(hands).heading - math.pi / 2)),
        np.linspace(0.3, 3.5, 14),
    )
    line = floor_place(hands) + ahead * (metres + 0.08j * metres**2)
    hands.carry([hands.around.floor.outward((at.real, at.imag, 0.0)) for at in line.tolist()])
    return complex(*hands.document[PATHS][hands.seat.performer].points[-1])


def speed(hands, performer=None):
    before = floor_place(hands, performer)
    hands.wait(1)
    return abs(floor_place(hands, performer) - before)


def test_a_path_is_undone_and_left(mouse):
    riding(mouse)
    with one_step(mouse):
        end = draw_path(mouse)
    mouse.wait(6)
    assert abs(floor_place(mouse) - end) < 0.35 and speed(mouse) < 0.02
    mouse.click("page:shape")
    for _ in range(2):  # shaping it does not take it off its path
        mouse.click("edit-shape")
    assert is_lit(mouse, "path") and "guide" in tints(mouse)
    for button in ("path", "reins"):
        mouse.click(button)
        assert "Deleted the path" in notices(mouse)
        mouse.wait(1)
        assert not mouse.document[PATHS] and not is_lit(mouse, "path")
        assert "guide" not in tints(mouse) and speed(mouse) > 0.8
        mouse.click("undo")
        assert is_lit(mouse, "path") and "guide" in tints(mouse)


def test_it_follows_its_path_on_reopening_and_in_an_export(mouse, tmp_path):
    riding(mouse)
    end = draw_path(mouse)
    reopen(mouse, tmp_path / "again.vrcanvas")
    assert mouse.seat.tab == "clips" and abs(floor_place(mouse) - end) > 2
    mouse.wait(8)
    assert abs(floor_place(mouse) - end) < 0.35
    clip = exported_stage(mouse, tmp_path)
    hips = clip.world_positions()[-1, clip.skeleton.names.index("Hips")]
    assert abs(complex(*hips[:2]) - end) < 0.35


def test_a_herd_keeps_to_its_path_whichever_animal_is_chosen(mouse):
    riding(mouse)
    mouse.click("add-herd")
    leader, end = mouse.seat.performer, draw_path(mouse)
    mouse.click("next-performer")
    mouse.wait(7)
    assert abs(floor_place(mouse, leader) - end) < 0.35 and is_lit(mouse, "path")
    mouse.click("path")
    assert not mouse.document[PATHS]


def test_a_second_seats_tools_do_not_stop_the_first_seats_animal(mouse):
    riding(mouse)
    mouse.click("add-herd")
    mouse.click("reins")
    guest = second_seat(mouse)
    guest.seat.choose(mouse.seen.performers[-1])
    guest.tab("gait")
    guest.click("page:shape")
    guest.click("edit-shape")
    guest.wait(1)
    assert speed(guest) < 0.01 and speed(mouse) > 0.8
    assert len(guest.overlay.hidden) == 4 and not mouse.overlay.hidden
    guest.click("path")
    guest.wait(1)
    assert speed(mouse) > 0.8 and is_lit(mouse, "reins") and not is_lit(mouse, "path")
