import contextlib
import random

import pytest

from tests.support import studios
from tests.support.studios import names
from tools.scripted import on_sheet
from vrcanvas import settings
from vrcanvas.controls.state import Key
from vrcanvas.project import database
from vrcanvas.studio.actions import KEYS
from vrcanvas.view.graphics import Graphics
from vrcanvas.view.scene import Scene

KEY_NAMES = [*(key for key in KEYS if key != "ctrl+o"), "escape", "ctrl+z", "ctrl+z"]


def do_something(hands, generator):
    studio, roll = hands.studio, generator.random()
    curves = list(studio.workspace.document.curves)
    if roll < 0.25:
        hands.glide([on_sheet(generator.uniform(-0.1, 1.1), generator.uniform(-0.1, 1.1))] * 4)
    elif roll < 0.45 and curves:
        spot = hands.on_curve(generator.choice(curves), generator.choice([1.0, generator.random()]))
        hands.glide([spot if studio.panel.holds(spot) else (0, 0)] * 4)
    elif roll < 0.52:
        leaving = ("open", "up", "home")  # the test stays in its own folder
        hands.click(
            generator.choice(
                [w.name for w in studio.panel.widgets if w.name and w.name not in leaving]
            )
        )
    elif roll < 0.56:
        hands.point_at(hands.performer(generator.choice(list(studio.stage.shown))))
    elif roll < 0.66:
        hands.frame(Key(generator.choice(KEY_NAMES)))
    elif roll < 0.7:
        buttons = [{"tracked": False}, {"squeeze": 1.0}, {"secondary": True}, {"stick": (0.0, 1.0)}]
        hands.held[generator.choice(["left", "right"])] = generator.choice(buttons + [{}] * 8)
    elif roll < 0.75:
        hands.frame(Key("escape" if studio.dialog else "d"))
    else:
        generator.choice([hands.press, hands.release])()


@pytest.mark.parametrize("seed", range(6))
def test_nothing_breaks_it_can_be_stored_and_undo_takes_it_all_back(tmp_path, seed):
    hands, generator = (
        studios.started(["mouse", "ray", "touch"][seed % 3], tmp_path),
        random.Random(seed),
    )
    workspace, most = hands.studio.workspace, 0
    performers = dict(workspace.document.performers)
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        scene = Scene(graphics)
        for _ in range(1200):
            do_something(hands, generator)
            scene.update(hands.studio)
            most = max(most, len(workspace.document.curves))
    assert most >= 3
    assert not [problem for problem in hands.player.problems if "failed" in problem]

    hands.studio.takes.stop()
    hands.player.settle()
    database.create(tmp_path / "kept.vrcanvas", workspace.document.contents())
    assert (
        database.read(tmp_path / "kept.vrcanvas").curves.keys() == workspace.document.curves.keys()
    )
    while workspace.project.undo_label:
        hands.studio.undo()
    assert (workspace.document.curves, workspace.document.performers) == ({}, performers)
    assert len(names(hands)) == 6
