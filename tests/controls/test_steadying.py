"""The filter, the fit and the gestures."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vrcanvas.controls import calibration, fingers, setup
from vrcanvas.controls.filters import OneEuro
from vrcanvas.controls.gestures import CurlRange, Gestures
from vrcanvas.controls.space import Placement

seeds = pytest.mark.parametrize("seed", range(5))


@seeds
@pytest.mark.parametrize("direction", [(1, 0, 0), (0.6, 0, 0.8)])
def test_a_millimetre_of_noise_is_stilled_at_rest_and_lags_little_in_motion(seed, direction):
    times, noise = np.arange(1800) / 90, np.random.default_rng(seed).normal(0, 0.001, (1800, 3))
    truth, steady = np.outer(np.maximum(times - 10, 0), direction), OneEuro()
    out = np.array(
        [
            steady.step(t, Placement(tuple(p))).position
            for t, p in zip(times, truth + noise, strict=True)
        ]
    )
    assert np.sqrt((out[90:900] ** 2).mean(axis=0)).max() <= 0.0003
    assert 0 < ((truth - out)[990:] @ direction).mean() <= 0.005


def test_a_turn_is_followed_whichever_sign_its_quaternion_has():
    steady = OneEuro()
    for frame in range(90):
        wanted = Rotation.from_euler("z", frame * 0.05)
        got = steady.step(frame / 90, Placement(rotation=tuple(wanted.as_quat() * (-1) ** frame)))
    assert (wanted.inv() * Rotation.from_quat(got.rotation)).magnitude() < np.radians(1)


@seeds
@pytest.mark.parametrize("count", [3, 8])
def test_a_fit_finds_scale_rotation_and_offset(seed, count):
    generator, turn = np.random.default_rng(seed), Rotation.random(random_state=seed)
    measured = np.vstack([np.eye(3), generator.normal(size=(count - 3, 3))])
    wanted = 2.5 * turn.apply(measured) + (1, 2, 3)
    fit = calibration.fit(measured, wanted)
    assert fit.residual < 1e-9 and fit.placement.scale == pytest.approx(2.5)
    assert np.allclose(fit.placement.outward((3, 2, 1)), 2.5 * turn.apply((3, 2, 1)) + (1, 2, 3))

    wanted += generator.normal(0, 0.01, wanted.shape)
    fit = calibration.fit(measured, wanted)
    best, root_sum = Rotation.align_vectors(
        wanted - wanted.mean(0), fit.placement.scale * (measured - measured.mean(0))
    )
    assert (best.inv() * Rotation.from_quat(fit.placement.rotation)).magnitude() < 1e-6
    assert fit.residual == pytest.approx(root_sum / count**0.5, rel=1e-3)


def test_points_in_a_line_fit_nothing():
    assert (
        calibration.fit([(0, 0, 0), (1, 0, 0), (2, 0.01, 0)], [(0, 0, 0), (1, 0, 0), (0, 1, 0)])
        is None
    )


def test_a_pinch_that_trembles_at_its_threshold_presses_once():
    gestures, seen = Gestures(), []
    for gap in (0.08, 0.035, 0.026, 0.03, 0.026, 0.04, 0.026, 0.05, 0.035):
        points = fingers.OPEN["right"].copy()
        points[4] = points[9] + np.array((-gap, 0, 0))
        gestures.update(points, CurlRange())
        seen.append(gestures.button == "trigger")
    assert seen == [False] * 2 + [True] * 5 + [False] * 2


def test_the_gear_file_of_version_1():
    fields = {"format": "vrcanvas-gear", "version": 1, "smoothing": {"qtm/a": "off"}}
    fields["hands"] = {"left": {"tracker": "qtm/a", "turn": [0, 0, 1, 0], "span": {"closed": 0.02}}}
    fields["spaces"] = {"qtm": {"position": [1, 2, 3], "rotation": [0, 0, 0, 1], "scale": 2}}
    setup.user_file().parent.mkdir(parents=True)
    setup.user_file().write_text(json.dumps(fields), "utf-16")
    read = setup.read()
    assert (
        read.hands["left"][:3] == ("qtm/a", "", (0, 0, 1, 0))
        and read.hands["left"].span.closed == 0.02
    )
    assert (
        read.spaces["qtm"].outward((1, 0, 0)) == (3, 2, 3) and setup.parse(read.to_text()) == read
    )
    setup.user_file().write_text(json.dumps(fields).replace('"scale": 2', '"scale": 0'))
    with pytest.raises(ValueError, match=r"gear\.json: .*scale is out of range"):
        setup.read()
