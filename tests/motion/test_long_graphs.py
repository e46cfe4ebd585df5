"""A graph of more cuts than there may be hubs."""

import numpy as np
import pytest

import vrcanvas
from vrcanvas.motion.graph import building, comparing, following
from vrcanvas.motion.graph.graph import frames_in
from vrcanvas.motion.graph.study import Given, study


@pytest.fixture(scope="module")
def walks(data):
    return [vrcanvas.load(path) for path in sorted((data / "cmu").glob("16_*walk*"))]


def test_a_sample_of_hubs_joins_nearly_as_much_and_follows_a_path(walks, monkeypatch):
    full = building.build(walks, mirrored=True)
    monkeypatch.setattr(comparing, "MOST_HUBS", 40)
    sampled = building.build(walks, mirrored=True)
    assert len(full.actions) > 3 * 40
    assert frames_in(sampled.actions) > 0.9 * frames_in(full.actions)
    path = np.array([[0, 0], [0, -4], [3, -7.0]])
    assert following.follow(sampled, path).root[-1, :2] == pytest.approx(path[-1], abs=0.01)


def test_the_comparison_grows_in_step_with_the_motion(clips, monkeypatch):
    monkeypatch.setattr(comparing, "MOST_HUBS", 16)
    studies = study(Given(0, clips["walk"]), clips["walk"], False)
    short, long = (comparing.compared(studies * times, True, True) for times in (4, 40))
    assert long.apart.size == 10 * short.apart.size


def test_the_size_of_a_block_changes_nothing(clips, monkeypatch):
    studies = study(Given(0, clips["turn"]), clips["turn"], True)
    whole = comparing.compared(studies, True, True)
    monkeypatch.setattr(comparing, "BLOCK", 3)
    assert np.allclose(comparing.compared(studies, True, True).apart, whole.apart, atol=2e-3)
