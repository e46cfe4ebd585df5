"""A shaking hand's click is a click, and its smallest drag is a drag."""

import numpy as np
import pytest

from tests.support import flaws, needs
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.reaching import Grip, Reach

HANDLE = np.array([0.0, 3.0, 0.0])


def is_dragged(seed, fps, seconds, turn=0.0):
    """Whether a handle moves, under a ray that nobody watches and that means to `turn`."""
    error, pointer, grip = flaws.AimError(np.random.default_rng(seed)), Pointer("right"), None
    for time in np.arange(-0.2, seconds, 1 / fps).tolist():
        meant = space.about(space.UP, turn * space.clamp(2 * time / seconds, 0, 1))
        aim = Placement(rotation=meant).carrying(error.at(time))
        pointer.update(Hand(True, aim, aim, float(time >= 0)), [], time, True, False)
        reach = Reach(pointer, Placement(), True)
        if pointer.pressed:
            grip = Grip(reach, HANDLE)
        elif grip:
            grip.follow(pointer, reach, 0.0, True)
    return grip.moved


@pytest.mark.parametrize("fps", [30, 90])
def test_clicks_move_nothing_and_a_drag_of_two_degrees_does(fps):
    assert sum(is_dragged(seed, fps, 0.15) for seed in range(200)) <= 4
    assert all(is_dragged(seed, fps, 0.6, np.radians(2)) for seed in range(40))


def test_a_press_counts_early_in_a_dropout_but_not_once_the_aim_is_stale():
    for lost_for, counts in ((0.05, True), (0.3, False)):
        pointer = Pointer("right")
        pointer.update(Hand(True), [], 0.0, True, False)
        pointer.update(Hand(trigger=1.0), [], lost_for, True, False)
        assert pointer.pressed == counts and pointer.hand.lost
        pointer.update(Hand(True, trigger=1.0), [], 0.35, True, False)
        assert not pointer.pressed and not pointer.hand.lost


def test_the_synthetic_wobble_is_as_large_and_as_quick_as_the_recorded():
    needs.shared()
    recorded, synthetic = flaws.recorded_wobble(flaws.POINTING), flaws.synthetic_wobble()
    assert synthetic.std(axis=0) == pytest.approx(recorded.std(axis=0), rel=0.1)
    for lag in (1, 3, 6):
        left = [(w[lag:] * w[:-lag]).mean(axis=0) / w.var(axis=0) for w in (synthetic, recorded)]
        assert left[0].mean() == pytest.approx(left[1].mean(), abs=0.2)
