"""Any character hangs still and square when it is armed, and disturbs nothing."""

import math

import numpy as np
import pytest

from tests.support import rigs
from tests.support.marionettes import BODIES, FRAME, Bench, rig, rig_from
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.engine.records import PERFORMERS, PROPS, RIGS
from vrcanvas.instruments.marionette import footing, usual
from vrcanvas.instruments.marionette.records import STRINGINGS
from vrcanvas.instruments.marionette.source import armature_for


def hangs_still_and_square(bench):
    armature = bench.marionette.armature
    anatomy, ease = armature.clip.skeleton.anatomy, armature.clip.points()[0]
    points, joints = bench.run(3), [piece.joint for piece in armature.pieces]
    assert np.linalg.norm(points[:, anatomy.pelvis] - ease[anatomy.pelvis], axis=1).max() < 0.05
    assert np.linalg.norm(np.diff(points[:, joints], axis=0), axis=2).max() / FRAME < 1.0
    assert np.linalg.norm(points[-45:, joints] - points[-1, joints], axis=2).max() < 0.02
    for left, right in (anatomy.legs, anatomy.arms):
        now, was = (pose[left.upper] - pose[right.upper] for pose in (points[-1], ease))
        cosine = np.dot(now, was) / np.linalg.norm(now) / np.linalg.norm(was)
        assert cosine > math.cos(math.radians(3))


@pytest.mark.parametrize("body", [*BODIES, "one bone"])
def test_it_hangs_still_and_square_on_its_own_feet(data, tmp_path, body):
    path = data / BODIES[body] if body in BODIES else tmp_path / "body.glb"
    if body not in BODIES:
        rigs.write(path, body)
    armature = armature_for(rig_from(path))
    assert len(footing.feet_of(armature)) == (4 if body == "fox" else 2)
    hangs_still_and_square(Bench(armature))


def test_the_reported_knight_leaves_the_mug_alone_on_his_stored_strings(data, tmp_path):
    path = tmp_path / "copy.vrcanvas"
    path.write_bytes((data / "reported" / "knight_mug.vrcanvas").read_bytes())
    stored = database.read(path, SCHEMA)
    performer, mark = list(stored[PERFORMERS].items())[1]
    key, mug = next(item for item in stored[PROPS].items() if "mug" in item[1].act.name)
    mug = mug._replace(mark=mug.mark.then(mark.inverse()))
    armature = armature_for(stored[RIGS][performer])
    bench = Bench(armature, props={key: mug})
    (bench.marionette.strings,) = stored[STRINGINGS].values()
    bench.world = None  # so that he is hung afresh
    bench.rig()
    hangs_still_and_square(bench)
    assert bench.world.prop(key).position == pytest.approx((*mug.mark[:2], 0), abs=2e-4)
    hands = [piece.mass for piece in armature.pieces if piece.hinge.is_hand]
    assert sum(hands) < 0.05 * sum(piece.mass for piece in armature.pieces), "shields weigh nothing"


@pytest.mark.parametrize("name", ["human", "ostrich", "horse"])
def test_the_standing_height_follows_the_strings(name):
    armature = armature_for(rig(name))
    strings, home = usual.strings_of(armature), usual.bar_home(armature)[2]
    assert footing.standing_height(armature, strings) == pytest.approx(home, abs=1e-3)
    shorter = tuple(string._replace(length=string.length - 0.3) for string in strings)
    assert footing.standing_height(armature, shorter) == pytest.approx(home - 0.3, abs=0.01)
