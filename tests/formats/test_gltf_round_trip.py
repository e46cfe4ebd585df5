"""What the user did not change comes out of a GLB as it went in, by an independent player."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import vrcanvas
from tests.support import gltf, gltf_samples
from tests.support.gltf_player import Player, worst_error
from vrcanvas.cli.main import main
from vrcanvas.engine import body
from vrcanvas.engine.act import prepare
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.formats import clips as formats
from vrcanvas.motion.stance import Stance

MILLIMETRE = 1e-3
TO_GLTF = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
SAME_TABLES = ("scene", "scenes", "nodes", "materials", "cameras", "textures", "extensions")


@pytest.fixture
def convert(tmp_path):
    def convert(source, *options):
        """Players of a document or a file, and of what comes out."""
        path = gltf.write(tmp_path / "in.gltf", source) if isinstance(source, dict) else source
        assert main(["convert", str(path), str(tmp_path / "out.glb"), *map(str, options)]) == 0
        return Player(path), Player(tmp_path / "out.glb")

    return convert


def assert_same_keys(before, after, old=0, new=0):
    for ours, theirs in zip(before.keys(old), after.keys(new), strict=True):
        assert ours[:2] == theirs[:2]
        assert np.array_equal(ours[2], theirs[2]) and np.array_equal(ours[3], theirs[3])
    for field in ("name", "extras", "extensions"):
        assert before.animations[old].get(field) == after.animations[new].get(field)


def assert_same_furniture(before, after):
    for table in (*SAME_TABLES, "extras", "extensionsUsed"):
        assert before.json.get(table) == after.json.get(table), table
    assert before.json["asset"] | {"generator": "vrcanvas"} == after.json["asset"]
    old, new = (player.json["meshes"][0]["primitives"][0] for player in (before, after))
    assert old.get("extensions") == new.get("extensions")
    for name, accessor in old["attributes"].items():
        assert np.allclose(before.accessor(accessor), after.accessor(new["attributes"][name]))


def test_every_shared_file_keeps_its_keys_and_its_vertices(convert, data):
    reported = ("squash_man.glb", "step.glb", "rate144.glb", "camera_variants.glb")
    paths = [*(data / "gltf").rglob("*.gl*"), *(data / "gltf").glob("*.vrm")]
    for path in [*paths, *(data / "reported" / name for name in reported)]:
        before, after = convert(path)
        assert len(before.animations) == len(after.animations), path.name
        for number in range(len(before.animations)):
            assert_same_keys(before, after, number, number)
        assert worst_error(before, after, [(-1, -1)], moments=3) < MILLIMETRE, path.name
        for table in SAME_TABLES:
            assert before.json.get(table) == after.json.get(table), (path.name, table)


@pytest.mark.parametrize("unknown_extension", [False, True])
def test_all_that_a_file_has_comes_out_and_is_valid(convert, tmp_path, capsys, unknown_extension):
    before, after = convert(gltf_samples.furnished(unknown_extension))
    assert_same_furniture(before, after)
    for number in range(2):
        assert_same_keys(before, after, number, number)
    images = [player.view(player.json["images"][0]["bufferView"]) for player in (before, after)]
    assert images[0] == images[1] and not capsys.readouterr().err
    if unknown_extension:
        data = after.json["nodes"][3]["extensions"]["ACME_physics"]
        assert after.accessor(data["table"]).ravel().tolist() == [3, 1, 4]
        assert after.view(data["blob"]) == b"kept"
        assert len(after.json["accessors"]) == len(before.json["accessors"]), "no keys twice"
    assert gltf.errors(tmp_path / "out.glb") == [[]]


def test_one_clip_by_the_command_and_by_python(convert, tmp_path):
    before, after = convert(gltf_samples.furnished(), "--clip", "second")
    vrcanvas.save(vrcanvas.load(tmp_path / "in.gltf", clip="second"), tmp_path / "python.glb")
    for written in (after, Player(tmp_path / "python.glb")):
        assert len(written.animations) == 1
        assert_same_keys(before, written, 1, 0)
        assert_same_furniture(before, written)


def test_a_file_with_no_animation_is_given_none(convert):
    assert not convert(gltf_samples.block(1, animated=False))[1].animations


@pytest.mark.parametrize("seed", range(6))
def test_frames_alone_hold_any_scales_and_mirrors_on_the_stage_and_in_a_file(tmp_path, seed):
    path = gltf.write(tmp_path / "in.gltf", gltf_samples.creature(seed))
    before, clip = Player(path), vrcanvas.load(path)
    vrcanvas.save(replace(clip, authored=None), tmp_path / "out.glb")
    after, act, cast = Player(tmp_path / "out.glb"), prepare(clip), Cast()
    for frame in range(0, clip.frames, 13):
        time = frame / clip.fps
        wanted = before.vertices(0, time)
        assert np.abs(after.vertices(0, time) - wanted).max() < 0.1 * MILLIMETRE
        unplaced = replace(act, centre=(0.0, 0.0, 0.0), heading=0.0)
        cast.pose([Showing(unplaced, time, Stance())])
        shown = np.vstack([as_drawn(part, cast) for part in act.body.parts]) @ TO_GLTF
        gaps = np.linalg.norm(shown[:, None] - wanted, axis=2)
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 0.1 * MILLIMETRE


def as_drawn(part, cast):
    """What the vertex shader works out."""
    points = part.vertices[:, :3].astype(float)
    for vertex in range(len(points) if part.shapes is not None else 0):
        page, place, count = part.shapes[vertex, :3].astype(int)
        for move in part.shapes[page * body.PAGE + place :: 2][:count]:
            points[vertex] += cast.morphs[0][part.first_morph + int(move[3])] * move[:3]
    bones = cast.bones[part.vertices[:, body.JOINTS].astype(int)]
    skin = np.einsum("vb,vbij->vij", part.vertices[:, body.WEIGHTS], bones)
    return np.einsum("vij,vj->vi", skin[..., :3], points) + skin[..., 3]


@pytest.mark.parametrize("seed", range(3))
def test_in_place_changes_nothing_but_travel_over_the_floor(convert, seed):
    document = gltf_samples.creature(seed)
    hop = [(0, 0, 0), (0.5, 0.3, 0), (1, 0, 0.2), (2, 0.4, 0.3)]
    target, times = {"node": 0, "path": "translation"}, [0, 0.31, 0.77, 1.2]
    gltf_samples.add_channel(
        document, document["animations"][0], target, times, hop, "VEC3", "STEP"
    )
    before, after = convert(document, "--in-place")
    assert after.seconds(0) == before.seconds(0)
    for old, new in zip(before.keys(0)[:-1], after.keys(0), strict=False):
        assert old[:2] == new[:2] and np.array_equal(old[3], new[3])
    for time in (*np.random.default_rng(seed).uniform(0, 1.2, 8), 0.309, 0.31, 0.311):
        shift = after.vertices(0, time) - before.vertices(0, time)
        assert np.ptp(shift, axis=0).max() < 1e-5 and abs(shift[0, 1]) < 1e-5
    assert np.abs(after.vertices(0, 1.3) - before.vertices(0, 1.3)).max() > 1


def test_a_new_rate_keeps_the_rest_and_is_exact_on_its_frames(convert, tmp_path):
    before, after = convert(gltf_samples.furnished(), "--fps", 25)
    assert_same_furniture(before, after)
    assert after.animations[0]["extras"]["events"] == before.animations[0]["extras"]["events"]
    for old, (target, method, times, _) in zip(before.keys(0), after.keys(0), strict=True):
        assert target == old[0] and (method == "STEP") == (old[1] == "STEP")
        assert np.allclose(times * 25, np.round(times * 25), atol=1e-4)
    for time in np.arange(1, int(after.seconds(0) * 25), 3) / 25 + 1e-6:
        assert np.abs(after.vertices(0, time) - before.vertices(0, time)).max() < MILLIMETRE
        wanted, found = before.properties(0, time), after.properties(0, time)
        others = [key for key in wanted if key[-1] != "rotation"]
        assert all(np.allclose(wanted[key], found[key], atol=1e-4) for key in others)
    assert vrcanvas.load(tmp_path / "out.glb").fps == 25
    assert gltf.errors(tmp_path / "out.glb") == [[]]


def test_a_raised_morph_target_keeps_the_shape_of_its_keys(tmp_path):
    for seed in range(4):
        path = gltf.write(tmp_path / "in.gltf", gltf_samples.creature(seed))
        clip, before = vrcanvas.load(path), Player(path)
        morphs = clip.morphs.copy()
        morphs[:, 0] += 0.5
        vrcanvas.save(replace(clip, morphs=morphs), tmp_path / "out.glb")
        after = Player(tmp_path / "out.glb")
        for time in np.linspace(0, before.seconds(0), 23):
            old, new = (player.properties(0, time)[8, "weights"] for player in (before, after))
            assert np.allclose(new - old, (0.5, 0), atol=2e-3)


def test_dropping_keys_leaves_steps_and_cameras_alone(convert):
    before, after = convert(gltf_samples.furnished(), "--reduce", 1)
    assert_same_furniture(before, after)
    assert worst_error(before, after, moments=10) < MILLIMETRE


def test_onto_keeps_the_character_whole_and_another_file_of_it_keeps_the_keys(
    convert, tmp_path, capsys
):
    other = gltf_samples.furnished()
    other["asset"]["copyright"] = "Bob"
    onto = gltf.write(tmp_path / "other.gltf", other)
    before, after = convert(gltf_samples.creature(0), "--onto", onto)
    assert_same_furniture(Player(onto), after)
    for time in np.linspace(0, 2, 9):
        old, new = before.meshes(1, time), after.meshes(1, time)
        assert all(np.abs(old[node] - new[node]).max() < 1e-6 for node in old)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("fps", [144, 72, 200, 12.5 * 3, 15])
def test_the_rate_is_found_from_the_keys(tmp_path, fps):
    document = gltf_samples.block(1)
    times = np.arange(400) / fps
    target, turns = {"node": 0, "path": "scale"}, np.random.default_rng(1).uniform(1, 2, (400, 3))
    document["animations"] = [{"samplers": [], "channels": []}]
    gltf_samples.add_channel(document, document["animations"][0], target, times, turns, "VEC3")
    found = vrcanvas.load(gltf.write(tmp_path / "in.gltf", document)).fps
    assert found == pytest.approx(30 if fps == 15 else fps)


def test_sparse_morphs_stay_sparse_in_a_file_and_in_a_body(convert, tmp_path):
    _, after = convert(gltf_samples.creature(0))
    for target in after.json["meshes"][0]["primitives"][0]["targets"]:
        assert "bufferView" not in after.json["accessors"][target["POSITION"]]
    parts = body.body_of(formats.load(tmp_path / "out.glb").skeleton).parts
    assert [len(part.shapes) for part in parts if part.shapes is not None] == [30 + 2 * (7 + 5)]


def test_in_place_finds_the_travel_under_a_node_that_keeps_still(convert):
    document = gltf_samples.block(1)
    document["nodes"].append({"scale": [1, 2, 1], "children": [0]})
    document["scenes"] = [{"nodes": [1]}]
    after = convert(document, "--in-place")[1]
    assert np.abs(after.vertices(0, 0.9) - after.vertices(0, 0.1)).max() < MILLIMETRE


def test_a_library_keeps_scales_that_its_first_file_has_not(convert, tmp_path, capsys):
    (folder := tmp_path / "moves").mkdir()
    for name, path in (("a", "translation"), ("b", "scale")):
        document = gltf_samples.block(1)
        document["animations"] = [{"samplers": [], "channels": []}]
        target, values = {"node": 0, "path": path}, [(1, 1, 1), (1, 2, 1)]
        gltf_samples.add_channel(
            document, document["animations"][0], target, [0, 1], values, "VEC3"
        )
        gltf.write(folder / f"{name}.gltf", document)
    assert main(["convert", str(folder), str(tmp_path / "all.glb")]) == 0
    after = Player(tmp_path / "all.glb")
    assert [animation["name"] for animation in after.animations] == ["a", "b"]
    assert worst_error(Player(folder / "b.gltf"), after, [(0, 1)]) < 1e-6
    assert "warning" not in capsys.readouterr().err


def test_the_gpu_draws_sparse_morphs_as_if_they_were_built_in(tmp_path):
    """Each corner is raised or lowered by one target, by both, or by none."""
    outlines = []
    for resting, played in (([0, 0], [1, 0.5]), ([1, 0.5], [1, 0.5]), ([0, 0], [0, 0])):
        document = gltf_samples.block(1)
        raised = np.array([(0, 0.3, 0), (0, 0.5, 0)])
        document["meshes"][0]["weights"] = resting
        document["meshes"][0]["primitives"][0]["targets"] = [
            {"POSITION": gltf_samples.add_sparse(document, 3, np.array([1, 2]), raised)},
            {"POSITION": gltf_samples.add_sparse(document, 3, np.array([2]), -raised[:1])},
        ]
        target = {"node": 0, "path": "weights"}
        gltf_samples.add_channel(document, document["animations"][0], target, [0], played, "SCALAR")
        source, picture = gltf.write(tmp_path / "in.gltf", document), tmp_path / "a.png"
        options = ["--alpha", "--size", "200x200", "--camera", "0,-5,1,0,0,1"]
        assert main(["render", str(source), "-o", str(picture), *options]) == 0
        outlines.append(np.asarray(Image.open(picture))[..., 3] > 128)
    morphed, built_in, plain = outlines
    assert (morphed != built_in).sum() < 5 and (morphed != plain).sum() > 200


def test_data_that_only_extras_refer_to_is_kept(convert):
    document = gltf_samples.block(1)
    document["nodes"][0]["extras"] = {"table": gltf.add(document, [3, 1, 4], "SCALAR")}
    after = convert(document)[1]
    assert after.accessor(after.json["nodes"][0]["extras"]["table"]).ravel().tolist() == [3, 1, 4]
