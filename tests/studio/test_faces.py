"""An avatar's expressions and gaze in the studio."""

from dataclasses import replace

import numpy as np
import pytest

import vrcanvas
from tests.support import deliveries, gltf, studios, vrm
from tests.support.deliveries import paused_at
from tests.support.studios import document, one_step
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.engine.records import CLIPS
from vrcanvas.formats.gltf import expressions, faces
from vrcanvas.motion.conform import conform

SHAPES = slice(len(vrm.EXPRESSIONS) + 1)
EYE = list(vrm.BONES).index("leftEye")


def column(clip, name):
    return clip.morphs[:, [morph.name for morph in clip.skeleton.morphs].index(name)]


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_sliders_work_a_face_and_are_undone_recorded_saved_and_exported(tmp_path, style):
    avatar = gltf.write(tmp_path / "a.vrm", vrm.avatar(1))
    hands = studios.started(style, tmp_path, [avatar])
    address, eye = (
        f"/performer/{hands.seat.performer}",
        vrcanvas.load(avatar).skeleton.model.nodes.index(EYE),
    )
    ahead = hands.seen.poses.rotations[eye]
    with one_step(hands):
        hands.slide(f"{address}/expression/happy", 0.75)
    hands.click("record")
    hands.slide(f"{address}/expression/blink", 1.0)
    hands.slide(f"{address}/gaze/left", 0.65)
    hands.click("record")
    seen = hands.seen.poses.morphs(0)[SHAPES]
    assert seen[[0, 3]] == pytest.approx([0.75, 0.25], abs=1e-3), "happy holds back the blink"
    turn = 2 * np.degrees(np.arccos(abs(hands.seen.poses.rotations[eye] @ ahead)))
    assert turn == pytest.approx(
        hands.document.parameters[f"{address}/gaze/left"] * 14 / 50, abs=0.01
    )

    take = hands.workspace.last_made
    assert not take.morphs[:, SHAPES].any() and np.allclose(
        take.rotations[-1, eye], ahead, atol=1e-6
    )
    assert column(take, "blink")[[0, -1]] == pytest.approx([0, 1])
    vrcanvas.save(take, tmp_path / "take.glb")
    assert vrcanvas.load(tmp_path / "take.glb").morphs[-1, SHAPES] == pytest.approx(seen, abs=1e-5)

    database.create(tmp_path / "a.vrcanvas", document(hands).contents(), SCHEMA)
    kept = database.read(tmp_path / "a.vrcanvas", SCHEMA)
    assert kept.parameters == document(hands).parameters and len(kept.parameters) >= 3
    assert np.array_equal(kept[CLIPS][max(kept[CLIPS])].clip.morphs, take.morphs)


def test_a_vrma_plays_on_an_avatar_and_goes_out_from_the_export_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [
        gltf.write(tmp_path / "a.vrm", vrm.avatar(0)),
        gltf.write(tmp_path / "sway.vrma", vrm.animation()),
    ]
    hands = studios.started("mouse", tmp_path, paths)
    hands.choose("a")
    hands.tab("clips")
    hands.click("wear")
    hands.choose("sway")
    hands.settle()
    avatar, motion = map(vrcanvas.load, paths)
    wanted = faces.rig_of(avatar.skeleton).shown(conform(motion, avatar))
    seen = paused_at(hands, 0.5).poses.morphs(0)
    frame = round(studios.shown(hands).time * 30)
    assert seen[SHAPES].max() > 0.1
    assert seen == pytest.approx(wanted.morphs[frame], abs=1e-4)

    hands.slide(f"/performer/{hands.seat.performer}/gaze/up", 0.56)
    added = hands.document.parameters[f"/performer/{hands.seat.performer}/gaze/up"]
    assert deliveries.export(hands, "out", "vrma") == []
    again = vrcanvas.load("out.vrma")
    assert np.allclose(column(again, "Smirk"), column(motion, "Smirk"), atol=1e-6)
    assert np.allclose(np.degrees(column(again, "up") - column(motion, "up")), added, atol=0.01)

    deliveries.export(hands, "stage", "/export/what:stage", "glb")
    stage = vrcanvas.load("stage.glb")
    assert np.allclose(stage.morphs[:30, :7], wanted.morphs[:30, :7], atol=1e-3)
    pointers = [
        c
        for c in gltf.json_of("stage.glb")["animations"][0]["channels"]
        if "node" not in c["target"]
    ]
    assert len(pointers) == 2 and gltf.errors(tmp_path / "stage.glb", tmp_path / "out.vrma") == [
        [],
        [],
    ]


def test_an_avatar_stored_with_no_face_columns_plays_its_expressions_as_morph_targets(tmp_path):
    skeleton = vrcanvas.load(gltf.write(tmp_path / "a.vrm", vrm.avatar(1))).skeleton
    stored = replace(skeleton, model=replace(skeleton.model, morphs=skeleton.morphs[SHAPES]))
    face = expressions.face_of(stored)
    columns, amounts = face.controls["expression", "blink"]
    assert face.rig is None and (columns.tolist(), amounts.tolist()) == ([3, 4], [1, 0.25])
    assert expressions.by_any_name(stored)["joy"][:3].tolist() == [1, 0.25, 0]


def test_each_performer_has_a_face_of_their_own(tmp_path):
    hands = studios.started("mouse", tmp_path, [gltf.write(tmp_path / "a.vrm", vrm.avatar(1))])
    hands.slide(f"/performer/{hands.seat.performer}/expression/Smirk", 1.0)
    hands.click("add-performer")
    hands.settle()
    hands.slide(f"/performer/{hands.seat.performer}/expression/aa", 1.0)
    faces_seen = [hands.seen.poses.morphs(index)[5:8].tolist() for index in range(2)]
    assert faces_seen == [[0, 1, 0.25], [1, 0.25, 0]]
