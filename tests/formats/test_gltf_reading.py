import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

import vrcanvas
from tests.support import gltf
from vrcanvas.engine.act import prepare
from vrcanvas.engine.body import JOINTS, WEIGHTS
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.motion.splice import splice
from vrcanvas.motion.stance import Stance


def test_cubic_linear_and_step_keys_and_morph_weights(tmp_path):
    clip = vrcanvas.load(gltf.write(tmp_path / "a.gltf", gltf.flag()))
    times = np.arange(clip.frames) / clip.fps
    assert (clip.name, clip.frames, clip.fps) == ("fly", 61, 30)
    assert np.allclose(
        clip.root[:31, 0], CubicHermiteSpline([0, 1], [0, 1], [3, 1])(times[:31]), atol=1e-6
    )
    turns = Slerp([0, 1, 2], Rotation.from_quat([(0, 0, 0, 1), (0, 0, 0.8, 0.6), (0, 0, 0, 1)]))(
        times
    )
    assert (turns.inv() * Rotation.from_quat(clip.rotations[:, 0])).magnitude().max() < 1e-5
    assert [morph.name for morph in clip.skeleton.morphs] == [
        "tall",
        *(f"flag scale {a}" for a in "XYZ"),
    ]
    assert np.allclose(clip.morphs[:, 0], 1 - abs(times - 1), atol=1e-6)
    assert np.allclose(clip.morphs[:, 2], 2 * ((times >= 1) & (times < 2)), atol=1e-6)


def test_morphs_survive_saving_resampling_and_splicing(tmp_path):
    clip = vrcanvas.load(gltf.write(tmp_path / "a.gltf", gltf.flag()))
    with pytest.warns(UserWarning, match="step keys, cubic keys"):
        vrcanvas.save(splice([clip, clip]).clip.at_rate(60), tmp_path / "b.glb")
    again = vrcanvas.load(tmp_path / "b.glb")
    assert again.fps == 60 and np.allclose(again.morphs[:80:2], clip.morphs[:40], atol=1e-5)
    assert (again.morphs[:, 0] > 0.999).sum() == 2


def test_a_sparse_accessor_and_a_file_with_a_mark_and_an_escaped_name(tmp_path):
    document = gltf.flag()
    (tmp_path / "my keys.bin").write_bytes(
        np.array([1], "<u4").tobytes() + np.array([0.25], "<f4").tobytes()
    )
    document["buffers"].append({"byteLength": 8, "uri": "my%20keys.bin"})
    views = [
        {"buffer": len(document["buffers"]) - 1, "byteOffset": at, "byteLength": 4} for at in (0, 4)
    ]
    first = len(document["bufferViews"])
    document["bufferViews"] += views
    sparse = {
        "count": 1,
        "indices": {"bufferView": first, "componentType": 5125},
        "values": {"bufferView": first + 1},
    }
    document["accessors"][-1]["sparse"] = sparse
    (tmp_path / "a.GLTF").write_text(json.dumps(document, indent=1), "utf-8-sig", newline="\r\n")
    assert vrcanvas.load(tmp_path / "a.GLTF").morphs[:, 0].max() == 0.25


def change(*path_and_value):
    def edit(document):
        *path, last, value = path_and_value
        for step in path:
            document = document[step]
        document[last] = value

    return edit


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (change("buffers", 0, "uri", "gone.bin"), "buffer 0, 'gone.bin', is missing"),
        (change("buffers", 0, "uri", "../secret.bin"), "'../secret.bin', which is outside"),
        (change("buffers", 0, "uri", "%2e%2e%5csecret.bin"), "outside the file's folder"),
        (change("buffers", 0, "uri", "link.bin"), "outside the file's folder"),
        (change("buffers", 0, "uri", "/secret.bin"), "outside the file's folder"),
        (
            change("buffers", 0, "uri", "http://localhost/a.bin"),
            "http://localhost/a.bin', which is outside",
        ),
        (change("extensionsRequired", ["ACME_packed_vertices"]), "extension ACME_packed"),
        (change("nodes", 0, "children", [0]), "cyclic at node flag"),
        (change("nodes", 0, "mesh", 7), r"meshes\[7\], which is not there"),
        (change("nodes", 0, "scale", [1, float("nan"), 1]), "NaN"),
        (change("accessors", 0, "count", 4), "accessor 0 runs out of range"),
        (change("accessors", 0, "count", 10**12), "accessor 0 has a count"),
        (change("bufferViews", 0, "byteLength", 999), "buffer view 0 runs out of range"),
        (change("animations", 0, "samplers", 0, "output", 0), "accessor 0 is the wrong size"),
        (change("asset", "version", "1.0"), "not glTF 2.0"),
        (change("meshes", 0, "primitives", [{}]), "'attributes' is missing"),
    ],
)
def test_a_bad_file_is_one_line_that_names_the_fault(tmp_path, edit, message):
    (tmp_path / "secret.bin").write_bytes(bytes(36))
    (folder := tmp_path / "model").mkdir()
    (folder / "link.bin").symlink_to(tmp_path / "secret.bin")
    edit(document := gltf.flag())
    with pytest.raises(ValueError, match=message) as caught:
        vrcanvas.load(gltf.write(folder / "a.gltf", document))
    assert str(caught.value).startswith(str(folder / "a.gltf")) and "\n" not in str(caught.value)


