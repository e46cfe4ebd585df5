"""Props that begin inside a marionette or each other, and physics that diverges all the same."""

import math

import numpy as np
import pytest

from tests.support import studios
from tests.support.marionettes import FRAME, NONE, rig, world_of
from tests.support.puppets import joint, take
from tests.support.studios import document, notices
from tools import puppetry
from vrcanvas.app.schema import SCHEMA
from vrcanvas.document import database
from vrcanvas.engine import scenery
from vrcanvas.engine.records import PERFORMERS, PROPS, TAKES
from vrcanvas.engine.tracks.takes import NEVER
from vrcanvas.instruments.marionette import model, usual
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.source import armature_for
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.motion.stance import Stance

STAFF = (0.02, 0.02, 0.7)
# Each diverged in its first frame with 12 solver iterations. A box is its half size and its mark.
LAYOUTS = [
    [((0.07, 0.21, 0.05), (0.006, -0.182, 1.19)), ((0.12, 0.24, 0.21), (-0.081, 0.038, 1.59))],
    [(STAFF, (0.048, 0.007, 1.22)), ((0.22, 0.16, 0.14), (0.136, -0.145, -2.48))],
    [((0.09, 0.08, 0.07), (0.143, -0.142, 1.92)), ((0.12, 0.13, 0.23), (0.145, -0.173, 1.56))],
    [(STAFF, (0.136, 0.086, 1.31)), ((0.25, 0.25, 0.24), (-0.154, 0.093, 1.06))],
    [(STAFF, (0.112, -0.089, 2.92)), ((0.13, 0.07, 0.02), (0.142, -0.133, -3.04))],
    [((0.15, 0.2, 0.24), (0.179, -0.191, -2.43)), ((0.25, 0.24, 0.17), (0.249, 0.092, 0.27))],
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_boxes_in_a_marionettes_feet_stay_put(layout):
    armature = armature_for(rig("human"))
    puppet = Marionette(1, armature, Stance())
    puppet.strings = usual.strings_of(armature)
    boxes = {key: model.Obstacle(Stance(*mark), half) for key, (half, mark) in enumerate(layout, 2)}
    built = model.build({1: model.Hung(armature, Stance(), puppet.ties(set()))}, boxes)
    world = World(built, {1: armature}, None)
    world.feel(Feel())
    for _ in range(180):
        puppet.aim(world, {}, FRAME)
        world.step(FRAME)
    assert not world.recoveries
    for key, box in boxes.items():
        assert world.prop(key).position == pytest.approx((*box.mark[:2], 0), abs=0.002)
    assert world.data.contact.dist.min() > -0.01, "nothing is pushed out of anything"
    assert (world.model.geom_solref[1:, 0] < 0.01).all(), "and all are hard"


def among_staffs(folder):
    hands = studios.started("ray", folder)
    project, staff = hands.project, scenery.built_in("staff")
    (mark,) = document(hands)[PERFORMERS].values()
    props = (
        scenery.Prop(staff, Stance(x, -0.05, x).then(mark)) for x in (-0.1, -0.09, 0.08, 0.09, 0.1)
    )
    project.command("add props", [PROPS.change(project.new_id(), prop) for prop in props])
    puppetry.add_track(hands, "marionette")
    hands.wait(1)
    return hands


def test_a_diverged_simulation_is_restarted_and_nothing_of_it_is_shown_or_kept(tmp_path):
    hands = among_staffs(tmp_path)
    world = world_of(hands)
    assert "physics" not in notices(hands)
    assert all(math.hypot(*world.prop(key).position) < 2 for key in document(hands)[PROPS])
    # By frame: a field of MuJoCo's and what spoils it. The last two fail in a row.
    faults = {5: ("qfrc_applied", np.nan), 10: ("qfrc_applied", 1e6), 15: ("qpos", np.inf)}
    faults |= {20: ("qfrc_applied", 1e30), 21: ("qpos", np.nan)}
    hips = {}  # by the frame's time

    def gesture(time, _):
        hips[time] = joint(hands, "Hips")
        wires = hands.seen.strings
        assert wires and all(np.isfinite(wire.points).all() for wire in wires)
        if fault := faults.get(len(hips)):
            getattr(world.data, fault[0])[:6] = fault[1]
        return NONE, (0.3 * min(time, 1), 0.0, 0.0)

    puppetry.record(hands, gesture, 2)
    assert "physics went wrong, and was restarted" in notices(hands)
    assert world.recoveries == len(faults)
    path = list(hips.values())
    assert np.linalg.norm(np.diff(path[:21], axis=0), axis=1).max() < 0.1, "it stays where it was"
    assert math.dist(path[-1][:2], path[0][:2]) > 0.4, "and still follows its bar"
    rows = take(hands, "Marionette").rows
    assert np.abs(rows[rows != NEVER]).max() < 100  # which marks a prop that is left alone
    database.create(tmp_path / "kept.vrcanvas", document(hands).contents(), SCHEMA)
    assert len(database.read(tmp_path / "kept.vrcanvas", SCHEMA)[TAKES]) == 1
