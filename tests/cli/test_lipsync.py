"""`lipsync`, read back and checked by the validator."""

from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support import gltf, voices, vrm
from vrcanvas.cli.main import main
from vrcanvas.formats import clips

IN_THE_A, IN_THE_P, IN_THE_U, IN_THE_PAUSE = 37, 47, 57, 85  # frames of " apu ", at 60 a second
FACES = {  # the names of the morph targets; and those that are for an a and for a u
    "oculus": (["viseme_sil", "viseme_PP", "viseme_aa", "viseme_U", "jawOpen"], 2, 3),
    "vrchat": (["vrc.v_ou", "vrc.v_aa", "vrc.v_pp", "Blink"], 1, 0),
    "arkit": (["blendShape1.jawOpen", "mouthPucker", "mouthPress_L", "eyeBlinkLeft"], 0, 1),
    "mmd": (["あ", "い", "う", "え", "お"], 0, 2),
}


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_sound(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("line.wav").write_bytes(voices.wav(" apu "))


def said_by(character, *flags):
    assert main(["lipsync", "line.wav", "--onto", str(character), "-o", "out.glb", *flags]) == 0
    return clips.load(Path("out.glb"))


@pytest.mark.parametrize("kind", FACES)
def test_it_drives_the_shapes_that_a_face_has_on_every_mesh(kind):
    names, for_a, for_u = FACES[kind]
    clip = said_by(voices.head_with(Path("head.gltf"), names, [names[for_a]]))
    columns = [
        [n for n, morph in enumerate(clip.skeleton.morphs) if morph.name == name] for name in names
    ]
    (face, teeth), (rounded,) = clip.morphs.T[columns[for_a]], clip.morphs.T[columns[for_u]]
    assert np.array_equal(face, teeth)
    assert face[IN_THE_A] > 0.4 and face[IN_THE_P] < 0.08 and not clip.morphs[IN_THE_PAUSE].any()
    assert rounded[IN_THE_U] > rounded[IN_THE_A] + 0.15
    assert kind == "mmd" or not clip.morphs[:, columns[-1]].any()


@pytest.mark.parametrize("version", [0, 1])
def test_an_avatar_speaks_by_its_expressions_and_the_file_is_valid(version):
    clip = said_by(gltf.write(Path("avatar.gltf"), vrm.avatar(version)))
    shown = clip.morphs[:, list(vrm.EXPRESSIONS).index("aa")]
    assert shown[IN_THE_A] > 0.6 and shown[IN_THE_P] < 0.1
    assert shown[IN_THE_U] > 0.1  # it has no other vowel
    assert clip.duration == pytest.approx(1.54, abs=1 / 60)
    assert not any(gltf.errors(Path("out.glb").absolute()))


def test_a_bare_jaw_drops_the_chin():
    clip = said_by(voices.body_with_a_jaw(Path("body.gltf")))
    places = clip.world_positions()
    chin = places[:, clip.skeleton.names.index("chin")]
    moved = chin - chin[0]
    assert -0.04 < moved[IN_THE_A, 2] < -0.02 and np.abs(moved[:, 0]).max() < 1e-4
    assert np.abs(moved[IN_THE_P]).max() < 0.004
    assert np.count_nonzero(np.ptp(places, axis=0).max(axis=1) > 1e-5) == 1
    assert not any(gltf.errors(Path("out.glb").absolute()))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("lost.wav --onto face.gltf -o out.glb", "lost.wav: cannot read it"),
        ("face.gltf --onto face.gltf -o out.glb", "cannot read it as sound"),
        ("line.wav --onto lost.glb -o out.glb", "lost.glb: no such file"),
        ("line.wav --onto mute.gltf -o out.glb", "mute.gltf has no mouth to move"),
        ("line.wav --onto face.gltf -o out.bvh", "BVH cannot hold this character's ARKit shapes"),
        ("line.wav --onto face.gltf -o out.txt", "out.txt: not a motion format"),
        ("line.wav --onto face.gltf -o out.glb --fps 0", "--fps cannot be '0'"),
        ("line.wav --onto face.gltf -o line.wav", "line.wav"),
    ],
)
def test_bad_input_is_one_line(words, said, capsys):
    voices.head_with(Path("face.gltf"), ["jawOpen"])
    voices.head_with(Path("mute.gltf"), ["A", "B"])
    assert main(["lipsync", *words.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line and not list(Path().glob("out.*"))


@pytest.mark.parametrize("samples", [1, 8000])
def test_silence_is_a_warning(samples, capsys):
    soundfile.write("line.wav", np.zeros(samples), 8000)
    assert not said_by(voices.head_with(Path("face.gltf"), ["jawOpen"])).morphs.any()
    assert "no voice was heard" in capsys.readouterr().err
