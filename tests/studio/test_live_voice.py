"""The live voice through scripted hands: the mouth that it moves, and where that is shown."""

import numpy as np
import pytest

from tests.support import microphones, osc, puppets, studios, voices
from tests.support.microphones import (
    at,
    heard,
    is_loud,
    mixed,
    morph,
    phone,
    take,
    with_a_microphone,
)
from tools import shooting
from tools.puppetry import add_track
from vrcanvas.app.baking import Baking, StageState
from vrcanvas.app.soundtrack import Soundtrack
from vrcanvas.controls.voice import VOICE_RATE, MicrophoneState
from vrcanvas.editor.messages import Command
from vrcanvas.engine.records import PHONES, VOICE_CHUNKS, VOICES
from vrcanvas.engine.shots.operations import shots
from vrcanvas.engine.shots.records import LANES
from vrcanvas.formats import sound
from vrcanvas.show.cue_state import CueState, Role

A, P = 0.11, 0.28  # seconds into "apa" of its first vowel and its closure


def widest(hands, seconds, performer=0):
    until, found = hands.time + seconds, 0.0
    while hands.time < until:
        hands.frame()
        found = max(found, morph(hands, "aa", performer))
    return found


@pytest.mark.parametrize("style", ["mouse", "ray"])
def test_one_press_gives_the_chosen_performer_the_voice(tmp_path, style):
    hands = studios.started(style, tmp_path, [microphones.avatar(tmp_path)])
    microphone = microphones.ScriptedMicrophone(hands)
    hands.click("add-performer")
    microphone.say("a")
    assert widest(hands, 0.3, 1) == 0
    hands.click("microphone")
    microphone.say("apa")
    assert widest(hands, 0.25, 1) > 0.6 and morph(hands) == 0
    hands.wait(P + 0.04 - 0.25)
    assert morph(hands, "aa", 1) < 0.1
    for name in ("gear", "gear:voice", "voice-of:1"):
        hands.click(name)
    microphone.say("a")
    assert widest(hands, 0.5) > 0.6
    hands.frame(Command("/voice/mute", 1, 0))
    microphone.say("a")
    assert widest(hands, 0.3) < 0.01


def test_a_jaw_drops_straight_down_and_nothing_else_moves(tmp_path):
    body = voices.body_with_a_jaw(tmp_path / "jaw.glb")
    hands, microphone = with_a_microphone(tmp_path, character=body)
    key = hands.seen.performers[0]
    skeleton = osc.skeleton_of(hands.studio, key)

    def points():
        pose, _ = hands.seen.pose_of(key)
        return skeleton.points(*(part[None] for part in pose))[0, : len(skeleton.names)]

    shut = points()
    microphone.say("a")
    hands.wait(0.17)
    moved = points() - shut
    assert np.flatnonzero(np.abs(moved).max(axis=1) > 1e-4).tolist() == [
        skeleton.names.index("chin")
    ]
    x, _, z = moved[skeleton.names.index("chin")]
    assert abs(x) < 1e-3 and z < -0.015


def test_the_voice_has_the_mouth_while_it_speaks_and_the_phone_between(tmp_path):
    hands, microphone = with_a_microphone(tmp_path)
    phone(hands, 0, jaw=0.8)
    assert morph(hands) == pytest.approx(1)
    microphone.say("apa")
    hands.wait(P + 0.04)
    assert morph(hands) < 0.1
    hands.wait(1.0)
    assert morph(hands) == pytest.approx(1, abs=0.02)


def test_a_microphone_that_stays_away_is_one_notice(tmp_path):
    hands, _ = with_a_microphone(tmp_path)
    for problem in ("the microphone (USB) is lost", "no microphone was found"):
        hands.frame(MicrophoneState(problem=problem))
    assert "(USB) is lost" in studios.notices(hands) and "No mic" not in studios.notices(hands)
    hands.frame(MicrophoneState("USB"))
    assert "(USB) is on" in studios.notices(hands) and "lost" not in studios.notices(hands)


