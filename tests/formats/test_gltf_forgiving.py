"""What is wrong with a file's look, or can be put right, warns and does not refuse."""

import io

import numpy as np
import pytest
from PIL import Image

import vrcanvas
from tests.support import gltf, vrm
from vrcanvas.engine.act import prepare
from vrcanvas.formats.gltf.asset import Asset


def picture(kind):
    noise = np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8)
    Image.fromarray(noise).save(stream := io.BytesIO(), kind)
    return stream.getvalue()


def painted(uri="a.png", extension=None):
    document = vrm.avatar(1) | {"images": [{"uri": uri}]}
    if extension:
        document["textures"] = [{"extensions": {extension: {"source": 0}}}]
        document["extensionsRequired"] = [extension]
    return document


def with_material(**fields):
    document = vrm.avatar(1)
    document["materials"][0] |= fields
    return document


def opened(folder, document):
    """Its warnings as one text. It is also made ready for the stage, and exported as out.glb."""
    clip = vrcanvas.load(gltf.write(folder / "a.gltf", document))
    assert np.isfinite(prepare(clip).clip.points()).all()
    vrcanvas.save(clip, folder / "out.glb")
    return " / ".join(clip.warnings)


def first_image(folder):
    return Asset((folder / "out.glb").read_bytes()).image(0)


KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80)
LOOKS = {
    "cut-off PNG": (painted(), picture("png")[:-400], "image 0 is damaged"),
    "cut-off JPEG": (painted(), picture("jpeg")[:-400], "image 0 is damaged"),
    "empty file": (painted(), b"", "image 0 is damaged"),
    "cut-off WebP": (painted(extension="EXT_texture_webp"), picture("webp")[:99], "is damaged"),
    "WebP with no extension": (painted(), picture("webp"), ""),
    "BMP": (painted(), picture("bmp"), ""),
    "PNG that claims to be WebP": (painted(extension="EXT_texture_webp"), picture("png"), ""),
    "missing WebP": (painted("b.webp", "EXT_texture_webp"), b"", "'b.webp', is missing"),
    "outside": (painted("../b.png"), b"", "outside the file's folder; plain white"),
    "another machine's path": (painted("C:\\art\\A.PNG"), picture("png"), ""),
    "no data": (vrm.avatar(1) | {"images": [{}]}, b"", "image 0 has no data"),
    "no such texture": (with_material(normalTexture={"index": 4}), b"", "in material 0"),
    "no such image": (vrm.avatar(1) | {"textures": [{"source": 3}]}, b"", "in texture 0"),
    "no such material": (vrm.avatar(1) | {"materials": []}, b"", "in mesh 0"),
    "no number": (with_material(emissiveFactor=[0, float("nan"), 0]), b"", "in material 0"),
    "unknown extension": (
        with_material(extensions={"ACME_fur": {}}) | {"extensionsRequired": ["ACME_fur"]},
        b"",
        "shown without ACME_fur",
    ),
}


def test_a_look_that_cannot_be_shown_only_warns_and_exports_validly(tmp_path):
    (tmp_path / "b.png").write_bytes(picture("png"))
    for name, (document, data, warning) in LOOKS.items():
        (folder := tmp_path / name.replace("'", "")).mkdir()
        (folder / "a.png").write_bytes(data)
        warnings = opened(folder, document)
        assert warning in warnings and bool(warning) == bool(warnings), name
        if "outside" in name or not warning:
            assert Image.open(io.BytesIO(first_image(folder))).width == (1 if warning else 32), name
    paths = sorted(tmp_path.glob("*/out.glb"))
    assert {p.parent.name: e for p, e in zip(paths, gltf.errors(*paths), strict=True) if e} == {}


def test_ktx2_is_kept_for_other_programs(tmp_path):
    (tmp_path / "a.png").write_bytes(KTX2)
    assert "1 texture needs KTX2" in opened(
        tmp_path, document := painted(extension="KHR_texture_basisu")
    )
    assert first_image(tmp_path) == KTX2
    assert gltf.json_of(tmp_path / "out.glb")["textures"] == document["textures"]


@pytest.mark.parametrize(("slot", "colour"), [("normal", (128, 128, 255)), ("emissive", (0, 0, 0))])
def test_what_stands_in_for_a_map_changes_nothing(tmp_path, slot, colour):
    opened(tmp_path, painted() | {"materials": [{f"{slot}Texture": {"index": 0}}]})
    assert Image.open(io.BytesIO(first_image(tmp_path))).getpixel((0, 0)) == colour


def test_keys_before_time_zero_are_all_kept(tmp_path):
    document = gltf.flag()
    plain = vrcanvas.load(gltf.write(tmp_path / "plain.gltf", document))
    early = gltf.add(document, [-0.5, 0.5, 1.5], "SCALAR")
    for sampler in document["animations"][0]["samplers"]:
        sampler["input"] = early
    assert "'fly' has keys 0.5 s before time zero" in opened(tmp_path, document)
    for name in ("a.gltf", "out.glb"):
        clip = vrcanvas.load(tmp_path / name)
        assert np.allclose(clip.root, plain.root) and np.allclose(clip.morphs, plain.morphs)
    assert not clip.warnings


def test_empty_parts_and_numbers_that_are_none_are_put_right(tmp_path):
    document, nan = gltf.flag(), float("nan")
    (primitive,), samplers = (
        document["meshes"][0]["primitives"],
        document["animations"][0]["samplers"],
    )
    primitive["attributes"] |= {
        "NORMAL": gltf.add(document, [(0, 0, 1), (0, 0, 1), (nan, 0, 0)], "VEC3")
    }
    primitive["targets"][0]["TANGENT"] = primitive["material"] = document["nodes"][0]["skin"] = -1
    nothing = gltf.add(document, [], "VEC3")
    primitive["attributes"]["COLOR_0"] = nothing
    document["meshes"][0]["primitives"] += [{"attributes": {"POSITION": nothing}}]
    document["meshes"].append({"primitives": [{"attributes": {}}]})
    document["nodes"][0]["children"] = [1, 1]
    document["nodes"].append({"mesh": 1})
    samplers[1]["input"] = samplers[2]["input"] = nothing
    samplers[3]["input"] = gltf.add(document, [0, 2, 1], "SCALAR")
    samplers[3]["output"] = gltf.add(document, [0.25, 1, 0.5], "SCALAR")
    samplers[0] = {
        "input": 2,
        "output": gltf.add(document, [(1, 0, 0), (nan, 0, 0), (3, 0, 0)], "VEC3"),
    }
    warnings = opened(tmp_path, document)
    assert "sorted by time" in warnings and "keys and vertices held NaN" in warnings
    clip = vrcanvas.load(tmp_path / "out.glb")
    assert np.allclose(clip.root[::30, 0], (1, 1, 3)) and np.allclose(
        clip.morphs[::30, 0], (0.25, 0.5, 1)
    )
    assert gltf.errors(tmp_path / "out.glb") == [[]]
