"""Several people on one stage. Their input arrives as the link would give it."""

import numpy as np
import pytest

from tests.support import microphones, puppets, shows, studios
from tests.support.company import ScriptedPlayer, give, raising
from tools import cueing, puppetry
from vrcanvas.controls import parameters, player_input
from vrcanvas.controls.player_input import PlayerNews
from vrcanvas.controls.signals import Reading
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.tracks.roles import ROLES
from vrcanvas.motion.voice.visemes import VISEMES
from vrcanvas.show.cue import Cue, GiveRole, HandOver
from vrcanvas.show.records import CUES


def _with_tracks(tmp_path, *mappings, paths=()):
    hands = studios.started("mouse", tmp_path, paths)
    hands.workspace.set_value(parameters.COUNT_IN, 0)
    return hands, [puppets.add_still_track(hands, name) for name in mappings]


def _joints(hands, performer=None):
    return hands.seen.joints_of(performer or hands.seat.performer).copy()


def _moved(hands, seconds=1.3, performer=None):
    """How far each joint goes meanwhile, and the most that any does in one frame."""
    poses, end = [_joints(hands, performer)], hands.time + seconds
    while hands.time < end:
        hands.frame()
        poses.append(_joints(hands, performer))
    steps = np.linalg.norm(np.diff(poses, axis=0), axis=2)
    return np.linalg.norm(poses[-1] - poses[0], axis=1), steps.max()


def _cue(hands, *cues):
    shows.disarm_all(hands)
    hands.project.note(*(CUES.change(hands.project.new_id(), cue) for cue in cues))
    hands.tab("show")


def _card(hands, name):
    cards = studios.company(hands).cards()
    return cards[name]


def test_two_players_are_recorded_by_when_they_moved(tmp_path):
    hands, (left,) = _with_tracks(tmp_path, "Left arm")
    near, far = ScriptedPlayer(hands, "Ann"), ScriptedPlayer(hands, "Bo", delay=0.2)
    with studios.one_step(hands):
        give(hands, left, "Ann")
    hands.key("n")
    hands.settle()
    give(hands, puppets.add_still_track(hands, "Left arm"), "Bo")
    assert shows.tell(hands, "/players") == ("Ann", "Bo")
    assert _card(hands, "Bo").role == "Left arm of performer 2"
    hands.key("r")
    for player in (near, far):
        player.begin(raising, after=0.3)
    hands.wait(1.8)
    hands.key("r")
    hands.settle()
    halfway = []
    for take in studios.document(hands)[TAKES].values():
        assert (np.diff(take.times) > 0).all() and 0 <= take.span[0] < 0.07
        change = np.abs(take.rows[:, 3:] - take.rows[0, 3:]).sum(axis=1)
        halfway.append(np.interp(0.5, change / change[-1], take.times))
    assert 0.8 < halfway[0] < 0.95  # the puppet's own springs lag
    assert halfway[1] == pytest.approx(halfway[0], abs=0.005)


def test_a_player_moves_only_their_role_and_hands_it_over_with_a_blend(tmp_path):
    hands, (arm,) = _with_tracks(tmp_path, "Left arm", paths=[puppets.body_file("knight")])
    first, second = (ScriptedPlayer(hands, name, tremor=puppets.wobble()) for name in ("A", "B"))
    give(hands, arm, "A")
    second.begin(raising)
    assert _moved(hands)[0].max() < 0.03
    first.begin(raising)
    went, _ = _moved(hands)
    assert went.max() > 0.15
    shows.tell(hands, "/role/1/Left_arm", "b")
    back, step = _moved(hands)
    assert back.max() == pytest.approx(went.max(), abs=0.05) and step < went.max() / 6
    assert (_card(hands, "A").role, _card(hands, "B").light) == ("", "go")


