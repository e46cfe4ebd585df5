"""Drills as a user meets them: found, played, scored, and left with the project as it was."""

import json

import pytest

from tests.support import drills, needs, rigs, shows, studios
from tests.support.drills import said, verdict
from tests.support.seats import TwoSeats
from tools import drilling, puppetry
from vrcanvas.controls.signals import Reading
from vrcanvas.controls.state import Buzz
from vrcanvas.document.document import Document
from vrcanvas.editor.drills import bests
from vrcanvas.editor.messages import Opened
from vrcanvas.errors import UserError
from vrcanvas.jobs import Job


def captions(hands):
    return [caption.text for caption in hands.overlay.captions]


def is_drilling(hands):
    overlay = hands.overlay
    return bool(overlay.ghosts or overlay.models or overlay.hidden)


def project_of(hands):
    tables = {name: dict(table) for name, table in hands.document.tables.items() if table}
    tables.pop("state", None)  # where the panels stand
    return (
        tables,
        hands.project.undo_label,
        hands.project.redo_label,
        set(shows.armed_tracks(hands)),
    )


def test_the_help_menu_the_add_menu_the_inspector_and_the_search_lead_to_them(tmp_path):
    hands = studios.started("mouse", tmp_path)

    def check_and_close():
        titles = [row.text for row in hands.shown("row")]
        assert titles[:4] == ["One joint", "Shift the weight", "Waddle", "Walk"]
        assert titles[4:] == ["Find the floor", "Rock the legs", "Walk", "Bow"]
        hands.click("close")

    hands.click("menu:Help")
    hands.click("drills")
    check_and_close()
    hands.key("ctrl+k")
    hands.type("drill")
    hands.key("enter")
    check_and_close()
    hands.tab("shot")
    hands.click("add")
    assert hands.showing("drills").kind == "menu item"
    hands.click("drills")
    check_and_close()
    for track in ("Legs", "marionette"):
        puppetry.add_track(hands, track)
        assert hands.showing("drills").kind == "button"
    hands.click("drills")
    check_and_close()


def test_a_mouse_is_counted_in_told_how_near_it_is_scored_and_offered_more(tmp_path):
    hands = studios.started("mouse", tmp_path)
    drilling.choose(hands, "puppet/walk")
    assert "circles" in said(hands, "instructions")
    assert hands.overlay.ghosts.bodies.keys() == hands.overlay.models.bodies.keys()
    assert set(hands.overlay.hidden) == set(hands.seen.performers)
    hands.key("space")
    assert said(hands, "count") == "1" and "Take hold… 1" in captions(hands)
    drilling.by_mouse(hands, until=3.0)
    assert "With the ghost" in captions(hands)
    hands.fps = 15.0  # a slow machine is scored alike
    drilling.by_mouse(hands, lag=0.33)
    score, advice = verdict(hands)
    assert 15 < score < 60 and advice.startswith("You are a third of a step late")
    kept = [job for job in hands.effects if isinstance(job, Job) and job.function is bests.keep]
    assert [job.arguments for job in kept] == [("puppet/walk", score)]
    assert hands.showing("drill-start").text == "Again"

    hands.click("drill-speed")
    assert said(hands, "count") == "1" and 25 < drilling.attempt_of(hands).seconds <= 30
    hands.key("escape")
    assert hands.showing("drill-speed").text == "Full speed" and not hands.shown("score")
    hands.click("drill-next")
    assert "Find the floor" in [title.text for title in hands.shown("title")]
    hands.click("drill-list")
    assert hands.showing("drill:puppet/walk")
    hands.key("escape")
    assert not is_drilling(hands) and hands.showing("play") and not hands.player.problems


def test_a_gamepad_has_its_own_words_and_its_own_start_and_can_keep_with_the_ghost(tmp_path):
    hands = studios.started("mouse", tmp_path)
    hands.frame(Reading("gamepad/left-y", 0.0))
    drilling.choose(hands, "puppet/shift")
    assert "trigger" in said(hands, "instructions")
    hands.frame(Reading("gamepad/a", 1.0))
    hands.frame(Reading("gamepad/a", 0.0))
    drilling.by_gamepad(hands, until=2.0)
    assert "With the ghost" in captions(hands)
    hands.click("drill-stop")
    hands.click("input:mouse")
    assert "Drag up" in said(hands, "instructions")


