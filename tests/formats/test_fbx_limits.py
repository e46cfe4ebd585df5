"""FBX that is damaged or past a limit is refused in one line that names the cause."""

import struct

import numpy as np
import pytest

from tests.support.fbx import joint
from tools import fbx_scenes
from tools.fbx_scenes import FbxScene, entry
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.formats.fbx import limits


def refusal(path):
    with pytest.raises(UserError) as raised:
        formats.load(path)
    assert str(raised.value).startswith(f"{path}: ") and "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    "limit, value, words",
    [
        ("MAX_BYTES", 100, "GB, the limit"),
        ("MAX_ELEMENTS", 20, "over 20 elements"),
        ("MAX_NODES", 2, "it has 3 nodes"),
        ("MAX_DEPTH", 1, "over 1 deep"),
        ("MAX_CORNERS", 7, "over 7 corners"),
        ("MAX_SHAPE_CORNERS", 7, "over 7 blend shapes"),
        ("MAX_NODE_FRAMES", 100, "over 100 nodes × frames"),
        ("MAX_MATERIALS", 0, "over 0 materials"),
        ("MAX_TAKES", 0, "over 0 takes"),
    ],
)
def test_each_limit(tmp_path, monkeypatch, limit, value, words, as_text):
    monkeypatch.setattr(limits, limit, value)
    assert words in refusal(fbx_scenes.flag().write(tmp_path / "a.fbx", as_text))


@pytest.mark.parametrize(
    "count, words", [(2**31, "over 256 MB"), (3, "damaged"), (10**6, "damaged")]
)
def test_an_array_is_not_inflated_past_its_stated_size_or_the_limit(tmp_path, count, words):
    path = fbx_scenes.flag().write(tmp_path / "a.fbx")
    stated = b"Verticesd" + struct.pack("<I", 18)
    path.write_bytes(path.read_bytes().replace(stated, stated[:-4] + struct.pack("<I", count)))
    assert words in refusal(path)


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("version", [5800, 8000])
def test_other_versions(tmp_path, version, as_text):
    path = FbxScene(version).write(tmp_path / "a.fbx", as_text)
    assert f"version {version / 1000}, and vrcanvas reads 6.1 and 7" in refusal(path)


@pytest.mark.parametrize("as_text", [False, True])
def test_a_file_that_is_cut_short_is_never_taken_for_a_whole_one(tmp_path, as_text):
    path = fbx_scenes.flag().write(tmp_path / "a.fbx", as_text)
    whole = path.read_bytes()
    for length in range(0, len(whole) - 30, 97):
        path.write_bytes(whole[:length])
        refusal(path)


@pytest.mark.parametrize(
    "before, after, words",
    [
        ("Objects:", "Deep: {\n" * 40 + "Objects:", "nested over 32 deep"),
        ("a: 0.0,0.0,0.0,1.0", "a: 0,0,0,0,0,0,1,0", "Vertices has 22 numbers, and states 18"),
        ("a: 0.0,0.0,0.0,1.0", "a: 0.0,0.0,1.#INF,1.0", "Vertices holds NaN, infinity"),
        ("a: 0,1,3,-3", "a: 0,1,30,-3", "a point that is out of range"),
        ('"", 0, 1, 0', '"", 0, 1,5, 0', "Lcl Translation of 'top' has 4 numbers"),
        ('"OO", 1000, 0', '"OO", 1000, 1001', "cyclic at 'pole'"),
        ("a: 0.0,90.0", "a: 0.0,nan", "a take holds NaN"),
    ],
)
def test_damaged_text(tmp_path, before, after, words):
    path = fbx_scenes.flag().write(tmp_path / "a.fbx", as_text=True)
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, after, 1))
    assert words in refusal(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_as_windows_saves_it(tmp_path, encoding):
    path = fbx_scenes.flag().write(tmp_path / "a.fbx", as_text=True)
    text = path.read_text().replace("::top", "::tête; &quot;{1}&quot;").replace("\n", " \r\n")
    path.write_bytes(text.encode(encoding))
    assert joint(formats.load(path), 'tête; "{1}"')[0] == pytest.approx((0, 1, 0))


def test_what_is_not_a_character(tmp_path):
    (tmp_path / "page.fbx").write_text("<html>Not found</html>")
    assert "it is not FBX" in refusal(tmp_path / "page.fbx")
    scene = FbxScene()
    scene.node("lamp", subtype="Light")
    assert "no skeleton and no polygon mesh" in refusal(scene.write(tmp_path / "lamp.fbx"))


def test_what_we_have_no_use_for_is_never_inflated(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_INFLATED_BYTES", 10_000)
    scene = fbx_scenes.flag()
    scene.add("Cache", "cloth", "", entry("Points", np.zeros(100_000)))
    assert formats.load(scene.write(tmp_path / "a.fbx")).frames == 31
    monkeypatch.setattr(limits, "MAX_INFLATED_BYTES", 100)
    assert "over 100 bytes of inflated arrays" in refusal(tmp_path / "a.fbx")
