"""An FBX goes wherever a GLB does."""

import json
import shutil

import numpy as np

from tests.support import deliveries, studios
from tests.support.fbx import apart, drawn
from tools import fbx_scenes
from vrcanvas.app.schema import SCHEMA
from vrcanvas.cli.main import main
from vrcanvas.document import database
from vrcanvas.engine.records import CLIPS
from vrcanvas.formats import clips as formats


def test_a_folder_of_them_opens_and_is_stored_and_exported(tmp_path):
    (tmp_path / "art").mkdir()
    path = fbx_scenes.flag().write(tmp_path / "art" / "Flag.FBX")
    hands = studios.started("mouse", tmp_path, [tmp_path / "art"])
    (act,) = [act for act in studios.document(hands)[CLIPS].values() if act.name == "wave"]
    deliveries.export(hands, "out", "glb")
    bent = drawn(formats.load(path), tmp_path)(1)
    assert apart(drawn(formats.load(tmp_path / "out.glb"), tmp_path)(1), bent) < 1e-5

    path.unlink()
    database.create(tmp_path / "a.vrcanvas", [CLIPS.change(1, act)], SCHEMA)
    reopened = database.read(tmp_path / "a.vrcanvas", SCHEMA)[CLIPS][1]
    assert apart(drawn(reopened.clip, tmp_path)(1), bent) < 1e-5


def test_commands_take_it_as_motion_and_as_a_character(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(data / "fbx" / "cmu_91_48.fbx", "take.fbx")
    assert main(["info", "take.fbx"]) == 0
    assert "the body measures 166 m" in capsys.readouterr().out
    assert main(["convert", "take.fbx", "take.bvh", "--source-units", "0.0001"]) == 0
    assert capsys.readouterr().err.count("measures") == 0
    source, written = formats.load(tmp_path / "take.fbx"), formats.load(tmp_path / "take.bvh")
    assert 1.5 < written.skeleton.size < 1.8 and written.frames >= source.frames - 1

    assert main(["convert", "take.bvh", "onto.glb", "--onto", "take.fbx"]) == 0
    onto = formats.load(tmp_path / "onto.glb")
    assert onto.skeleton.names == source.skeleton.names and np.ptp(onto.root, axis=0).max() > 10

    head = source.skeleton.names[source.skeleton.anatomy.neck[0]]
    limb_map = {"format": "vrcanvas-limbs", "version": 1, "joints": {"head": head}}
    (tmp_path / "take.limbs").write_text(json.dumps(limb_map))
    assert formats.load(tmp_path / "take.fbx").skeleton.roles == (
        ("head", source.skeleton.names.index(head)),
    )
