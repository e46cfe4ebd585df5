"""What a score means, and that each ghost does what its drill says."""

import functools
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.support import marionettes, puppets
from vrcanvas.editor.drills import scoring
from vrcanvas.editor.drills.drill import CONTROLLERS, GAMEPAD, GHOST_RATE, MOUSE
from vrcanvas.editor.drills.lesson import SLOWER
from vrcanvas.editor.drills.scoring import Aspect, Rubric
from vrcanvas.instruments.marionette.tools import drills as strung
from vrcanvas.instruments.marionette.tools.practice import lean_of
from vrcanvas.instruments.puppet.tools import drills as held

DRILLS = (*held.COURSE.drills, *strung.COURSE.drills)
each_drill = pytest.mark.parametrize("drill", DRILLS, ids=lambda drill: drill.name)


@functools.cache
def ghost_of(drill):
    return drill.demonstrate(marionettes.rig("mannequin"), CONTROLLERS, 1.0).frames.values


def judged(drill, lag=0.15, tempo=1.0, size=1.0, noise=0.0):
    """An attempt at 30 frames a second. Its `noise` is a share of the ghost's own movement."""
    ghost, times = ghost_of(drill), np.arange(0, drill.seconds(1.0), 1 / 30)
    frames = (times - lag) * tempo * GHOST_RATE
    values = np.column_stack([np.interp(frames, np.arange(len(ghost)), each) for each in ghost.T])
    rates = np.random.default_rng(1).uniform(1, 7, ghost.shape[1])
    values = size * values + noise * ghost.std(axis=0).max() * np.sin(times[:, None] * rates)
    return scoring.judge(drill.rubric(CONTROLLERS, 1.0), ghost, times, values)


def test_a_sines_score_is_what_its_phase_and_its_size_work_out_to():
    times = np.arange(0, 40, 1 / GHOST_RATE)
    rubric = Rubric((Aspect("", "", "more", "less", ""),), GHOST_RATE, 1.0, "step", "", 0.0)

    def score(size, lag):
        ghost, own = (np.sin(math.pi * (times - late))[:, None] for late in (0.0, lag))
        return scoring.judge(rubric, ghost, times, size * own).score

    assert score(0.5, 0.0) == round(100 * (1 - 0.5**scoring.CURVE))
    chord = 2 * math.sin(math.pi * 0.15 / 2)
    expected = 100 * (1 - chord**scoring.CURVE)
    assert score(1.0, scoring.REACTION + 0.15) == pytest.approx(expected, abs=1.5)


@each_drill
def test_it_is_short_and_says_what_to_do_in_a_sentence_or_two(drill):
    assert drill.seconds(1.0) >= 15 and drill.seconds(SLOWER) <= 30
    assert {MOUSE, CONTROLLERS} <= drill.instructions.keys()
    assert all(1 <= words.count(".") <= 2 for words in drill.instructions.values())


@each_drill
def test_following_scores_high_and_each_way_of_failing_low_with_its_own_advice(drill):
    assert judged(drill).score >= 98
    assert judged(drill, size=0.0) == (0, scoring.NO_ATTEMPT)
    assert judged(drill, size=0.0, noise=1.5).score == 0
    for tempo, word in ((1.25, "faster"), (0.8, "slower")):
        score, advice = judged(drill, tempo=tempo)
        assert score < 20 and word in advice
    score, advice = judged(drill, lag=drill.beat * (1 if drill.opposite else 4))
    assert score < 10 and advice == (drill.opposite or scoring.START_AGAIN)
    assert judged(drill, size=0.25).advice in [aspect.too_small for aspect in drill.aspects]
    assert judged(drill, size=1.5).advice in [aspect.too_large for aspect in drill.aspects]


@pytest.mark.parametrize("drill", [held.WALK, strung.MARCH], ids=lambda drill: drill.name)
@pytest.mark.parametrize(
    ("kind", "errors"),
    [
        ("lag", (0.15, 0.28, 0.32, 0.36, 0.42)),
        ("size", (1.0, 0.85, 0.7, 0.55, 0.4)),
        ("noise", (0.0, 0.15, 0.3, 0.45, 0.6)),
    ],
)
def test_the_score_falls_steadily_as_an_error_grows(drill, kind, errors):
    scores = [judged(drill, **{kind: error}).score for error in errors]
    assert all(0 < better - worse < 35 for better, worse in pairwise(scores)), scores
    assert scores[-1] < 70


def test_early_and_late_are_told_in_shares_of_a_step():
    assert judged(held.SHIFT, lag=0.28).advice.startswith("You are a quarter of a step late")
    assert judged(held.WALK, lag=-0.4).advice.startswith("You are half a step early")


@pytest.mark.parametrize(
    ("body", "device"), [("knight", CONTROLLERS), ("robot", GAMEPAD), ("vrm", MOUSE)]
)
@pytest.mark.parametrize("drill", [held.WADDLE, held.WALK], ids=lambda drill: drill.name)
def test_the_ghost_gets_along_by_what_each_input_can_do(drill, body, device):
    rig = puppets.rig_of(body)
    gone = replace(drill, beats=6).demonstrate(rig, device, 1.0).frames.controls[-1, -1]
    assert gone > rig.act.clip.skeleton.anatomy.leg_length


def test_the_ghost_bows_and_a_body_that_tips_backwards_is_refused():
    one_bow, rig = replace(strung.BOW, beats=4), marionettes.rig("mannequin")
    shown = one_bow.demonstrate(rig, CONTROLLERS, 1.0)
    assert not shown.problem and lean_of(rig, shown.at(3.9).pose) > math.radians(25)
    backwards = replace(one_bow, gesture=lambda *_: strung.BarMoves(tilt=-0.5))
    assert "too heavy behind" in backwards.demonstrate(rig, CONTROLLERS, 1.0).problem