def test_a_players_mouth_is_in_their_take(tmp_path):
    hands, (arm,) = _with_tracks(tmp_path, "Left arm", paths=[microphones.avatar(tmp_path)])
    player = ScriptedPlayer(hands, "Ann")
    player.talk[player_input.IS_HEARD] = 1
    give(hands, arm, "Ann")
    hands.key("r")
    hands.wait(0.4)
    player.talk[player_input.VISEMES][VISEMES.index("aa")] = 0.9
    hands.wait(0.4)
    assert microphones.morph(hands) == pytest.approx(0.9)
    hands.key("r")
    hands.settle()
    assert [microphones.at(hands, time) for time in (0.2, 0.7)] == pytest.approx([0, 0.9])


@pytest.mark.parametrize("leaves", [False, True])
def test_a_marionettes_string_can_be_another_players(tmp_path, leaves):
    hands, (track,) = _with_tracks(tmp_path, "marionette")
    player = ScriptedPlayer(hands, "Ann")
    give(hands, track, "Ann", "string left hand")
    hands.wait(0.5)
    before = [puppets.joint(hands, name)[2] for name in ("LeftHand", "RightHand")]
    player.begin(raising)
    hands.wait(1.5)
    left, right = (puppets.joint(hands, name)[2] for name in ("LeftHand", "RightHand"))
    assert left - before[0] > 0.15 and abs(right - before[1]) < 0.05
    player.is_heard = False
    hands.wait(1.0)
    if leaves:
        hands.frame(PlayerNews("Ann", False))
    hands.wait(1.5)
    assert puppets.joint(hands, "LeftHand")[2] == pytest.approx(before[0], abs=0.06)


def test_a_gamepad_with_a_role_leaves_the_hosts_alone(tmp_path):
    hands, (legs,) = _with_tracks(tmp_path, "Arms")
    own = hands.seat.performer
    give(hands, legs, "Gamepad")
    hands.key("n")
    hands.settle()
    puppets.add_still_track(hands, "Arms")
    hands.wait(0.5)
    other, before = hands.seat.performer, _joints(hands)
    hands.frame(Reading("gamepad/left-y", 0.0))
    hands.frame(Reading("gamepad/left-y", 0.2))
    hands.frame(Reading("gamepad/left-y", 1.0))
    assert _moved(hands, 0.5, own)[0].max() > 0.05 and other != own
    assert np.abs(_joints(hands) - before).max() < 1e-3


def test_cues_give_roles_with_a_standby_and_an_understudy(tmp_path):
    hands, (arms, legs) = _with_tracks(tmp_path, "Arms", "Legs")
    who = hands.seat.performer
    both = HandOver((who,), "track", arms, also=(legs,))
    _cue(hands, Cue("1", "", (both,)), Cue("2", "Duet", (GiveRole(who, arms, "Ann"), both)))
    company = studios.company(hands)
    assert "both need the host’s hands" in " ".join(company.problems())
    cueing.go(hands, 0.1)
    assert "needs hands that another role has" in studios.notices(hands)
    assert "as Ann has not joined" in " ".join(company.problems())
    player = ScriptedPlayer(hands, "ann")
    card = _card(hands, "ann")
    assert (card.light, card.next_role) == ("standby", "Cue 2 Duet: Arms of performer 1")
    hands.wait(0.5)
    cueing.go(hands, 0.2)
    assert shows.armed_tracks(hands) == {arms, legs} and _card(hands, "ann").light == "go"
    player.is_heard = False
    hands.wait(0.5)
    assert shows.armed_tracks(hands) == {legs} and "ann is lost" in studios.notices(hands)
    player.is_heard = True
    hands.wait(1.2)
    assert shows.armed_tracks(hands) == {arms, legs}
    assert not hands.project.owned(ROLES.name)


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_a_cue_is_given_a_role_for_someone_who_has_yet_to_join(tmp_path, style):
    hands = studios.started(style, tmp_path)
    track = puppetry.add_track(hands, "Arms")
    shows.disarm_all(hands)
    cueing.add_cue(hands, "add:role", f"pick:{(track, '')}", "pick:", "=Zoe")
    (cue,) = studios.document(hands)[CUES].values()
    assert cue.actions == (GiveRole(hands.seat.performer, track, "Zoe"),)
