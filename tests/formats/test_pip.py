"""The built-in character's file: what made it, who can read it, and whether its face holds."""

import io
import itertools

import numpy as np
import pytest
from PIL import Image

import vrcanvas
from tests.support import gltf, voices, vrm
from tools.pip_model import avatar, paints
from vrcanvas.cli.main import main
from vrcanvas.engine import mouths
from vrcanvas.engine.body import body_of
from vrcanvas.formats import characters
from vrcanvas.formats.gltf.asset import Asset

FILE = characters.file_of(characters.PIP)
VOWELS, MOODS = ("aa", "ih", "ou", "ee", "oh"), ("happy", "angry", "sad", "relaxed", "surprised")


@pytest.fixture(scope="module")
def asset():
    return Asset(FILE.read_bytes())


def test_the_file_is_what_the_generator_makes(asset):
    """If it is not, run `python -m tools.make_pip`."""
    made = Asset(avatar.vrm())
    for kind in ("nodes", "materials", "meshes", "extensions"):
        assert made.json[kind] == asset.json[kind]
    for index in range(len(asset.all("accessors"))):
        assert np.abs(made.numbers(index) - 1.0 * asset.numbers(index)).max() < 1e-3
    pictures = [np.asarray(Image.open(io.BytesIO(file.image(0))), int) for file in (made, asset)]
    assert np.abs(pictures[0] - pictures[1]).max() <= 1


def test_it_is_light_and_has_a_whole_face(asset):
    clip = vrcanvas.load("PIP")
    body = body_of(clip.skeleton)
    indices = [mesh["primitives"][0]["indices"] for mesh in asset.all("meshes")]
    assert sum(asset.shape(index)[0] for index in indices) / 3 < 12_000
    assert FILE.stat().st_size < 800_000 and len(body.parts) <= 2 and not clip.warnings
    played = {name for kind, name in body.face.controls if kind == "expression"}
    assert played == {*VOWELS, *MOODS, "blink", "blinkLeft", "blinkRight"}
    assert mouths.mouth_of(clip.skeleton).kind == "VRM visemes"


def test_three_vrm_plays_its_expressions_and_turns_its_eyes_as_far_as_the_gaze(tmp_path):
    assert gltf.errors(FILE) == [[]]
    animation = gltf.write(tmp_path / "face.gltf", vrm.animation(has_body=False))
    (moments,) = vrm.played((FILE, animation, np.arange(30) / 30))
    for moment in moments:
        weights, (x, y, z, w) = moment["expressions"], moment["turns"]["leftEye"]
        assert moment["shapes"][0] == pytest.approx(weights["aa"])
        assert moment["shapes"][5] == pytest.approx(weights["blink"] + weights["blinkLeft"])
        yaw = np.degrees(np.arctan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)))
        assert yaw == pytest.approx(np.clip(moment["gaze"][0], -18, 24), abs=0.01)
    assert any(1 < abs(moment["gaze"][0]) < 18 for moment in moments)


def seen_from_the_front(asset, box, **weights):
    """What rays through a box of x and y hit first: a paint, "eye", "face", or "hole"."""
    mesh = asset.item("meshes", 0)
    (primitive,) = mesh["primitives"]
    targets = dict(zip(mesh["extras"]["targetNames"], primitive["targets"], strict=True))
    points, uvs = (asset.numbers(primitive["attributes"][n]) for n in ("POSITION", "TEXCOORD_0"))
    points = points + sum(w * asset.numbers(targets[n]["POSITION"]) for n, w in weights.items())
    triangles = asset.raw(primitive["indices"]).reshape(-1, 3)
    low, high = points[triangles, :2].min(axis=1), points[triangles, :2].max(axis=1)
    triangles = triangles[(high >= box[0]).all(axis=1) & (low <= box[1]).all(axis=1)]
    corners = points[triangles]
    rays = np.stack(np.meshgrid(*np.linspace(*box, 13).T), axis=-1).reshape(-1, 1, 1, 2)
    one, other = (np.roll(corners[..., :2], -step, axis=1) - rays for step in (1, 2))
    areas = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
    is_hit = (areas >= 0).all(axis=2) & (areas.sum(axis=2) > 0)  # only a front is drawn
    depths = (areas * corners[..., 2]).sum(axis=2) / np.maximum(areas.sum(axis=2), 1e-20)
    nearest = np.where(is_hit, depths, -1).argmax(axis=1)

    def paint_at(u, v):
        if v < 0.5:
            return "face" if u < 0.5 else "eye"
        return list(paints.PAINTS)[int(16 * u) + 16 * (v > 0.75)]

    found = {paint_at(*uv) for uv in uvs[triangles[np.unique(nearest), 0]]}
    return found | (set() if is_hit.any(axis=1).all() else {"hole"})


LEFT_EYE = np.array([(0.025, 0.99), (0.115, 1.085)])
MOUTH = np.array([(-0.048, 0.905), (0.048, 0.977)])


def test_the_lids_cover_the_eyes_in_each_mood_that_blinks(asset):
    assert "eye" in seen_from_the_front(asset, LEFT_EYE, blinkRight=1)
    for mood, weight in (("happy", 0), *((mood, 1) for mood in MOODS[:-1])):
        seen = seen_from_the_front(asset, LEFT_EYE, blinkLeft=1, **{mood: weight})
        assert seen.isdisjoint({"eye", "hole"}), mood


def test_no_eyeball_comes_through_a_lid_on_its_way_down(asset):
    upper_lid = np.array([(0.045, 1.056), (0.095, 1.085)])
    for weight in (0.5, 0.65, 0.8):
        assert "eye" not in seen_from_the_front(asset, upper_lid, blinkLeft=weight)


def test_the_mouth_shuts_and_opens_in_every_mood_with_no_hole(asset):
    assert seen_from_the_front(asset, MOUTH) <= {"face", "lip"}
    assert seen_from_the_front(asset, MOUTH, aa=1) >= {"mouth", "teeth", "tongue"}
    for vowel, mood in itertools.product(("aa", "ou"), MOODS):  # the widest and the narrowest
        seen = seen_from_the_front(asset, MOUTH, **{vowel: 1, mood: 1})
        assert "hole" not in seen and seen & {"mouth", "teeth", "tongue"}, (vowel, mood)


@pytest.mark.parametrize("suffix", ["glb", "vrma"])
def test_it_speaks_by_name_from_the_command_line(tmp_path, monkeypatch, capsys, suffix):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "line.wav").write_bytes(voices.wav(" apu "))
    (tmp_path / "pip").mkdir()  # a folder is no character
    assert main(["lipsync", "line.wav", "--onto", "pip", "-o", f"line.{suffix}"]) == 0
    clip = vrcanvas.load(f"line.{suffix}")
    in_the_a, in_the_p = clip.morphs[[37, 47]][:, [m.name == "aa" for m in clip.skeleton.morphs]]
    assert in_the_a.max() > 0.6 and in_the_p.max() < 0.1
    if suffix == "glb":
        assert gltf.errors(tmp_path / "line.glb") == [[]] and not capsys.readouterr().err


def test_a_script_casts_it_by_name(tmp_path, clips):
    with vrcanvas.open_project(tmp_path / "shot.vrcanvas") as project:
        performer = project.add_performer("Ann", character="Pip")
        performer.add_strip(clips["walk"])
        motion = performer.motion()
    assert "leftEye" in motion.skeleton.names
    assert np.linalg.norm(motion.root[-1] - motion.root[0]) > 0.5
