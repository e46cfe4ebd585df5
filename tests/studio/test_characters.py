"""Bringing a character and scenery into the studio, and delivering from it."""

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, studios
from tests.support.deliveries import chosen_motion, paused_at
from tests.support.studios import (
    BUILT_IN,
    document,
    export,
    joined,
    line,
    names,
    notices,
    one_step,
    shown,
)
from tools.scripted import loop, on_sheet, pull_pose, wavy
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.engine import body, scenery
from vrcanvas.engine.records import CLIPS, COSTUMES, PROPS
from vrcanvas.formats import clips as formats
from vrcanvas.formats.gltf import modelling
from vrcanvas.motion.stance import Stance

SPOTS = [on_sheet(0.62, 0.78), on_sheet(0.75, 0.4)]


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_mocap_spliced_on_a_robot_and_delivered(data, tmp_path, monkeypatch, style):
    monkeypatch.chdir(tmp_path)
    robot, walk = data / "gltf" / "RobotExpressive.glb", data / "cmu" / "02_01_walk.bvh"
    with studios.live(style, [robot, walk], tmp_path / "a.vrcanvas") as hands:
        assert len(names(hands)) == 15
        hands.choose("Idle")
        hands.tab("clips")
        with one_step(hands):
            hands.click("wear")
        one, two = joined(hands, "02_01_walk", "Jump")
        hands.drag(hands.along(one, 0.2, 1) + hands.along(two, 0, 0.9))
        hands.point(hands.on_curve(one, 0.5))
        hands.settle()
        assert shown(hands).act.clip.skeleton.model and shown(hands).act.clip.name == "02_01_walk"
        export(hands, "one", "/export/fps:30")
        export(hands, "all", "/export/what:clips")
    clip = vrcanvas.load("one.glb")
    assert clip.fps == 30 and clip.skeleton.names == vrcanvas.load(robot).skeleton.names
    assert np.allclose(
        clip.skeleton.rest_points, vrcanvas.load(robot).skeleton.rest_points, atol=1e-4
    )
    assert len(formats.load_all(tmp_path / "all.glb")) == 14
    assert gltf.errors(tmp_path / "one.glb", tmp_path / "all.glb") == [[], []]
    kept = database.read(tmp_path / "a.vrcanvas", SCHEMA)
    assert (
        len({id(act.clip.skeleton.model) for act in kept[CLIPS].values()}) == 2 and kept[COSTUMES]
    )
    assert (tmp_path / "a.vrcanvas").stat().st_size < 2e6, "the model is stored once"


def test_morph_targets_are_parameters_and_are_recorded_and_exported(tmp_path, hands):
    hands = studios.started(
        hands.style, tmp_path, [gltf.write(tmp_path / "flag.gltf", gltf.flag())]
    )
    hands.click("play")
    _, (before, *_) = hands.seen.pose_of(hands.seat.performer)
    hands.click("record")
    hands.slide(f"/performer/{hands.seat.performer}/shape/tall", 0.8)
    hands.click("record")
    vrcanvas.save(hands.workspace.last_made, tmp_path / "take.glb")
    tall = vrcanvas.load(tmp_path / "take.glb").morphs[:, 0]
    assert (tall[0], tall[-1]) == pytest.approx((before, before + 0.8), abs=1e-3)
    database.create(tmp_path / "a.vrcanvas", document(hands).contents(), SCHEMA)
    assert database.read(tmp_path / "a.vrcanvas", SCHEMA).parameters == document(hands).parameters


def test_built_in_ground_has_the_heights_that_it_was_drawn_with():
    steps, slope = (
        scenery.Prop(scenery.built_in(name), Stance(x, 0, np.pi / 2))
        for name, x in (("steps", 5), ("slope", 0))
    )
    ground = scenery.Ground([steps, slope])
    assert [ground.height(5 - y, 0.3) for y in (-1.1, -0.8, -0.5, 0.5, 1.1)] == pytest.approx(
        [0, 0.16, 0.32, 0.48, 0], abs=1e-5
    )
    assert [ground.height(-y, 0) for y in (-1.0, 0.2, 1.2)] == pytest.approx(
        [0.12, 0.36, 0.48], abs=0.003
    )
    assert ground.height(0, 0.9) == 0 and ground.height(4.5, 0, 0.45) == 0, "too high a step"


def test_scenery_is_placed_by_hand_and_stood_on(hands):
    def hips_height():
        return hands.seen.place_of(hands.seat.performer)[2]

    hands.tab("stage")
    with one_step(hands):
        hands.click("steps")
    (key,), height = document(hands)[PROPS], hips_height()
    path = np.linspace((0.62, 2.2, 0), (0.62, -0.3, 0), 8)
    with one_step(hands):
        hands.carry(
            [
                hands.around.floor.outward(tuple(np.add(point, (0, 0, 0.05))))
                for point in path.tolist()
            ]
        )
    hands.wait(1)
    assert document(hands)[PROPS][key].mark.y == pytest.approx(-0.3, abs=0.35)
    assert hips_height() == pytest.approx(height + 0.48, abs=0.02)
    with one_step(hands):
        hands.click("remove-prop")
    hands.wait(1.5)
    assert hips_height() == pytest.approx(height, abs=0.02)