def test_a_missing_texture_only_warns(tmp_path):
    clip = vrcanvas.load(
        gltf.write(tmp_path / "a.gltf", gltf.flag() | {"images": [{"uri": "skin.png"}]})
    )
    assert "'skin.png', is missing" in clip.warnings[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_loads_or_is_refused_but_never_crashes(tmp_path, clips, seed):
    generator, refused = np.random.default_rng(seed), 0
    vrcanvas.save(clips["run"][:3], tmp_path / "run.glb")
    text = json.dumps(gltf.as_text(tmp_path / "run.glb") if seed % 2 else gltf.flag())
    for _ in range(60):
        document = inside = json.loads(text)
        while True:
            key = (
                generator.choice(list(inside))
                if isinstance(inside, dict)
                else generator.integers(len(inside))
            )
            if not (
                isinstance(inside[key], dict | list) and inside[key] and generator.random() < 0.85
            ):
                break
            inside = inside[key]
        inside[key] = [None, -1, 3, "x", [], {}, 1e300, [0.5]][generator.integers(8)]
        try:
            assert np.isfinite(
                prepare(vrcanvas.load(gltf.write(tmp_path / "a.gltf", document))).clip.points()
            ).all()
        except UserError:
            refused += 1
    assert 10 < refused < 60


@pytest.mark.parametrize("length", [0, 3, 15, 200, -50])
def test_a_cut_off_glb_is_refused(tmp_path, clips, length):
    vrcanvas.save(clips["run"][:3], tmp_path / "a.glb")
    (tmp_path / "a.glb").write_bytes((tmp_path / "a.glb").read_bytes()[:length])
    with pytest.raises(ValueError, match=r"cut short|not glTF"):
        vrcanvas.load(tmp_path / "a.glb")


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_names_its_own_limbs(tmp_path, clips, version):
    vrcanvas.save(clips["walk"], tmp_path / "a.glb")
    document, names = gltf.as_text(tmp_path / "a.glb"), clips["walk"].skeleton.names
    ours = {
        "UpperArm": "Shoulder",
        "LowerArm": "ForeArm",
        "Hand": "Hand",
        "UpperLeg": "UpLeg",
        "LowerLeg": "Leg",
        "Foot": "Foot",
    }
    bones = {
        side.lower() + vrm: names.index(side + our_name)
        for side in ("Left", "Right")
        for vrm, our_name in ours.items()
    }
    listed = [{"bone": name, "node": node} for name, node in bones.items()]
    humanoid = {
        "humanBones": {name: {"node": node} for name, node in bones.items()} if version else listed
    }
    document["extensions"] = {"VRMC_vrm" if version else "VRM": {"humanoid": humanoid}}
    skeleton = vrcanvas.load(gltf.write(tmp_path / "a.vrm", document)).skeleton
    assert skeleton.names[skeleton.anatomy.arms[1].upper] == "RightShoulder"


def test_real_characters_are_where_blender_has_them_joints_and_skin(data):
    paths = [
        path for path in sorted((data / "gltf").glob("*.glb")) if "skins" in gltf.json_of(path)
    ]
    firsts = [formats.load_all(path)[0] for path in paths]
    seen = gltf.in_blender(
        *((path, clip.fps, [clip.frames // 2]) for path, clip in zip(paths, firsts, strict=True))
    )
    for path, clip, found in zip(paths, firsts, seen, strict=True):
        (pose,), frame, size = found["poses"], clip.frames // 2, clip.skeleton.size
        ours = dict(zip(clip.skeleton.names, clip.world_positions()[frame], strict=True))
        shared = ours.keys() & pose["rigs"][0].keys()
        assert all(
            np.allclose(ours[name], pose["rigs"][0][name], atol=1e-4 * size) for name in shared
        ), path.name
        assert len(shared) > 20 or path.stem in ("CesiumMan", "RiggedSimple"), "those have no names"

        act, cast = prepare(clip), Cast()
        unplaced = replace(act, centre=(0.0, 0.0, 0.0), heading=0.0)
        cast.pose([Showing(unplaced, frame / clip.fps, Stance())])
        vertices = np.concatenate([part.vertices for part in act.body.parts])
        skin = np.einsum(
            "vb,vbij->vij", vertices[:, WEIGHTS], cast.bones[vertices[:, JOINTS].astype(int)]
        )
        points = np.einsum("vij,vj->vi", skin[..., :3], vertices[:, :3]) + skin[..., 3]
        assert np.allclose(
            [points.min(axis=0), points.max(axis=0)], pose["bounds"], atol=2e-3 * size
        ), path.name
