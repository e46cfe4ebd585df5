"""Hidden meshes, scale and fixed props in the studio, and in what it exports."""

import math

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from tests.support import gltf, studios
from tests.support.deliveries import export, paused_at, played_from_the_start, stage_state
from tests.support.driven import reopen
from tests.support.gltf_player import Player
from tests.support.outfits import Z_UP, add_staff, box, drawn, inspect, joint_of, parent_of
from tests.support.studios import notices, one_step
from tools import puppetry, strings
from vrcanvas import settings
from vrcanvas.app.films import FilmOptions, StageFilm
from vrcanvas.app.worker import perform
from vrcanvas.engine import operations, outfit_operations
from vrcanvas.engine.outfits import FIXINGS
from vrcanvas.engine.records import CLIPS, PERFORMERS, PROPS
from vrcanvas.formats.fbx import writer as fbx
from vrcanvas.jobs import Job
from vrcanvas.motion.handles import handles
from vrcanvas.motion.stance import Stance


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["mouse", "ray"])
def hands(request, tmp_path):
    hands = studios.started(request.param, tmp_path)
    if hands.style == "ray":
        hands.click("panel:scene")
    return hands


def scale(hands, factor):
    outfit_operations.set_scale(hands.scene, hands.seat.performer, factor)
    hands.frame()
    hands.settle()


def hidden_in_the_list(hands):
    return [row.text for row in hands.shown("row") if row.detail == "hidden"]


def gap(points, others):
    """The farthest that a point of either cloud is from the other."""
    return max(KDTree(a).query(b)[0].max() for a, b in ((points, others), (others, points)))


def test_two_knights_carry_different_things_on_the_stage_and_in_exports(
    tmp_path, data, monkeypatch
):
    hands = studios.started("mouse", tmp_path, [data / "gltf" / "KayKit_Knight.glb"])
    hands.choose("Walking_A")
    first = inspect(hands, 1)
    whole = len(drawn(hands, first))
    hands.reach("mesh:2H_Sword")
    with one_step(hands):
        hands.click("mesh:2H_Sword")
    assert len(drawn(hands, first)) < whole

    hands.click("add-performer")
    second = inspect(hands, 2)
    assert hidden_in_the_list(hands) == ["2H_Sword"], "he starts as the first was dressed"
    hands.click("mesh:2H_Sword")
    hands.click("mesh:Knight_Helmet")
    hands.enter("size:height", "120 cm")
    staff = add_staff(hands, 2)
    hands.enter("fix:tilt", "20")
    hands.enter("fix:up", "5 cm")
    reopen(hands, tmp_path / "knights.vrcanvas")
    inspect(hands, 1)
    hands.reach("mesh:2H_Sword")
    assert hidden_in_the_list(hands) == ["2H_Sword"], "he is not changed with the second"

    frame = played_from_the_start(hands, 13)[-1]
    seen = np.concatenate([drawn(hands, key, frame) for key in (first, second, staff)])
    export(hands, "stage", "glb", "/export/what:stage", "/export/fps:30")
    file = Player("stage.glb")
    assert gap(file.vertices(0, 12 / 30) @ Z_UP.T, seen) < 1e-3
    names = [node["name"] for node in file.json["nodes"]]
    assert [names.count(name) for name in ("2H_Sword", "Knight_Helmet", "1H_Sword")] == [1, 1, 2]
    assert parent_of(file.json, "Staff") == "handslot.r"
    assert names.index("Staff") not in {target["node"] for target, *_ in file.keys(0)}

    inspect(hands, 2)
    export(hands, "clip", "glb", "/export/what:clip")
    alone = Player("clip.glb")
    assert "Knight_Helmet" not in str(alone.json)
    own = np.concatenate([drawn(hands, key, frame) for key in (second, staff)])
    assert np.ptp(alone.vertices(0, 12 / 30)[:, 1]) == pytest.approx(np.ptp(own[:, 2]), abs=1e-3)
    assert gltf.errors(tmp_path / "stage.glb", tmp_path / "clip.glb") == [[], []]

    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    export(hands, "stage", "fbx", "/export/what:stage")
    for found in gltf.in_blender((tmp_path / "stage.fbx", 30, [12])):
        assert np.abs(found["poses"][0]["bounds"] - box(seen)).max() < 2e-3


def test_a_height_is_typed_and_every_joint_and_stride_grows_about_the_mark(hands):
    hands.choose("walk")
    key, mark = inspect(hands, 1), Stance(1.0, -0.5, 0.4)
    operations.move_mark(hands.workspace, key, mark)
    before = [frame.joints_of(key) for frame in played_from_the_start(hands, 20)]
    hands.reach("size:scale")
    own_height = float(hands.showing("size:height").text.split()[0])
    hands.enter("size:scale", "0")
    assert "use 0.05 to 20" in notices(hands)
    with one_step(hands):
        hands.enter("size:height", "3 ft")
    factor = float(hands.showing("size:scale").text.rstrip("×"))
    assert factor == pytest.approx(0.9144 / own_height, abs=5e-3)
    after = [frame.joints_of(key) for frame in played_from_the_start(hands, 20)]
    pivot = np.array([mark.x, mark.y, 0])
    assert np.abs(after - pivot - factor * (before - pivot)).max() < 2e-3


