"""`convert` and `render`, proved by Khronos's validator and by Blender."""

import json
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

import vrcanvas
from tests.support import gltf
from tests.support.bvh import TEXT
from vrcanvas.cli.main import main
from vrcanvas.engine import body, delivery, scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.filming import Tableau
from vrcanvas.formats import clips as formats
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.fbx import writer as fbx
from vrcanvas.formats.gltf import modelling
from vrcanvas.motion.stance import Stance


@pytest.fixture
def run(tmp_path, monkeypatch, clips, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("walk", "jump"):
        vrcanvas.save(clips[name], f"{name}.bvh")

    def run(*words, status=0):
        assert main([str(word) for word in words]) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run


def characters(data):
    return sorted((data / "gltf").rglob("*.gl*"))


def test_every_character_comes_back_intact_and_valid(run, data, tmp_path):
    outputs = [tmp_path / f"{path.stem}.glb" for path in characters(data)]
    for path, output in zip(characters(data), outputs, strict=True):
        run("convert", path, output)
        before, after = gltf.json_of(path), gltf.json_of(output)
        for old, new in zip(before["nodes"], after["nodes"], strict=True):
            assert all(old.get(key) == new.get(key) for key in ("name", "children", "mesh", "skin"))
            for key, usual in (("translation", 0), ("scale", 1)) if "matrix" not in old else ():
                assert np.allclose(old.get(key, usual), new.get(key, usual))
        for old, new in zip(formats.load_all(path), formats.load_all(output), strict=True):
            assert (old.frames, old.fps, old.skeleton.names) == (
                new.frames,
                new.fps,
                new.skeleton.names,
            ) or path.stem == "InterpolationTest"
            assert np.allclose(
                old.world_positions(), new.world_positions(), atol=2e-5 * old.skeleton.size + 1e-5
            ), old.name
            assert np.allclose(old.morphs, new.morphs, atol=1e-4)
    assert any(gltf.errors(*characters(data))), "some of the sources have errors"
    assert gltf.errors(*outputs) == [[]] * len(outputs)


@pytest.mark.parametrize("suffix", ["glb", "bvh", "fbx"])
def test_blender_puts_every_joint_within_a_millimetre(run, data, tmp_path, monkeypatch, suffix):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    kick, made = data / "cmu" / "05_11_dance_sideways_steps_pirouette.bvh", []
    names = ("RobotExpressive.glb", "Quaternius_Mannequin/AnimationLibrary_Godot_Standard.gltf")
    for index, onto in enumerate([[], *(["--onto", data / "gltf" / name] for name in names)]):
        options = [*onto, "--fps", ("30", "23.976", "60")[index]]
        run("convert", kick, f"{index}.glb", *options)
        run("convert", kick, f"{index}.{suffix}", *options, *["--units", "m"] * (suffix == "bvh"))
        clip = vrcanvas.load(f"{index}.glb")
        made.append(
            (clip, [0, clip.frames // 3, clip.frames - 1], int(suffix == "bvh" and not onto))
        )
    requests = [
        (tmp_path / f"{i}.{suffix}", clip.fps, np.add(frames, skip))
        for i, (clip, frames, skip) in enumerate(made)
    ]
    for (clip, frames, _), found in zip(made, gltf.in_blender(*requests), strict=True):
        for frame, pose in zip(frames, found["poses"], strict=True):
            theirs = np.array([pose["rigs"][0][name] for name in clip.skeleton.names])
            assert np.abs(theirs - clip.world_positions()[frame]).max() < 1e-3
    assert gltf.errors(*sorted(tmp_path.glob("*.glb"))) == [[]] * 3


def test_rate_units_axes_and_in_place(run, checker, clips):
    run(
        "convert", "walk.bvh", "a.bvh", "--fps", "23,976", "--units", "m", "--up", "z", "--in-place"
    )
    motion = checker.read("a.bvh")
    assert motion.fps == pytest.approx(24000 / 1001) and len(motion.positions) == 80
    assert np.abs(motion.positions[:, 0, :2]).max() < 0.04
    assert np.allclose(
        motion.positions[..., 2],
        clips["walk"].at_rate(24000 / 1001).world_positions()[..., 2],
        atol=1e-4,
    )


@pytest.mark.parametrize("millimetres", [0.5, 5])
def test_dropped_keys_move_no_joint_by_more_than_was_said(run, data, tmp_path, millimetres):
    source = data / "cmu" / "135_04_front_kick.bvh"
    run("convert", source, "all.glb")
    run("convert", source, "few.glb", "--reduce", millimetres)
    error = np.linalg.norm(
        vrcanvas.load("few.glb").world_positions() - vrcanvas.load(source).world_positions(), axis=2
    )
    assert millimetres / 20 < error.max() * 1000 <= millimetres
    keys = [
        sum(d["accessors"][s["input"]]["count"] for s in d["animations"][0]["samplers"])
        for d in map(gltf.json_of, ("all.glb", "few.glb"))
    ]
    assert keys[1] < keys[0] * (0.45 if millimetres > 1 else 0.9)
    assert gltf.errors(tmp_path / "few.glb") == [[]]


def test_a_folder_converts_as_a_batch_and_one_bad_file_does_not_stop_it(run, tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    (tmp_path / "walk.bvh").rename(tmp_path / "in" / "walk.bvh")
    (tmp_path / "jump.bvh").rename(tmp_path / "in" / "more" / "jump.bvh")
    run("convert", "in", "both.glb")
    assert [clip.name for clip in formats.load_all(tmp_path / "both.glb")] == ["walk", "jump"]
    assert vrcanvas.load("both.glb", clip="JUMP").frames == 163
    (tmp_path / "in" / "bad.bvh").write_text("oops")
    said = run("convert", "in", "out", "--format", "glb", status=1).err
    assert "2 of 3: walk.bvh" in said and "bad.bvh: line 1" in said and "1 of them" in said
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.*")) == ["jump.glb", "walk.glb"]
    assert "cannot replace it" in run("convert", "in", "in", status=1).err


def test_a_model_with_no_skin_is_bound_with_automatic_weights(run, clips, tmp_path):
    statue = body.carved(clips["walk"].skeleton)
    (tmp_path / "statue.glb").write_bytes(
        modelling.glb_of("statue", [statue._replace(positions=statue.positions * 40)], None)
    )
    run("convert", "jump.bvh", "out.glb", "--onto", "statue.glb")
    clip = vrcanvas.load("out.glb")
    (part,), skin = (
        body.body_of(clip.skeleton).parts,
        statue.bones[np.arange(len(statue.bones)), statue.weights.argmax(axis=1)],
    )
    chosen, parents = part.vertices[:, body.JOINTS.start].astype(int), clip.skeleton.parents
    near = (chosen == skin) | (parents[chosen] == skin) | (chosen == parents[skin.astype(int)])
    assert near.mean() > 0.97 and (chosen == skin).mean() > 0.6
    ours, theirs = clip.world_positions(), clips["jump"].world_positions()
    strides = clip.skeleton.anatomy.leg_length / clips["jump"].skeleton.anatomy.leg_length
    theirs[..., :2] += (strides - 1) * theirs[:, :1, :2]
    assert np.abs(ours - theirs).max() < 0.045
    assert gltf.errors(tmp_path / "out.glb") == [[]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("convert walk.bvh a.fbx", "FBX is written by Blender"),
        ("convert walk.bvh a.glb --units cm", "only BVH can"),
        ("convert walk.bvh a.bvh --reduce 1", "only GLB and VRMA can"),
        ("convert walk.bvh a.bvh --fps 0", "--fps cannot be '0'"),
        ("convert walk.bvh a.glb --clip run", "no clip 'run'; choose one of walk"),
        (
            "convert walk.bvh a.glb --onto stick.bvh",
            "not found: left arm, right arm, left leg, right leg",
        ),
        ("convert walk.bvh a.gltf", "use .bvh, .glb, .fbx"),
        ("render walk.bvh -o a.mp4 --alpha", "MP4 has no alpha"),
        ("render walk.bvh -o a.mp4 --size 65x64", "must be even"),
        ("render walk.bvh -o a.png --camera left", "--camera cannot be"),
        ("render walk.bvh -o a.png --sheet 0", "--sheet cannot be 0"),
    ],
)
def test_errors_are_one_line_and_write_nothing(run, tmp_path, monkeypatch, words, message):
    monkeypatch.setenv(fbx.VARIABLE, "no-such-blender")
    (tmp_path / "stick.bvh").write_text(TEXT)
    said = run(*words.split(), status=1).err
    assert message in said and said.count("\n") == 1 and not list(tmp_path.glob("a.*"))


def test_a_limb_map_beside_a_file_is_used(run, tmp_path):
    limbs = {"format": "vrcanvas-limbs", "version": 1, "joints": {"left upper arm": "LeftShoulder"}}
    (tmp_path / "walk.limbs").write_text(json.dumps(limbs), "utf-16")
    found = json.loads(run("info", "walk.bvh", "--json").out)["clips"][0]["skeleton"]["limbs"]
    assert (found["left upper arm"], found["right upper arm"]) == ("LeftShoulder", "RightArm")
    (tmp_path / "walk.limbs").write_text(json.dumps(limbs).replace("LeftShoulder", "Wing"))
    assert "walk.limbs: no joint is named 'Wing'" in run("info", "walk.bvh", status=1).err


def middle(picture):
    """Of what is opaque: its middle across, whether it touches an edge, and its area."""
    solid = np.asarray(picture)[..., 3] > 128
    rows, columns = np.nonzero(solid)
    return (
        columns.mean() / solid.shape[1],
        solid[[0, -1]].any() or solid[:, [0, -1]].any(),
        len(rows),
    )


def test_a_sequence_with_alpha_from_a_following_and_a_placed_camera(run, tmp_path):
    options = ["--alpha", "--fps", "3", "--size", "320x180"]
    run("render", "walk.bvh", "-o", "follow/w_###.png", *options)
    run("render", "walk.bvh", "-o", "placed/w%02d.png", *options, "--camera", "0,-7,1.5")
    followed, placed = (
        [middle(Image.open(p)) for p in sorted((tmp_path / name).iterdir())]
        for name in ("follow", "placed")
    )
    assert (tmp_path / "follow" / "w_010.png").exists() and (
        tmp_path / "placed" / "w01.png"
    ).exists()
    assert len(followed) == 10 and all(
        abs(x - 0.5) < 0.04 and not edge and area > 1500 for x, edge, area in followed
    )
    assert placed[0][0] < 0.35 and placed[-1][0] > 0.65


def test_a_video_and_a_contact_sheet(run):
    run("render", "jump.bvh", "-o", "a.mp4", "--fps", "4", "--size", "160x120")
    with av.open("a.mp4") as container:
        frames = [
            frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)
        ]
        assert container.streams.video[0].average_rate == 4
    assert (
        len(frames) == 11
        and frames[0].shape == (120, 160, 3)
        and np.abs(frames[5] - frames[0]).max() > 100
    )
    run("render", "jump.bvh", "-o", "sheet.png", "--sheet", "6", "--size", "900x200", "--alpha")
    cells = np.split(np.asarray(Image.open("sheet.png"))[:, :, 3] > 128, 6, axis=1)
    tops = [np.flatnonzero(cell[:, 50:].any(axis=1)[18:])[0] for cell in cells]
    assert np.ptp(tops) > 30, "it has both the crouch and the leap"


def test_an_fbx_has_a_named_take_for_each_clip_with_its_morph_targets(data, tmp_path, monkeypatch):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    dance, death = formats.load_all(data / "gltf" / "RobotExpressive.glb")[:2]
    shapes = [morph.kind == "shape" for morph in dance.skeleton.morphs]
    delivery.save(
        [dance, replace(death, morphs=death.morphs + 0.7 * np.array(shapes))], tmp_path / "a.fbx"
    )
    (found,) = gltf.in_blender((tmp_path / "a.fbx", 24, [0]))
    peaks = {
        name.partition("|")[2]: peak
        for name, peak in found["peaks"].items()
        if name.startswith("Key")
    }
    assert peaks == pytest.approx({"Dance": 0, "Death": 0.7}, abs=1e-3)


@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_a_stage_keeps_its_props_places_and_its_characters_sizes(
    data, tmp_path, monkeypatch, suffix
):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    robot, fox = (
        prepare(formats.load(data / "gltf" / name, Overrides(life_size=True))[:3])
        for name in ("RobotExpressive.glb", "Fox.glb")
    )
    steps = scenery.Prop(scenery.built_in("steps"), Stance(5, 4, np.pi / 2))
    delivery.save_stage(
        Tableau([(robot, Stance()), (fox, Stance(-3, 0))], [steps]),
        tmp_path / f"a.{suffix}",
        delivery.Options(),
    )
    low, high = gltf.in_blender((tmp_path / f"a.{suffix}", 24, [1]))[0]["poses"][0]["bounds"]
    assert high[:2] == pytest.approx((6, 4.8), abs=1e-3) and 1.5 < high[2] < 2
    assert -3.4 < low[0] < -3.1 and abs(low[2]) < 0.03


def test_a_large_head_in_a_cartwheel_does_not_lift_the_feet_off_the_floor(data):
    robot = formats.load(data / "gltf" / "RobotExpressive.glb", Overrides(life_size=True))
    wheel = delivery.finished(
        vrcanvas.load(data / "cmu" / "49_06_cartwheel.bvh"), delivery.Options(), robot
    )
    assert abs(prepare(wheel).centre[2]) < 0.1, "its toes dip that far; its head, half a metre"


def test_two_animations_of_one_file_are_spliced(run, data):
    fox = data / "gltf" / "Fox.glb"
    run("splice", fox, fox, "--clip", "Walk", "--clip", "run", "-o", "a.glb")
    assert vrcanvas.load("a.glb").name == "Walk + Run"
    assert (
        "cannot mix Fox (Survey)"
        in run("convert", "walk.bvh", "b.glb", "--onto", fox, status=1).err
    )
    assert "b_LeftLeg01_015  (left thigh)" in run("info", fox).out