def test_in_a_headset_the_page_makes_way_the_beat_is_felt_and_a_stray_limb_is_named(tmp_path):
    hands = studios.started("ray", tmp_path)
    drilling.choose(hands, "puppet/walk")
    assert "grips" in said(hands, "instructions")
    gesture, first = drilling.ideal(hands), len(hands.effects)
    hands.pulse("left", primary=True)

    def stiff_right_knee(time, side):
        spin, shift = gesture(time, side)
        return spin, shift if side == "left" else (0.0, 0.0, 0.0)

    drilling.by_controllers(hands, stiff_right_knee, until=3.0)
    assert not hands.around.panels and "Right knee is off" in captions(hands)
    assert "astray" in [wire.tint for wire in hands.overlay.wires]
    buzzes = [buzz for buzz in hands.effects[first:] if isinstance(buzz, Buzz)]
    beats = [buzz for buzz in buzzes if buzz.side == "left" and buzz.strength != 0.4]
    assert len(beats) == 4 + 4
    drilling.by_controllers(hands, stiff_right_knee)
    assert verdict(hands)[1] == "Raise the right hand more as its leg comes through."


@pytest.mark.parametrize(
    ("track", "drill"), [("Legs", "marionette/walk"), ("marionette", "puppet/waddle")]
)
def test_an_abandoned_drill_leaves_the_project_its_history_and_its_tracks(tmp_path, track, drill):
    hands = studios.started("ray", tmp_path)
    puppetry.add_track(hands, track)
    hands.wait(2.5)  # for a marionette to hang still
    assert shows.armed_tracks(hands)
    before, performer = project_of(hands), hands.seat.performer
    stood = hands.seen.joints_of(performer).copy()
    drilling.choose(hands, drill)
    hands.pulse("left", primary=True)  # which would have recorded
    drilling.by_controllers(hands, drilling.ideal(hands), until=1.5)
    hands.pulse("right", secondary=True)  # and this undone
    assert project_of(hands) == before
    assert abs(hands.seen.joints_of(performer) - stood).max() < 0.02, "the audience saw it"
    hands.pulse("right", primary=True)
    hands.wait(0.3)
    hands.click("close")
    assert project_of(hands) == before and not is_drilling(hands)
    puppetry.play(hands, puppetry.walking(2.0), 0.8)
    assert abs(hands.seen.joints_of(performer) - stood).max() > 0.05, (
        "the track has the hands again"
    )
    puppetry.press_record(hands)
    assert hands.studio.recording


@pytest.mark.parametrize("what", ["open", "record"])
def test_another_project_or_a_take_from_outside_ends_it(tmp_path, what):
    hands = studios.started("mouse", tmp_path)
    drilling.choose(hands, "puppet/one-joint")
    hands.key("space")
    if what == "open":
        hands.frame(Opened("other", Document()))
    else:
        shows.tell(hands, "/record/start")
    hands.wait(0.2)
    assert not is_drilling(hands) and not shows.has_a_page_open(hands)
    assert not hands.player.problems


def test_a_guests_drill_is_theirs_alone(tmp_path):
    seats = TwoSeats(tmp_path)
    seats.guest.click("drills")
    seats.guest.click("drill:puppet/one-joint")
    assert is_drilling(seats.guest) and not is_drilling(seats.host)


@pytest.mark.parametrize(
    ("body", "refusals"),
    [
        ("gltf/Fox.glb", {"puppet/waddle": "goes on four", "marionette/bow": "stands on two legs"}),
        ("reported/hand_cm.bvh", {"puppet/one-joint": "No legs were found"}),
        ("one bone", {"puppet/walk": "needs knees"}),
    ],
)
def test_a_body_that_cannot_do_it_is_told_why(tmp_path, body, refusals):
    is_made = body in rigs.KINDS
    path = rigs.write(tmp_path / "hero.gltf", body) if is_made else needs.shared() / "data" / body
    hands = studios.started("mouse", tmp_path, [path])
    for drill, words in refusals.items():
        drilling.choose(hands, drill)
        hands.key("space")
        assert words in drills.said(hands, "warning") and not is_drilling(hands)


def test_best_scores_are_the_persons_and_only_rise(tmp_path):
    for score in (60, 85, 70):
        bests.keep("puppet/waddle", score)
    assert bests.read() == {"puppet/waddle": 85}
    hands = studios.started("ray", tmp_path)
    hands.click("drills")
    assert hands.showing("drill:puppet/waddle").detail == "Best 85"


@pytest.mark.parametrize("fields", [{"bests": [1]}, {"bests": {"a": "high"}}, {"version": 2}])
def test_a_damaged_or_newer_file_of_scores_is_named_and_left_as_it_is(tmp_path, fields):
    text = json.dumps({"format": bests.FORMAT, "version": 1, "bests": {}} | fields)
    bests.user_file().parent.mkdir(parents=True, exist_ok=True)
    bests.user_file().write_text(text)
    with pytest.raises(UserError, match=r"drills\.json"):
        bests.keep("puppet/walk", 50)
    assert bests.user_file().read_text() == text
