"""A fixed prop is where another player finds it in an export, on joints of any scale."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.support import gltf
from tests.support.gltf_player import Player
from tests.support.outfits import Z_UP, box, drawn
from vrcanvas.app.baking import StageState, save_stage
from vrcanvas.app.instruments import INSTALLED, PARAMETERS
from vrcanvas.engine import delivery, operations, outfit_operations, scenery
from vrcanvas.engine.act import prepare
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import clips


def carrying_a_staff(clip, **where):
    """An engine, its performer and the staff."""
    workspace = Workspace(PARAMETERS, PARAMETERS.defaults({}))
    operations.add_opened_clips(workspace, [prepare(clip)])
    engine, staff = Engine(workspace, INSTALLED), scenery.built_in("staff")
    performer, prop = engine.stage.lead, operations.add_prop(workspace, staff)
    outfit_operations.fix_prop(engine.scene, prop, performer, **where)
    return engine, performer, prop


def shown(engine, key):
    return drawn(SimpleNamespace(seen=engine.frame, studio=engine), key)


@pytest.mark.parametrize("seed", range(3))
def test_on_joints_that_are_stretched_squashed_and_mirrored(data, tmp_path, seed):
    dice = np.random.default_rng(seed)
    document = gltf.as_text(data / "reported" / "squash_man.glb")
    for joint in document["skins"][0]["joints"]:
        document["nodes"][joint]["scale"] = dice.uniform(0.8, 1.25, 3).tolist()
    document["nodes"][0]["scale"] = [(-1) ** seed, 1.2, 0.9]
    document["nodes"][0].pop("matrix", None)
    gltf.write(tmp_path / "man.gltf", document)
    clip = clips.load(tmp_path / "man.gltf")[:12]

    joint = clip.skeleton.names[-1 - seed]
    engine, performer, staff = carrying_a_staff(clip, joint=joint)
    offset, turn = (tuple(row) for row in dice.uniform(-1, 1, (2, 3)).tolist())
    outfit_operations.adjust_fixing(engine.workspace, staff, offset=offset, turn=turn, size=0.7)
    outfit_operations.set_scale(engine.scene, performer, dice.uniform(0.3, 3))
    state = StageState(engine.workspace.document, PARAMETERS.defaults({}))
    save_stage(state, None, tmp_path / "stage.glb", delivery.Options())

    engine.step(0.0)
    engine.playback.seek(seconds := 9 / clip.fps)
    engine.step(0.0)
    theirs = Player(tmp_path / "stage.glb").vertices(0, seconds) @ Z_UP.T
    assert KDTree(theirs).query(shown(engine, staff))[0].max() < 1e-3


@pytest.mark.parametrize("name", ["gltf/Godette.vrm", "reported/unreal.glb"])
def test_a_staff_starts_level_in_an_outstretched_hand_and_upright_on_the_crown(data, name):
    clip = clips.load(data / name)
    engine, performer, staff = carrying_a_staff(clip, part="left hand")
    engine.step(0.0)
    skeleton, joints = clip.skeleton, engine.frame.joints_of(performer)
    wrist, held = joints[skeleton.anatomy.arms[0].end], box(shown(engine, staff))
    assert np.linalg.norm(held.mean(axis=0) - wrist) < 0.2
    assert np.ptp(held[:, 2]) < 0.5, "it lies across the palm"

    outfit_operations.fix_prop(engine.scene, staff, performer, "head")
    engine.step(0.0)
    worn, skin = box(shown(engine, staff)), shown(engine, performer)
    head = joints[skeleton.anatomy.head]
    crown = skin[np.abs(skin[:, 0] - head[0]) < 0.1]  # between any buns of hair
    crown = crown[crown[:, 1] < head[1] + 0.06, 2].max()
    assert worn[:, 2] == pytest.approx((crown, crown + 1.4), abs=0.05)
