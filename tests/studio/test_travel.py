"""In the studio: cycles on the spot, the heights of results, and feet on scenery."""

import numpy as np
import pytest

from tests.support.deliveries import paused_at, stage_state
from tests.support.driven import floor_place, reopen
from tests.support.studios import joined, line, started
from tools.sketching import arc, arrow, path
from vrcanvas.app.baking import Baking
from vrcanvas.engine import operations, scenery
from vrcanvas.engine.records import CLIPS
from vrcanvas.motion.stance import Stance


def with_scenery(hands, name, mark):
    """At a mark that is seen from the performer's."""
    key = operations.add_prop(hands.workspace, scenery.built_in(name))
    operations.move_mark(hands.workspace, key, hands.seen.marks[hands.seat.performer].then(mark))
    hands.target = None
    hands.frame()


def heights(hands):
    return hands.seen.joints_of(hands.seat.performer)[:, 2]


def as_the_library_shows(hands):
    """The heights of the newest clip's joints, in each frame."""
    act = hands.document[CLIPS][max(hands.document[CLIPS])]
    return act.clip.world_positions()[..., 2] - act.centre[2]


@pytest.mark.parametrize(
    ("file", "joint"), [("KayKit_Knight.glb", "upperleg.l"), ("Fox.glb", "b_LeftLeg01_015")]
)
def test_a_kept_sketch_stands_where_it_was_shown(file, joint, data, tmp_path):
    hands = started("ray", tmp_path, [data / "gltf" / file])
    hands.use("sketch")
    hands.wait(0.3)
    shown, left = heights(hands), np.array([1.0, 0.0, 0.0])
    swing = arc(hands, joint, left, 35, -35, 0.9)
    arrow(hands, swing, left, double=True, size=0.3 * np.linalg.norm(swing[-1] - swing[0]))
    hands.click("keep")
    assert hands.workspace.last_made.frames > 1
    assert as_the_library_shows(hands)[:, 0] == pytest.approx(shown[0], abs=1e-4)
    reopen(hands, tmp_path / "a.vrcanvas")
    assert as_the_library_shows(hands)[:, 0] == pytest.approx(shown[0], abs=1e-4)


def test_a_recording_on_steps_is_not_raised_onto_them_twice(mouse):
    mouse.choose("idle")
    with_scenery(mouse, "steps", Stance(0, -0.3))
    mouse.wait(0.5)
    shown = heights(mouse)[0]
    mouse.click("record")
    mouse.wait(0.3)
    mouse.click("record")
    mouse.choose(mouse.document[CLIPS][max(mouse.document[CLIPS])].name)
    mouse.wait(0.5)
    assert heights(mouse)[0] == pytest.approx(shown, abs=0.02) and shown > 1.3


@pytest.mark.parametrize("source", ["clip", "sketch", "guide"])
def test_feet_on_steps_are_the_same_scrubbed_and_filmed(mouse, source):
    mouse.choose("walk")
    if source != "clip":
        mouse.use(source)
        mouse.wait(0.3)
    if source == "sketch":
        path(mouse, np.outer(np.linspace(0, 1, 40), (0, -2.6)))
        mouse.click("walk")
        mouse.click("pick:walk")
    with_scenery(mouse, "steps", Stance(0, -1.6 if source == "sketch" else -0.5, np.pi))
    performer, filmed = mouse.seat.performer, list(Baking(stage_state(mouse)).frames(30, 2.0))
    assert filmed[-1].joints_of(performer)[:, 2].min() > 0.1
    near = 0.01 if source == "guide" else 1e-4  # a film may still be settling into a new action
    for number in (57, 24, 39):
        frame = paused_at(mouse, number / 30)
        assert frame.joints_of(performer) == pytest.approx(
            filmed[number].joints_of(performer), abs=near
        )


def test_a_games_cycle_stays_on_the_spot_until_it_is_joined_or_roamed(data, tmp_path):
    hands = started("mouse", tmp_path, [data / "reported" / "knight_run.bvh"])

    def ground_covered():
        hands.target, places = None, []
        for _ in range(10):
            hands.wait(0.05)
            places.append(floor_place(hands))
        return np.median(np.abs(np.diff(places))) / 0.05

    hands.draw("knight_run", line())
    assert ground_covered() < 0.1
    hands.click("undo")
    first, second = joined(hands, "knight_run", "knight_run")
    hands.drag([*hands.along(first, 0.02, 1.0), *hands.along(second, 0.0, 0.98)])
    assert ground_covered() > 3.5
    hands.click("roam-here")
    assert ground_covered() > 3.5


def test_a_run_on_the_spot_is_guided_along_a_path_and_never_faces_back(data, tmp_path):
    hands = started("ray", tmp_path, [data / "reported" / "knight_run.bvh"])
    run = max(hands.document[CLIPS])
    hands.project.set_state("guide", [run])
    hands.use("guide")
    hands.click("guide:author")
    hands.wait(1.5)
    hands.click("guide:path")
    start = floor_place(hands)
    line = np.linspace((start.real, start.imag - 0.3, 0), (start.real, start.imag - 2.3, 0), 12)
    hands.carry([hands.around.floor.outward(tuple(point)) for point in line.tolist()])
    hands.click("keep")
    walk = hands.workspace.last_made
    assert np.linalg.norm(walk.root[-1] - walk.root[0]) > 2
    assert np.diff(walk.root[:, 1]).max() * walk.fps < 0.1, "not even as it stops"
    assert np.cos(walk.skeleton.anatomy.heading(walk.points())).min() > 0.5
