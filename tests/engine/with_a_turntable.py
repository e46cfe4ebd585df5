"""Uses the worked example of docs/development.md, which has been installed beside vrcanvas."""

import math
import sys
from pathlib import Path

import numpy as np
import pytest
from turntable.source import SPINS, Spin

import vrcanvas
from tests.support.studios import export, live, until
from tools.cueing import add_cue, go
from vrcanvas.editor.messages import NO_TICKET, Command


def turn_in(hands, seconds):
    """Degrees to the left."""
    hands.target = None
    hands.wait(0.1)
    hips = []
    for _ in range(2):
        joints = hands.seen.joints_of(hands.seat.performer)
        hips.append(complex(*(joints[-1] - joints[0])[:2]))
        hands.wait(seconds)
    return math.degrees(np.angle(hips[1] / hips[0]))


def use_it(folder):
    with live(project=folder / "turning.vrcanvas") as hands:
        hands.choose("idle")
        hands.use("turntable")
        assert turn_in(hands, 1) == pytest.approx(90, abs=1)
        hands.click("reverse")
        assert turn_in(hands, 1) == pytest.approx(-90, abs=1)
        hands.click("undo")
        assert turn_in(hands, 1) == pytest.approx(90, abs=1)
        hands.click("redo")
        hands.frame(Command("/turntable/lap", 8.0, NO_TICKET))
        assert turn_in(hands, 1) == pytest.approx(-45, abs=1)
        export(hands, str(folder / "turn"))
        until(hands, (folder / "turn.bvh").exists)
        hands.tab("show")
        add_cue(hands, "add:hand", "pick:turntable")

    assert vrcanvas.load(folder / "turn.bvh").duration == pytest.approx(8, abs=0.05)

    with live(project=folder / "turning.vrcanvas") as hands:
        assert hands.document[SPINS] == {hands.seat.performer: Spin(clockwise=True)}
        assert turn_in(hands, 1) == pytest.approx(-90, abs=1)
        hands.choose("idle")
        assert abs(turn_in(hands, 1)) < 10
        hands.tab("show")
        go(hands)
        hands.wait(0.5)
        assert turn_in(hands, 1) == pytest.approx(-90, abs=1)
        hands.click("reset-show")
        hands.click("undo")


if __name__ == "__main__":
    use_it(Path(sys.argv[1]))
