"""FBX materials, and where their textures are found."""

import pytest

from tests.support import gltf
from tests.support.fbx import model, pixels
from tools.fbx_scenes import FbxScene, layer, picture, properties
from vrcanvas.engine import delivery
from vrcanvas.formats import clips as formats
from vrcanvas.formats.fbx import writer as fbx

RED, GREEN = [255, 0, 0, 255], [0, 255, 0, 255]


def painted(folder, stated=None, layers=(), **textures):
    """A triangle's clip, and its one material. Each texture is a path, or an embedded image."""
    scene = FbxScene()
    node = scene.node("card", subtype="Mesh")
    scene.mesh(node, [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)], *layers)
    material = scene.add("Material", "paint", "", properties(stated or {}), to=node)
    for slot, image in textures.items():
        named = (image,) if isinstance(image, str) else (f"{slot}.png", image)
        scene.texture(material, slot, *named)
    clip = formats.load(scene.write(folder / "card.fbx"))
    return clip, model(clip).item("materials", 0)


def base_pixels(clip, material):
    return pixels(model(clip), material["pbrMetallicRoughness"]["baseColorTexture"])


def test_phong_numbers(tmp_path):
    stated = {"DiffuseColor": (0.1, 0.2, 0.3), "ShininessExponent": 25, "ReflectionFactor": 0.5}
    stated |= {"EmissiveColor": (1, 0.5, 0), "EmissiveFactor": 0.5}
    stated |= {"TransparentColor": (1, 1, 1), "TransparencyFactor": 0.25}
    _, material = painted(tmp_path, stated)
    assert (material["emissiveFactor"], material["alphaMode"]) == ([0.5, 0.25, 0], "BLEND")
    assert material["pbrMetallicRoughness"] == {
        "baseColorFactor": [0.1, 0.2, 0.3, 0.75],
        "roughnessFactor": 0.5,
        "metallicFactor": 0,
    }


def test_physical_maps_are_packed_as_gltf_has_them(tmp_path):
    maps = {
        "Maya|TEX_color_map": picture([[RED]]),
        "Maya|TEX_roughness_map": picture([[60]]),
        "Maya|TEX_metallic_map": picture([[200]], "tga"),
        "Maya|TEX_normal_map": picture([[(128, 128, 255)]]),
        "Maya|TEX_emissive_map": picture([[GREEN]]),
    }
    clip, material = painted(tmp_path, {"Maya|use_emissive_map": 0}, **maps)
    packed = material["pbrMetallicRoughness"]["metallicRoughnessTexture"]
    assert pixels(model(clip), packed) == [[255, 60, 200, 255]]
    assert base_pixels(clip, material) == [RED]
    assert "normalTexture" in material and "emissiveTexture" not in material
    delivery.save([clip], tmp_path / "card.glb")
    assert gltf.errors(tmp_path / "card.glb") == [[]]


def test_an_opacity_map_cuts_out_and_a_gloss_mask_in_the_alpha_does_not(tmp_path):
    colour, mask = picture([[RED, GREEN]]), picture([[0, 255]])
    clip, material = painted(tmp_path, DiffuseColor=colour, TransparencyFactor=mask)
    assert material["alphaMode"] == "MASK"
    assert base_pixels(clip, material) == [[255, 0, 0, 0], GREEN]
    assert "alphaMode" not in painted(tmp_path, DiffuseColor=picture([[(9, 9, 9, 90)]]))[1]


def test_vertex_colours_show_only_where_there_is_no_texture(tmp_path):
    layers = [layer("Color", "AllSame", "Colors", [0.5, 0, 1, 0])]
    asset = model(painted(tmp_path, layers=layers)[0])
    colours = asset.numbers(asset.item("meshes", 0)["primitives"][0]["attributes"]["COLOR_0"])
    assert colours[0] == pytest.approx((0.214, 0, 1), abs=1e-3)
    asset = model(painted(tmp_path, layers=layers, DiffuseColor=picture([[RED]]))[0])
    assert "COLOR_0" not in asset.item("meshes", 0)["primitives"][0]["attributes"]


@pytest.mark.parametrize(
    "stated, lies_at, kind",
    [
        ("maps\\skin.png", "maps/skin.png", "png"),
        ("C:\\Users\\Ann\\Skin.PNG", "skin.png", "png"),
        ("..\\..\\art\\skin.tga", "card.fbm/skin.tga", "tga"),
        ("/home/ann/skin.psd", "Textures/skin.tif", "tiff"),
    ],
)
def test_a_texture_is_found_beside_the_file(tmp_path, stated, lies_at, kind):
    (tmp_path / lies_at).parent.mkdir(exist_ok=True)
    (tmp_path / lies_at).write_bytes(picture([[GREEN]], kind))
    clip, material = painted(tmp_path, DiffuseColor=stated)
    assert (base_pixels(clip, material), clip.warnings) == ([GREEN], ())


@pytest.mark.parametrize("way", ["up", "absolute", "link"])
def test_nothing_outside_the_folder_is_read(tmp_path, way):
    private, folder = tmp_path / "private.png", tmp_path / "download"
    private.write_bytes(picture([[GREEN]]))
    folder.mkdir()
    if way == "link":
        (folder / "private.png").symlink_to(private)
    stated = {"up": "../private.png", "absolute": str(private), "link": "private.png"}[way]
    clip, _ = painted(folder, DiffuseColor=stated)
    assert not model(clip).all("images")
    assert "neither in the file nor in its folder ('private.png')" in clip.warnings[0]


@pytest.mark.parametrize(
    "image", [b"no picture", picture([[RED]])[:-20], picture([[RED] * 9], "bmp")[:-9]], ids=len
)
def test_a_damaged_texture_is_a_warning(tmp_path, image):
    clip, material = painted(tmp_path, {"DiffuseColor": (0, 0, 0)}, DiffuseColor=image)
    assert "textures are damaged" in clip.warnings[0]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == [0.8, 0.8, 0.8, 1]


def test_an_unlit_avatar_keeps_its_textures_and_its_shapes_names_through_fbx(
    data, tmp_path, monkeypatch
):
    monkeypatch.setenv(fbx.VARIABLE, gltf.blender())
    avatar = formats.load(data / "gltf" / "Godette.vrm")
    delivery.save([avatar], tmp_path / "a.fbx")
    back = formats.load(tmp_path / "a.fbx")
    looks = [material["pbrMetallicRoughness"] for material in model(back).all("materials")]
    assert looks and all("baseColorTexture" in look for look in looks)
    shapes = [morph.name for morph in avatar.skeleton.morphs if morph.kind == "shape"]
    assert [morph.name for morph in back.skeleton.morphs] == shapes
