"""Imperfect hands can score high, on other people's characters, and flailing cannot."""

import pytest

from tests.support import drills, puppets, studios
from tools import drilling


@pytest.mark.parametrize(
    ("body", "name"),
    [("knight", "puppet/waddle"), ("robot", "marionette/bow"), ("vrm", "puppet/walk")],
)
def test_hands_that_wobble_drift_hurry_and_lag_score_high(tmp_path, body, name):
    hands = puppets.imperfect(tmp_path, body)
    drilling.choose(hands, name)
    assert drills.play(hands)[0] >= 80


def test_flailing_scores_nothing(tmp_path):
    hands = puppets.imperfect(tmp_path)
    drilling.choose(hands, "puppet/one-joint")
    assert drills.play(hands, drills.flailing)[0] < 10


def test_a_mouse_and_two_keys_can_walk_the_marionette(tmp_path):
    hands = studios.started("mouse", tmp_path)
    drilling.choose(hands, "marionette/walk")
    hands.click("drill-start")
    drilling.by_mouse(hands, until=2.5)
    assert "With the ghost" in [caption.text for caption in hands.overlay.captions]