def test_a_scaled_performer_stands_on_steps_at_their_real_height(mouse):
    mouse.choose("idle")
    key = mouse.seat.performer
    mouse.click("add:steps")
    mouse.settle()
    operations.move_mark(mouse.workspace, key, Stance(0.0, 2.7))
    for factor in (0.5, 2.0):
        scale(mouse, factor)
        mouse.wait(0.6)
        assert drawn(mouse, key)[:, 2].min() == pytest.approx(0.48, abs=0.03)


def test_a_scaled_marionette_hangs_as_it_did_and_its_take_follows_a_later_scale(mouse):
    key = mouse.seat.performer
    puppetry.add_track(mouse, "marionette")
    mouse.wait(1)
    hanging, string = box(drawn(mouse, key)), strings.on_string(mouse, "left ear", 0.0)
    top = mouse.around.floor.inward(string)[2]
    scale(mouse, 0.5)
    mouse.wait(1.5)
    assert np.abs(box(drawn(mouse, key)) - hanging / 2).max() < 0.04
    ends = [
        mouse.around.floor.inward(strings.on_string(mouse, "left ear", at)) for at in (0.0, 1.0)
    ]
    assert ends[0][2] == pytest.approx(top / 2, abs=0.01)
    assert KDTree(drawn(mouse, key)).query(ends[1])[0] < 0.05, "the string ends on the puppet"

    mouse.click("record")
    mouse.wait(2.5)
    mouse.click("record")
    mouse.settle()
    small = paused_at(mouse, 0.2).joints_of(key)
    scale(mouse, 1.5)
    assert np.abs(mouse.seen.joints_of(key) - 3 * small).max() < 1e-4


def test_a_scaled_performer_walks_the_path_that_was_drawn(mouse):
    mouse.use("guide")
    mouse.settle()
    scale(mouse, 0.6)
    mouse.click("guide:author")
    mouse.wait(2.2)
    mouse.click("guide:path")
    x, y, _ = mouse.seen.place_of(mouse.seat.performer)
    line = np.linspace((x, y - 0.4, 0), (x + 0.4, y - 1.8, 0), 12)
    mouse.carry([mouse.around.floor.outward(tuple(point)) for point in line.tolist()])
    mouse.wait(6)
    assert math.dist(mouse.seen.place_of(mouse.seat.performer)[:2], line[-1, :2]) < 0.15


def test_a_prop_is_fixed_moved_and_unfixed(hands):
    hands.choose("walk")
    key, staff = hands.seat.performer, add_staff(hands)
    for _ in range(4):
        hands.wait(0.1)
        middle = box(drawn(hands, staff)).mean(axis=0)
        assert math.dist(middle, joint_of(hands, key, "RightHand")) < 0.2
    assert hands.scene.stage.ground.height(*hands.document[PROPS][staff].mark[:2]) == 0

    hands.click("fix-joint")
    hands.point(hands.widget("pick:head"))
    hands.wait(0.2)
    (lit,) = [wire.points[0] for wire in hands.overlay.wires if wire.tint == "chosen"]
    assert math.dist(lit, joint_of(hands, key, "Head")) < 1e-6
    hands.click("pick:head")
    paused_at(hands, 0.0)
    low, crown = drawn(hands, staff)[:, 2].min(), drawn(hands, key)[:, 2].max()
    assert crown - 0.08 < low < crown
    hands.reach("fix:size")
    with one_step(hands):
        hands.enter("fix:size", "50%")
    hands.enter("fix:up", "20 cm")
    assert box(drawn(hands, staff))[:, 2] - low == pytest.approx((0.2, 0.9), abs=0.02)

    hands.click("fix-to:nobody")
    assert not hands.document[FIXINGS]
    mark = hands.document[PROPS][staff].mark
    assert drawn(hands, staff).mean(axis=0)[:2] == pytest.approx(mark[:2], abs=0.02)


def test_a_fixed_prop_outlasts_a_costume_and_its_performer(tmp_path, data):
    hands = studios.started(
        "mouse", tmp_path, [data / "gltf" / "CesiumMan.glb", data / "cmu" / "16_15_walk.bvh"]
    )
    hands.choose("16_15_walk")
    hands.click("add-performer")
    key, staff = hands.seat.performer, add_staff(hands, 2)
    outfit_operations.fix_prop(hands.scene, staff, key, joint="LeftFingerBase")
    costume = next(number for number, act in hands.document[CLIPS].items() if "Cesium" in act.name)
    operations.set_costume(hands.workspace, key, costume)
    hands.wait(0.2)
    wrist = joint_of(hands, key, "node18")
    assert math.dist(box(drawn(hands, staff)).mean(axis=0), wrist) < 0.2

    operations.remove_performer(hands.workspace, key)
    hands.frame()
    assert key not in hands.document[PERFORMERS]
    assert drawn(hands, staff)[:, 2].min() == pytest.approx(0, abs=1e-6), "it is on its mark again"
    hands.click("undo")
    hands.settle()
    assert drawn(hands, staff)[:, 2].min() > 0.05


