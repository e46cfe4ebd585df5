"""Reaching the built-in character, and playing it, through scripted hands."""

import numpy as np
import pytest

from tests.support import marionettes, osc, puppets, studios, voices
from tests.support.driven import reopen
from tests.support.outfits import drawn
from tests.support.phones import live_link
from tools import puppetry, shooting
from vrcanvas.bridges.osc.traffic import Meter
from vrcanvas.bridges.phones.receiver import PhoneReceiver
from vrcanvas.engine import labels, operations
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.shots.operations import shots
from vrcanvas.formats import sound

NONE = (0.0, 0.0, 0.0)


def cast(hands):
    hands.settle()
    return list(labels.performer_names(hands.scene).values())


def shape(hands, name):
    """A morph target's weight, as it is drawn."""
    key = hands.seat.performer
    morphs = [(morph.kind, morph.name) for morph in osc.skeleton_of(hands.studio, key).morphs]
    return hands.seen.poses.morphs(hands.seen.performers.index(key))[morphs.index(("shape", name))]


def as_pip(hands):
    hands.click("change-into-pip")
    assert cast(hands) == ["Pip"]
    return hands


def test_pip_is_added_in_one_step_plays_any_clip_and_is_there_after_reopening(tmp_path):
    hands = studios.started("ray", tmp_path)
    assert cast(hands) == ["Mannequin"] and len(studios.names(hands)) == studios.BUILT_IN
    with studios.one_step(hands):
        hands.click("add-pip")
        hands.settle()
    hands.click("add-pip")
    hands.choose("walk")
    assert cast(hands) == ["Mannequin", "Pip", "Pip 2"]
    assert studios.names(hands)[studios.BUILT_IN :] == ["Pip idle"]
    reopen(hands, tmp_path / "pip.vrcanvas")
    assert cast(hands) == ["Mannequin", "Pip", "Pip 2"]
    heights = drawn(hands, max(hands.document[PERFORMERS]))[:, 2]
    assert abs(heights.min()) < 0.015 and 1.25 < heights.max() < 1.4


def test_the_library_and_the_scene_list_offer_pip(mouse):
    mouse.enter("library-search", "pip")
    mouse.click("library-pip")
    mouse.click("library-clear")
    mouse.open_menu_of(mouse.widget("clip:wave"))
    mouse.click("clip-pip")
    mouse.click("performer:3")  # away from the library, where it would preview another clip
    assert cast(mouse) == ["Mannequin", "Pip", "Pip 2"] and studios.shown(mouse).act.name == "wave"
    mouse.open_menu_of(mouse.widget("performer:1"))
    mouse.click("scene-pip")
    assert cast(mouse) == ["Pip", "Pip 2", "Pip 3"]


def test_a_full_stage_leaves_the_library_as_it_was(mouse, monkeypatch):
    monkeypatch.setattr(operations, "MOST_PERFORMERS", 1)
    mouse.click("add-pip")
    assert cast(mouse) == ["Mannequin"] and len(studios.names(mouse)) == studios.BUILT_IN
    assert "at most" in studios.notices(mouse)


def test_a_performer_in_a_shot_becomes_pip_and_speaks(mouse):
    shooting.add(mouse, "add-clip", "idle")
    mouse.click("performer:1")
    with studios.one_step(mouse):
        mouse.click("recast")
        mouse.click("pick:Pip")
        assert cast(mouse) == ["Pip"]
    shots.set_sound(mouse.workspace.project, sound.of_bytes("line", voices.wav(" apa ")))
    shooting.add(mouse, "add-lip-sync")
    opening = []
    for time in (0.61, 0.78):
        shooting.bench_of(mouse).stop_at(time)
        mouse.wait(0.05)
        opening.append(shape(mouse, "aa"))
    assert 0.6 < opening[0] <= 1 and opening[1] < 0.1


def test_pip_talks_and_blinks_as_a_glove_puppet(tmp_path):
    hands = as_pip(puppets.imperfect(tmp_path))
    for name in ("Glove puppet", "Face", "Left arm"):
        puppetry.add_track(hands, name)
    for pulled, wanted in (("right", [1, 0, 0]), ("left", [0, 1, 1])):
        for side in ("left", "right"):
            puppetry.hold(hands, side, NONE, NONE, trigger=float(side == pulled))
        hands.wait(0.7)
        shown = [shape(hands, name) for name in ("aa", "blinkLeft", "blinkRight")]
        assert shown == pytest.approx(wanted, abs=0.05)


def test_pip_walks_on_the_legs_mapping(tmp_path):
    hands = as_pip(puppets.imperfect(tmp_path))
    puppetry.add_track(hands, "Legs")
    before = drawn(hands, hands.seat.performer)
    puppets.play_imperfectly(hands, puppetry.walking(2.4), 2.4, seed=1)
    after = drawn(hands, hands.seat.performer)
    assert np.linalg.norm((after - before).mean(axis=0)) > 0.4 and abs(after[:, 2].min()) < 0.02


def test_pip_walks_as_a_marionette(tmp_path):
    hands = as_pip(puppets.imperfect(tmp_path))
    puppetry.add_track(hands, "marionette")
    hands.settle()
    walk = marionettes.imperfect_walk(hands, 0.0, 2.4)
    assert walk.down > 0.9 and walk.steps >= 2 and walk.metres > 0.4


def test_a_phone_plays_pips_face(mouse):
    as_pip(mouse)
    packet = live_link(jawOpen=0.7, eyeBlinkLeft=1, mouthSmileLeft=1, mouthSmileRight=1)
    phones = PhoneReceiver(Meter())
    for _ in range(40):
        phones.feed(packet, (osc.HOME, 1), mouse.time)
        mouse.frame(*phones.take())
    shown = [shape(mouse, name) for name in ("aa", "blinkLeft", "blinkRight", "happy")]
    assert shown == pytest.approx([1, 1, 0, 1], abs=0.05)