def test_a_puppets_take_has_the_voice_in_time_whatever_the_cards_delays(tmp_path):
    hands = studios.started("mouse", tmp_path, [microphones.avatar(tmp_path)], voice_delay="20")
    microphone = microphones.turned_on(hands, delay=0.08)
    hands.frame(MicrophoneState("USB", output_delay=0.03))
    add_track(hands, "Arms")
    said = take(hands, microphone, at=0.55)  # late, as is all that they hear
    assert microphones.delay_of(mixed(hands), said) == pytest.approx(0.5, abs=0.002)
    assert at(hands, 0.5 + A) > 0.6 and at(hands, 0.5 + P) < 0.1 and at(hands, 0.3) < 0.01
    assert not studios.document(hands)[VOICE_CHUNKS]
    hands.click("undo")
    assert not studios.document(hands)[VOICES] and not heard(hands)


def test_a_film_has_two_performers_voices_over_the_shots_sound_and_a_cue_has_its_tracks(tmp_path):
    hands, microphone = with_a_microphone(tmp_path)
    add_track(hands, "voice")
    take(hands, microphone, "a", at=0.2, seconds=0.7)
    hands.key("n")
    add_track(hands, "voice")
    take(hands, microphone, "a", at=0.8, seconds=1.3)
    shots.set_sound(hands.workspace.project, sound.of_bytes("line", voices.wav("   i")))
    state = StageState(studios.document(hands).copy(), hands.workspace.defaults)
    baking = Baking(state)
    samples = Soundtrack(baking.sounds, VOICE_RATE).part(0, 2 * VOICE_RATE)[:, 0]
    tenths = np.abs(samples).reshape(20, -1).mean(axis=1)
    assert np.flatnonzero(tenths > tenths.max() / 2.5).tolist() == [2, 3, 8, 9, 15, 16]
    frames = list(baking.frames(10))
    opened = [
        [frames[n].pose_of(key)[1].max() > 0.4 for key in frames[n].performers] for n in (3, 9)
    ]
    assert opened == [[True, False], [False, True]]
    track, lane = max(studios.document(hands)[LANES].items())
    cued = Baking(state._replace(cues=CueState(roles={lane.owner: Role("track", track)})))
    assert studios.document(hands)[VOICES][max(studios.document(hands)[VOICES])].sound in [
        s.sound for s in cued.sounds
    ]


def test_a_takes_mouth_becomes_keys_in_one_step(tmp_path):
    hands, microphone = with_a_microphone(tmp_path)
    add_track(hands, "voice")
    take(hands, microphone)
    times = (0.3, 0.5 + A, 0.5 + P, 0.93)
    before = [at(hands, time) for time in times]
    with studios.one_step(hands):
        hands.click("key-voice")
        hands.settle()
    assert [at(hands, time) for time in times] == pytest.approx(before, abs=0.25)
    assert max(before) > 0.6 and is_loud(hands, 0.6)


def test_lip_sync_keys_go_with_the_shots_sound(tmp_path):
    hands = studios.started("mouse", tmp_path, [microphones.avatar(tmp_path)])
    shots.set_sound(hands.workspace.project, sound.of_bytes("line", voices.wav(" apa ")))
    hands.tab("shot")
    shooting.add(hands, "add-lip-sync")
    opening = at(hands, 0.5 + A)
    with studios.one_step(hands):
        shots.move_sound(hands.workspace.project, 1.0)
    assert at(hands, 1.5 + A) == pytest.approx(opening) and opening > 0.6 > at(hands, 0.5 + A)


def test_a_puppets_take_has_the_phones_face_and_the_faces_tab_is_undone(tmp_path):
    hands, microphone = with_a_microphone(tmp_path)
    puppets.add_still_track(hands, "Arms")
    without_phone = phone(hands, 30, jaw=0.8)
    live = hands.seen.pose_of(hands.seat.performer)[0].rotations.copy()
    take(hands, microphone, "a", at=0.8, seconds=1.2)
    with studios.one_step(hands):
        for name in ("gear", "gear:faces", "face-mirror:face 1", "close"):
            hands.click(name)
    assert studios.document(hands)[PHONES]["face 1"].is_mirrored
    hands.frame = without_phone
    hands.wait(1.0)
    assert at(hands, 0.4) == pytest.approx(1)
    head = osc.skeleton_of(hands.studio, hands.seat.performer).anatomy.head
    played = hands.seen.pose_of(hands.seat.performer)[0].rotations[head]
    assert played == pytest.approx(live[head], abs=1e-3) and abs(played[3]) < 0.995
