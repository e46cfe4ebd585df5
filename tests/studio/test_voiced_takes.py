"""A take's voice, through edits, loops, punches, half speed and a crash."""

import contextlib
import sqlite3

import numpy as np
import pytest

from tests.support import microphones, studios
from tests.support.microphones import (
    at,
    heard,
    is_loud,
    mixed,
    phone,
    take,
    with_a_microphone,
)
from tools import shooting
from tools.puppetry import add_track
from vrcanvas.app.player import Player
from vrcanvas.app.schema import SCHEMA
from vrcanvas.controls import parameters
from vrcanvas.controls.state import Controls
from vrcanvas.controls.voice import VOICE_RATE
from vrcanvas.devices import recording
from vrcanvas.document import database
from vrcanvas.editor.messages import Command, Opened
from vrcanvas.engine.records import FACE_CHUNKS, TAKE_FACES, TAKES, VOICE_CHUNKS, VOICES
from vrcanvas.engine.shots.operations import lanes, shots, strips, timing
from vrcanvas.engine.shots.records import LANES, STRIPS
from vrcanvas.formats import sound

A = 0.11  # seconds into "apa" of its first vowel


def voices_of(player):
    studio = player.studio
    workspace = studio.workspace
    return workspace.document[VOICES].values()


def test_sound_and_mouth_follow_the_strip_and_the_choice_of_take(tmp_path):
    hands, microphone = with_a_microphone(tmp_path)
    add_track(hands, "voice")
    said = take(hands, microphone)
    bench, document = shooting.bench_of(hands), studios.document(hands)
    mixer, (strip,), (lane,), (first,) = bench.mixer, *(document[t] for t in (STRIPS, LANES, TAKES))
    timing.retime(mixer, [strip], timing.MOVE, 1.0, bench.reach)
    assert at(hands, 1.5 + A) > 0.6 and at(hands, 0.5 + A) == 0
    whole = mixed(hands)
    assert microphones.delay_of(whole, said) == pytest.approx(1.5, abs=0.002)
    strips.split_strips(mixer, [strip], 1.6)
    assert at(hands, 1.6) > 0.6 and len(heard(hands)) == 2
    assert np.abs(mixed(hands) - whole).max() < 0.03
    hands.click("undo")
    timing.retime(mixer, [strip], timing.TRIM_END, 1.6 - mixer.strips[strip].end, bench.reach)
    assert at(hands, 1.95) == 0 and is_loud(hands, 1.55) and not is_loud(hands, 1.95)
    lanes.mute_lane(bench.project, lane, True)
    assert at(hands, 1.55) == 0 and not heard(hands)
    for _ in range(3):
        hands.click("undo")
    take(hands, microphone, "a", at=0.2)
    assert is_loud(hands, 0.3) and not is_loud(hands, 0.9) and at(hands, 0.3) > 0.5
    hands.click(f"take:{first}")
    assert at(hands, 0.3) < 0.01 and is_loud(hands, 0.9)
    shots.duplicate_shot(mixer)
    assert at(hands, 0.5 + A) > 0.6 and len(document[VOICES]) == 4
    shots.delete_shot(mixer)
    hands.frame()
    lanes.delete_lane(mixer, lane)
    assert not document[VOICES]


def test_a_punch_replaces_its_stretch_and_a_silent_one_leaves_the_voice(tmp_path):
    hands, microphone = with_a_microphone(tmp_path)
    add_track(hands, "voice")
    take(hands, microphone, "a a a", at=0.2, seconds=2.1)  # at 0.2, 0.92 and 1.64
    hands.workspace.project.set_state("span", [0.6, 1.5])
    hands.workspace.set_value(parameters.PUNCH, True)
    hands.workspace.set_value(parameters.LOOP, False)
    for letters, loud in ((" ", [1, 1, 0, 1]), ("a", [1, 0, 1, 1])):
        hands.key("r")
        if letters.strip():
            microphone.say(letters, 1.2 - hands.seen.time)
        hands.wait(1.1)
        hands.settle()
        times = (0.3, 1.02, 1.3, 1.74)
        assert [is_loud(hands, time) for time in times] == loud
        assert [at(hands, time) > 0.4 for time in times] == loud


def test_each_round_of_a_loop_has_its_own_voice(tmp_path):
    hands, microphone = with_a_microphone(tmp_path, record_count_in="0")
    add_track(hands, "voice")
    hands.workspace.project.set_state("span", [0.0, 1.0])
    hands.workspace.set_value(parameters.LOOP, True)
    hands.key("r")
    said = microphone.say("a", 0.2 - hands.seen.time)
    hands.wait(1.1)
    microphone.say("a", 0.6 - hands.seen.time)
    hands.wait(1.0)
    hands.key("r")
    hands.settle()
    recorded = [
        sound.samples(voice.sound.data)[0][:, 0] / 32768
        for voice in studios.document(hands)[VOICES].values()
    ]
    assert [microphones.delay_of(each, said) for each in recorded] == pytest.approx(
        [0.2, 0.6], abs=0.002
    )


def test_at_half_speed_slow_speech_comes_back_in_time_at_its_own_pitch(tmp_path):
    hands, microphone = with_a_microphone(tmp_path, record_half_speed="true")
    add_track(hands, "voice")
    take(hands, microphone, "aaaa", at=0.3, seconds=1.0, speed=0.5)
    samples = mixed(hands)
    loud = np.flatnonzero(np.abs(samples) > 0.03) / VOICE_RATE
    assert (loud[0], loud[-1]) == pytest.approx((0.3, 0.74), abs=0.025)
    vowel = samples[round(0.45 * VOICE_RATE) :][:2400]
    period = 150 + np.correlate(vowel, vowel, "full")[len(vowel) + 149 :][:450].argmax()
    assert 108 < VOICE_RATE / period < 132


def test_a_voiced_take_is_on_the_disk_as_it_goes_and_reopens_and_replays(tmp_path):
    path, crashed, record = (tmp_path / n for n in ("a.vrcanvas", "b.vrcanvas", "a.input"))
    with studios.live(paths=[microphones.avatar(tmp_path)], project=path, record=record) as hands:
        microphone = microphones.turned_on(hands)
        add_track(hands, "voice")
        phone(hands, 30)
        hands.frame(Command("/record/count-in", 0, 0))
        hands.key("r")
        microphone.say("apa", 0.2)
        hands.wait(1.3)
        studios.until(hands, lambda: database.count_records(path).get(VOICE_CHUNKS.name, 0) > 2)
        with (
            contextlib.closing(sqlite3.connect(path)) as now,
            contextlib.closing(sqlite3.connect(crashed)) as copy,
        ):
            now.backup(copy)
        hands.key("r")
        hands.settle()
        (kept,) = studios.document(hands)[VOICES].values()
    document = database.load(path, SCHEMA).document
    (stored,) = document[VOICES].values()
    assert stored.sound.data == kept.sound.data and (stored.mouth.rows == kept.mouth.rows).all()
    assert len(document[TAKE_FACES]) == 1

    player, left = Player(recording.Header({})), database.load(crashed, SCHEMA).document
    player.step(Controls(0.0), [Opened("b", left)])
    player.settle()
    (rescued,) = left[VOICES].values()
    assert rescued.mouth.rows[:80] == pytest.approx(kept.mouth.rows[:80], abs=0.15)
    assert left[TAKE_FACES] and not (left[VOICE_CHUNKS] or left[FACE_CHUNKS])

    header, frames = recording.read(record, SCHEMA)
    player = Player(header)
    for frame in frames:
        player.step(*frame)
    (replayed,) = voices_of(player)
    assert replayed.sound.data == kept.sound.data
