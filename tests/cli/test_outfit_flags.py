"""`convert --hide`, `--scale` and `--height`, read back by another player and by the validator."""

import json

import numpy as np
import pytest
from PIL import Image

import vrcanvas
from tests.support import gltf, stout
from tests.support.gltf_player import Player
from vrcanvas.cli.main import main
from vrcanvas.engine import delivery


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        return capsys.readouterr()

    return run


def meshes_by_name(path, time):
    file = Player(path)
    return {file.json["nodes"][n]["name"]: at for n, at in file.meshes(0, time).items()}


def test_hidden_meshes_go_with_their_data_and_the_rest_are_only_scaled(run, data, tmp_path):
    robot = data / "gltf" / "RobotExpressive.glb"
    assert "Head" in json.loads(run("info", robot, "--json").out)["meshes"]
    run("convert", robot, "whole.glb", "--clip", "Wave")
    run("convert", robot, "a.glb", "--clip", "Wave", "--hide", "head*", "--scale", "50%")
    whole, less = (meshes_by_name(name, 0.7) for name in ("whole.glb", "a.glb"))
    assert whole.keys() - less.keys() == {"Head"}
    assert max(np.abs(less[name] - whole[name] / 2).max() for name in less) < 1e-5
    before, after = gltf.json_of(tmp_path / "whole.glb"), gltf.json_of(tmp_path / "a.glb")
    assert len(after["meshes"]) == len(before["meshes"]) - 1
    assert after["buffers"][0]["byteLength"] < 0.8 * before["buffers"][0]["byteLength"]
    assert gltf.errors(tmp_path / "a.glb") == [[]]


def test_an_avatars_expressions_still_name_the_right_meshes(run, data, tmp_path):
    avatar = data / "gltf" / "Godette.vrm"

    def bound(document):
        groups = document["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"]
        binds = (bind for group in groups for bind in group.get("binds", ()))
        return [(document["meshes"][bind["mesh"]]["name"], bind["index"]) for bind in binds]

    before = gltf.json_of(avatar)
    for node in (node for node in before["nodes"] if "mesh" in node):
        run("convert", avatar, "a.glb", "--hide", node["name"])
        gone = before["meshes"][node["mesh"]]["name"]
        assert bound(gltf.json_of(tmp_path / "a.glb")) == [b for b in bound(before) if b[0] != gone]
    assert bound(before)


@pytest.mark.parametrize("units", [(), ("--source-units", "cm")])
def test_a_height_is_in_metres_whatever_the_file_was_in(run, data, units):
    fox = data / "gltf" / "Fox.glb"
    run("convert", fox, "a.glb", "--clip", "Walk", "--height", "40 cm", *units)
    run("convert", fox, "a.bvh", "--clip", "Walk", "--height", "40 cm", "--units", "m", *units)
    at_rest = Player("a.glb")
    at_rest.animations = []
    assert np.ptp(at_rest.vertices(0, 0.0)[:, 1]) == pytest.approx(0.4, abs=1e-4)
    glb, bvh = vrcanvas.load("a.glb"), vrcanvas.load("a.bvh", units="m", up="y")
    assert np.ptp(bvh.world_positions(), axis=1) == pytest.approx(
        np.ptp(glb.world_positions(), axis=1), abs=1e-3
    )


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (("--hide", "sword"), "has no mesh 'sword'; choose from fox"),
        (("--hide", "*"), "leaves no mesh"),
        (("--scale", "0"), "--scale cannot be 0"),
        (("--height", "2 kg"), "--height cannot be in 'kg'"),
        (("--height", "140"), "ambiguous; write 140cm or 140m"),
        (("--height", "2", "--scale", "2"), "give one of them"),
    ],
)
def test_what_cannot_be_done_is_named_and_nothing_is_written(run, data, tmp_path, flags, problem):
    assert problem in run("convert", data / "gltf" / "Fox.glb", "a.glb", *flags, status=1).err
    assert not (tmp_path / "a.glb").exists()


def test_what_hangs_from_a_scaled_characters_bones_stays_on_them_in_blender(run, clips, tmp_path):
    delivery.save([clips["wave"][:3]], tmp_path / "plain.glb", onto=stout.character())
    document = gltf.as_text(tmp_path / "plain.glb")
    hand = next(node for node in document["nodes"] if node.get("name") == "LeftHand")
    hand.setdefault("children", []).append(len(document["nodes"]))
    document["nodes"].append({"name": "statuette", "mesh": 0})
    gltf.write(tmp_path / "armed.gltf", document)
    run("convert", "armed.gltf", "whole.glb")
    run("convert", "armed.gltf", "small.glb", "--scale", "0.1")
    found = gltf.in_blender(*((tmp_path / name, 60, [1]) for name in ("whole.glb", "small.glb")))
    whole, small = (np.array(each["poses"][0]["bounds"]) for each in found)
    assert small == pytest.approx(0.1 * whole, abs=1e-4)


def test_a_picture_leaves_meshes_out_and_a_graph_takes_the_named_clips(run, data):
    knight = data / "gltf" / "KayKit_Knight.glb"
    assert "height    2.47 m" in run("info", knight).out
    for name, flags in (("a.png", ()), ("b.png", ("--hide", "*Shield", "--hide", "*Sword*"))):
        run("render", knight, "--clip", "Idle", "-o", name, "--size", "96x96", "--alpha", *flags)
    covered = [np.asarray(Image.open(name))[..., 3].astype(int) for name in ("a.png", "b.png")]
    assert np.count_nonzero(np.abs(covered[0] - covered[1]) > 128) > 50
    path = data / "reported" / "straight.csv"
    run("graph", knight, "--clip", "running_a", "--follow", path, "-o", "run.glb")
    assert vrcanvas.load("run.glb").duration < 2.5, "7 m at a run"


def test_an_early_avatars_shapes_are_named_where_blender_looks(run, data, tmp_path):
    run("convert", data / "gltf" / "Godette.vrm", "a.glb")
    meshes = gltf.json_of(tmp_path / "a.glb")["meshes"]
    shaped = [mesh for mesh in meshes if "targets" in mesh["primitives"][0]]
    assert shaped and all(mesh["extras"]["targetNames"] for mesh in shaped)
