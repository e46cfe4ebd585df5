import math

import numpy as np
import pytest
from PIL import Image

from tests.support.studios import document, live, names, notices, one_step, started, until
from tools.make_examples import EXAMPLES
from tools.riding import gait_of, rein
from vrcanvas import load, settings
from vrcanvas.app import pictures
from vrcanvas.cli.main import main
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.instruments.gait.parameters import AGE, GAIT, HEAVINESS, PACE, STEER
from vrcanvas.instruments.gait.records import DESIGNS
from vrcanvas.instruments.gait.shape import POINTS, PRESETS


def riding(hands):
    hands.use("gait")
    until(hands, lambda: gait_of(hands).can_keep)
    return gait_of(hands)


def joint(hands, name):
    stage = hands.engine.stage
    index = list(stage.shown).index(stage.lead)
    return stage.cast.places[stage.cast.rows(index)][
        stage.shown[stage.lead].act.clip.skeleton.names.index(name)
    ].copy()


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


def test_two_hands_and_their_sticks_drive_it(ray):
    gait, value = riding(ray), ray.value
    ray.click("reins")
    board = ray.around.room.places["board"]
    rein(ray, "left", [((0.1, 0, -0.1), 0.5)])
    rein(ray, "right", [((0.1, 0.1, 0), 0.5), ((0, 0, 0), 1.0)])
    assert [value(parameter) for parameter in (HEAVINESS, AGE, PACE, STEER)] == pytest.approx(
        [25, -25, 1.5, 0], rel=0.08
    )
    assert gait.group.herd.stance(0).heading < -0.3 and ray.around.room.places["board"] == board
    ray.held["right"] = {"stick": (-1.0, -1.0)}
    ray.wait(1)
    assert (value(STEER), value(PACE)) == pytest.approx((-1, 0.8), abs=0.06)


@pytest.mark.parametrize("gait", [0, 10, 20])
def test_a_herd_that_nobody_steers_goes_round_the_other_performers(mouse, gait):
    studio, (bystander,) = mouse.studio, mouse.engine.stage.performers
    mouse.click("add-performer")
    herds = riding(mouse).herds
    mouse.click("add-herd")
    studio.workspace.set_value(GAIT, gait)
    mouse.tab("show")
    ways = []
    for _ in range(150):
        mouse.wait(0.2)
        middle = complex(*studio.frame.place_of(bystander)[:2])
        ways.append([complex(*herds.stance(key)[:2]) - middle for key in herds.places])
    assert 1.0 < np.abs(ways).min() < np.abs(ways).max() < 10  # a flank is 0.35 m from a pelvis
    assert np.ptp(np.unwrap(np.angle(ways), axis=0), axis=0).min() > math.tau


def test_it_follows_a_path_up_a_slope_and_stops(mouse):
    mouse.tab("stage")
    mouse.click("slope")
    gait = riding(mouse)
    mouse.click("page:shape")
    mouse.click("shape:dog")
    mouse.click("path")
    mouse.wait(2)
    start = np.array(gait.herds.stance(mouse.seat.performer)[:2])
    line = np.vstack(
        [
            np.linspace(start + np.array([0.3, -0.3]), (0.2, -1.0), 8),
            np.linspace((0, -0.2), (0, 3.2), 12),
        ]
    )
    mouse.carry([mouse.around.floor.outward((x, y, 0.0)) for x, y in line.tolist()])
    mouse.wait(16)
    ground, toes = (
        mouse.engine.stage.ground,
        [joint(mouse, name) for name in POINTS if "Toe" in name],
    )
    assert math.dist(gait.herds.stance(mouse.seat.performer)[:2], line[-1]) < 0.35
    assert all(z > 0.35 and abs(z - ground.height(x, y)) < 0.015 for x, y, z in toes)


def test_a_cycle_is_kept_and_reopened(mouse):
    riding(mouse)
    mouse.slide("/gait/gait", 0.5)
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
    assert mouse.value(GAIT) == 10 and gait_of(mouse).group.shape.name == "tiger"


