import numpy as np
import pytest

from vrcanvas.engine.life import rhythms

STEP = 0.01
TIMES = np.arange(-5, 295, STEP).tolist()


def blinks_a_minute(seed, amount):
    shut = np.array([rhythms.blink(time, seed, amount) for time in TIMES])
    assert np.abs(np.diff(shut)).max() < 1.6 * STEP / rhythms.CLOSING
    return np.flatnonzero(np.diff((shut > 0.99).astype(int)) == 1) * STEP


@pytest.mark.parametrize("seed", [1, 24, 70001])
def test_blinks_come_as_often_as_a_persons_and_never_in_step_with_anothers(seed):
    usual = blinks_a_minute(seed, 1.0)
    assert 16 < len(usual) / 5 < 21  # Bentivoglio and others counted 17 at rest
    assert np.diff(usual).max() < 5 and np.diff(usual).std() > 0.5
    assert len(blinks_a_minute(seed, 2.0)) == pytest.approx(2 * len(usual), rel=0.15)
    assert len(blinks_a_minute(seed, 0.5)) == pytest.approx(len(usual) / 2, rel=0.35)
    others = blinks_a_minute(seed + 2, 1.0)
    assert np.mean(np.abs(usual[:, None] - others).min(axis=1) < 0.1) < 0.25


@pytest.mark.parametrize("seed", [1, 24])
def test_breath_and_weight_are_smooth_and_eyes_rest_between_darts(seed):
    breath = np.array([rhythms.breath(time, seed) for time in TIMES])
    assert 14 < np.count_nonzero(np.diff(np.sign(breath)) > 0) / 5 < 16
    weight = np.array([rhythms.weight(time, seed) for time in TIMES])
    for curve in (breath, weight):
        assert 0.8 < curve.max() <= 1 and -1 <= curve.min() < -0.8
        assert np.abs(np.diff(curve, 2)).max() / STEP**2 < 6
    glances = np.array([rhythms.glance(time, seed) for time in TIMES])
    assert 0.9 < np.mean(~np.diff(glances, axis=0).any(axis=1)) < 0.97
    assert np.abs(glances).max() <= 1 and np.abs(glances.mean(axis=0)).max() < 0.08
