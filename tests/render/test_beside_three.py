"""Our pictures beside those of three.js and three-vrm, under the same light and camera."""

import pytest

from tests.support import sample_sheets, viewers
from tests.support.viewers import View, difference, frame_of

LIMIT = 4.5  # levels of 255


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    with viewers.three(tmp_path_factory.mktemp("three")) as draw:
        yield draw


@pytest.mark.parametrize("kind", ["physical", "toon", "toon_0"])
def test_each_feature_looks_as_in_three_and_would_be_missed(kind, ours, three, tmp_path):
    sheet, stripped = (getattr(sample_sheets, kind)(wanted) for wanted in (True, False))
    path, view = sheet.write(tmp_path / "sheet.glb"), viewers.view_of(sheet, seconds=0.7)
    theirs = sheet.tiles(three(path, view, toon=kind != "physical"))

    def differences(path):
        tiles = sheet.tiles(ours(*frame_of([path], view), view.size))
        return {name: round(difference(tile, theirs[name]), 1) for name, tile in tiles.items()}

    assert {name: off for name, off in differences(path).items() if off > LIMIT} == {}
    without = differences(stripped.write(tmp_path / "stripped.glb"))
    assert {name: off for name, off in without.items() if off < 2 * LIMIT} == {}


@pytest.mark.parametrize(
    ("name", "eye", "target"),
    [
        ("Godette.vrm", (0.8, 1.2, -3), (0, 0.8, 0)),
        ("MToon_UV_Animation_Test.vrm", (0, 1.1, 2.2), (0, 1, 0)),
        ("NormalTangentTest.glb", (0.5, 0.3, 4.5), (0, 0, 0)),
    ],
)
def test_published_models_look_as_in_three(name, eye, target, ours, three, data):
    path, view = data / "gltf" / name, View(eye, target, 32, (288, 288), seconds=0.3)
    theirs = three(path, view, toon=path.suffix == ".vrm")
    assert theirs[..., 3].mean() > 25, "it fills a tenth of the picture"
    assert difference(ours(*frame_of([path], view), view.size), theirs) < LIMIT