def bead(hands, name):
    wire = next(wire for wire in gait_of(hands).wires if wire.tint == "handle")
    return wire.frame, wire.points[POINTS.index(name)]


def drag_bead(hands, name, by):
    frame, at = bead(hands, name)
    hands.carry([frame.outward(tuple(at + np.multiply(by, share))) for share in (0, 0.5, 1)])


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_joints_are_dragged_alone_or_together_and_mirrored(style, tmp_path):
    hands = started(style, tmp_path)
    gait, horse = riding(hands), PRESETS["horse"]
    hands.click("page:shape")
    hands.click("edit-shape")
    hands.wait(1.5)
    for name in ("Head", "Nose"):
        drag_bead(hands, name, (0, 0, 0))
    with one_step(hands):
        drag_bead(hands, "Nose", (0, 0, 0.3))
    moved = gait.group.shape.points - horse.points
    assert [POINTS[i] for i in np.flatnonzero(moved.any(axis=1))] == ["Head", "Nose"]
    assert moved[POINTS.index("Head")] == pytest.approx((0, 0, 0.3), abs=0.05)
    hands.click("both-sides")
    drag_bead(hands, "RightHindFoot", (0, 0.15, 0))
    hocks = [POINTS.index(f"{side}HindFoot") for side in ("Left", "Right")]
    assert np.ptp(gait.group.shape.points[hocks, 1]) > 0.1
    hands.click("mirror:Right")
    assert np.ptp(gait.group.shape.points[hocks, 1]) == 0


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
        gaits = riding(hands).shelf.library
        assert gaits.picked("old walk") == ["dog_quad_walkrun_005", "dog walk"]
        hands.click("page:shape")
        hands.click("load-shape")
        hands.click("pick:Rosie")
        hands.click("delete-shape")
        assert not gait_of(hands).shelf.library.shapes


def test_a_picture_stands_behind_the_rig_and_lights_replace_the_skin(mouse, tmp_path):
    def picture():
        return pictures.of_studio(mouse.studio, settings.read(), (640, 360)).astype(int)

    def centre(channel):
        others = np.delete(image := picture(), channel, axis=2).max(axis=2)
        return np.nonzero((image[..., channel] > 240) & (others < 10))[1].mean()

    gait = riding(mouse)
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
    mouse.click("/gait/view=lights")
    mouse.click("region:tail")
    assert (
        len(gait.wires) == 6
        and not any(wire.joined for wire in gait.wires)
        and mouse.engine.stage.cast.unseen
    )


def test_a_herd_keeps_together_through_a_turn(mouse):
    gait = riding(mouse)
    with one_step(mouse):
        mouse.click("add-herd")
    mouse.slide("/gait/gait", 0.5)
    mouse.slide("/gait/steer", 0.6)
    mouse.wait(12)
    places = np.array([gait.herds.stance(key)[:2] for key in gait.herds.places])
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    assert len(places) == 5 and gaps.max() < 7 and gaps[gaps > 0].min() > 0.6
    assert len({tuple(row) for row in gait.group.herd.wanted[:, 1:4]}) == 5


def test_it_plays_on_the_fox_and_a_puppeteer_plays_the_head_on_top(tmp_path, data):
    hands = started("ray", tmp_path, [data / "gltf" / "Fox.glb"])
    assert riding(hands).group.shape is None
    hands.use("tracks")
    for source in ("stage", "puppet:Head"):
        hands.click("add-track")
        hands.find(f"pick:{source}", "pick")
    start = joint(hands, "b_Hip_01")

    def nod(pitch):
        hands.head = Placement((0.0, 0.0, 1.6), space.about(space.RIGHT, pitch))
        hands.held["right"] = {"squeeze": 1.0}
        hands.wait(0.6)
        stage = hands.engine.stage
        return stage.cast.rotations[
            stage.shown[stage.lead].act.clip.skeleton.names.index("b_Head_05")
        ].copy()

    hands.target = None
    assert abs(nod(0.0) @ nod(0.9)) < math.cos(0.15)
    assert math.dist(joint(hands, "b_Hip_01"), start) > 0.8
