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
        export(hands, "all", "/export/what:clips")
        export(hands, "stage", "/export/what:stage")
        hands.settle()
        assert "camera animation" in notices(hands)
        export(hands, "a.bvh", "/export/what:clip")
        hands.settle()
        assert "BVH cannot hold" in notices(hands)
    for name, count in (("fresh.glb", 1), ("all.glb", 2)):
        after = Player(name)
        assert worst_error(before, after, [(n, n) for n in range(count)]) < 1e-6
        assert [animation["channels"] for animation in after.animations] == [
            animation["channels"] for animation in before.animations[:count]
        ]
        assert after.json["nodes"] == before.json["nodes"]


def page_text(hands):
    return " | ".join(widget.text for widget in hands.shown("text"))


def test_the_page_says_what_it_will_write_and_suggests_a_name_for_that(hands):
    hands.choose("walk")
    hands.click("export")
    assert "walk: 199 frames at 60 a second" in page_text(hands)
    assert hands.showing("field").text == "walk" and hands.showing("bvh").on
    hands.click("/export/what:clips")
    hands.wait(0.1)
    assert "Every clip in the library" in page_text(hands) and hands.showing("glb").on
    hands.click("fbx")
    hands.click("/export/what:stage")
    hands.wait(0.1)
    assert "The stage, with its one performer" in page_text(hands)
    assert hands.showing("field").text == "stage" and hands.showing("fbx").on
    hands.click("accept")
    assert "Exported the stage to" in notices(hands) and "stage.fbx" in notices(hands)


def test_a_typed_name_outlasts_other_choices_and_its_suffix_chooses_the_format(mouse):
    mouse.click("export")
    mouse.type("mine.glb")
    mouse.click("/export/what:stage")
    assert mouse.showing("field").text == "mine.glb" and mouse.showing("glb").on
    mouse.click("fbx")
    mouse.click("accept")
    assert notices(mouse).endswith("mine.fbx")


def test_options_are_folded_away_until_one_is_set_and_suit_the_format(mouse):
    mouse.click("export")
    assert not mouse.showing("/export/in-place")
    mouse.click("/export/in-place")
    assert mouse.showing("/export/units") and not mouse.showing("/export/reduce")
    mouse.click("glb")
    assert mouse.showing("/export/reduce") and not mouse.showing("/export/units")
    mouse.click("cancel")
    mouse.click("export")
    assert mouse.showing("/export/in-place").on
