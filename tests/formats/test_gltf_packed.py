import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

import vrcanvas
from tests.support import gltf, needs
from tools import readers
from vrcanvas.errors import UserError
from vrcanvas.formats import clips as formats
from vrcanvas.formats.gltf import meshes, meshopt

PACKINGS = {
    "ext": {"kind": "gltfpack", "flags": ["-cc", "-kn", "-ke"]},
    "khr": {"kind": "gltfpack", "flags": ["-cz", "-ce", "khr", "-vpf", "-vi", "-kn", "-ke"]},
    "draco": {"kind": "draco"},
}


def run(folder, jobs):
    if not readers.has(readers.PACKERS[0]):
        needs.missing("needs gltfpack and glTF Transform, which tools/check.py installs")
    (folder / "jobs.json").write_text(json.dumps(jobs))
    script = Path(gltf.__file__).with_name("packing.mjs")
    needs.passes(["node", script, folder], NODE_PATH=str(readers.MODULES))


def samples(dice):
    """The data, count, stride, mode, filter and bits of streams that take every path."""
    for count, stride in ((1, 4), (17, 12), (700, 16), (300, 256)):
        scales = dice.choice([0, 0.6, 3, 40, 1e4, 1e9], stride // 4)
        walk = np.cumsum(dice.normal(size=(count, stride // 4)) * scales, axis=0)
        for data in (walk.astype("i8").astype("<i4"), walk.astype("<f4")):
            yield data, count, stride, "ATTRIBUTES", "NONE", 0
    grid = np.arange(900).reshape(30, 30)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], -1)
    strips = quads[..., [0, 1, 2, 0, 2, 3]].ravel()
    in_order = np.argsort(np.argsort(np.unique(strips, return_index=True)[1]))[strips]
    for indices in (
        strips,
        np.tile(in_order, 2),
        dice.integers(0, 20, 600),
        dice.permutation(60000),
    ):
        for stride, mode in ((2, "TRIANGLES"), (4, "TRIANGLES"), (4, "INDICES")):
            yield indices.astype(f"<u{stride}"), len(indices), stride, mode, "NONE", 0
    turns = dice.normal(size=(200, 4)).astype("<f4")
    directions = turns / np.linalg.norm(turns[:, :3], axis=1, keepdims=True)
    directions[:, 3] = np.sign(turns[:, 3])
    for stride, bits in ((4, 6), (4, 8), (8, 11), (8, 16)):
        yield directions, 200, stride, "ATTRIBUTES", "OCTAHEDRAL", bits
        yield dice.random((200, 4), "f4"), 200, stride, "ATTRIBUTES", "COLOR", bits
    yield (
        turns / np.linalg.norm(turns, axis=1, keepdims=True),
        200,
        8,
        "ATTRIBUTES",
        "QUATERNION",
        12,
    )
    yield turns * 1000, 200, 16, "ATTRIBUTES", "EXPONENTIAL", 15


@pytest.fixture(scope="module")
def streams(tmp_path_factory):
    folder, jobs = tmp_path_factory.mktemp("streams"), []
    for data, *layout in samples(np.random.default_rng(1)):
        for version in (0, 1) if layout[2] == "ATTRIBUTES" else (1,):
            job = dict(zip(("count", "stride", "mode", "filter", "bits"), layout, strict=True))
            jobs.append(job | {"kind": "stream", "name": str(len(jobs)), "version": version})
            (folder / f"{jobs[-1]['name']}.in").write_bytes(data.tobytes())
    run(folder, jobs)
    return [
        (
            *((folder / f"{job['name']}.{end}").read_bytes() for end in ("packed", "plain")),
            [job[key] for key in ("count", "stride", "mode", "filter")],
        )
        for job in jobs
    ]


def test_meshopt_streams_decode_as_their_makers_decoder_has_them(streams):
    for packed, plain, layout in streams:
        ours = meshopt.decoded(memoryview(packed), *layout)
        if layout[3] in ("NONE", "EXPONENTIAL"):
            assert ours.tobytes() == plain, layout
        else:  # the format allows a difference of one in the last place
            gaps = ours.ravel().astype(int) - np.frombuffer(plain, ours.dtype)
            assert np.abs(gaps).max() <= 1, layout


def test_a_damaged_meshopt_stream_is_refused_or_has_the_right_size(streams):
    dice = np.random.default_rng(2)
    for packed, plain, layout in streams:
        for length in (0, 1, len(packed) // 2):
            with pytest.raises(ValueError, match="damaged"):
                meshopt.decoded(memoryview(packed[:length]), *layout)
        damaged = np.frombuffer(packed, np.uint8).copy()
        damaged[dice.integers(1, len(packed), 4)] = 255
        try:
            assert meshopt.decoded(damaged.data, *layout).nbytes == len(plain)
        except ValueError as error:
            assert "damaged" in str(error)


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder, source = (
        tmp_path_factory.mktemp("packed"),
        needs.shared() / "data/gltf/RobotExpressive.glb",
    )
    paths = {name: folder / f"{name}.glb" for name in PACKINGS}
    run(
        folder, [job | {"source": str(source), "output": f"{n}.glb"} for n, job in PACKINGS.items()]
    )
    return source, paths


def skin(clip):
    surfaces = meshes.at_rest(meshes.read(clip.skeleton.model), clip.skeleton)
    return np.concatenate([s.positions[s.triangles].mean(axis=1) for s in surfaces])


def test_a_packed_character_has_its_shape_and_motion_and_exports_validly(packed, tmp_path):
    source, paths = packed
    plain = formats.load(source, name="Wave")
    for name, path in paths.items():
        assert any("compression" in each for each in gltf.json_of(path)["extensionsRequired"])
        clip = formats.load(path, name="Wave")
        assert not clip.warnings
        assert KDTree(skin(plain)).query(skin(clip))[0].max() < 2e-3, name
        assert len(skin(clip)) > 0.99 * len(skin(plain))
        hands = [
            each.at_rate(30).world_positions()[:50, each.skeleton.names.index("Palm2.R")]
            for each in (plain, clip)
        ]
        assert np.ptp(hands[0], axis=0).max() > 0.5 and np.allclose(*hands, atol=0.03), name
        assert "Angry" in [morph.name for morph in clip.skeleton.morphs]
        vrcanvas.save(clip, tmp_path / path.name)
        assert "compression" not in json.dumps(gltf.json_of(tmp_path / path.name))
    assert gltf.errors(*(tmp_path / path.name for path in paths.values())) == [[]] * 3


def test_the_reported_files_open_and_export_validly(data, tmp_path):
    names = ("draco.glb", "webp.glb", "negative_times.glb")
    for name in names:
        clip = vrcanvas.load(data / "reported" / name)
        assert len(clip.warnings) == (name == "negative_times.glb") and len(skin(clip)) > 20
        vrcanvas.save(clip, tmp_path / name)
    assert gltf.errors(*(tmp_path / name for name in names)) == [[]] * 3
    assert gltf.json_of(tmp_path / "webp.glb")["images"][0]["mimeType"] == "image/webp"


def test_packed_data_that_is_damaged_or_too_large_is_refused_by_name(packed, tmp_path):
    def refusal(document):
        with pytest.raises(UserError) as caught:
            vrcanvas.load(gltf.write(tmp_path / "a.gltf", document))
        return str(caught.value)

    document = gltf.as_text(packed[1]["ext"])
    fields = document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]
    fields["byteLength"] -= 40
    assert "buffer view 0 cannot be unpacked from meshopt: its data is damaged" in refusal(document)
    fields["count"] = 2**30
    assert "over 1 GB when unpacked" in refusal(document)

    document = gltf.as_text(packed[1]["draco"])
    fields = document["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]
    document["bufferViews"][fields["bufferView"]]["byteLength"] = 30
    assert f"Draco data in buffer view {fields['bufferView']} is damaged" in refusal(document)
    header = np.frombuffer(b"DRACO\2\2\1\1\0\0\0" + b"\xff\xff\xff\x7f" * 2, "<f4")
    fields["bufferView"] = document["accessors"][gltf.add(document, header, "SCALAR")]["bufferView"]
    assert "over 10,000,000 vertices or faces" in refusal(document)
