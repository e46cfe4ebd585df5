import contextlib
import random

import numpy as np
import pytest

from tests.support import studios
from tests.support.studios import document
from tools.scripted import canvas_job, on_sheet, wavy
from vrcanvas import settings
from vrcanvas.controls.state import Key
from vrcanvas.project import database
from vrcanvas.studio.actions import ACTIONS
from vrcanvas.view.graphics import Graphics
from vrcanvas.view.scene import Scene

KEYS = dict.fromkeys(key for action in ACTIONS.values() for key in action.keys)
KEY_NAMES = [*(key for key in KEYS if key != "ctrl+o"), "escape", "ctrl+z", "ctrl+y", "1", "2", "3"]
LEAVING = ("open", "up", "home")  # the test stays in its own folder


def somewhere(hands, generator):
    """Mostly on something."""
    easel, spots = (
        hands.studio.easel,
        [on_sheet(generator.uniform(-0.1, 1.1), generator.uniform(0, 1))],
    )
    for curve in generator.sample(list(easel.graph.curves), min(3, len(easel.graph.curves))):
        spots.append(hands.on_curve(curve, generator.choice([0.0, 1.0, *[generator.random()] * 3])))
    figures = [
        at for figure in document(hands).figures.values() if (at := easel.figure_point(figure))
    ]
    spots += map(easel.viewport.to_panel, figures[:2])
    return generator.choice([spot for spot in spots if hands.studio.panel.holds(spot)] or [(0, 0)])


def do_something(hands, generator):
    studio, roll = hands.studio, generator.random()
    if studio.dialog and roll < 0.5:
        hands.frame(Key("escape"))
    elif roll < 0.25:
        start, (x, y) = somewhere(hands, generator), somewhere(hands, generator)
        hands.glide([start] * 5)
        hands.press()
        hands.glide(wavy(start, (x + 1e-3, y), 0, 3))
        generator.choice([hands.release] * 3 + [hands.frame])()
    elif roll < 0.35:
        hands.glide([somewhere(hands, generator)] * 4)
    elif roll < 0.6:
        widgets = [w for w in studio.panel.widgets if w.name and w.name not in LEAVING]
        sidebar = [w for w in widgets if w.rect.x < 330 and 140 < w.rect.y < 620]
        hands.release()
        hands.tap(generator.choice(widgets + 6 * sidebar).rect.centre)
    elif roll < 0.7:
        wires = studio.room_tools.wires
        target = hands.performer(generator.choice(list(studio.stage.shown)))
        if wires:
            target = hands.wire_point(0, generator.randrange(len(wires[0].points)))
        hands.point_at(target)
        hands.press()
        hands.point_at(tuple(x + generator.uniform(-0.4, 0.4) for x in target))
    elif roll < 0.87:
        hands.frame(Key(generator.choice(KEY_NAMES)))
    elif roll < 0.9:
        buttons = [{"tracked": False}, {"squeeze": 1.0}, {"secondary": True}, {"stick": (0.0, 1.0)}]
        hands.held[generator.choice(["left", "right"])] = generator.choice(buttons + [{}] * 12)
    else:
        hands.release()


def use_at_random(folder, seed, moves):
    hands = studios.started(["mouse", "ray", "touch"][seed % 3], folder)
    workspace, generator, edits = hands.studio.workspace, random.Random(seed), set()
    before = {name: dict(getattr(document(hands), name)) for name in ("clips", "performers")}
    canvas_job(hands)
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        scene, frame = Scene(graphics), hands.frame
        hands.frame = lambda *events: (frame(*events), scene.update(hands.studio))
        for _ in range(moves):
            do_something(hands, generator)
            edits.add(workspace.project.undo_label)
            assert np.isfinite(hands.studio.stage.cast.bones).all()
    assert not [problem for problem in hands.player.problems if "failed" in problem]

    hands.studio.stop_recording()
    hands.player.settle()
    database.create(folder / "kept.vrcanvas", document(hands).contents())
    assert database.read(folder / "kept.vrcanvas").curves.keys() == document(hands).curves.keys()
    while workspace.project.undo_label:
        hands.studio.undo()
    tables = vars(document(hands)).items()
    assert {n: t for n, t in tables if t and n not in ("state", "parameters", "graphs")} == before
    return edits


@pytest.mark.parametrize("seed", range(6))
def test_nothing_breaks_it_can_be_stored_and_undo_takes_it_all_back(tmp_path, seed):
    assert len(use_at_random(tmp_path, seed, 500)) >= 6
