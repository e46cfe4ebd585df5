"""Bytes become text in one place, for every format."""

import json
import os

import numpy as np
import pytest

import vrcanvas
from tests.support.bvh import TEXT
from vrcanvas import files, settings
from vrcanvas.formats import limbs

NAMES = {
    "cp932": [("腰", "胸", "頭"), ("センター", "上半身", "左足ＩＫ"), ("ボーン", "マント", "本体")],
    "cp1252": [("Hüfte", "Chest", "Head"), ("Hüfte", "Rücken", "Fuß"), ("Hips", "Épaule", "Tête")],
}


@pytest.mark.parametrize("rows", [3, 90_000], ids=["short", "over 4 MB"])
@pytest.mark.parametrize(
    ("encoding", "names"), [(encoding, names) for encoding in NAMES for names in NAMES[encoding]]
)
def test_joint_names_in_a_code_page(tmp_path, encoding, names, rows):
    """The last of the Japanese sets has bytes that are braces in ASCII."""
    text = TEXT + TEXT.splitlines(keepends=True)[-1] * (rows - 3)
    for old, new in zip(("Hips", "Chest", "Head"), names, strict=True):
        text = text.replace(old, new)
    (tmp_path / "a.bvh").write_bytes(text.encode(encoding))
    clip = vrcanvas.load(tmp_path / "a.bvh")
    assert (tuple(clip.skeleton.names), clip.frames) == (names, rows)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_settings_file_of_one_line(tmp_path, encoding):
    (tmp_path / "a.prc").write_bytes("window-title Hüfte\r\n".encode(encoding))
    assert settings.entries(tmp_path / "a.prc") == [(1, "window-title", "Hüfte")]


def test_utf_8_is_never_taken_for_anything_else():
    dice = np.random.default_rng(0)
    words = ["Côté", "Pé", "背骨", "左足ＩＫ", "😀", "Бедро", "머리", "a→b", "½", "°", "−1", "{|}"]
    for _ in range(150):
        first, second = map(str, dice.choice(words, 2))
        for text in (
            f"a {first}\n",
            f"{first}\nx,z\n0,0\n0,{dice.integers(100)}\n",
            json.dumps({"head": first, "left hand": second}, ensure_ascii=False),
            f"{dice.random():.2f};{dice.integers(1000)}\n",
        ):
            assert files.decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
def test_a_large_file_is_not_judged_by_half_of_a_character(tmp_path, monkeypatch, encoding):
    text = "JOINT 腰\nJOINT センター\nOFFSET 0 0 0\n" * 20
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    for size in range(200, 260, 4):
        monkeypatch.setattr(files, "_SAMPLE_BYTES", size)
        with files.open_text(tmp_path / "a.txt") as stream:
            assert stream.read() == text


@pytest.mark.skipif(os.name == "nt", reason="its file names are never bytes")
@pytest.mark.parametrize(
    ("name", "encoding"), [("Hüfte", "cp1252"), ("Rücken", "cp1252"), ("歩きモーション", "cp932")]
)
def test_a_file_name_from_an_old_archive(name, encoding):
    assert files.printable(name.encode(encoding).decode(errors="surrogateescape")) == name
    assert files.printable(name) == name


def test_a_limb_map_is_read_however_its_names_were_typed(tmp_path):
    (tmp_path / "a.bvh").write_text(TEXT.replace("Head", "Tête"), "utf-8")
    table = {"format": limbs.FORMAT, "version": 1, "joints": {"Head": " te\u0302te "}}
    (tmp_path / "a.limbs").write_text(json.dumps(table))
    assert vrcanvas.load(tmp_path / "a.bvh").skeleton.roles == (("head", 2),)
