"""The studio's Export keeps what a glTF file had, also from a project that was opened again."""

from tests.support import gltf, gltf_samples, studios
from tests.support.gltf_player import Player, worst_error
from tests.support.studios import export, notices
from vrcanvas.engine.records import CLIPS


def test_a_giant_comes_out_as_it_went_in_and_what_is_left_out_is_told(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = gltf_samples.furnished()
    document["nodes"][0]["scale"] = [30, 40, 30]
    source = gltf.write(tmp_path / "giant.gltf", document)
    with studios.live("mouse", [source], tmp_path / "a.vrcanvas") as hands:
        export(hands, "fresh")
    before = Player(source)
    source.unlink()
    with studios.live("mouse", project=tmp_path / "a.vrcanvas") as hands:
        clip = next(iter(hands.document[CLIPS].values())).clip
        assert clip.skeleton.model.stage_scale < 0.5
        export(hands, "all", options=["/export/what=clips"])
        export(hands, "stage", options=["/export/what=stage"])
        hands.settle()
        assert "camera animation" in notices(hands)
        export(hands, "a.bvh", options=["/export/what=clip"])
        hands.settle()
        assert "BVH cannot hold" in notices(hands)
    for name, count in (("fresh.glb", 1), ("all.glb", 2)):
        after = Player(name)
        assert worst_error(before, after, [(n, n) for n in range(count)]) < 1e-6
        assert [animation["channels"] for animation in after.animations] == [
            animation["channels"] for animation in before.animations[:count]
        ]
        assert after.json["nodes"] == before.json["nodes"]