def test_a_scaled_animal_follows_its_path_and_its_cycle_goes_out_to_scale(mouse):
    mouse.use("gait")
    mouse.settle()
    key = mouse.seat.performer
    height = np.ptp(drawn(mouse, key)[:, 2])
    scale(mouse, 0.5)
    mouse.click("path")
    mouse.wait(2)
    x, y, _ = mouse.seen.place_of(key)
    line = np.linspace((x + 0.4, y - 0.5, 0), (x + 1.2, y - 1.8, 0), 10)
    mouse.carry([mouse.around.floor.outward(tuple(point)) for point in line.tolist()])
    mouse.wait(8)
    assert np.linalg.norm(drawn(mouse, key)[:, :2].mean(axis=0) - line[-1, :2]) < 0.4

    mouse.click("export-cycle")
    mouse.click("accept")
    *_, job = (effect for effect in mouse.effects if isinstance(effect, Job) and effect.writes)
    assert perform(job).error is None
    assert np.ptp(Player("cycle.glb").vertices(0, 0.0)[:, 1]) == pytest.approx(height / 2, rel=0.1)


def test_a_scaled_performer_is_picked_and_posed_where_they_are_seen(mouse):
    mouse.tab("stage")
    scale(mouse, 2.5)
    mouse.wait(1)
    key, floor = mouse.seat.performer, mouse.around.floor
    mouse.point_at(floor.outward(tuple(joint_of(mouse, key, "Head").tolist())))
    assert "choose this performer" in mouse.seat.hint
    mouse.click("room:body")
    order = [handle.name for handle in handles(studios.shown(mouse).act.clip.skeleton)]
    start = np.array(mouse.wire_point(0, order.index("left foot")))
    before = joint_of(mouse, key, "LeftFoot")
    assert mouse.around.floor.inward(start) == pytest.approx(before, abs=1e-3)
    mouse.carry(
        [tuple(point) for point in np.linspace(start, np.add(start, (0, 0, 0.6)), 8).tolist()]
    )
    assert joint_of(mouse, key, "LeftFoot")[2] - before[2] == pytest.approx(0.6, abs=0.1)


def test_a_scaled_puppet_picks_a_prop_up_at_its_own_size(ray):
    ray.click("panel:scene")
    scale(ray, 0.8)
    ray.click("add:staff")
    (staff,) = ray.document[PROPS]
    puppetry.add_track(ray, "Props")
    puppetry.play(ray, puppetry.still, 0.3)
    standing = drawn(ray, staff)
    puppetry.hold(ray, "right", (0, 0, 0), (0, 0, 0), trigger=1.0)
    ray.wait(0.3)
    assert staff in ray.seen.carried
    assert pdist(drawn(ray, staff)) == pytest.approx(pdist(standing), abs=1e-3)


def test_a_film_takes_in_a_giant_and_his_prop(mouse):
    mouse.choose("idle")
    scale(mouse, 3.0)
    add_staff(mouse)
    mouse.click("fix-joint")
    mouse.click("pick:head")
    film = StageFilm(stage_state(mouse), FilmOptions(settings.read(), (160, 160), alpha=True))
    rows = np.flatnonzero(film.still(0)[..., 3].any(axis=1))
    assert 0 < rows[0] < 25 and 135 < rows[-1] < 159


def test_bvh_holds_the_scale_and_names_the_prop(mouse, checker):
    mouse.choose("walk")
    export(mouse, "plain", "bvh")
    scale(mouse, 2.0)
    add_staff(mouse)
    assert export(mouse, "large", "bvh") == ["left out, as BVH cannot hold them: the prop Staff"]
    plain, large = (checker.read(f"{name}.bvh").positions for name in ("plain", "large"))
    assert np.abs(large - 2 * plain).max() < 1e-2 < np.ptp(plain)


def test_a_prop_goes_into_the_hand_that_holds_no_mesh(tmp_path, data):
    hands = studios.started("mouse", tmp_path, [data / "gltf" / "KayKit_Knight.glb"])
    inspect(hands, 1)
    for shield in ("Badge", "Rectangle", "Round", "Spike"):
        hands.click(f"mesh:{shield}_Shield")
    hands.click("mesh:1H_Sword_Offhand")
    assert hands.document[FIXINGS][add_staff(hands)].part == "left hand"
