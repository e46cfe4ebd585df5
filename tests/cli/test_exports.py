"""Exports keep a model's size, name what they leave out, and can be read back."""

import json
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, gltf_samples, needs
from tests.support.gltf_player import Player
from vrcanvas.cli.main import main
from vrcanvas.engine import body, delivery, scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.filming import Tableau
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.fbx import writer as fbx
from vrcanvas.formats.gltf import limits, modelling
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.motion.stance import Stance

SCALES_IN_FBX = """
import json, sys, bpy
from io_scene_fbx import parse_fbx
def values(element, name):
    found = [element.props[4:]] if element.id == b"P" and element.props[0] == name else []
    return found + [value for child in element.elems for value in values(child, name)]
root = parse_fbx.parse(sys.argv[1])[0]
print(json.dumps([values(root, name) for name in (b"UnitScaleFactor", b"Lcl Scaling")]))
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    gltf.write(tmp_path / "full.gltf", gltf_samples.furnished())
    gltf.write(tmp_path / "flag.gltf", gltf.flag())

    def run(words):
        assert main(words.split()) == 0
        return capsys.readouterr().err

    return run


def on_stage(path, document):
    return prepare(formats.load(gltf.write(path, document), Overrides(life_size=True)))


def height(player, name):
    node = next(n for n, fields in enumerate(player.json["nodes"]) if fields["name"] == name)
    return np.ptp(player.meshes(0, 0)[node][:, 1])


@pytest.mark.parametrize(
    "words",
    [
        "convert flag.gltf a.bvh",
        "convert flag.gltf a.bvh --fps 24",
        "convert flag.gltf a.bvh --onto flag.gltf",
        "splice flag.gltf flag.gltf -o a.bvh",
    ],
)
def test_bvh_names_what_it_cannot_hold(run, words):
    said = run(words)
    assert all(name in said for name in ("morph targets", "animated scales", "step keys"))


def test_a_splice_names_the_animation_that_it_cannot_carry(run):
    said = run("splice full.gltf full.gltf -o a.glb")
    assert all(name in said for name in ("camera animation", "KHR_animation_pointer", "extras"))
    assert "_WIND" in Player("a.glb").json["meshes"][0]["primitives"][0]["attributes"]


def test_a_morph_target_that_the_other_body_lacks_is_named(run, tmp_path):
    plain = gltf.flag()
    plain["meshes"][0]["extras"]["targetNames"] = ["wide"]
    gltf.write(tmp_path / "plain.gltf", plain)
    assert "the morph target tall" in run("convert flag.gltf a.glb --onto plain.gltf")
    assert "the morph target tall" in run("splice plain.gltf flag.gltf -o a.glb")


def test_python_warns(run):
    with pytest.warns(UserWarning, match="BVH cannot hold.*material variants.*camera animation"):
        vrcanvas.save(vrcanvas.load("full.gltf"), "a.bvh")


def test_a_stage_keeps_what_it_can_of_every_model_and_names_the_rest(run, tmp_path):
    act = prepare(vrcanvas.load("full.gltf"))
    tableau = Tableau([(act, Stance()), (act, Stance(2, 1, 0.8))])
    (said,) = delivery.save_stage(tableau, tmp_path / "a.glb", delivery.Options())
    assert all(name in said for name in ("camera animation", "other scenes", "ACME_physics"))
    stage = Player("a.glb")
    mappings = [
        mesh["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"]
        for mesh in stage.json["meshes"][::2]
    ]
    assert mappings == [[{"material": 1, "variants": [0]}], [{"material": 3, "variants": [1]}]]
    first, second = (
        points
        for node, points in stage.meshes(0, 0.5).items()
        if stage.json["nodes"][node]["name"] == "skin"
    )
    spans = [np.linalg.norm(points[:, None] - points, axis=2) for points in (first, second)]
    assert np.allclose(*spans, atol=1e-4), "its stretch turns with it"
    assert gltf.errors(tmp_path / "a.glb") == [[]]


def test_an_fbx_has_no_scale_of_100_and_names_what_it_leaves_out(run, clips, monkeypatch):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    said = run("convert full.gltf a.fbx")
    assert all(name in said for name in ("material variants", "other scenes", "custom attributes"))
    vrcanvas.save(clips["walk"][:3], "walk.fbx")
    output = needs.passes([gltf.blender(), "-c", SCALES_IN_FBX, Path("walk.fbx").absolute()])
    units, scales = json.loads(next(line for line in output.splitlines() if line[:2] == "[["))
    assert units == [[100]], "centimetres in a unit"
    assert np.allclose(scales, 1, atol=1e-4)


def test_a_model_that_is_scaled_for_the_stage_is_exported_at_its_size(tmp_path, clips):
    act = on_stage(tmp_path / "giant.gltf", gltf_samples.block(30))
    assert act.clip.skeleton.size < 4
    delivery.save([act.clip], tmp_path / "a.glb")
    assert height(Player(tmp_path / "a.glb"), "block") == pytest.approx(30)
    delivery.save([act.clip], tmp_path / "a.bvh", delivery.Options(metres_per_unit=0.01))
    last_row = (tmp_path / "a.bvh").read_text().splitlines()[-1]
    assert float(last_row.split()[0]) == pytest.approx(3000)
    walker, steps = (
        prepare(clips["walk"][:3]),
        scenery.Prop(scenery.built_in("steps"), Stance(9, 9)),
    )
    assert not delivery.save_stage(
        Tableau([(act, Stance())]), tmp_path / "b.glb", delivery.Options()
    )
    assert height(Player(tmp_path / "b.glb"), "block") == pytest.approx(30)
    among_others = Tableau([(walker, Stance()), (act, Stance(3))], [steps])
    (warning,) = delivery.save_stage(among_others, tmp_path / "b.glb", delivery.Options())
    on_the_stage = 30 * act.clip.skeleton.model.stage_scale
    assert height(Player(tmp_path / "b.glb"), "block") == pytest.approx(on_the_stage)
    assert on_the_stage < 4 and "giant is scaled by" in warning
    assert height(Player(tmp_path / "b.glb"), "steps") == pytest.approx(0.48)


def test_a_model_in_no_real_unit_keeps_its_size_alone_and_is_named_beside_others(tmp_path, clips):
    act, path = on_stage(tmp_path / "fox.gltf", gltf_samples.block(5000)), tmp_path / "a.glb"
    assert not delivery.save_stage(Tableau([(act, Stance())]), path, delivery.Options())
    assert height(Player(path), "block") == pytest.approx(5000)
    both = Tableau([(prepare(clips["walk"][:3]), Stance()), (act, Stance())])
    assert "fox is scaled by" in delivery.save_stage(both, path, delivery.Options())[0]


def test_a_model_that_is_bound_to_a_skeleton_keeps_its_size(run, clips, tmp_path):
    statue = body.carved(clips["walk"].skeleton)
    statue = statue._replace(positions=statue.positions * 0.6)
    (tmp_path / "statue.glb").write_bytes(modelling.glb_of("statue", [statue], None))
    vrcanvas.save(clips["walk"][:5], "walk.bvh")
    run("convert walk.bvh a.glb --onto statue.glb")
    bound, tall = Player("a.glb"), np.ptp(statue.positions[:, 2])
    bound.animations = []
    assert np.ptp(bound.vertices(0, 0)[:, 1]) == pytest.approx(tall, abs=1e-4)


def test_a_long_clip_is_written_in_little_memory_and_read_back_frame_for_frame(tmp_path, clips):
    """Two hours in, float32 puts a key up to a thirtieth of a frame off."""
    path = gltf.write(tmp_path / "a.gltf", gltf_samples.block(1))
    clip = replace(vrcanvas.load(path)[np.arange(900_000) % 31], fps=120.0)
    vrcanvas.save(clip, tmp_path / "long.glb")
    again = vrcanvas.load(tmp_path / "long.glb")
    assert again.frames == clip.frames and np.abs(again.root - clip.root).max() < 1e-6

    walk = clips["walk"][np.arange(60_000) % clips["walk"].frames]
    vrcanvas.save(walk[:3], tmp_path / "walk.glb")  # so that loading kernels is not counted
    tracemalloc.start()
    vrcanvas.save(walk, tmp_path / "walk.glb")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * walk.rotations.nbytes


def test_a_stage_of_over_a_thousand_joints_is_read_back(tmp_path, clips):
    act = prepare(clips["walk"][:3])
    crowd = Tableau(
        [(act, Stance(place, 0)) for place in range(1100 // len(act.clip.skeleton.names))]
    )
    delivery.save_stage(crowd, tmp_path / "a.glb", delivery.Options())
    assert len(vrcanvas.load(tmp_path / "a.glb").skeleton.names) > 1024


def test_what_could_not_be_read_back_is_not_written(tmp_path, clips, monkeypatch):
    clip = clips["walk"][:11]
    monkeypatch.setattr(limits, "MAX_JOINT_FRAMES", 9 * len(clip.skeleton.names))
    vrcanvas.save(clip[:10], tmp_path / "a.glb")
    assert vrcanvas.load(tmp_path / "a.glb").frames == 10
    with pytest.raises(UserError, match=r"b\.glb: cannot write it: 11 frames are too many"):
        vrcanvas.save(clip, tmp_path / "b.glb")
    assert not (tmp_path / "b.glb").exists()


def test_nor_is_a_bvh_of_too_many_frames(run):
    clip = vrcanvas.load("flag.gltf")[np.zeros(1_000_001, int)]
    with pytest.raises(UserError, match="1,000,001 frames, and the limit for BVH is 1,000,000"):
        vrcanvas.save(clip, "a.bvh")


def test_a_joint_that_bvh_cannot_name_is_renamed_with_a_word(tmp_path, clips):
    walk = clips["walk"][:3]
    skeleton = replace(walk.skeleton, names=["{", *walk.skeleton.names[1:]])
    with pytest.warns(UserWarning, match="'{' is written as '\\('"):
        vrcanvas.save(replace(walk, skeleton=skeleton), tmp_path / "a.bvh")
    assert vrcanvas.load(tmp_path / "a.bvh").skeleton.names[0] == "("


def test_a_cycle_still_closes_at_a_rate_that_does_not_divide_it(tmp_path, data):
    source, output = data / "gltf" / "Fox.glb", tmp_path / "a.glb"
    assert main(["convert", str(source), str(output), "--clip", "Walk", "--fps", "30"]) == 0
    before, after = vrcanvas.load(source, clip="Walk"), vrcanvas.load(output)
    assert after.fps == 30 and 0 < after.duration - before.duration < 1 / 30
    assert after.world_positions()[-1] == pytest.approx(before.world_positions()[-1], abs=1e-3)


def test_step_keys_do_not_slide_in_place(tmp_path, data):
    output = tmp_path / "a.glb"
    assert main(["convert", str(data / "reported" / "step.glb"), str(output), "--in-place"]) == 0
    samplers = Asset(output.read_bytes()).json["animations"][0]["samplers"]
    assert {sampler["interpolation"] for sampler in samplers} == {"STEP"}
    places = vrcanvas.load(output).world_positions()[:, -1]
    assert (np.abs(np.diff(places, axis=0)).max(axis=1) > 1e-5).sum() <= 2
