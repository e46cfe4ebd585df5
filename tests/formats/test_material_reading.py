"""Materials as they are read, grouped into draw calls, and kept when a prop is bound."""

import copy
import math
import random

import numpy as np
import pytest

import vrcanvas
from tests.support import gltf, sample_sheets
from tests.support.sample_sheets import HOLES, PATCHES, WHITE
from tests.support.swatches import Swatches, ball, card, moved, paint
from vrcanvas.engine import binding, body
from vrcanvas.engine.portrait import portrait
from vrcanvas.formats.gltf import bitmaps, materials, references
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.render import skins

JUNK = (None, -1, 10**40, 1e300, 0, True, "x", [], [None], ["a"] * 9, {}, {"index": 999}, [[1]])


def body_of(sheet, path):
    return body.body_of(vrcanvas.load(sheet.write(path)).skeleton)


def draw_calls(made):
    return len(skins.whole(made).find_all_matches("**/+GeomNode"))


def test_materials_that_differ_in_their_factors_and_outlines_add_no_draw_call(tmp_path):
    sheet = Swatches()
    patches = sheet.texture(PATCHES)
    for share in np.linspace(0.1, 0.9, 5).tolist():
        colour = (share, 0.5, 0.5, 1)
        line = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01}
        toon = paint(colour, VRMC_materials_mtoon=line | {"shadeColorFactor": [share] * 3})
        sheet.add("plain", (card(), paint(colour, share, share)))
        sheet.add("blended in name only", (card(), paint(colour, alphaMode="BLEND")))
        sheet.add("painted", (card(), paint(texture=moved(patches, offset=[share, 0]))))
        sheet.add("toon", (card(), toon))
    assert draw_calls(body_of(sheet, tmp_path / "a.glb")) == 3


@pytest.mark.parametrize("kind", ["physical", "toon", "toon_0"])
def test_no_nonsense_in_a_material_refuses_a_model(kind, tmp_path):
    sheet, chance = getattr(sample_sheets, kind)(), random.Random(3)
    sound = copy.deepcopy(sheet.json)
    triangles = sum(len(part.triangles) for part in body_of(sheet, tmp_path / "a.glb").parts)
    for _ in range(2):
        sheet.json.update(copy.deepcopy(sound))
        looks = [sheet.json.get(key) for key in ("materials", "textures", "samplers", "extensions")]
        for fields in list(references.objects(looks)):
            for key in [key for key in fields if chance.random() < 0.12]:
                fields[key] = copy.deepcopy(chance.choice(JUNK))
        made = body_of(sheet, tmp_path / "a.glb")
        assert sum(len(part.triangles) for part in made.parts) == triangles
        assert all(np.isfinite(part.vertices).all() for part in made.parts)
        assert draw_calls(made) >= len(made.parts)


def test_a_map_that_cannot_be_shown_neither_glows_nor_turns_to_metal(tmp_path):
    sheet = Swatches()
    image = {"bufferView": sheet.builder.view(b"\xabKTX 20\xbb"), "mimeType": "image/ktx2"}
    packed = {"KHR_texture_basisu": {"source": sheet.builder.add("images", image)}}
    use = {"index": sheet.builder.add("textures", {"extensions": packed})}
    glow = {"emissiveTexture": use, "emissiveFactor": [1, 1, 1]}
    sheet.add("card", (card(), paint(metallic=1, finish=use, normalTexture=use, **glow)))
    (part,) = body_of(sheet, tmp_path / "a.glb").parts
    assert part.finish.material.maps == () and part.finish.material.emission_strength == 0
    assert not part.finish.details[:, 0].any()


def test_vrm_0_turns_its_textures_in_whole_turns_a_second():
    """As UniVRM converts it. three-vrm takes the number for radians."""
    sheet = sample_sheets.toon_0()
    properties = sheet.json["extensions"]["VRM"]["materialProperties"][0]
    properties["floatProperties"]["_UvAnimRotation"] = 0.25
    assert materials.read(Asset(sheet.builder.glb()), 0).toon.uv_speed == (0, 0, math.pi / 2)


def test_images_shrink_to_their_allowance_and_keep_their_colours():
    sheet = Swatches()
    sheet.texture(HOLES)
    sheet.texture(np.full((32, 16), 0x8000, np.uint16))
    holes, grey = (
        bitmap
        for _, bitmap in sorted(bitmaps.decoded(Asset(sheet.builder.glb()), [0, 1], 400).items())
    )
    assert (holes.size, grey.size, holes.opacity) == ((16, 16), (8, 16), (0, 1))
    assert np.array_equal(holes.pixels[..., [2, 1, 0, 3]], HOLES[::2, ::2])
    assert grey.pixels[0, 0].tolist() == [128, 128, 128, 255]


def test_a_bound_prop_keeps_its_materials_and_its_meshes(clips, tmp_path):
    sheet = sample_sheets.physical()
    prop = vrcanvas.load(sheet.write(tmp_path / "prop.glb"))
    bound = binding.bound(prop, clips["idle"][:1])
    (tmp_path / "bound.glb").write_bytes(bound.skeleton.model.glb)
    before, after = (gltf.json_of(tmp_path / name) for name in ("prop.glb", "bound.glb"))
    assert all(before[kind] == after[kind] for kind in ("materials", "textures", "samplers"))
    assert [mesh["name"] for mesh in after["meshes"]] == [node["name"] for node in before["nodes"]]
    parts = (body.body_of(clip.skeleton).parts for clip in (prop, bound))
    for old, new in zip(*parts, strict=True):
        assert old.vertices[:, 6:12] == pytest.approx(new.vertices[:, 6:12])
        assert old.finish.details[:, :6] == pytest.approx(new.finish.details[:, :6])
        assert old.finish.has_tangents == new.finish.has_tangents
        assert [use.bitmap.bgra for _, use in old.finish.material.maps] == [
            use.bitmap.bgra for _, use in new.finish.material.maps
        ]
    assert not bound.warnings and gltf.errors(tmp_path / "bound.glb") == [[]]


def test_a_thumbnail_has_a_models_colours_less_what_is_hidden(tmp_path):
    sheet = Swatches()
    red = sheet.texture(np.full((2, 2, 3), (255, 0, 0), np.uint8))
    sheet.add("red", (ball(), paint(WHITE, texture=red)))
    sheet.add("blue light", (ball(), paint((0, 0, 0, 1), emissiveFactor=[0, 0, 1])))
    clip = vrcanvas.load(sheet.write(tmp_path / "a.glb"))

    def colours(left_out):
        pixels = portrait(clip, left_out)[..., :3].astype(int)
        return (2 * pixels - pixels.sum(axis=2, keepdims=True) > 100).any(axis=(0, 1)).tolist()

    assert colours(()) == [True, False, True] and colours({0}) == [False, False, True]
    assert colours({0, 1}) == [False] * 3