def test_a_model_with_no_skin_is_a_prop_until_it_is_bound(tmp_path, clips):
    (tmp_path / "statue.glb").write_bytes(
        modelling.glb_of("statue", [body.carved(clips["walk"].skeleton)], None)
    )
    hands = studios.started("mouse", tmp_path, [tmp_path / "statue.glb"])
    (key,) = document(hands)[PROPS]
    assert len(names(hands)) == BUILT_IN
    hands.project.note(PROPS.change(key, document(hands)[PROPS][key]._replace(mark=Stance(-1, 0))))
    hands.tab("stage")
    hands.carry([hands.around.floor.outward((-1, 0, 1))])
    with one_step(hands):
        hands.click("bind")
    hands.choose("run")
    assert shown(hands).act.clip.name == "run" and shown(hands).act.clip.skeleton.model.rigged
    assert not document(hands)[PROPS] and names(hands)[-1] == "statue"


def test_the_whole_stage_goes_out_with_performers_and_camera_in_sync(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with studios.live() as hands:
        hands.choose("walk")
        hands.click("add-performer")
        hands.choose("jump")
        hands.tab("stage")
        hands.click("slope")
        export(hands, "stage", "glb", "/export/what:stage", "/export/fps:24")
        frame = paused_at(hands, 1.25)
        expected = [frame.place_of(key) for key in frame.performers]
    assert gltf.errors(tmp_path / "stage.glb") == [[]]
    (found,) = gltf.in_blender((tmp_path / "stage.glb", 24, [30]))
    hips, camera = (
        [rig["Hips"] for rig in found["poses"][0]["rigs"]],
        np.array(found["poses"][0]["camera"]),
    )
    assert np.allclose(sorted(hips), sorted(expected), atol=1e-3)
    ahead = np.linalg.inv(camera) @ (*expected[1], 1)
    assert ahead[2] < -2 and np.abs(ahead[:2] / ahead[2]).max() < 0.1, "it looks at the chosen one"


def test_limbs_are_corrected_in_a_panel_and_saved(tmp_path, clips, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vrcanvas.save(clips["walk"], "rig.bvh")
    with studios.live("ray", [tmp_path / "rig.bvh"]) as hands:
        hands.tab("clips")
        pick = {name: f"pick:{j}" for j, name in enumerate(clips["walk"].skeleton.names)}
        for button in ("limbs", "role:left forearm", pick["RightLeg"], "accept"):
            hands.click(button)
        assert "do not make a body" in notices(hands)
        for button in (
            "role:left forearm",
            pick["LeftArm"],
            "role:left upper arm",
            pick["LeftShoulder"],
            "save-map",
            "accept",
        ):
            hands.click(button)
        ours = shown(hands).act.clip.skeleton
    for skeleton in (ours, vrcanvas.load("rig.bvh").skeleton):
        assert [skeleton.names[j] for j in skeleton.anatomy.arms[0][:2]] == [
            "LeftShoulder",
            "LeftArm",
        ]


def test_curves_keys_and_regions_mix_skeletons(data, tmp_path):
    paths = [
        data / "gltf" / "CesiumMan.glb",
        data / "cmu" / "16_01_jump.bvh",
        data / "gltf" / "Fox.glb",
    ]
    hands = studios.started("mouse", tmp_path, paths)
    man, jump = hands.draw("CesiumMan", line(0.3)), hands.draw("16_01_jump", line(0.7))
    hands.click("pose")
    pull_pose(hands, man, 0.3, SPOTS[0])
    pull_pose(hands, jump, 0.33, SPOTS[1])
    pull_pose(hands, jump, 0.33, hands.on_curve(man, 0.6))
    assert chosen_motion(hands).root[:, 2].min() < 0.6
    hands.click("region")
    hands.drag(loop(on_sheet(0.75, 0.63), 160, 165))
    hands.drag(wavy(SPOTS[0], SPOTS[1]))
    clip = hands.workspace.last_made
    assert (
        clip.skeleton.model
        and clip.root[-1, 2] < clip.root[0, 2] - 0.08
        and not hands.player.problems
    )
    hands.choose("Walk")
    hands.drag(wavy(hands.on_curve(man, 1), on_sheet(0.6, 0.1)))
    assert "is a humanoid and Fox (Walk) a quadruped" in notices(hands)


def test_planted_feet_carry_a_character_along_in_a_region(mouse):
    walk = mouse.draw("walk", wavy(on_sheet(0.05, 0.12), on_sheet(0.95, 0.12), 0))
    circle = loop(on_sheet(0.5, 0.62), 120, 110, 8)
    mouse.click("pose")
    for index, spot in enumerate(circle[:-1]):
        pull_pose(mouse, walk, (1 + index / 8) / 3, spot)
    mouse.click("region")
    mouse.drag(loop(on_sheet(0.5, 0.62), 190, 165))
    mouse.tab("clips")
    mouse.click("walks")
    mouse.drag(loop(on_sheet(0.5, 0.62), 120, 110, 32) * 2)
    root = mouse.workspace.last_made.root
    assert root[-1, 1] - root[0, 1] == pytest.approx(-2 * 1.32, rel=0.25)
